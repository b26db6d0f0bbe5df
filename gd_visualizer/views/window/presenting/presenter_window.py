"""The window that only the speaker sees: notes, the next scene, a clock and the controls."""

from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic

from PySide6.QtCore import Qt, QTime, QTimer, Signal, Slot
from PySide6.QtGui import QCloseEvent, QMouseEvent, QMoveEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QVBoxLayout

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.reports.exercises import compute_answer
from gd_visualizer.state.navigation import Move, Navigator
from gd_visualizer.state.presenter_tools import PresenterTools
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import THEMES, StyleMetrics, StyleProvider
from gd_visualizer.views.theme.stylesheet import apply_stylesheet
from gd_visualizer.views.widgets.controls import create_button, create_label, initialize_control
from gd_visualizer.views.window.presenting.scene_preview import ScenePreview
from gd_visualizer.views.window.presenting.tool_buttons import ToolButtons

_MOVE_DESCRIPTIONS = {
    Move.REVEAL_LINE: N_("Next: show line {number} of {count}"),
    Move.PLAY_RUN: N_("Next: play the run"),
    Move.JUMP_TO_END: N_("Next: jump to the end of the run"),
    Move.NEXT_SCENE: N_("Next: go to the next scene"),
    Move.RETURN_TO_SLIDE: N_("Next: return to the lesson"),
    Move.END_LESSON: N_("Nothing follows: this is the end."),
}
_NOTES_SIZE = 1.6  # in multiples of the font size


