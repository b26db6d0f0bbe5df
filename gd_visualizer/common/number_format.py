"""Number formatting for display: a Unicode minus sign, and no −0, e-notation, nan or inf."""

import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from math import floor, isfinite, log10

from gd_visualizer.common.i18n import ngettext

MINUS = "−"
_SUPERSCRIPT_TABLE = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPT_TABLE = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def to_superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPT_TABLE)


def to_subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPT_TABLE)


def format_number(value: float, digits: int = 4, trim: bool = True) -> str:
    """Return `value` to `digits` significant digits, or a dash if it is not finite.

    With `trim` false, trailing zeros are kept so that the width is constant.
    """
    if not isfinite(value):
        return "–"
    if value == 0:
        return "0"
    mantissa, _, exponent_text = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(exponent_text)
    if -5 < exponent < max(digits, 7):
        return _normalize_decimal(f"{value:.{max(digits - 1 - exponent, 0)}f}", trim)
    mantissa = _normalize_decimal(mantissa, trim)
    return ("" if mantissa == "1" else f"{mantissa}×") + f"10{to_superscript(exponent)}"


def format_fixed_width(value: float, magnitude: float, digits: int = 4) -> str:
    """Return `value` with the decimal places that give `magnitude` `digits` significant digits.

    The decimal point then stays in position while `value` is animated.
    """
    if not (isfinite(value) and 0 < magnitude < 1e300):
        return format_number(value, digits)
    decimals = digits - 1 - floor(log10(magnitude))
    if abs(value) < 0.5 * 10.0**-decimals and not 0 <= decimals < digits + 4:
        return "0"
    if decimals >= digits + 4 or abs(value) >= max(1e7, 10.0**digits):
        return format_number(value, digits, trim=False)
    return _normalize_decimal(f"{value:.{max(decimals, 0)}f}", trim=False)


def format_to_precision(value: float, precision: float) -> str:
    """Return `value` with the fewest digits that distinguish it from `value` ± `precision`."""
    if not isfinite(value) or not 0 < precision < 1e300:
        return format_number(value)
    if abs(value) < precision / 2:
        return "0"
    digits = floor(log10(abs(value))) - floor(log10(precision)) + 1
    return group_digits(format_number(value, min(max(digits, 1), 16)))


def group_digits(text: str) -> str:
    """Add thousands separators to integer parts of five or more digits, which excludes years."""
    return re.sub(r"(?<![\d.])\d{5,}", lambda match: f"{int(match[0]):,}", text)


def format_from_log(natural_log: float, digits: int = 4) -> str:
    """Format exp(`natural_log`), even if it would overflow or underflow a float."""
    if abs(natural_log) < 700:
        return format_number(2.718281828459045**natural_log, digits, trim=False)
    if not abs(natural_log) < 1e15:
        return "0" if natural_log < 0 else "–"
    exponent, fraction = divmod(natural_log / 2.302585092994046, 1)
    return f"{10**fraction:.{digits - 1}f}×10{to_superscript(int(exponent))}"


def format_count(count: float) -> str:
    return f"{count:,.0f}" if count == round(count) else f"{count:,.2f}"


def format_epoch_count(epochs: int) -> str:
    return ngettext("{count} epoch", "{count} epochs", epochs).format(count=format_count(epochs))


def format_percent(fraction: float, trim: bool = True) -> str:
    """Return `fraction` as a percentage to one decimal place, with a tie rounded up.

    More decimal places keep two significant digits, and avoid rounding to 100%.
    """
    if fraction and not 1e-6 <= abs(fraction) < 1e4:
        return format_number(100 * fraction, 2) + "%"
    percent = Decimal(f"{fraction:.12g}").scaleb(2)  # in binary, a tie such as 1.15 is inexact
    for decimal_count in range(max(1, 1 - percent.adjusted()) if percent else 1, 12):
        rounded = percent.quantize(Decimal(1).scaleb(-decimal_count), ROUND_HALF_UP)
        if rounded != 100 or percent == 100:
            break
    return _normalize_decimal(f"{rounded:f}", trim) + "%"


def format_operand(text: str) -> str:
    """Parenthesize the formatted number `text` if it has a minus sign or an exponent."""
    return f"({text})" if text.startswith(MINUS) or not text[-1].isascii() else text


def format_signed_term(text: str) -> str:
    """Return `text` as a later term of a sum: "+ 0.4" or "− 0.4", never "+ −0.4"."""
    return f"{MINUS} {text[1:]}" if text.startswith(MINUS) else f"+ {text}"


def format_date(days_since_1970: float) -> str:
    """Return an ISO 8601 date, or a plain number outside the years 1 to 9999."""
    if not -719_162 <= days_since_1970 <= 2_932_896:
        return format_number(days_since_1970)
    return (date(1970, 1, 1) + timedelta(days=floor(days_since_1970))).isoformat()


def _normalize_decimal(text: str, trim: bool) -> str:
    """Replace the hyphen with MINUS, drop the sign of −0 and, if `trim`, trailing zeros."""
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    return text.lstrip("-") if float(text) == 0 else text.replace("-", MINUS)


def parse_formatted_number(text: str) -> float:
    """Return the value of `text`, an output of `format_number` or `format_fixed_width`."""
    normalized = text.replace(MINUS, "-").replace("×", "")
    prefix = normalized.rstrip("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    if prefix == normalized:
        return float(normalized)
    exponent = normalized[len(prefix) :].translate(
        {superscript: digit for digit, superscript in _SUPERSCRIPT_TABLE.items()}
    )
    return float(f"{prefix[:-2] or 1}e{exponent}")
