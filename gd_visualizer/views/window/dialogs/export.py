"""The Export dialog: file format, scenes, panel and image size."""

from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.problems.page_specs import CARD_NAMES
from gd_visualizer.views.export.exporter import Exporter
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.export.writers import (
    CARD_FORMATS,
    FORMATS,
    IMAGE_FORMATS,
    LESSON_FORMATS,
    parse_size,
)
from gd_visualizer.views.widgets.choice import ChoiceBox
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control
from gd_visualizer.views.window.file_dialogs import FileDialogs

_SIZE_PRESETS = ("1920x1080", "1280x720", "960x540", "1024x768", "3840x2160")


class ExportDialog(ToolDialog):
    def __init__(
        self,
        host: DialogHost,
        exporter: Exporter,
        file_dialogs: FileDialogs,
        opens_on_lesson: bool = False,
    ) -> None:
        super().__init__(host, _("Export"), 26, 15)
        self._exporter, self._file_dialogs = exporter, file_dialogs
        self.format_box = configure_dialog_control(
            ChoiceBox(), _("Format"), _("What kind of file to make")
        )
        self.format_box.set_options(
            [(suffix, _(name)) for suffix, name in FORMATS.items()],
            ".pdf" if opens_on_lesson else ".png",
        )
        self.format_box.activated.connect(self._update_for_format)
        self._prefers_lesson = True  # applies whenever the format can hold several scenes
        self.scope_box = configure_dialog_control(
            ChoiceBox(), _("Scenes"), _("The scene on screen, or every scene")
        )
        self.scope_box.activated.connect(self._store_scope)
        self.notes_box = configure_dialog_control(
            QCheckBox(_("Include the speaker notes")),
            _("Include the speaker notes"),
            _("Turn this off for a copy that students get"),
        )
        self.notes_box.setChecked(True)
        self.card_box = configure_dialog_control(
            ChoiceBox(), _("Panels"), _("One panel, or all that are shown")
        )
        self.card_box.set_options(
            [(None, _("All that are shown")), *enumerate(map(_, CARD_NAMES))], None
        )
        self.size_box = configure_dialog_control(
            QComboBox(editable=True), _("Size"), _("Width and height in pixels")
        )
        self.size_box.addItems(_SIZE_PRESETS)
        self._form = form = QFormLayout()
        for widget in (self.format_box, self.scope_box, self.card_box, self.size_box):
            form.addRow(widget.accessibleName(), widget)
        form.addRow("", self.notes_box)
        self.error_label = create_label("", "note", word_wrap=True)
        self.column_layout.addLayout(form)
        self.column_layout.addWidget(self.error_label, 1)
        self.save_button = create_button(
            _("Save…"), _("Choose where to save it"), self._export_file
        )
        self.save_button.setObjectName("primary")
        self.save_button.setDefault(True)
        self.copy_button = create_button(
            _("Copy picture"), _("Put the picture on the clipboard"), self._copy_image
        )
        self.add_buttons(self.save_button, self.copy_button)
        self._update_for_format()
        self.session.scene_changed.connect(self._update_scope)

    def _store_scope(self) -> None:
        self._prefers_lesson = self.scope_box.value
        self._update_scope()

    @Slot()
    def _update_scope(self) -> None:
        suffix, slides = self.format_box.value, self.session.workspace.lesson.slides
        can_hold_lesson = suffix in LESSON_FORMATS and len(slides) > 1
        self.scope_box.set_options(
            [(False, _("This scene")), (True, _("The whole lesson"))],
            can_hold_lesson and self._prefers_lesson,
        )
        self.scope_box.setEnabled(can_hold_lesson)
        self.copy_button.setEnabled(suffix in IMAGE_FORMATS and not self.scope_box.value)
        self._form.setRowVisible(self.scope_box, len(slides) > 1)
        has_notes = any(slide.notes or slide.question for slide in slides)
        self._form.setRowVisible(self.notes_box, suffix == ".pptx" and has_notes)

    def _update_for_format(self) -> None:
        self._update_scope()
        self.card_box.setEnabled(self.format_box.value in CARD_FORMATS)
        self.size_box.setEnabled(self.format_box.value in IMAGE_FORMATS)
        if self.size_box.currentText() in (_SIZE_PRESETS[0], _SIZE_PRESETS[2]):
            self.size_box.setCurrentIndex(2 if self.format_box.value == ".gif" else 0)

    def _accept_render_options(self) -> RenderOptions | None:
        """Close the dialog and return its options, or show the size error and return None."""
        try:
            text = self.size_box.currentText() if self.size_box.isEnabled() else _SIZE_PRESETS[0]
            size = parse_size(text, self.format_box.value)
        except InputError as error:
            self.error_label.setText(str(error))
            return None
        self.close()
        return replace(
            self._exporter.get_render_options(),
            size=size,
            card=self.card_box.value,
            includes_notes=self.notes_box.isChecked(),
        )

    def _export_file(self) -> None:
        suffix, exporter = self.format_box.value, self._exporter
        export = exporter.export_lesson if self.scope_box.value else exporter.export_file
        if (render_options := self._accept_render_options()) is not None:
            self._file_dialogs.choose_output_path(
                _("Export"),
                self.format_box.currentText(),
                suffix,
                lambda path: export(path, render_options),
            )

    def _copy_image(self) -> None:
        if (render_options := self._accept_render_options()) is not None:
            self._exporter.copy_image(render_options)
