"""The dataset editor."""

from PySide6.QtCore import QModelIndex, Qt, Slot
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control
from gd_visualizer.views.window.dialogs.dataset_table_model import DatasetTableModel


class _TableView(QTableView):
    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Let Tab pass over the checkbox in the last column, so that rows can be typed in turn."""
        index = super().moveCursor(action, modifiers)
        if (
            action == QTableView.CursorAction.MoveNext
            and index.column() == self.model().columnCount() - 1
        ):
            return index.sibling((index.row() + 1) % self.model().rowCount(), 0)
        return index

    def commitData(self, editor: QWidget) -> None:
        """Ignore an editor that a model reset has closed. Enter queues its commit."""
        if not editor.isHidden():
            super().commitData(editor)


class TableDialog(ToolDialog):
    def __init__(self, host: DialogHost) -> None:
        super().__init__(host, _("Table"), 36 if host.session.scene.data.skipped_rows else 29, 32)
        self.move_to_bottom_right()
        self.model = DatasetTableModel(self, self.session, self.metrics.theme.muted_color)
        self.table = configure_dialog_control(
            _TableView(), _("Table"), _("Type in a cell to change it")
        )
        self.table.setModel(self.model)
        self.table.setWordWrap(False)
        self.table.horizontalHeader().setMinimumSectionSize(self.metrics.to_pixels(7))
        self._size_columns()
        self.table.verticalHeader().setDefaultSectionSize(self.metrics.to_pixels(1.8))
        self.table.setCurrentIndex(self.model.index(0, 0))
        self.hint = create_label("", "note", word_wrap=True)
        self.column_layout.addWidget(self.table, 1)
        self.column_layout.addWidget(self.hint)
        self.add_buttons(
            create_button(
                _("Delete rows"), _("Delete the selected rows"), self._delete_selected_rows
            )
        )
        for key in ("Del", "Backspace"):  # a Mac's delete key sends Backspace
            QShortcut(
                QKeySequence(key),
                self.table,
                self._delete_selected_rows,
                context=Qt.ShortcutContext.WidgetShortcut,
            )
        self.addAction(host.actions["paste"])
        self.add_undo_actions()
        self.session.scene_changed.connect(self._update_hint)
        self.session.scene_changed.connect(self._size_columns)
        self.session.message_changed.connect(self._update_hint)
        self._update_hint()

    @Slot()
    def _size_columns(self) -> None:
        header, use_column = self.table.horizontalHeader(), self.model.use_column
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(use_column, QHeaderView.ResizeMode.Fixed)
        has_reasons = any(row.line_number for row in self.session.scene.data.skipped_rows)
        header.resizeSection(use_column, self.metrics.to_pixels(17 if has_reasons else 7))

    @Slot()
    def _update_hint(self) -> None:
        default_hint = _("Fill in the last line to add a row. Tab moves on to the next cell.")
        if not self.model.is_editable:
            default_hint = _(
                "This table is read-only: it is too large, or belongs to the first tab."
            )
        self.hint.setText(self.session.message or default_hint)

    def _delete_selected_rows(self) -> None:
        self.model.delete_rows([index.row() for index in self.table.selectedIndexes()])
