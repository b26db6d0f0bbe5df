"""Incremental construction of a Table from the rows of a text file or a sheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import nan

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.columns import ColumnChunk, read_column
from gd_visualizer.data.readers.formats import FormatDefaults, infer_format_defaults
from gd_visualizer.data.readers.layout import (
    Layout,
    classify_cell,
    is_blank,
    is_comment,
    is_value,
    make_no_rows_error,
)
from gd_visualizer.data.readers.limits import check_shape
from gd_visualizer.data.readers.numbers import format_cell_number
from gd_visualizer.data.readers.table import ParsedColumn, ReadOptions, Table

type ProgressCallback = Callable[[float], None]
type Cell = str | float  # float for the numeric cells of a workbook

PREVIEW_ROW_COUNT = 200
ROW_PHASE_FRACTION = 0.7  # fraction of the progress range used before column parsing

_SUMMARY_LABEL_PATTERN = re.compile(
    r"\s*((grand |sub)?totals?|sum|summe|gesamt|average|avg|mean|(합|총|소|총합)?\s*계|총합|평균)"
    r"\s*(\(.*\))?:?\s*",
    re.IGNORECASE,
)


def format_cell(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else format_cell_number(cell)


class TableBuilder:
    """Accumulates rows in blocks, each a list with one ColumnChunk per column."""

    def __init__(self, layout: Layout, options: ReadOptions) -> None:
        check_shape(0, len(layout.headers))
        self.layout = layout
        self.options = replace(options, header_row=layout.header.line_number)
        self.column_count = len(layout.headers)
        self.blocks: list[list[ColumnChunk]] = []
        self.first_rows: list[list[str]] = []
        self.row_count = 0
        self.hidden_lines: set[int] = set()
        self.line_count = 0

    def add_column_chunks(self, chunks: list[ColumnChunk]) -> None:
        self.row_count += len(chunks[0].line_numbers)
        check_shape(self.row_count, self.column_count)
        self.blocks.append(chunks)

    def add_rows(self, records: Iterable[tuple[int, Sequence[Cell]]]) -> None:
        """Add (line number, cells) `records`, except blank rows, comments and repeated headers."""
        line_numbers, rows = [], []
        header, end_line = self.layout.header.cells, self.layout.end_line
        for line_number, cells in records:
            if line_number < self.layout.first_line or not cells:
                continue
            first_cell = cells[0]
            # Fast path: most rows start with a digit and need no further checks.
            if isinstance(first_cell, str) and (
                not first_cell[:1].isdigit() or first_cell in header
            ):
                texts = list(map(format_cell, cells))
                if texts == header or is_blank(texts):
                    continue
                if is_comment(texts, 0 not in self.layout.value_column_indices):
                    continue
            if end_line and line_number >= end_line:
                cells = [""] * self.column_count  # reported later as a skipped row
            line_numbers.append(line_number)
            rows.append(
                cells
                if len(cells) == self.column_count
                else self._normalize_row_length(line_number, list(cells))
            )
        if rows:
            preview_rows = rows[: PREVIEW_ROW_COUNT - len(self.first_rows)]
            self.first_rows += [list(map(format_cell, row)) for row in preview_rows]
            line_number_array = np.array(line_numbers, np.int32)
            self.add_column_chunks(
                [_make_column_chunk(line_number_array, cells) for cells in zip(*rows, strict=True)]
            )

    def _normalize_row_length(self, line_number: int, cells: list[Cell]) -> list[Cell]:
        """Return `cells` merged, truncated or padded to `column_count` cells."""
        extra_count = len(cells) - self.column_count
        if self.options.separator == " ":
            text_indices = [
                index
                for index in range(self.column_count)
                if index not in self.layout.value_column_indices
            ]
            if extra_count > 0 and len(text_indices) == 1:  # a text cell that contains spaces
                span = slice(text_indices[0], text_indices[0] + extra_count + 1)
                cells[span] = [" ".join(map(format_cell, cells[span]))]
            elif not (
                extra_count > 0 and format_cell(cells[self.column_count]).startswith("#")
            ) and any(
                index >= len(cells) or extra_count > 0 for index in self.layout.value_column_indices
            ):
                cells = []  # The mapping of cells to columns is ambiguous.
        elif self.options.separator == "," and any(cells[self.column_count :]):
            value_flags = [is_value(format_cell(cell)) for cell in cells]
            if any(value_flags[self.column_count :]) and sum(value_flags) > 1:
                message = _(
                    "Line {line} has {found} values for {expected} columns, "
                    "perhaps because of a comma inside a number or a name."
                )
                raise InputError(
                    message.format(line=line_number, found=len(cells), expected=self.column_count)
                )
        return cells[: self.column_count] + [""] * (self.column_count - len(cells))

    def infer_defaults(self) -> FormatDefaults:
        texts = [
            self.blocks[0][index].text
            for index in self.layout.value_column_indices
            if index < self.column_count
        ]
        return infer_format_defaults(texts, self.layout.headers, self.options)

    def build_table(self, title: str, progress: ProgressCallback) -> Table:
        if not self.row_count:
            raise make_no_rows_error()
        if transposed := self._transpose_if_row_oriented():
            return transposed.build_table(title, progress)
        self._clear_summary_rows()
        columns = list(zip(*self.blocks, strict=True))
        nonempty_indices = [
            index
            for index, chunks in enumerate(columns)
            if self.layout.headers[index]
            or any(chunk.text.strip() or chunk.numbers is not None for chunk in chunks)
        ]
        if not nonempty_indices:
            raise make_no_rows_error()
        column_slice = slice(nonempty_indices[0], nonempty_indices[-1] + 1)
        headers, defaults = self.layout.headers[column_slice], self.infer_defaults()
        names = _make_unique_names(headers)
        parsed_columns: list[ParsedColumn] = []
        columns_done = 0.0

        def report_progress() -> None:
            nonlocal columns_done
            columns_done = min(
                max(columns_done + 1 / len(self.blocks), len(parsed_columns)),
                len(parsed_columns) + 1,
            )
            progress(ROW_PHASE_FRACTION + (1 - ROW_PHASE_FRACTION) * columns_done / len(names))

        for name, chunks in zip(names, columns[column_slice], strict=True):
            parsed_columns.append(read_column(name, chunks, defaults, report_progress))
        line_numbers = np.concatenate([block[0].line_numbers for block in self.blocks])
        first_rows = tuple(tuple(row[column_slice]) for row in self.first_rows)
        return Table(
            title, names, headers, tuple(parsed_columns), line_numbers, first_rows, self.options
        )

    def _transpose_if_row_oriented(self) -> TableBuilder | None:
        """Return a transposed builder if the data is two labeled rows (x and y), otherwise None."""
        if (
            self.row_count != 2
            or any(self.layout.headers)
            or len(self.layout.value_column_indices) < 3
        ):
            return None
        names, *rows = filter(any, zip(*self.first_rows, strict=True))
        name_kinds = set(map(classify_cell, names))
        if len(rows) != len(self.layout.value_column_indices) or name_kinds != {"text"}:
            return None
        builder = TableBuilder(
            Layout(names, self.layout.header, 0, frozenset({0, 1})), self.options
        )
        builder.add_rows((int(self.blocks[0][0].line_numbers[0]), row) for row in rows)
        return builder

    def _clear_summary_rows(self) -> None:
        """Clear totals and notes in the first and last rows, so that they count as skipped rows."""
        first_block, last_block = self.blocks[0], self.blocks[-1]
        row_count = len(last_block[0].line_numbers)
        candidates = [
            (last_block, index) for index in range(row_count - 1, max(row_count - 5, 0) - 1, -1)
        ] + [(first_block, 0)]
        for block, index in (
            candidates if self.column_count > 1 and self.layout.value_column_indices else ()
        ):
            texts = [chunk.get_cells() for chunk in block]
            nonempty = [cells for cells in texts if cells[index].strip()]
            is_total = any(
                _SUMMARY_LABEL_PATTERN.fullmatch(cells[index]) and cells.count(cells[index]) == 1
                for cells in nonempty
            )
            has_numbers = any(
                chunk.numbers is not None and np.isfinite(chunk.numbers[index]) for chunk in block
            )
            is_note = (
                not has_numbers
                and len(nonempty) == 1
                and classify_cell(nonempty[0][index].strip()) == "text"
            )
            if is_total or (is_note and nonempty[0].count(nonempty[0][index]) == 1):
                for column_index, (chunk, cells) in enumerate(zip(block, texts, strict=True)):
                    cells[index] = ""
                    block[column_index] = replace(
                        chunk, text="\n".join(cells) if chunk.text else ""
                    )
                    if chunk.numbers is not None:
                        chunk.numbers[index] = nan


def _make_column_chunk(line_numbers: NDArray[np.int32], cells: Sequence[Cell]) -> ColumnChunk:
    texts = [cell if isinstance(cell, str) else "" for cell in cells]
    numbers = None
    if float in set(map(type, cells)):
        numbers = np.array([nan if isinstance(cell, str) else cell for cell in cells])
    return ColumnChunk(line_numbers, "\n".join(texts) if any(texts) else "", numbers)


def _make_unique_names(headers: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, header in enumerate(headers, 1):
        name = base_name = header or _("Column {number}").format(number=position)
        suffix = 1
        while name in names or (name != header and name in headers):
            suffix += 1
            name = f"{base_name} ({suffix})"
        names[name] = None
    return tuple(names)
