"""Logs unexpected exceptions, and converts exceptions to user-facing messages."""

import logging

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _


def describe_error(error: BaseException) -> str:
    """Return the message for `error`, and log its traceback unless it is an InputError."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("gd_visualizer").error("Unexpected error", exc_info=error)
    if isinstance(error, MemoryError):
        return _("There is not enough memory for that.")
    return _("Something went wrong ({reason}); your scene is unchanged.").format(
        reason=f"{type(error).__name__}: {error}"[:160]
    )
