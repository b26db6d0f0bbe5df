"""Form controls that display the session's scene and submit edited copies of it.

Only signals caused by user input are connected, so a refresh never triggers an edit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.typed_values import parse_number
from gd_visualizer.documents import edits
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import ChoiceBox, Options
from gd_visualizer.views.widgets.controls import configure_control, create_label

type ScenePredicate = Callable[[Scene], bool]


class Form(QWidget):
    row_spacing = 0.3  # in multiples of the font size

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self.session, self.style_provider = session, style_provider
        self.column_layout = QVBoxLayout(self)
        self.column_layout.setContentsMargins(0, 0, 0, 0)
        self._refresh_callbacks: list[Callable[[Scene], object]] = []

    def refresh(self) -> None:
        spacing = self.style_provider.metrics.to_pixels(self.row_spacing)
        if spacing != self.column_layout.spacing():  # setting it always invalidates the layout
            self.column_layout.setSpacing(spacing)
        for callback in self._refresh_callbacks:
            callback(self.session.scene)

    def add_refresh_callback(self, callback: Callable[[Scene], object]) -> None:
        self._refresh_callbacks.append(callback)

    def add_row(
        self,
        *widgets: QWidget,
        visible_when: ScenePredicate | None = None,
        stretch: Sequence[int] = (),
    ) -> QWidget:
        """Append and return a row of `widgets`. `stretch` has one factor for each (default 1).

        `visible_when` is not evaluated during a drag, so that no row moves under the cursor.
        """
        row = widgets[0]
        if len(widgets) > 1:
            row = QWidget()
            layout = QHBoxLayout(row)
            layout.setContentsMargins(0, 0, 0, 0)
            for widget, stretch_factor in zip(widgets, stretch or [1] * len(widgets), strict=True):
                if stretch_factor:
                    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                layout.addWidget(widget, stretch_factor)
        self.column_layout.addWidget(row)
        if visible_when is not None:
            row.hide()  # otherwise the first layout reserves its height, and other rows shift
            self.add_refresh_callback(
                lambda scene: (
                    None if self.session.is_dragging else row.setVisible(visible_when(scene))
                )
            )
        if isinstance(row, Form):
            form = row
            self.add_refresh_callback(lambda scene: None if form.isHidden() else form.refresh())
        return row

    def add_labeled_row(self, widget: QWidget, visible_when: ScenePredicate | None = None) -> None:
        label = create_label(widget.accessibleName(), "field-label")
        self.add_row(label, widget, visible_when=visible_when, stretch=(0, 1))

    def add_heading(self, text: str) -> None:
        self.add_row(create_label(text.upper(), "heading"))

    def add_note(self, get_text: Callable[[Scene], str]) -> QLabel:
        label = create_label("", "note", word_wrap=True)
        self.add_refresh_callback(lambda scene: label.setText(get_text(scene)))
        self.add_row(label, visible_when=lambda scene: bool(label.text()))
        return label

    def create_choice(
        self,
        name: str,
        tooltip: str,
        list_options: Callable[[Scene], Options],
        get_value: Callable[[Scene], Any],
        set_value: Callable[[Scene, Any], Scene | None],
    ) -> ChoiceBox:
        """Return a combo box. `set_value` returns the scene to apply, or None to skip it."""
        box = configure_control(ChoiceBox(), name, tooltip)
        box.activated.connect(lambda: self._apply_edit(lambda scene: set_value(scene, box.value)))
        self.add_refresh_callback(
            lambda scene: box.set_options(list_options(scene), get_value(scene))
        )
        return box

    def create_checkbox(
        self,
        name: str,
        tooltip: str,
        is_checked: ScenePredicate,
        set_checked: Callable[[Scene, bool], Scene],
    ) -> QCheckBox:
        box = configure_control(QCheckBox(name), name, tooltip)
        box.clicked.connect(
            lambda: self._apply_edit(lambda scene: set_checked(scene, box.isChecked()))
        )
        self.add_refresh_callback(lambda scene: box.setChecked(is_checked(scene)))
        return box

    def create_display_checkbox(
        self,
        name: str,
        tooltip: str,
        get_flag: Callable[[DisplaySettings], bool],
        set_flag: Callable[[DisplaySettings, bool], DisplaySettings],
    ) -> QCheckBox:
        return self.create_checkbox(
            name,
            tooltip,
            lambda scene: get_flag(scene.view),
            lambda scene, is_checked: replace(scene, view=set_flag(scene.view, is_checked)),
        )

    def create_entry(
        self,
        name: str,
        tooltip: str,
        get_text: Callable[[Scene], str],
        apply_text: Callable[[Scene, str], Scene | None],
        get_placeholder: Callable[[Scene], str] = lambda scene: "",
    ) -> QLineEdit:
        """Return a text field. `apply_text` returns the scene to apply, or None to skip it."""
        field = configure_control(QLineEdit(maxLength=2_000_000), name, tooltip)

        def commit_text() -> None:
            if field.isModified():
                field.setModified(False)
                self._apply_edit(lambda scene: apply_text(scene, field.text().strip()))

        def refresh_field(scene: Scene) -> None:
            field.setPlaceholderText(get_placeholder(scene))
            if not field.isModified() and field.text() != (expected_text := get_text(scene)):
                field.setText(expected_text)
                field.setCursorPosition(0)

        field.editingFinished.connect(commit_text)
        # Release focus, so that Space toggles playback.
        field.returnPressed.connect(lambda: field.window().setFocus())
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.add_refresh_callback(refresh_field)
        return field

    def create_seed_entry(self) -> QLineEdit:
        return self.create_entry(
            _("Seed"),
            _("The same seed gives the same random start, batches and sample"),
            lambda scene: str(scene.method.seed),
            lambda scene, text: edits.with_seed(scene, parse_optional_integer(text) or 0),
        )

    def _replace_scene(self, scene: Scene) -> None:
        """Show `scene`, preserving the playback position, the lesson and user-entered data."""
        self.session.replace_scene(scene, keeps_playback=True)

    def _apply_edit(self, edit: Callable[[Scene], Scene | None]) -> None:
        try:
            scene = edit(self.session.scene)
            if scene is not None and self.session.update_scene(scene) and self.session.is_dragging:
                return  # the result refreshes the form
        except InputError as error:
            self.session.show_error(str(error))
        self.refresh()  # reverts the control if the edit was rejected


def commit_pending_input(session: Session) -> bool:
    """Commit the focused text field's pending edit. Return False if it is rejected."""
    QApplication.inputMethod().commit()  # a Hangul syllable that is still being composed
    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        session.show_message("")
        field.editingFinished.emit()
        return not (session.message and session.message_is_error)
    return True


def parse_optional_number(text: str) -> float | None:
    return parse_number(text) if text and text.lower() not in ("auto", _("auto")) else None


def parse_optional_integer(text: str) -> int | None:
    value = parse_optional_number(text)
    if value is not None and not value.is_integer():
        raise InputError(_("“{value}” is not a whole number.").format(value=text[:40]))
    return None if value is None else int(value)


def format_editable_number(value: float | None) -> str:
    """Return `value` as text that `parse_optional_number` accepts; empty for None."""
    return "" if value is None else f"{value:.10g}"
