"""The text field of the function. The picture follows each keystroke that leaves it valid."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QLineEdit

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.function_edits import with_expression
from gd_visualizer.maths.expressions.parser import ExpressionError
from gd_visualizer.model.models import FunctionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import configure_control, create_label

_EXCERPT_RADIUS = 9  # characters on each side of an error


class FunctionForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.field = configure_control(
            QLineEdit(), _("Function"), _("A function of one or two variables, such as x^2 + 10y^2")
        )
        self.field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field.textEdited.connect(self._apply_text)
        self.field.returnPressed.connect(self._finish_typing)
        self.add_row(create_label("f =", "caption"), self.field, stretch=(0, 1))
        self.error_label = create_label("", "error-note", word_wrap=True)
        self.add_row(self.error_label, visible_when=lambda scene: self._error is not None)
        self._error: ExpressionError | None = None
        self._shown_expression = ""  # the scene's, when the field was last synchronized
        self.add_refresh_callback(self._refresh_field)

    def _refresh_field(self, scene: Scene) -> None:
        """Keep an invalid draft, unless the scene has changed in another way, such as by undo."""
        if (
            isinstance(scene.model, FunctionModel)
            and scene.model.expression != self._shown_expression
        ):
            self._shown_expression, self._error = scene.model.expression, None
            self.field.setText(self._shown_expression)
            self.field.setCursorPosition(0)
            self.error_label.hide()

    @Slot(str)
    def _apply_text(self, text: str) -> None:
        try:
            scene = with_expression(self.session.scene, text)
        except ExpressionError as error:
            self._error, position = error, error.position
            before, after = text[:position], text[position:]
            before = "…" * (len(before) > _EXCERPT_RADIUS) + before[-_EXCERPT_RADIUS:]
            after = after[:_EXCERPT_RADIUS] + "…" * (len(after) > _EXCERPT_RADIUS)
            self.error_label.setText(f"{before}▸{after}")
            self.session.show_error(str(error))
        else:
            self._error, self._shown_expression = None, text
            self.session.update_scene(scene, merge_key="expression")
        self.refresh()

    @Slot()
    def _finish_typing(self) -> None:
        if self._error is None:
            self.window().setFocus()  # so that Space plays
        else:
            self.field.setCursorPosition(self._error.position)
            self.field.cursorForward(True)
