"""Decides which rows of a parsed table are not data, whichever columns are selected."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.data.dataset import MAX_ABS_VALUE
from gd_visualizer.data.readers.aggregates import find_aggregates, find_labels
from gd_visualizer.data.readers.columns import ColumnChunk
from gd_visualizer.data.readers.table import Doubt, ParsedColumn
from gd_visualizer.data.skipped_rows import SkipReason

_MAX_EXAMINED_COLUMNS, _MAX_EXAMINED_CELLS = 30, 6_000_000
_MAX_LABEL_ROWS = 100_000


def classify_rows(
    columns: Sequence[ParsedColumn],
    chunks: Sequence[Sequence[ColumnChunk]],
    line_numbers: NDArray[np.int32],
    line_reasons: dict[int, SkipReason],
    doubtful_line: int | None,
) -> tuple[dict[int, SkipReason], dict[int, Doubt]]:
    """Return the rows to skip and the rows in doubt, by index.

    `line_reasons` are those known from the layout, and another table may start at `doubtful_line`.
    """
    indices = (
        np.flatnonzero(np.isin(line_numbers, list(line_reasons))).tolist() if line_reasons else []
    )
    reasons = {index: line_reasons[int(line_numbers[index])] for index in indices}
    doubts = {}
    if doubtful_line:
        doubts = dict.fromkeys(
            np.flatnonzero(line_numbers > doubtful_line).tolist(), Doubt("other_table")
        )
    max_column_count = min(_MAX_EXAMINED_COLUMNS, max(_MAX_EXAMINED_CELLS // len(line_numbers), 2))
    column_indices = [index for index, column in enumerate(columns) if _is_summable(column)][
        :max_column_count
    ]
    if not column_indices:
        return reasons, doubts
    matrix = np.array([columns[index].values for index in column_indices]).T
    matrix[[index for index, reason in reasons.items() if reason != "hidden"]] = np.nan
    text_chunks = [
        c
        for column, c in zip(columns, chunks, strict=True)
        if column.kind != "number" or column.text_lines
    ]
    aggregates = find_aggregates(
        matrix, find_labels(text_chunks), _find_unlabeled_rows(columns, chunks)
    )
    for row_index, is_affected in aggregates.doubtful.items():
        doubts[row_index] = Doubt(
            "aggregate", frozenset(np.compress(is_affected, column_indices).tolist())
        )
    aggregate_reasons: dict[int, SkipReason] = dict.fromkeys(aggregates.certain, "aggregate")
    return aggregate_reasons | reasons, doubts


def _is_summable(column: ParsedColumn) -> bool:
    if column.kind != "number":
        return False
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    return bool(-MAX_ABS_VALUE <= low < high <= MAX_ABS_VALUE)


def _find_unlabeled_rows(
    columns: Sequence[ParsedColumn], chunks: Sequence[Sequence[ColumnChunk]]
) -> NDArray[np.bool] | None:
    """Return the few rows (m,) with an empty cell in a text column; None without such a column."""
    text_chunks = [c for column, c in zip(columns, chunks, strict=True) if column.kind != "number"]
    if (
        not text_chunks
        or sum(len(chunk.line_numbers) for chunk in text_chunks[0]) > _MAX_LABEL_ROWS
    ):
        return None
    masks = [
        np.array([not cell.strip() for chunk in c for cell in chunk.get_cells()])
        for c in text_chunks[:3]
    ]
    return np.asarray(np.logical_or.reduce([mask & (3 * mask.sum() < len(mask)) for mask in masks]))
