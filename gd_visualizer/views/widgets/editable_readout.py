"""A Readout that is covered by a text field after a click, or after Enter or Space."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from gd_visualizer.views.theme.color_roles import TEXT_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.theme.pens import get_pen
from gd_visualizer.views.widgets.controls import Readout, configure_control, initialize_control

_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class EditableReadout(Readout):
    """The editor is hidden until it is needed, so `set_text` repaints only this opaque widget.

    Enter emits `text_submitted`. Esc or a loss of focus cancels the edit.
    """

    text_submitted = Signal(str)

    def __init__(
        self,
        style_provider: StyleProvider,
        name: str,
        tooltip: str,
        get_editor_text: Callable[[], str],
    ) -> None:
        super().__init__(style_provider, 1.05, TEXT_COLOR, Qt.AlignmentFlag.AlignHCenter)
        configure_control(self, name, tooltip)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self._get_editor_text = get_editor_text
        self.editor = QLineEdit(self, maxLength=40, alignment=Qt.AlignmentFlag.AlignCenter)
        initialize_control(self.editor, name, tooltip)
        self.editor.hide()
        self.editor.installEventFilter(self)

    def start_editing(self) -> None:
        self.editor.setText(self._get_editor_text())
        self.editor.show()
        self.editor.setFocus()
        self.editor.selectAll()

    def close_editor(self) -> None:
        if self.editor.hasFocus():
            self.window().setFocus()  # so that Space toggles playback again
        self.editor.hide()

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        metrics = self.style_provider.metrics
        theme, radius = metrics.theme, metrics.to_pixels(0.35)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(get_pen(theme.data_color if self.hasFocus() else theme.border_color, 1))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.start_editing()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*_ENTER_KEYS, Qt.Key.Key_Space):
            self.start_editing()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = self.style_provider.metrics.to_pixels(0.4)
        self.setContentsMargins(margin, 0, margin, 0)
        self.editor.setGeometry(self.rect())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (*_ENTER_KEYS, Qt.Key.Key_Escape):
            event.accept()  # as a ShortcutOverride, this suppresses the window's Esc shortcut
            if event.type() == QEvent.Type.KeyPress:
                self.close_editor()
                if event.key() in _ENTER_KEYS:
                    self.text_submitted.emit(self.editor.text())
            return True
        if isinstance(event, QFocusEvent) and event.lostFocus():
            reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
            if event.reason() not in reasons:
                self.editor.hide()
        return False

    def _set_accessible_text(self, text: str) -> None:
        self.setAccessibleDescription(text)
