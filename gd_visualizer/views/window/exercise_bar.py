"""A scene's goal, and its question with a field for the answer."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.typed_values import parse_number
from gd_visualizer.reports.exercises import Answer, compute_answer, describe_goal, is_goal_reached
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.color_roles import MODEL_COLOR, MUTED_COLOR, OPTIMUM_COLOR, ColorRole
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import (
    Readout,
    configure_control,
    create_button,
    create_label,
)

_MAX_PROMPT_CHARACTERS = 200


class ExerciseBar(QWidget):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self._session, self._style_provider = session, style_provider
        self.goal, self.feedback = (
            Readout(style_provider, 1.15, MUTED_COLOR, Qt.AlignmentFlag.AlignLeft)
            for _index in range(2)
        )
        self.prompt = create_label("", "question", word_wrap=True)
        self.field = configure_control(
            QLineEdit(maxLength=40), _("Your answer"), _("Type a number, and press Enter")
        )
        self.field.setPlaceholderText(_("Your answer"))
        self.field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field.returnPressed.connect(self._submit_answer)
        self.field.textEdited.connect(self._clear_feedback)
        self._answer_row = QWidget()
        self._subject: tuple[object, ...] | None = None
        answer_layout = QHBoxLayout(self._answer_row)
        answer_layout.setContentsMargins(0, 0, 0, 0)
        answer_layout.addWidget(self.field)
        answer_layout.addWidget(
            create_button(_("Check"), _("Compare with the run"), self._submit_answer)
        )
        answer_layout.addWidget(
            create_button(_("Show the answer"), _("Reveal the run's value"), self._reveal_answer)
        )
        answer_layout.addWidget(self.feedback, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for widget in (self.goal, self.prompt, self._answer_row):
            layout.addWidget(widget)
        session.playback.readout_changed.connect(self._update_goal)
        session.result_changed.connect(self._update_goal)

    def refresh(self) -> None:
        session, slide = self._session, self._session.workspace.slide
        question = slide.question
        # The feedback holds only for the run that it was checked against.
        scene = session.scene
        subject = session.scene_generation, question, scene.data, scene.model, scene.method
        if subject != self._subject:
            if self._subject is None or subject[:2] != self._subject[:2]:
                self.field.clear()
            self._subject = subject
            self._clear_feedback()
        prompt = slide.translate_text(question.prompt) if question else ""
        self.prompt.setText(" ".join(prompt[:_MAX_PROMPT_CHARACTERS].split()))
        self.prompt.setVisible(bool(self.prompt.text()))
        self.field.setFixedWidth(self._style_provider.metrics.to_pixels(8))
        self._answer_row.setVisible(question is not None)
        self.goal.setVisible(slide.goal is not None)
        self._update_goal()

    @Slot()
    def _update_goal(self) -> None:
        session, result = self._session, self._session.result
        if (goal := session.workspace.slide.goal) is None:
            return
        # Until its own result arrives, a new scene must not be judged by the previous one's.
        is_current = result.scene is session.scene or session.is_dragging
        is_reached = is_current and is_goal_reached(goal, result, session.step)
        self.goal.color = OPTIMUM_COLOR if is_reached else MUTED_COLOR
        self.goal.set_text(describe_goal(goal, result, is_reached))

    @Slot()
    def _clear_feedback(self) -> None:
        self.feedback.set_text("")

    @Slot()
    def _submit_answer(self) -> None:
        if not (text := self.field.text().strip()):
            self.field.setFocus()
            return
        try:
            value, answer = parse_number(text), self._compute_answer()
        except InputError as error:
            self._show_feedback(str(error), MODEL_COLOR)
            return
        if is_correct := answer.low <= value <= answer.high:
            self.window().setFocus()  # so that the playback keys work again
        self._show_feedback(
            answer.compare_number(value), OPTIMUM_COLOR if is_correct else MODEL_COLOR
        )

    def _reveal_answer(self) -> None:
        try:
            text = _("The answer is {value}.").format(value=self._compute_answer().text)
        except InputError as error:
            self._show_feedback(str(error), MODEL_COLOR)
        else:
            self._show_feedback(text, OPTIMUM_COLOR)

    def _compute_answer(self) -> Answer:
        session, question = self._session, self._session.workspace.slide.question
        if not session.is_result_current:
            raise InputError(_("The run is still being computed; try again in a moment."))
        if question is None or (answer := compute_answer(question, session.result)) is None:
            raise InputError(_("With these settings, the run has no such value."))
        return answer

    def _show_feedback(self, text: str, color: ColorRole) -> None:
        self.feedback.color = color
        self.feedback.set_text(text)
