"""Detection of a table's header, first data row and width from the first rows of a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers import headers
from gd_visualizer.data.readers.boundaries import select_first_table
from gd_visualizer.data.readers.cells import (
    ColumnKinds,
    Record,
    find_most_common_width,
    infer_column_kinds,
    is_blank,
    is_comment,
    select_data_rows,
)

LAYOUT_SAMPLE_ROW_COUNT = 300


@dataclass(frozen=True)
class Layout:
    headers: tuple[str, ...]  # one per column; "" if the file has no name for it
    header: Record  # as in the file; line_number is 0 if there is no header
    first_line: int
    kinds: ColumnKinds
    short_headers: tuple[str, ...] = ()  # without the upper row of a two-row header
    header_cells: frozenset[str] = frozenset()  # of every header row, to recognize a repetition
    notes: str = ""  # the text above the data


def detect_layout(
    records: Sequence[Record], header_row: int | None, separator: str | None
) -> Layout:
    """Return the layout of the table in `records`. `separator` is None for a workbook.

    `header_row` is a 1-based line number, 0 for no header, or None to detect the header. If it is a
    line number, `records` start at the preceding line.
    """
    if header_row and not any(
        r.line_number == header_row and not is_blank(r.cells) for r in records
    ):
        message = _("Line {line} is empty, so it cannot be the header.")
        raise InputError(message.format(line=header_row))
    table_records = [
        row for row in records if row.line_number >= (header_row or 0) and not is_blank(row.cells)
    ]
    table_records = (
        list(select_first_table(table_records, separator)) if header_row != 0 else table_records
    )
    data_rows = select_data_rows(table_records[1:] if header_row else table_records)
    width = find_most_common_width(data_rows)
    kinds = infer_column_kinds([row for row in data_rows if len(row.cells) == width])
    rows = [row for row in table_records if not is_comment(row.cells, 0 not in kinds)]
    if not rows:
        raise make_no_rows_error()
    header, first_line = _find_header(table_records, rows, kinds, width, header_row, separator)
    rows_below = [row for row in rows if row.line_number >= first_line]
    if header and rows_below and _is_header_continuation(header, rows_below, kinds):
        first_line = rows_below[0].line_number + 1
    header = header or Record(0, [])
    upper_row = next((row for row in records if row.line_number == header.line_number - 1), None)
    names = short_names = headers.extract_column_names(header, width, separator)
    if names and len(names) == width - 1 and headers.has_row_names(rows_below, separator):
        names = short_names = ["", *names]
    elif names:
        names, short_names = headers.qualify_names(names, upper_row)
    padding = [""] * (_count_columns(names, rows_below, kinds, width, separator) - len(names))
    rows_above = [row for row in records if row.line_number < first_line]
    header_rows = [row for row in rows_above if row.line_number >= header.line_number - 1 > -1]
    return Layout(
        (*names, *padding),
        header,
        first_line,
        kinds,
        (*short_names, *padding),
        frozenset(cell for row in header_rows for cell in row.cells),
        "\n".join(" ".join(row.cells) for row in rows_above),
    )


def make_no_rows_error() -> InputError:
    return InputError(_("There are no rows of data."))


def _find_header(
    records: Sequence[Record],
    rows: Sequence[Record],
    kinds: ColumnKinds,
    width: int,
    header_row: int | None,
    separator: str | None,
) -> tuple[Record | None, int]:
    """Return (header, first data line number). `rows` are `records` without the comments."""
    if header_row:
        return records[0], records[0].line_number + 1
    if kinds:
        header, first_line = headers.find_header_in_value_table(
            rows, kinds, width, separator, header_row is None
        )
    else:
        header, first_line = (
            headers.find_header_in_text_table(rows, width) if header_row is None else (None, 0)
        )
    comments = [row for row in records if row.line_number < first_line and is_comment(row.cells)]
    # numpy and many course data files write the header as a comment.
    if (
        header is None
        and header_row is None
        and comments
        and headers.has_all_column_names(comments[-1], width, separator)
    ):
        header = comments[-1]
    return header, first_line


def _is_header_continuation(
    header: Record, rows_below: Sequence[Record], kinds: ColumnKinds
) -> bool:
    """Return whether the row below `header` gives its units, or the year of its columns."""
    row = rows_below[0]
    return row.line_number == header.line_number + 1 and (
        headers.is_unit_row(row, kinds)
        or headers.is_numbering_row(row)
        or headers.is_repeated_year_row(row, rows_below[1:], kinds)
    )


def _count_columns(
    names: Sequence[str],
    rows: Sequence[Record],
    kinds: ColumnKinds,
    width: int,
    separator: str | None,
) -> int:
    if separator == "," and names:
        # An extra number is the fractional part of a value like 1,5, so only text may form an
        # unnamed column.
        return next((index for index in sorted(kinds) if index >= len(names)), width)
    return width if separator in (",", " ") else max([width, *(len(row.cells) for row in rows)])
