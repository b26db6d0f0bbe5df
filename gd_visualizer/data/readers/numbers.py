"""Parsing of a single number with optional digit grouping, currency and unit."""

import re
import unicodedata
from functools import cache

DECIMAL_SEPARATORS = (".", ",")
_CURRENCY_PATTERN = r"(?:US|R|A|C)?\$|[€£¥₩₹₽\\]|USD|EUR|GBP|KRW|JPY|CHF|원"  # CP949 stores ₩ as \
# A footnote mark, or a statistical office's status letter such as "p" for provisional.
FLAG_PATTERN = r"[#*†‡]{1,3}|[bcdefnpruzEPR]|[bde][dep]"
_FLAGGED_NUMBER_PATTERN = re.compile(
    rf"\s*(.*[\d.%])(?: ?(?:[#*†‡]{{1,3}}|\(?[a-zA-Z]{{1,2}}\)|\[[\w ]{{1,9}}\])"
    rf"| (?:{FLAG_PATTERN})|[pre])\s*"
)
_DURATION_PATTERN = re.compile(r"\s*(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*", re.ASCII)
_PUNCTUATION_TO_ASCII = str.maketrans("−–—‒‐’", "-----'")


@cache
def _compile_number_pattern(decimal_separator: str) -> re.Pattern[str]:
    group_pattern, decimal_pattern = (",", r"\.") if decimal_separator == "." else (r"\.", ",")
    return re.compile(
        rf"""'?(?P<prefix>\()?(?P<sign>[-+])?\ ?
        (?:(?P<currency>{_CURRENCY_PATTERN})\ ?(?P<inner_sign>[-+(])?\ ?)?
        (?=[0-9]|{decimal_pattern}[0-9])
        (?P<integer>[1-9][0-9]{{0,2}}(?:[{group_pattern}\ '][0-9]{{3}})+
                 |[1-9][0-9]?(?:{group_pattern}[0-9]{{2}})+{group_pattern}[0-9]{{3}}
                 |[0-9]*)
        (?:{decimal_pattern}(?P<fraction>[0-9]*))?
        (?:[eEdD](?P<exponent>[-+]?[0-9]+))?
        \ ?(?P<unit>[%‰€$£¥₩₹₽]|(?:°|[^\W\d_])(?:[^\W\d_]|/){{0,7}}(?:(?<=m)[23])?)?
        (?P<suffix>[-)])?(?:\ +\#.*)?""",
        re.VERBOSE,
    )


def read_number(cell: str, decimal_separator: str) -> tuple[float, str] | None:
    """Return (value, unit), or None if `cell` is not a number with `decimal_separator`.

    The unit is a string such as "%", "$" or "kg", and is empty if `cell` has none.
    """
    if not cell.isascii():
        # NFKC normalization would convert 10² to 102.
        if re.search("[0-9][⁰¹²³⁴-⁹¼-¾]", cell):
            return None
        cell = unicodedata.normalize("NFKC", cell).translate(_PUNCTUATION_TO_ASCII)
    match = _compile_number_pattern(decimal_separator).fullmatch(cell.strip())
    if match is None:
        return None
    prefix, sign, currency, inner_sign, integer, fraction, exponent, unit, suffix = match.groups("")
    if (prefix == "(" or inner_sign == "(") != (suffix == ")"):
        return None
    if not integer.isdigit():
        integer = re.sub("[^0-9]", "", integer)
    value = float(f"{integer or 0}.{fraction}e{exponent or 0}")
    return -value if suffix or "-" in (sign, inner_sign) else value, currency + unit


def read_any_number(cell: str) -> tuple[float, str] | None:
    """Like `read_number`, with a decimal point if that is valid, and otherwise a decimal comma."""
    return read_number(cell, ".") or read_number(cell, ",")


def strip_flag(cell: str) -> str:
    """Return `cell` without a quality flag after its number, as in "171.2#" or "20150 b"."""
    cell = re.sub(r"^\s*[*†](?=\d)", "", cell)
    match = _FLAGGED_NUMBER_PATTERN.fullmatch(cell) if len(cell) < 40 else None
    return match[1] if match else cell


def read_duration(cell: str) -> float | None:
    """Return a duration or a time of day in the unit of its first field: 1:30 is 1.5."""
    if match := _DURATION_PATTERN.fullmatch(cell):
        sign, whole, sixtieths, rest = match.groups("0")
        return float(sign + "1") * (int(whole) + int(sixtieths) / 60 + float(rest) / 3600)
    return None


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY_PATTERN, unit) is not None


def format_cell_number(value: float) -> str:
    return repr(value).removesuffix(".0")
