"""Per-column inference of the decimal separator and the date order."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.dates import (
    AMBIGUOUS_DATE_PATTERN,
    DATE_ORDERS,
    format_iso_date,
    read_date,
)
from gd_visualizer.data.readers.numbers import DECIMAL_SEPARATORS, format_cell_number, read_number
from gd_visualizer.data.readers.table import AmbiguousColumnError, ReadOptions

# Maps digits 2-9 to 1 for deduplication: cells that differ only in 1-9 have the same format.
_DIGIT_NORMALIZATION = str.maketrans("23456789", "11111111")


@dataclass(frozen=True)
class FormatDefaults:
    """Formats to assume for an ambiguous column. None causes an AmbiguousColumnError."""

    decimal_if_point: str | None = "."  # decimal separator for values like 1.234
    decimal_if_comma: str | None = None  # decimal separator for values like 1,234
    date_order: str | None = None
    is_point_assumed: bool = False  # no option or other column confirms `decimal_if_point`


def infer_format_defaults(
    texts: Sequence[str], headers: Sequence[str], options: ReadOptions
) -> FormatDefaults:
    """Return the defaults for a file. Each of `texts` is one column, with one cell per line.

    In order of precedence: `options.decimal`, the unambiguous columns in `texts`, then
    `options.separator` and the language of `headers`.
    """
    date_order = options.date_order
    if options.decimal:
        return FormatDefaults(options.decimal, options.decimal, date_order)
    separators = {
        separator
        for text in texts
        if (separator := infer_decimal_separator([text[:4000].rsplit("\n", 1)[0]]))
    }
    if len(separators) == 1:
        return FormatDefaults(min(separators), min(separators), date_order)
    if separators or options.separator == ";":
        return FormatDefaults(None, None, date_order)
    is_point_likely = options.separator == "," or re.search("[가-힣]", "".join(headers))
    return FormatDefaults(".", "." if is_point_likely else None, date_order, is_point_assumed=True)


def infer_decimal_separator(texts: Iterable[str]) -> str | None:
    """Return the decimal separator implied by `texts` (one cell per line), or None if ambiguous."""
    for text in filter(_has_point_or_comma, texts):
        padding_hint, has_plain_integer = None, False
        for cell in dict.fromkeys(text.translate(_DIGIT_NORMALIZATION).split("\n")):
            with_point, with_comma = (
                read_number(cell, separator) for separator in DECIMAL_SEPARATORS
            )
            if with_point is None or with_comma is None:
                if with_point or with_comma:
                    return "." if with_point else ","
            elif with_point == with_comma:
                has_plain_integer = has_plain_integer or with_point[0] != 0
            elif with_point[1] in ("$", "£", "¥", "₩", "원", "\\") and "," in cell:
                return "."
            elif re.search(r",\d\d0", cell):
                padding_hint = "."
        # A format that zero-pads decimals (1,200) would not also produce a plain integer (560).
        if padding_hint and has_plain_integer:
            return padding_hint
    return None


def resolve_decimal_separator(
    column_name: str, texts: Sequence[str], defaults: FormatDefaults
) -> str:
    """Return the decimal separator of a column, from `texts` or else from `defaults`.

    Raise AmbiguousColumnError if it affects a value and neither determines it.
    """
    if separator := infer_decimal_separator(texts):
        return separator
    if defaults.is_point_assumed and any(map(has_mixed_magnitudes, texts)):
        defaults = replace(defaults, decimal_if_point=None)
    for text in filter(_has_point_or_comma, texts):
        for match in re.finditer(r"^.*\d([.,])\d.*$", text, re.MULTILINE):
            with_point, with_comma = (
                read_number(match[0], separator) for separator in DECIMAL_SEPARATORS
            )
            if with_point and with_comma and with_point != with_comma:
                if (
                    default := defaults.decimal_if_point
                    if match[1] == "."
                    else defaults.decimal_if_comma
                ):
                    return default
                interpretations = (
                    format_cell_number(with_point[0]),
                    format_cell_number(with_comma[0]),
                )
                raise _make_ambiguity_error(column_name, match[0], interpretations, "decimal")
    return "."


def has_mixed_magnitudes(text: str) -> bool:
    """Return whether values like 850 stand beside ones like 1.250, which may mean 1,250."""
    if not re.search(r"(?m)^[^\d\n]*\d\d?\.\d{3}[^\d\n]*$", text):
        return False
    integers = re.findall(r"(?m)^[^\d.\n]*([1-9]\d*)[^\d.\n]*$", text)
    return 2 * sum(len(digits) == 3 for digits in integers) > len(integers)


def _has_point_or_comma(text: str) -> bool:
    return "." in text or "," in text


def resolve_date_order(column_name: str, texts: Iterable[str], defaults: FormatDefaults) -> str:
    """Return the date order of a column, from `texts` or else from `defaults`.

    Raise AmbiguousColumnError if it affects a value and neither determines it.
    """
    orders: Sequence[str] = DATE_ORDERS
    seen_cells: dict[str, None] = {}
    for text in texts:
        matches = re.finditer(rf"\n[^\d\n]*+(?P<day>{AMBIGUOUS_DATE_PATTERN})", "\n" + text)
        for cell in dict.fromkeys(match["day"] for match in matches):
            seen_cells[cell] = None
            orders = [order for order in orders if read_date(cell, order) is not None] or orders
            if len(orders) == 1:
                return orders[0]
    if defaults.date_order and defaults.date_order in orders:
        return defaults.date_order
    for cell in seen_cells:
        if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", cell):
            break  # Month-first locales do not separate with points.
        interpretations = dict.fromkeys(read_date(cell, order) for order in orders)
        dates = [format_iso_date(days) for days in interpretations if days is not None]
        if len(dates) > 1:
            raise _make_ambiguity_error(column_name, cell, dates, "date_order")
    return orders[0]


def _make_ambiguity_error(
    column_name: str, cell: str, interpretations: Sequence[str], option: str
) -> AmbiguousColumnError:
    message = _("In column “{column}”, “{value}” could be {first} or {second}.").format(
        column=column_name, value=cell.strip(), first=interpretations[0], second=interpretations[1]
    )
    return AmbiguousColumnError(message, option)
