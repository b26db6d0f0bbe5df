"""Inline editors for the slide's title and caption; at first launch, the built-in lessons."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import library
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.color_roles import TEXT_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.widgets.editable_label import EditableLabel
from gd_visualizer.views.widgets.flow_layout import FlowLayout
from gd_visualizer.views.widgets.icons import IconButton
from gd_visualizer.views.window.caption_label import CaptionLabel
from gd_visualizer.views.window.exercise_bar import ExerciseBar


class LessonBanner(QFrame):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        preferences: Preferences,
        callbacks: Mapping[str, Callable[[], object]],
    ) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._session, self._style_provider, self._preferences = (
            session,
            style_provider,
            preferences,
        )
        self._close_document = callbacks["close"]
        self.title = EditableLabel("title", _("Title"), _("Add a title"), 133)
        self.caption = CaptionLabel(style_provider)
        self.exercise_bar = ExerciseBar(session, style_provider)
        self._onboarding = QWidget()
        self._onboarding_layout = FlowLayout(self._onboarding)
        self._onboarding_layout.addWidget(create_label(_("New here? Try a lesson:")))
        for name, title in library.LESSONS.items():
            self._onboarding_layout.addWidget(
                create_button(_(title), _("Open this lesson"), callbacks[name])
            )
        self._counter_label = create_label("", "note")
        self._previous_button = IconButton(
            style_provider, "previous", _("Previous scene (Page Up)"), TEXT_COLOR
        )
        self._next_button = IconButton(
            style_provider, "next", _("Next scene (Page Down)"), TEXT_COLOR
        )
        self._previous_button.clicked.connect(lambda: callbacks["previous-scene"]())
        self._next_button.clicked.connect(lambda: callbacks["next-scene"]())
        self.close_button = IconButton(style_provider, "close", _("Close"))
        self.close_button.clicked.connect(self._dismiss_banner)
        self._is_forced_open = False  # shows a single view's banner while its text is edited
        self._shown_index = 0

        text_layout = QVBoxLayout()
        text_layout.setSpacing(0)
        for field in (self.title, self.caption):
            text_layout.addWidget(field)
            field.text_edited.connect(partial(self._apply_text, field))
            field.editing_finished.connect(self._schedule_forced_open_update)
        text_layout.addWidget(self.exercise_bar)
        text_layout.addWidget(self._onboarding)
        self._layout = QHBoxLayout(self)
        self._layout.addLayout(text_layout, 1)
        self._layout.addStretch(0)
        for widget in (
            self._previous_button,
            self._counter_label,
            self._next_button,
            self.close_button,
        ):
            self._layout.addWidget(widget)
        session.scene_committed.connect(self.refresh)
        style_provider.changed.connect(self.refresh)

    def edit_title(self) -> None:
        self._is_forced_open = True
        self.refresh()
        self.title.start_editing()

    @Slot()
    def refresh(self) -> None:
        workspace, metrics = self._session.workspace, self._style_provider.metrics
        slide, index, slide_count = workspace.slide, workspace.index, len(workspace.lesson.slides)
        is_editable = not self._session.is_presenting
        if index != self._shown_index:
            self._shown_index = index
            self.title.finish_editing()
            self.caption.finish_editing()
        has_lesson = not workspace.lesson.is_single_view
        if has_lesson:
            self._preferences.set_value("offered", "yes")
        shows_text = (has_lesson or self._is_forced_open) and not workspace.is_off_slide
        for field, text in ((self.title, slide.title), (self.caption, slide.caption)):
            field.show_text(slide.translate_text(text), is_editable)
            field.setVisible(shows_text and bool(field.text()))
        self.caption.update_formulas(slide.has_formulas)
        self.exercise_bar.setVisible(shows_text and bool(slide.goal or slide.question))
        self.exercise_bar.refresh()
        self._counter_label.setText(f"{index + 1} / {slide_count}")
        self._previous_button.setEnabled(index > 0)
        self._next_button.setEnabled(index + 1 < slide_count)
        for widget in (self._previous_button, self._counter_label, self._next_button):
            widget.setVisible(slide_count > 1)
        shows_onboarding = is_editable and not (
            shows_text or self._preferences.get_value("offered")
        )
        self._onboarding.setVisible(shows_onboarding)
        self._onboarding_layout.setSpacing(metrics.to_pixels(0.4))
        self.close_button.setVisible(is_editable)
        self._layout.setContentsMargins(
            metrics.to_pixels(1),
            metrics.to_pixels(0.35),
            metrics.to_pixels(0.6),
            metrics.to_pixels(0.35),
        )
        self.setVisible(shows_text or shows_onboarding)

    def _apply_text(self, field: EditableLabel, text: str) -> None:
        workspace = self._session.workspace
        slide = workspace.slide
        title = text if field is self.title else slide.translate_text(slide.title)
        caption = text if field is self.caption else slide.translate_text(slide.caption)
        self._is_forced_open = True  # deleting the last character must not hide the editor
        edited_workspace = workspace.edit_slide(slide.with_text(title, caption))
        self._session.update_workspace(
            edited_workspace, merge_key=(field.objectName(), workspace.index)
        )

    @Slot()
    def _schedule_forced_open_update(self) -> None:
        # Deferred, since focus may be moving to the other field.
        QTimer.singleShot(0, self, self._update_forced_open)

    def _update_forced_open(self) -> None:
        self._is_forced_open = self.title.is_editing or self.caption.is_editing
        self.refresh()

    @Slot()
    def _dismiss_banner(self) -> None:
        self._preferences.set_value("offered", "yes")
        if not self._session.workspace.lesson.is_single_view:
            self._close_document()
        self.refresh()
