"""Finds where one table ends and another begins."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Literal

from gd_visualizer.data.readers.cells import (
    ColumnKinds,
    Record,
    count_kind_matches,
    infer_column_kinds,
    is_blank,
    is_comment,
    is_value,
)
from gd_visualizer.data.readers.headers import extract_column_names, is_name_row
from gd_visualizer.data.readers.numbers import read_any_number

type Boundary = Literal["certain", "doubtful"] | None

_MIN_TABLE_ROWS = 2
_ABSENCE_PATTERN = re.compile(r"(?i)absent|excused|sick|withdr\w+|pending|n/?a|결석|결시|미응시")


def select_first_table(records: Sequence[Record], separator: str | None) -> Sequence[Record]:
    """Return `records` up to the end of the first table, so that later ones do not set its layout.

    A header with a label, such as "Data: y x", marks the table among a preamble's own tables.
    """
    rows = [row for row in records if not is_blank(row.cells) and not is_comment(row.cells)]
    starts = [
        index for index in range(len(rows)) if _is_table_start(rows[index : index + 4], separator)
    ]
    if labeled_start := next(
        (i for i in starts if separator == " " and rows[i].cells[0].endswith(":")), 0
    ):
        return [row for row in records if row.line_number >= rows[labeled_start].line_number]
    if not starts or sum(any(map(is_value, row.cells)) for row in rows[: starts[0]]) > 10:
        return records
    first_line = rows[starts[0] + 1].line_number
    width = len(rows[starts[0] + 1].cells)
    kinds = infer_column_kinds(
        [row for row in rows[starts[0] + 1 :][:2] if len(row.cells) == width]
    )
    for index in starts[1:]:
        has_gap = rows[index].line_number > rows[index - 1].line_number + 1 or not any(
            map(is_value, rows[index - 1].cells)
        )
        rows_above = [row.cells for row in rows[:index] if row.line_number >= first_line]
        if classify_boundary(rows[starts[0]].cells, rows_above, rows[index:], kinds, has_gap):
            return [row for row in records if row.line_number < rows[index].line_number]
    return records


def classify_boundary(
    header: Sequence[str],
    rows_above: Sequence[Sequence[str]],
    rows: Sequence[Record],
    kinds: ColumnKinds,
    has_gap: bool,
) -> Boundary:
    """Return whether `rows[0]` is the header of another table, rather than a row of stray text.

    It is if the rows after it differ from `rows_above` in their shape or their values.
    """
    row, rows_below = rows[0], [below for below in rows[1:6] if any(map(is_value, below.cells))]
    is_repeated = [cell.casefold() for cell in row.cells] == [cell.casefold() for cell in header]
    if is_repeated or not (rows_above and rows_below and _has_only_names(row)):
        return None
    if _count_cells(row.cells) != _count_cells(rows_below[0].cells):
        return None
    if _count_cells(row.cells) != max(map(_count_cells, rows_above)) or all(
        count_kind_matches(below, kinds)[1] for below in rows_below
    ):
        return "certain" if has_gap else None
    if not is_name_row(row, kinds) or len(kinds) < 2 - has_gap:
        return None
    if not all(_is_continued(index, rows_above, rows_below) for index in kinds):
        return (
            "certain"
            if has_gap
            else "doubtful"
            if len(rows_below) > 2 and len(rows_above) > 2
            else None
        )
    labels = [
        (cell, name)
        for i, (cell, name) in enumerate(zip(row.cells, header, strict=False))
        if i not in kinds
    ]
    if not has_gap or (labels and all(cell != name for cell, name in labels)) or len(kinds) < 2:
        return None
    return "certain"


def _is_table_start(rows: Sequence[Record], separator: str | None) -> bool:
    """Return whether `rows` are a header and rows of values, not pairs of a key and a value."""
    header, *body = rows[: 1 + _MIN_TABLE_ROWS]
    if len(body) < _MIN_TABLE_ROWS or any(map(is_value, header.cells)):
        return False
    width = _count_cells(body[0].cells)
    min_value_count = min(2, len(body[0].cells)) if separator == " " else 2
    return _count_cells(extract_column_names(header, width, separator)) == width and all(
        _count_cells(row.cells) == width and sum(map(is_value, row.cells)) >= min_value_count
        for row in body
    )


def _has_only_names(row: Record) -> bool:
    names = list(filter(None, row.cells))
    return len(set(names)) == len(names) > 0 and not any(
        is_value(name) or _ABSENCE_PATTERN.fullmatch(name) for name in names
    )


def _count_cells(cells: Sequence[str]) -> int:
    """Return the number of cells up to the last nonempty one."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _is_continued(
    index: int, rows_above: Sequence[Sequence[str]], rows_below: Sequence[Record]
) -> bool:
    """Return whether column `index` of `rows_below` is near its range in `rows_above`."""
    above, below = (
        [
            number[0]
            for cells in rows
            if index < len(cells) and (number := read_any_number(cells[index]))
        ]
        for rows in (rows_above, [row.cells for row in rows_below[:3]])
    )
    if not (above and below):
        return True
    margin = 2 * (max(above) - min(above)) or abs(above[0])
    return min(above) - margin <= median(below) <= max(above) + margin
