"""Range and membership checks whose errors name the setting, the constraint and the value."""

from collections.abc import Collection

from gd_visualizer.common.errors import SettingError
from gd_visualizer.common.i18n import _


def require_range(label: str, option: str, value: float, low: float, high: float) -> None:
    """Raise SettingError unless `low` ≤ `value` ≤ `high`.

    `label` names the setting in the window, and `option` on the command line.
    """
    if not low <= value <= high:
        template = _("{name} must be between {low} and {high}; got {value}.")
        if value <= 0 < low < 1:
            template = _("{name} must be greater than 0; got {value}.")
        texts = {"low": format_input(low), "high": format_input(high), "value": format_input(value)}
        raise SettingError(label, option, template, texts)


def require_choice(label: str, option: str, value: str, choices: Collection[str]) -> None:
    """Raise SettingError unless `value` is in `choices`."""
    if value not in choices:
        template = _("{name} must be one of {choices}; got “{value}”.")
        texts = {"choices": " | ".join(choices) or "–", "value": value[:40]}
        raise SettingError(label, option, template, texts)


def format_input(value: float) -> str:
    """Return `value` as it would be typed, such as 0.0005 or 1e12."""
    if isinstance(value, int):
        return f"{value:,}"
    mantissa, _separator, exponent = f"{value:.12g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa
