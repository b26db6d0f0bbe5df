"""Classification of the cells and rows from which a table's layout is detected."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gd_visualizer.data.readers import keywords
from gd_visualizer.data.readers.dates import DATE_ORDERS, read_date
from gd_visualizer.data.readers.numbers import (
    is_currency,
    read_any_number,
    read_duration,
    strip_flag,
)

type ColumnKinds = dict[int, str]  # the result of `classify_cell` for each column of values

_HORIZONTAL_RULE_PATTERN = re.compile(r"(?:[-=+: ]{3,})?")


class Record(NamedTuple):
    line_number: int
    cells: list[str]  # without surrounding whitespace


@lru_cache(maxsize=4096)
def classify_cell(cell: str) -> str:
    """Return "" (missing), "text", "date", or "number" followed by any non-currency unit."""
    if keywords.is_missing(cell):
        return ""
    if read_duration(cell) is not None:
        return "number"
    cell = strip_flag(cell)
    if number := read_any_number(cell):
        return "number" if is_currency(number[1]) else "number" + number[1]
    is_date = re.search(r"\d\d", cell) and any(
        read_date(cell, order) is not None for order in DATE_ORDERS
    )
    return "date" if is_date else "text"


def is_value(cell: str) -> bool:
    """Return whether `cell` is a number or a date."""
    return classify_cell(cell) not in ("", "text")


def is_blank(cells: Sequence[str]) -> bool:
    """Return whether the row is empty, a horizontal rule or a code fence."""
    return all(map(_HORIZONTAL_RULE_PATTERN.fullmatch, cells)) or cells[0].startswith(
        ("```", "\x1a")
    )


def is_comment(cells: Sequence[str], has_label_column: bool = True) -> bool:
    """Return whether the row is a comment that starts with #.

    #N/A is not a comment. If `has_label_column`, neither is a label such as #1 or #FF0000 that is
    followed by a value.
    """
    first_cell = cells[0]
    if not first_cell.startswith("#") or (len(first_cell) > 3 and keywords.is_missing(first_cell)):
        return False
    return not (has_label_column and first_cell[1:2].isalnum() and any(map(is_value, cells[1:])))


def select_data_rows(records: Sequence[Record]) -> list[Record]:
    """Return the records that are most likely data, excluding titles and notes."""
    rows = [row for row in records if not is_blank(row.cells) and not is_comment(row.cells)]
    return [row for row in rows if any(map(is_value, row.cells))] or rows


def find_most_common_width(rows: Sequence[Record]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def infer_column_kinds(rows: Sequence[Record]) -> ColumnKinds:
    kinds = {}
    # Count from the last row, so that a tie resolves to the kind of the data, not the header.
    for index, cells in enumerate(zip(*(row.cells for row in reversed(rows)), strict=True)):
        counts = Counter(filter(None, map(classify_cell, cells)))
        if counts and (most_common_kind := counts.most_common(1)[0][0]) != "text":
            kinds[index] = most_common_kind
    return kinds


def count_kind_matches(row: Record, kinds: ColumnKinds) -> tuple[int, int]:
    """Return the numbers of cells in `row` that match and that mismatch their column's kind."""
    matches = [
        classify_cell(cell) == kinds[i]
        for i, cell in enumerate(row.cells)
        if i in kinds and classify_cell(cell)
    ]
    return matches.count(True), matches.count(False)


def count_nonempty_cells(row: Record) -> int:
    return sum(map(bool, row.cells))
