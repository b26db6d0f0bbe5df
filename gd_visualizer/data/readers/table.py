"""The parsed content of a file, before column selection."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.skipped_rows import LineKind, SkipReason


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for format detection. A field that is None is detected from the file."""

    encoding: str | None = None
    separator: str | None = None  # " " means runs of spaces
    header_row: int | None = None  # 1-based line number; 0 for no header
    sheet: str | None = None
    decimal: str | None = None  # "." or ","; applies only to ambiguous columns
    date_order: str | None = None  # "dmy", "mdy" or "ymd"; applies only to ambiguous columns
    doubtful_rows: str | None = None  # "include" or "exclude", for rows that may not be data
    include_lines: tuple[range, ...] = ()  # 1-based line numbers; these override every rule
    exclude_lines: tuple[range, ...] = ()


class AmbiguousColumnError(InputError):
    """A column has two interpretations. `option` names the setting that selects one."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True, eq=False)
class ParsedColumn:
    """One parsed column. Its `error` is raised only if the column is selected."""

    kind: Literal["number", "date", "binary"] | None  # None for text
    values: NDArray[np.float64]  # NaN where missing; for text, empty or indices into `levels`
    levels: tuple[str, ...] = ()
    error: InputError | None = None
    text_lines: tuple[int, ...] = ()  # where a column of numbers has text that is not a number
    is_zero_padded: bool = False

    @property
    def is_category(self) -> bool:
        """Whether it is text with repeated levels, which can be a feature despite its `error`."""
        return self.kind is None and 1 < len(self.levels) < int(np.isfinite(self.values).sum())


@dataclass(frozen=True)
class Doubt:
    """Why a row may not be data. `column_indices` are those that it affects; empty for all."""

    reason: SkipReason
    column_indices: frozenset[int] = frozenset()

    def applies_to_columns(self, selected_indices: Sequence[int]) -> bool:
        return not self.column_indices or not self.column_indices.isdisjoint(selected_indices)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    names: tuple[str, ...]  # unique, and never empty
    headers: tuple[str, ...]  # as in the file, with "" where it has none
    columns: tuple[ParsedColumn, ...]
    line_numbers: NDArray[np.int32]  # 1-based file line number of each row
    first_rows: tuple[tuple[str, ...], ...]
    options: ReadOptions  # resolved options; reading with them reproduces this table
    sheets: tuple[str, ...] = ()
    skip_reasons: dict[int, SkipReason] = field(default_factory=dict)  # by row index
    doubts: dict[int, Doubt] = field(default_factory=dict)  # by row index
    other_line_counts: dict[LineKind, int] = field(default_factory=dict)  # lines that are no row
    declared_codes: tuple[float, ...] = ()  # numbers that the notes mention as missing values
    short_names: tuple[str, ...] = ()  # without the upper row of a two-row header

    @property
    def row_count(self) -> int:
        return len(self.line_numbers)

    def is_usable(self, index: int) -> bool:
        """Return whether column `index` can be selected, possibly after resolving an ambiguity."""
        error = self.columns[index].error
        return error is None or isinstance(error, AmbiguousColumnError)

    def get_preview_rows(self, row_count: int) -> list[list[str]]:
        """Return the cell text of the first `row_count` rows (at most 200)."""
        return [list(row) for row in self.first_rows[:row_count]]