class PresenterWindow(QFrame):
    """Has no parent, since window managers keep a child window with its parent."""

    close_requested = Signal()
    geometry_changed = Signal()

    def __init__(
        self,
        session: Session,
        navigator: Navigator,
        tools: PresenterTools,
        audience_style: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
        start_time: float,
    ) -> None:
        """`start_time` is the value of `time.monotonic` when presenting began."""
        super().__init__()
        self.setObjectName("page")
        self.setWindowTitle(f"{_('Presenter view')} – GD Visualizer")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(480, 300)  # overrides the layout's, which follows the font size
        self._session, self._navigator, self._tools = session, navigator, tools
        self._audience_style, self._start_time = audience_style, start_time
        self._style_provider = StyleProvider(StyleMetrics(), self)
        self._is_private = False

        self.title_label = create_label("", "title", word_wrap=True)
        self.position_label, self.clock_label = create_label("", "title"), create_label("", "title")
        self.notes_view = QPlainTextEdit(readOnly=True)
        initialize_control(self.notes_view, _("Speaker notes"), _("Only you see these notes"))
        self.notes_view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.notes_view.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.answer_label = create_label("", "caption", word_wrap=True)
        self.move_label = create_label("", "title", word_wrap=True)
        self.next_title_label = create_label("", "caption", word_wrap=True)
        self.preview = ScenePreview(session, self._style_provider)
        guarded_callbacks = {
            name: partial(_run_unless_blank, tools, callback)
            for name, callback in callbacks.items()
        }
        self.tool_buttons = ToolButtons(tools, self._style_provider, guarded_callbacks)
        self.buttons = {
            name: create_button(text, tooltip, guarded_callbacks[name])
            for name, text, tooltip in (
                ("retreat", _("Previous"), _("Undo the last “next” (Page Up)")),
                ("advance", _("Next"), _("Next line, run or scene (Page Down)")),
                ("play", _("Play"), _("Play or pause (Space)")),
                ("blank", _("Blank"), _("Blank the screen (B)")),
                ("swap-screens", _("Swap screens"), _("Show the audience view on another screen")),
                ("stop-presenting", _("Leave"), _("Stop presenting (Esc)")),
            )
        }
        self.buttons["advance"].setObjectName("primary")
        self.buttons["blank"].setCheckable(True)
        self._build_layout()

        for signal in (
            session.scene_changed,
            session.result_changed,
            session.revealed_lines_changed,
            session.playback.state_changed,
            tools.changed,
        ):
            signal.connect(self._refresh)
        session.playback.readout_changed.connect(self._update_move_label)
        audience_style.changed.connect(self._apply_style)
        clock_timer = QTimer(self, interval=500)
        clock_timer.timeout.connect(self._update_clock)
        clock_timer.start()
        self._update_clock()
        self._refresh()

    def set_private(self, is_private: bool) -> None:
        """Show the notes and the answer only if `is_private`: the audience cannot see them."""
        if is_private != self._is_private:
            self._is_private = is_private
            self._refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._tools.is_blank:
            self._tools.set_blank(False)

    def moveEvent(self, event: QMoveEvent) -> None:
        self.geometry_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._apply_style()
        self.geometry_changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_requested.emit()

    def _build_layout(self) -> None:
        header_layout = QHBoxLayout()
        header_layout.addWidget(self.position_label)
        header_layout.addWidget(self.title_label, 1)
        header_layout.addWidget(self.clock_label)
        notes_layout = QVBoxLayout()
        notes_layout.addWidget(self.notes_view, 1)
        notes_layout.addWidget(self.answer_label)
        next_layout = QVBoxLayout()
        next_layout.addWidget(self.move_label)
        next_layout.addWidget(self.next_title_label)
        next_layout.addWidget(self.preview, 1)
        body_layout = QHBoxLayout()
        body_layout.addLayout(notes_layout, 3)
        body_layout.addLayout(next_layout, 2)
        controls_layout = QHBoxLayout()
        for name, button in self.buttons.items():
            if name == "swap-screens":
                controls_layout.addWidget(self.tool_buttons)
                controls_layout.addStretch(1)
            controls_layout.addWidget(button)
        self._root_layout = QVBoxLayout(self)
        self._root_layout.addLayout(header_layout)
        self._root_layout.addLayout(body_layout, 1)
        self._root_layout.addLayout(controls_layout)

    @Slot()
    def _apply_style(self) -> None:
        theme = self._audience_style.metrics.theme
        theme_name = next(name for name in THEMES if THEMES[name] is theme)
        metrics = StyleMetrics.fit_to_window(theme_name, self.width(), self.height(), 1.25)
        if metrics == self._style_provider.metrics and self.styleSheet():
            return
        apply_stylesheet(self, metrics)
        self._style_provider.set_metrics(metrics)
        self.notes_view.setStyleSheet(
            f"QPlainTextEdit {{ font-size: {metrics.to_pixels(_NOTES_SIZE)}px; "
            f"padding: {metrics.to_pixels(0.5)}px; border-radius: {metrics.to_pixels(0.5)}px; }}"
        )
        margin = metrics.to_pixels(0.9)
        self._root_layout.setContentsMargins(margin, margin, margin, margin)
        self._root_layout.setSpacing(metrics.to_pixels(0.7))
        self.clock_label.setFont(metrics.get_font())  # for its tabular digits
        for button in self.buttons.values():
            button.setStyleSheet(
                f"min-width: {metrics.to_pixels(4.5)}px; min-height: {metrics.to_pixels(1.6)}px"
            )

    @Slot()
    def _refresh(self) -> None:
        workspace = self._session.workspace
        slide, slides = workspace.slide, workspace.lesson.slides
        self.position_label.setText(f"{workspace.index + 1} / {len(slides)}")
        self.title_label.setText(slide.translate_text(slide.title))
        notes = slide.translate_text(slide.notes) if self._is_private else ""
        if notes != self.notes_view.toPlainText():  # keeps the scroll position
            self.notes_view.setPlainText(notes)
        self.notes_view.setPlaceholderText(
            _("This scene has no notes.")
            if self._is_private
            else _("Notes are hidden on the audience’s screen.")
        )
        self.answer_label.setText(self._describe_answer() if self._is_private else "")
        self.answer_label.setVisible(bool(self.answer_label.text()))
        next_title = ""
        if workspace.index + 1 < len(slides):
            next_slide = slides[workspace.index + 1]
            next_title = _("Scene {number}").format(number=workspace.index + 2)
            next_title += f": {next_slide.translate_text(next_slide.title)}" * bool(
                next_slide.title
            )
        self.next_title_label.setText(next_title)
        self.buttons["play"].setText(_("Pause") if self._session.playback.is_playing else _("Play"))
        self.buttons["blank"].setChecked(self._tools.is_blank)
        self._update_move_label()

    def _describe_answer(self) -> str:
        session = self._session
        slide = session.workspace.slide
        if slide.question is None or session.workspace.is_off_slide:
            return ""
        is_current = session.result.scene is session.scene
        answer = compute_answer(slide.question, session.result) if is_current else None
        answer_text = _("Answer: {value}").format(value=answer.text if answer else "—")
        return f"{slide.translate_text(slide.question.prompt)}\n{answer_text}"

    @Slot()
    def _update_move_label(self) -> None:
        session = self._session
        description = _(_MOVE_DESCRIPTIONS[self._navigator.get_next_move()]).format(
            number=session.revealed_line_count + 1, count=count_lines(session.scene)
        )
        if self._tools.is_blank:
            description = _("The screen is blank. Any key brings it back.")
        self.move_label.setText(description)

    @Slot()
    def _update_clock(self) -> None:
        minutes, seconds = divmod(int(monotonic() - self._start_time), 60)
        self.clock_label.setText(
            _("{elapsed} elapsed  ·  {time}").format(
                elapsed=f"{minutes}:{seconds:02}", time=QTime.currentTime().toString("HH:mm")
            )
        )


def _run_unless_blank(tools: PresenterTools, callback: Callable[[], object]) -> None:
    if tools.is_blank:
        tools.set_blank(False)
    else:
        callback()
