"""Conversion between a playback position and the text of the epoch field."""

from math import ceil, floor, nan

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.data.readers.typed_values import parse_number


def parse_epoch(text: str, epoch_count: float, steps_per_epoch: int) -> float:
    """Return the epoch of the step that is nearest to `text`.

    Raises InputError unless `text` is a number from 0 to `epoch_count` rounded up, which is the
    displayed total. It may be fractional only if `steps_per_epoch` is above 1.
    """
    try:
        epoch = parse_number(text)
    except InputError:
        epoch = nan
    max_epoch, allows_fraction = ceil(epoch_count), steps_per_epoch > 1
    if not (0 <= epoch <= max_epoch and (allows_fraction or epoch.is_integer())):
        message = (
            _("The epoch must be a number from 0 to {maximum}; got “{value}”.")
            if allows_fraction
            else _("The epoch must be a whole number from 0 to {maximum}; got “{value}”.")
        )
        raise InputError(message.format(maximum=format_count(max_epoch), value=text.strip()))
    return min(round(epoch * steps_per_epoch) / steps_per_epoch, epoch_count)


def format_editable_epoch(epoch: float, steps_per_epoch: int) -> str:
    """Return the epoch of the last completed step, with enough decimals to identify that step."""
    step = floor(epoch * steps_per_epoch + 1e-6)
    decimal_count = len(str(steps_per_epoch)) + 1
    return f"{step / steps_per_epoch:.{decimal_count}f}".rstrip("0").rstrip(".")
