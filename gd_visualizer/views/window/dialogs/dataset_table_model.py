"""A dataset's used and skipped rows as a Qt model. Filling in the empty last row appends it."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Slot,
)
from PySide6.QtGui import QColor

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_date
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.readers.typed_values import parse_date, parse_number
from gd_visualizer.documents import edits
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.reports.phrases import SKIP_REASON_NAMES, format_axis_title
from gd_visualizer.state.session import Session

type Index = QModelIndex | QPersistentModelIndex
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_ROOT_INDEX = QModelIndex()
_MAX_EDITABLE_VALUES = 200_000  # each edit stores a copy of the dataset for undo


class DatasetTableModel(QAbstractTableModel):
    """The last column has a checkbox that includes the row, and the reason if it is skipped."""

    def __init__(self, parent: QObject, session: Session, skipped_color: str) -> None:
        super().__init__(parent)
        self._session, self._skipped_color = session, QColor(skipped_color)
        self._load_data(session.scene.data)
        session.scene_changed.connect(self._sync_with_scene)

    @property
    def can_select_rows(self) -> bool:
        return get_problem_spec(self._session.scene.model).is_data_editable

    @property
    def is_editable(self) -> bool:
        return (
            self.can_select_rows
            and self._data.row_count * len(self._data.columns) <= _MAX_EDITABLE_VALUES
        )

    @property
    def use_column(self) -> int:
        return len(self._data.columns)

    def rowCount(self, parent: Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else _count_rows(self._data) + 1

    def columnCount(self, parent: Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else self.use_column + 1

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return (
                _("Include")
                if section == self.use_column
                else format_axis_title(self._data, self._data.columns[section])
            )
        is_skipped, index = self._locate_row(section)
        return "" if is_skipped else str(index + 1) if index < self._data.row_count else "+"

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        if index.column() == self.use_column:
            return flags | _Flag.ItemIsUserCheckable if self.can_select_rows else flags
        return flags | _Flag.ItemIsEditable if self.is_editable else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        is_skipped, row_index = self._locate_row(index.row())
        if role == _Role.ForegroundRole:
            return self._skipped_color if is_skipped else None
        if index.column() == self.use_column:
            return self._describe_use(is_skipped, row_index, role)
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        column = self._data.columns[index.column()]
        if is_skipped:
            value = self._get_skipped_values(row_index)[index.column()]
        elif row_index < self._data.row_count:
            value = column.values[row_index]
        else:
            value = self._pending_row.get(index.column())
        if value is None:
            return ""
        return format_date(value) if column.kind == "date" else f"{value:.15g}"

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        is_skipped, row_index = self._locate_row(index.row())
        try:
            if role == _Role.CheckStateRole:
                data = self._toggle_row(is_skipped, row_index)
            elif not value.strip() or value == self.data(index):
                return False
            else:
                number = _parse_cell(self._data.columns[index.column()], value)
                edit_row = self._edit_skipped_row if is_skipped else self._edit_used_row
                data = edit_row(row_index, index.column(), number)
        except InputError as error:
            self._session.show_error(str(error))
            return False
        return data is self._data or self._session.update_scene(
            edits.with_edited_data(self._session.scene, data)
        )

    def delete_rows(self, rows: list[int]) -> None:
        """Delete the table's `rows`, whether they are used or skipped."""
        data, deleted_rows = self._data, set(rows)
        locations = map(self._locate_row, deleted_rows)
        indices = sorted(i for is_skipped, i in locations if not is_skipped and i < data.row_count)
        skipped_rows = tuple(
            replace(skipped, position=skipped.position - bisect_left(indices, skipped.position))
            for skipped, row in zip(data.skipped_rows, self._skipped_table_rows, strict=True)
            if row not in deleted_rows
        )
        if self.is_editable and (indices or skipped_rows != data.skipped_rows):
            data = replace(
                data.with_matrix(np.delete(data.to_matrix(), indices, 0)), skipped_rows=skipped_rows
            )
            self._session.update_scene(edits.with_edited_data(self._session.scene, data))

    def _locate_row(self, row: int) -> tuple[bool, int]:
        """Return whether `row` is skipped, and its index among the skipped or the used rows."""
        count = bisect_left(self._skipped_table_rows, row)
        is_skipped = self._skipped_table_rows[count : count + 1] == [row]
        return is_skipped, count if is_skipped else row - count

    def _get_skipped_values(self, row_index: int) -> list[float | None]:
        return [*self._data.skipped_rows[row_index].values] or [None] * self.use_column

    def _describe_use(self, is_skipped: bool, row_index: int, role: int) -> Any:
        if role == _Role.CheckStateRole and (is_skipped or row_index < self._data.row_count):
            return Qt.CheckState.Unchecked if is_skipped else Qt.CheckState.Checked
        if role not in (_Role.DisplayRole, _Role.ToolTipRole) or not is_skipped:
            return None
        row = self._data.skipped_rows[row_index]
        reason = _(SKIP_REASON_NAMES[row.reason])
        return (
            _("line {line}: {reason}").format(line=row.line_number, reason=reason)
            if row.line_number
            else reason
        )

    def _toggle_row(self, is_skipped: bool, row_index: int) -> Dataset:
        if not is_skipped:
            return self._data.with_row_excluded(row_index)
        if not self._data.skipped_rows[row_index].is_complete:
            raise InputError(_("Type the missing value of this row to include it."))
        return self._data.with_row_included(row_index)

    def _edit_skipped_row(self, row_index: int, column_index: int, number: float) -> Dataset:
        """Return the data with one value changed. The row is included once it is complete."""
        values, rows = self._get_skipped_values(row_index), list(self._data.skipped_rows)
        values[column_index] = number
        rows[row_index] = replace(rows[row_index], values=tuple(values))
        data = replace(self._data, skipped_rows=tuple(rows), is_edited=True)
        return data.with_row_included(row_index) if rows[row_index].is_complete else data

    def _edit_used_row(self, row_index: int, column_index: int, number: float) -> Dataset:
        matrix = self._data.to_matrix()
        if row_index < self._data.row_count:
            matrix[row_index, column_index] = number
            return self._data.with_matrix(matrix)
        self._pending_row[column_index] = number
        if len(self._pending_row) < matrix.shape[1]:
            return self._data
        row = [value for _column, value in sorted(self._pending_row.items())]
        return self._data.with_matrix(np.vstack([matrix, row]))

    def _load_data(self, data: Dataset) -> None:
        self._data = data
        self._pending_row: dict[int, float] = {}  # by column index; appended once complete
        self._skipped_table_rows = [
            min(row.position, data.row_count) + index for index, row in enumerate(data.skipped_rows)
        ]

    @Slot()
    def _sync_with_scene(self) -> None:
        """Load the scene's data, avoiding a model reset where possible to keep the current cell."""
        data = self._session.scene.data
        if data is self._data:
            return
        row_count = _count_rows(data)
        added_row_count = row_count - _count_rows(self._data)
        if len(data.columns) != self.use_column or added_row_count not in (0, 1):
            self.beginResetModel()
            self._load_data(data)
            self.endResetModel()
            return
        if added_row_count:
            self.beginInsertRows(_ROOT_INDEX, row_count, row_count)
        self._load_data(data)
        if added_row_count:
            self.endInsertRows()
        self.dataChanged.emit(self.index(0, 0), self.index(row_count, self.use_column))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.use_column)
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, row_count)


def _count_rows(data: Dataset) -> int:
    return data.row_count + len(data.skipped_rows)


def _parse_cell(column: Column, text: str) -> float:
    levels = [level.casefold() for level in column.levels]
    if text.strip().casefold() in levels:
        return float(levels.index(text.strip().casefold()))
    return parse_date(text) if column.kind == "date" else parse_number(text)
