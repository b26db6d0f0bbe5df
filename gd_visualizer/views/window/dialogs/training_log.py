"""Takes a training log, and shows and changes which of its fields is what."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QApplication, QFormLayout, QScrollArea, QWidget
from shiboken6 import isValid

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.data.readers.reader import read_log_text
from gd_visualizer.model.scene import LogSettings
from gd_visualizer.reports.log_verdict import ROLE_NAMES, describe_verdict, list_field_names
from gd_visualizer.runs.log_check import LogCheck
from gd_visualizer.views.widgets.choice import ChoiceBox
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.window.data_importer import DataImporter
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control
from gd_visualizer.views.window.file_dialogs import FileDialogs


class TrainingLogDialog(ToolDialog):
    def __init__(self, host: DialogHost, importer: DataImporter, file_dialogs: FileDialogs) -> None:
        super().__init__(host, _("Check a training log"), 28, 18)
        self._importer, self._roles = importer, list[Role]()
        self._shown_check: LogCheck | None = None
        self._boxes: list[ChoiceBox] = []
        self.message_label = create_label("", word_wrap=True)
        self._scroll_area = QScrollArea(widgetResizable=True)
        self._remove_button = create_button(
            _("Remove"),
            _("Take the log out of the plots"),
            lambda: self.session.update_scene(replace(self.session.scene, log=None)),
        )
        self.column_layout.addWidget(self.message_label)
        self.column_layout.addWidget(self._scroll_area, 1)
        self.add_buttons(
            create_button(_("Paste"), _("Check the text on the clipboard"), self._paste_log),
            create_button(
                _("Open…"),
                _("Check a text or CSV file"),
                partial(file_dialogs.choose_input_path, self._open_log),
            ),
            self._remove_button,
        )
        self.add_undo_actions()
        self.session.result_changed.connect(self._refresh_fields)
        self._show_check(self.session.result.log_check)
        # The other three cards show the log and its verdict.
        self.move(host.panel_grid.mapToGlobal(host.panel_grid.rect().topLeft()))

    def _paste_log(self) -> None:
        settings = LogSettings(QApplication.clipboard().text())
        self._importer.check_log(lambda: settings, self._show_error)

    def _open_log(self, path: Path) -> None:
        self._importer.check_log(lambda: LogSettings(read_log_text(path)), self._show_error)

    def _show_error(self, message: str) -> None:
        # The dialog may have been discarded while the log was checked.
        (self.message_label.setText if isValid(self) else self.session.show_error)(message)

    @Slot()
    def _refresh_fields(self) -> None:
        result = self.session.result
        if result.progress == 1 and result.log_check is not self._shown_check:
            self._show_check(result.log_check)

    def _show_check(self, check: LogCheck | None) -> None:
        self._shown_check, self._roles, self._boxes = check, [*check.roles] if check else [], []
        self._remove_button.setEnabled(check is not None)
        self.message_label.setText(
            describe_verdict(check)
            if check
            else _("With the data that your program used on screen, paste or open what it printed.")
        )
        container = QWidget()
        form = QFormLayout(container)
        for index, name in enumerate(list_field_names(check.table.names) if check else ()):
            assert check is not None
            box = configure_dialog_control(ChoiceBox(), name, _("What this field of the log is"))
            box.activated.connect(partial(self._apply_role, index))
            form.addRow(
                create_label(f"{name}  ({format_number(check.table.values[1, index], 6)})"), box
            )
            self._boxes.append(box)
        self._update_boxes()
        self._scroll_area.setWidget(container)

    def _update_boxes(self) -> None:
        for box, role in zip(self._boxes, self._roles, strict=True):
            box.set_options([(key, _(name)) for key, name in ROLE_NAMES.items()], role)

    def _apply_role(self, index: int, _option_index: int = 0) -> None:
        """A field that had the chosen role gets this field's, unless several can have it."""
        role, roles, log = self._boxes[index].value, self._roles, self.session.scene.log
        capacity = len(self.session.scene.data.features) if role == "weight" else 1
        if role != "ignored" and roles.count(role) >= capacity:
            roles[roles.index(role)] = roles[index]
        roles[index] = role
        self._update_boxes()
        if log is not None:
            settings = replace(log, roles=tuple(roles))
            self._importer.check_log(lambda: settings, self._show_error)
