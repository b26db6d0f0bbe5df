"""The numeric input data of a scene."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.i18n import _
from gd_visualizer.data.skipped_rows import SKIP_REASONS, LineKind, SkippedRow

# Below this magnitude, squares and sums of squares do not overflow float64.
MAX_ABS_VALUE = 1e100


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[np.float64]
    kind: Literal["number", "date", "binary"] = "number"  # dates are days since 1970-01-01
    levels: tuple[str, ...] = ()  # labels of 0 and 1 in a binary column
    category: str = ""  # the text column of which this is the indicator of `levels[1]`

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Column)
            and (self.name, self.kind, self.levels) == (other.name, other.kind, other.levels)
            and self.category == other.category
            and np.array_equal(self.values, other.values)
        )

    def __hash__(self) -> int:
        return hash((self.name, len(self.values)))


@dataclass(frozen=True)
class Dataset:
    """Rows of finite values with none missing. A maximum likelihood sample has no features."""

    title: str
    features: tuple[Column, ...]
    target: Column
    source: str = ""
    unused_line_counts: tuple[tuple[LineKind, int], ...] = ()  # sorted, with no count of 0
    skipped_rows: tuple[SkippedRow, ...] = ()  # in order of position
    is_built_in: bool = False  # if True, names are translation catalog keys
    is_edited: bool = False  # contains manually entered values that no file stores
    true_parameters: tuple[float, ...] = ()  # distribution parameters of a simulated sample

    @property
    def row_count(self) -> int:
        return len(self.target.values)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.features, self.target)

    @property
    def skipped_count(self) -> int:
        return sum(count for kind, count in self.unused_line_counts if kind in SKIP_REASONS)

    def translate_text(self, text: str) -> str:
        """Return `text` (a title, source or column name), translated if `is_built_in`."""
        return _(text) if self.is_built_in else text

    def to_matrix(self) -> NDArray[np.float64]:
        """Return a copy of the values with shape (row_count, len(columns)), the target last."""
        return np.column_stack([column.values for column in self.columns])

    def with_matrix(self, matrix: NDArray[np.float64]) -> Dataset:
        """Return a copy, marked as edited, with the values of `matrix` (see `to_matrix`)."""
        *features, target = (
            replace(column, values=np.ascontiguousarray(values, dtype=np.float64))
            for column, values in zip(self.columns, matrix.T, strict=True)
        )
        return replace(
            self, features=tuple(features), target=target, is_edited=True, true_parameters=()
        )

    def with_row_excluded(self, row_index: int) -> Dataset:
        """Return a copy in which row `row_index` is a skipped row."""
        matrix = self.to_matrix()
        row = SkippedRow(0, "excluded", row_index, tuple(matrix[row_index].tolist()))
        before = [other for other in self.skipped_rows if other.position <= row_index]
        after = _shift_positions(self.skipped_rows[len(before) :], -1)
        data = self.with_matrix(np.delete(matrix, row_index, axis=0))
        return replace(
            data,
            skipped_rows=(*before, row, *after),
            unused_line_counts=self._add_line_count(row.reason, 1),
        )

    def with_row_included(self, skipped_index: int) -> Dataset:
        """Return a copy that uses `skipped_rows[skipped_index]`, which must be complete."""
        row = self.skipped_rows[skipped_index]
        values = np.array(row.values, dtype=np.float64)
        data = self.with_matrix(
            np.insert(self.to_matrix(), min(row.position, self.row_count), values, axis=0)
        )
        after = _shift_positions(self.skipped_rows[skipped_index + 1 :], 1)
        return replace(
            data,
            skipped_rows=(*self.skipped_rows[:skipped_index], *after),
            unused_line_counts=self._add_line_count(row.reason, -1),
        )

    def with_columns(self, features: tuple[Column, ...], target: Column) -> Dataset:
        """Return a copy with some of its `columns`, in any order."""
        indices = [self.columns.index(column) for column in (*features, target)]
        rows = tuple(
            replace(row, values=tuple(row.values[i] for i in indices)) if row.values else row
            for row in self.skipped_rows
        )
        return replace(self, features=features, target=target, skipped_rows=rows)

    def _add_line_count(self, kind: LineKind, change: int) -> tuple[tuple[LineKind, int], ...]:
        counts = dict(self.unused_line_counts)
        counts[kind] = counts.get(kind, 0) + change
        return tuple(sorted(item for item in counts.items() if item[1] > 0))


def _shift_positions(rows: tuple[SkippedRow, ...], change: int) -> list[SkippedRow]:
    return [replace(row, position=row.position + change) for row in rows]
