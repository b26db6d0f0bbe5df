"""What every workbook format is read into, and the conversion of its cell values."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import time, timedelta
from decimal import Decimal
from typing import Protocol

from gd_visualizer.data.readers.table_builder import Cell

_BUILT_IN_PERCENT_FORMAT_IDS = (9, 10, 67, 68)  # the last two are for Thai locales
# Quoted text, [color or locale], and the character after an escape, a padding or a fill operator.
_FORMAT_LITERAL_PATTERN = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].')


@dataclass(frozen=True)
class Sheet:
    """Line numbers are the row numbers that a spreadsheet shows, from 1."""

    rows: Iterator[tuple[int, list[Cell]]]  # (line number, cells) of each nonempty row
    line_count: int  # the line number of the last nonempty row
    column_count: int  # from the first to the last nonempty column
    hidden_lines: set[int]  # none is greater than line_count


@dataclass
class SheetScan:
    """What calamine does not report about a sheet of an Excel workbook."""

    hidden_lines: set[int] = field(default_factory=set)
    # The line numbers of the cells with a percent format, by column index from 0.
    percent_lines: defaultdict[int, array[int]] = field(
        default_factory=lambda: defaultdict(lambda: array("I"))
    )


class Workbook(Protocol):
    sheet_visibility: dict[str, bool]  # by worksheet name, in the workbook's order

    def read_sheet(self, name: str) -> Sheet:
        """Return the sheet `name`, or raise InputError if it exceeds a limit."""


def find_percent_styles(format_ids: list[int], format_codes: dict[int, str]) -> set[int]:
    """Return the indices in `format_ids` of percent formats, built-in or in `format_codes`."""
    codes = dict.fromkeys(_BUILT_IN_PERCENT_FORMAT_IDS, "0%") | format_codes
    percent_ids = {
        format_id
        for format_id, code in codes.items()
        if "%" in _FORMAT_LITERAL_PATTERN.sub("", code).partition(";")[0]
    }
    return {index for index, format_id in enumerate(format_ids) if format_id in percent_ids}


def convert_to_percent(fraction: float) -> float:
    """Return 100 × `fraction`, scaled in decimal because 0.07 * 100 is 7.000000000000001."""
    return float(Decimal(repr(fraction)).scaleb(2))


def format_duration(value: time | timedelta) -> str:
    """Return "[-]H:MM:SS[.fff]". A time of day is the duration since midnight."""
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    total_milliseconds = round(value / timedelta(milliseconds=1))
    seconds, milliseconds = divmod(abs(total_milliseconds), 1000)
    sign = "-" if total_milliseconds < 0 else ""
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"
