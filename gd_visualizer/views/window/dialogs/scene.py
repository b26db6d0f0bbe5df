"""The editor of the selected scene's speaker notes, goal and question."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Slot
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLineEdit, QPlainTextEdit

from gd_visualizer.common.constraints import require_range
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.lesson import Slide
from gd_visualizer.problems.validation import MAX_STEPS
from gd_visualizer.reports.exercises import compute_answer
from gd_visualizer.reports.quantities import list_quantities
from gd_visualizer.views.sidebar.form import format_editable_number, parse_optional_number
from gd_visualizer.views.widgets.choice import ChoiceBox, Options
from gd_visualizer.views.widgets.controls import create_label
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control


class SceneDialog(ToolDialog):
    """Every change is applied at once, and the dialog follows the selected scene."""

    def __init__(self, host: DialogHost) -> None:
        super().__init__(host, _("Notes, goal and question"), 32, 24)
        self.notes = configure_dialog_control(
            QPlainTextEdit(tabChangesFocus=True),
            _("Speaker notes"),
            _("Shown only on the presenter's screen"),
        )
        self.notes.setPlaceholderText(self.notes.toolTip())
        self.notes.textChanged.connect(self._apply_notes)
        apply_goal, apply_question = self._apply_goal, self._apply_question
        self._goal_box = self._create_choice(
            _("Goal"), _("The number that the class must move"), apply_goal
        )
        self._relation_box = self._create_choice(
            _("Condition"), _("Below or above the target"), apply_goal
        )
        self._target_field = self._create_field(_("Target"), _("The value to pass"), apply_goal)
        self._answer_box = self._create_choice(
            _("Ask for"), _("The number of the run that is the answer"), apply_question
        )
        self._prompt_field = self._create_field(
            _("Question"), _("The text that the class sees"), apply_question
        )
        self._epoch_field = self._create_field(
            _("At epoch"), _("Leave it empty for the end of the run"), apply_question
        )
        self._epoch_field.setPlaceholderText(_("the last"))
        self._tolerance_field = self._create_field(
            _("Tolerance (percent)"),
            _("How far a typed answer may be from the run's"),
            apply_question,
        )
        self.status_label = create_label("", "note", word_wrap=True)
        goal_layout, form = QHBoxLayout(), QFormLayout()
        for widget, stretch in (
            (self._goal_box, 3),
            (self._relation_box, 2),
            (self._target_field, 2),
        ):
            goal_layout.addWidget(widget, stretch)
        form.addRow(self._goal_box.accessibleName(), goal_layout)
        for control in (self._answer_box, *self._question_fields):
            form.addRow(control.accessibleName(), control)
        self.column_layout.addWidget(create_label(self.notes.accessibleName()))
        self.column_layout.addWidget(self.notes, 1)
        self.column_layout.addLayout(form)
        self.column_layout.addWidget(self.status_label)
        self.add_buttons()
        self.add_undo_actions()
        self._shown_slide: Slide | None = None
        self.session.scene_changed.connect(self._load_slide)
        self.session.result_changed.connect(self._update_controls)
        self._load_slide()
        self.move_to_bottom_right()

    @property
    def _question_fields(self) -> tuple[QLineEdit, ...]:
        return self._prompt_field, self._epoch_field, self._tolerance_field

    def _create_choice(self, name: str, tooltip: str, apply_value: Callable[[], None]) -> ChoiceBox:
        box = configure_dialog_control(ChoiceBox(), name, tooltip)
        box.activated.connect(lambda: apply_value())
        return box

    def _create_field(self, name: str, tooltip: str, apply_value: Callable[[], None]) -> QLineEdit:
        field = configure_dialog_control(QLineEdit(), name, tooltip)
        field.textEdited.connect(lambda: apply_value())
        return field

    @Slot()
    def _load_slide(self) -> None:
        """Fill the controls, unless the change is this dialog's own."""
        if self.session.workspace.slide == self._shown_slide:
            return
        self._shown_slide = self.session.workspace.slide
        slide = self._shown_slide.to_user_text()
        goal, question = slide.goal, slide.question or Question("", "")
        with QSignalBlocker(self.notes):
            self.notes.setPlainText(slide.notes)
        relations = [("below", _("below")), ("above", _("above"))]
        self._relation_box.set_options(relations, goal.relation if goal else "below")
        self._target_field.setText(format_editable_number(goal.value if goal else None))
        self._prompt_field.setText(question.prompt)
        self._epoch_field.setText(format_editable_number(question.epoch))
        self._tolerance_field.setText(format_editable_number(100 * question.tolerance))
        self._update_controls()

    @Slot()
    def _update_controls(self) -> None:
        slide, result = self.session.workspace.slide, self.session.result
        names = {key: quantity.name for key, quantity in list_quantities(result).items()}
        for box, exercise in ((self._goal_box, slide.goal), (self._answer_box, slide.question)):
            key = exercise.quantity if exercise else ""
            options: Options = list(({"": _("None"), key: key or _("None")} | names).items())
            box.set_options(options, key)
        for widget in (self._relation_box, self._target_field):
            widget.setEnabled(slide.goal is not None)
        for field in self._question_fields:
            field.setEnabled(slide.question is not None)
        text = ""
        if slide.question is not None:
            text = _("With these settings, the run has no such value.")
            if answer := compute_answer(slide.question, result):
                text = _("The answer is {value}.").format(value=answer.text)
        self.status_label.setText(text)

    @Slot()
    def _apply_notes(self) -> None:
        self._edit_slide("notes", lambda slide: replace(slide, notes=self.notes.toPlainText()))

    def _apply_goal(self) -> None:
        def with_goal(slide: Slide) -> Slide:
            if not self._goal_box.value:
                return replace(slide, goal=None)
            target = parse_optional_number(self._target_field.text().strip()) or 0.0
            return replace(slide, goal=Goal(self._goal_box.value, self._relation_box.value, target))

        self._edit_slide("goal", with_goal)

    def _apply_question(self) -> None:
        def with_question(slide: Slide) -> Slide:
            if not self._answer_box.value:
                return replace(slide, question=None)
            epoch = parse_optional_number(self._epoch_field.text().strip())
            percent = parse_optional_number(self._tolerance_field.text().strip()) or 0.0
            require_range(self._epoch_field.accessibleName(), "", epoch or 0, 0, MAX_STEPS)
            require_range(self._tolerance_field.accessibleName(), "", percent, 0, 100)
            question = Question(
                self._prompt_field.text(), self._answer_box.value, epoch, percent / 100
            )
            return replace(slide, question=question)

        self._edit_slide("question", with_question)

    def _edit_slide(self, field_name: str, edit: Callable[[Slide], Slide]) -> None:
        workspace = self.session.workspace
        try:
            slide = self._shown_slide = edit(workspace.slide.to_user_text())
        except InputError as error:
            self.status_label.setText(str(error))
            return
        self.session.update_workspace(
            workspace.edit_slide(slide), merge_key=(field_name, workspace.index)
        )
        self._update_controls()
