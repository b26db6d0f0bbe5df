"""The keys of a dataset in a lesson file. Field names are the file format; do not rename them."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec
import numpy as np

from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.skipped_rows import MAX_LISTED_ROWS, LineKind, SkippedRow, SkipReason

# Columns are converted in chunks, so that a background save or load never holds the GIL for long.
_CHUNK_VALUE_COUNT, _CHUNK_BYTE_COUNT = 20_000, 200_000


@dataclass(kw_only=True)
class ColumnRecord:
    name: str
    values: msgspec.Raw
    kind: Literal["number", "date", "binary"] = "number"
    levels: tuple[str, ...] = ()
    category: str | msgspec.UnsetType = msgspec.UNSET  # omitted when empty

    @classmethod
    def from_column(cls, column: Column) -> ColumnRecord:
        chunks = (
            msgspec.json.encode(column.values[start : start + _CHUNK_VALUE_COUNT].tolist())[1:-1]
            for start in range(0, len(column.values), _CHUNK_VALUE_COUNT)
        )
        values = msgspec.Raw(b"[%b]" % b",".join(chunks))
        return cls(
            name=column.name,
            values=values,
            kind=column.kind,
            levels=column.levels,
            category=column.category or msgspec.UNSET,
        )

    def to_column(self) -> Column:
        text, start, arrays = bytes(self.values), 0, []
        while start < len(text):
            comma_index = text.find(b",", start + _CHUNK_BYTE_COUNT)
            end = len(text) if comma_index < 0 else comma_index
            chunk = b"[" * (start > 0) + text[start:end] + b"]" * (comma_index >= 0)
            arrays.append(np.array(msgspec.json.decode(chunk, type=list[float]), dtype=np.float64))
            start = end + 1
        return Column(
            self.name, np.concatenate(arrays), self.kind, self.levels, self.category or ""
        )


@dataclass(kw_only=True)
class SkippedRowRecord:
    line: int = 0
    reason: SkipReason = "excluded"
    position: Annotated[int, msgspec.Meta(ge=0)] = 0
    values: tuple[float | None, ...] = ()


@dataclass(kw_only=True)
class DatasetRecord:
    title: str
    features: tuple[ColumnRecord, ...]
    target: ColumnRecord
    source: str = ""
    unused_lines: dict[LineKind, int] = field(default_factory=dict)
    skipped_rows: Annotated[tuple[SkippedRowRecord, ...], msgspec.Meta(max_length=100_000)] = ()
    # Version 1 skipped rows only for a missing value. These two are read, and never written.
    skipped: int | msgspec.UnsetType = msgspec.UNSET
    skipped_lines: tuple[int, ...] | msgspec.UnsetType = msgspec.UNSET
    translate: bool = False
    edited: bool = False
    truth: tuple[float, ...] = ()

    @classmethod
    def from_dataset(cls, data: Dataset) -> DatasetRecord:
        return cls(
            title=data.title,
            features=tuple(map(ColumnRecord.from_column, data.features)),
            target=ColumnRecord.from_column(data.target),
            source=data.source,
            unused_lines=dict(data.unused_line_counts),
            skipped_rows=tuple(
                SkippedRowRecord(
                    line=row.line_number,
                    reason=row.reason,
                    position=row.position,
                    values=row.values,
                )
                for row in data.skipped_rows
            ),
            translate=data.is_built_in,
            edited=data.is_edited,
            truth=data.true_parameters,
        )

    def to_dataset(self) -> Dataset:
        counts: dict[LineKind, int] = {"missing": self.skipped or 0, **self.unused_lines}
        rows = [SkippedRow(r.line, r.reason, r.position, r.values) for r in self.skipped_rows]
        rows += (
            SkippedRow(line, "missing") for line in (self.skipped_lines or ())[:MAX_LISTED_ROWS]
        )
        return Dataset(
            title=self.title,
            features=tuple(column.to_column() for column in self.features),
            target=self.target.to_column(),
            source=self.source,
            unused_line_counts=tuple(sorted(item for item in counts.items() if item[1] > 0)),
            skipped_rows=tuple(sorted(rows, key=lambda row: row.position)),
            is_built_in=self.translate,
            is_edited=self.edited,
            true_parameters=self.truth,
        )
