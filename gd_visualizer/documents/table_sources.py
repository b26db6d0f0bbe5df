"""The source of a scene's table, retained so that other columns can be selected from it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gd_visualizer.common.number_format import format_date
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.readers.reader import read_table, read_text
from gd_visualizer.data.readers.table import ParsedColumn, ReadOptions, Table
from gd_visualizer.data.readers.table_builder import ProgressCallback
from gd_visualizer.data.skipped_rows import SkippedRow
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.model.scene import Scene

_PREVIEW_ROW_COUNT = 200


@dataclass(frozen=True)
class TableSource:
    """`content` is a file, pasted text, or a Dataset with the columns that a lesson holds."""

    title: str
    content: Path | str | Dataset
    options: ReadOptions = field(default_factory=ReadOptions)

    def read_table(self, progress: ProgressCallback) -> Table:
        if isinstance(self.content, Path):
            return read_table(self.content, self.options, progress)
        if isinstance(self.content, str):
            return read_text(self.content, self.title, self.options, progress)
        return _convert_to_table(self.content)

    def add_provenance(self, scene: Scene) -> Scene:
        """Return `scene`, made from this source's table, with what a Table does not record."""
        data, content = scene.data, self.content
        if isinstance(content, str):
            data = replace(data, is_edited=True)  # pasted text has no file to be read from again
        elif isinstance(content, Dataset):
            data = replace(
                data,
                source=content.translate_text(content.source),
                is_edited=content.is_edited,
                features=tuple(_restore_category(column, content) for column in data.features),
                unused_line_counts=content.unused_line_counts,
                skipped_rows=tuple(
                    _select_values(row, content, data) for row in content.skipped_rows
                ),
            )
        return replace(scene, data=data)


def find_lesson_columns(data: Dataset, lesson: Lesson) -> TableSource:
    """Return the columns of `data`, and of other datasets in `lesson` with the same rows."""
    columns = {column.name: column for column in data.columns}
    for other in (slide.scene.data for slide in lesson.slides):
        # Two files can have the same title, so the datasets must also share an identical column.
        if _get_row_key(other) == _get_row_key(data) and set(other.columns) & set(data.columns):
            columns |= {c.name: c for c in other.columns if c.name not in columns}
    *features, target = columns.values()
    merged_data = replace(data, features=tuple(features), target=target)
    return TableSource(data.translate_text(data.title), merged_data)


def _restore_category(column: Column, source: Dataset) -> Column:
    category = next((c.category for c in source.columns if c.name == column.name), "")
    return replace(column, category=category or column.category)


def _select_values(row: SkippedRow, source: Dataset, data: Dataset) -> SkippedRow:
    """Return `row`, a skipped row of `source`, with the values of the columns of `data`."""
    names = (source.translate_text(column.name) for column in source.columns)
    values = dict(zip(names, row.values, strict=False))
    return replace(row, values=tuple(values.get(column.name) for column in data.columns))


def _get_row_key(data: Dataset) -> tuple[object, ...]:
    return (
        data.title,
        data.row_count,
        data.unused_line_counts,
        [row.line_number for row in data.skipped_rows],
        data.is_edited,
    )


def _convert_to_table(data: Dataset) -> Table:
    names = tuple(data.translate_text(column.name) for column in data.columns)
    parsed_columns = tuple(
        ParsedColumn(c.kind, c.values, tuple(map(data.translate_text, c.levels)))
        for c in data.columns
    )
    cells = (
        [format_date(v) if c.kind == "date" else f"{v:.15g}" for v in c.values[:_PREVIEW_ROW_COUNT]]
        for c in data.columns
    )
    line_numbers = np.arange(1, data.row_count + 1, dtype=np.int32)
    first_rows = tuple(zip(*cells, strict=True))
    title = data.translate_text(data.title)
    options = ReadOptions(include_lines=(range(1, data.row_count + 1),))  # they were settled before
    return Table(title, names, names, parsed_columns, line_numbers, first_rows, options)
