"""A wrapping plain-text label that is edited in place after a click."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QTextEdit

from gd_visualizer.views.widgets.controls import initialize_control

_FINISH_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class EditableLabel(QLabel):
    """The editor covers the label, whose text still determines the height."""

    text_edited = Signal(str)
    editing_finished = Signal()

    def __init__(self, style_name: str, name: str, placeholder: str, max_length: int) -> None:
        """`max_length` limits the characters displayed, so that text cannot displace the plots."""
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style_name)
        self.setAccessibleName(name)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self._placeholder, self._max_length = placeholder, max_length
        self._full_text, self._is_editable = "", False
        self.editor = QTextEdit(self, acceptRichText=False, tabChangesFocus=True)
        self.editor.setObjectName(style_name)
        self.editor.setPlaceholderText(placeholder)
        self.editor.document().setDocumentMargin(0)
        self.editor.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        initialize_control(self.editor, name, placeholder)
        self.editor.hide()
        self.editor.installEventFilter(self)
        self.editor.textChanged.connect(self._emit_text)

    @property
    def is_editing(self) -> bool:
        return not self.editor.isHidden()

    def show_text(self, text: str, is_editable: bool) -> None:
        if self.is_editing and not (is_editable and text == self._full_text):
            self.finish_editing()  # the text was changed externally, such as by undo
        self._full_text, self._is_editable = text, is_editable
        placeholder = self._placeholder if is_editable else ""
        self.setText(" ".join(text[: self._max_length].split()) or placeholder)
        self.setCursor(Qt.CursorShape.IBeamCursor if is_editable else Qt.CursorShape.ArrowCursor)
        if self.property("empty") != (not text):
            self.setProperty("empty", not text)
            self.style().polish(self)

    def start_editing(self) -> None:
        if self._is_editable and not self.is_editing:
            self.editor.setPlainText(self._full_text)
            self.editor.setGeometry(self.rect())
            self.editor.show()
            self.editor.setFocus()
            self.editor.selectAll()

    def finish_editing(self) -> None:
        if self.is_editing:
            had_focus = self.editor.hasFocus()
            self.editor.hide()
            if had_focus:
                self.window().setFocus()  # so that Space toggles playback again
            self.editing_finished.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.start_editing()
        self.editor.setTextCursor(self.editor.cursorForPosition(event.position().toPoint()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.editor.setGeometry(self.rect())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _FINISH_KEYS:
            event.accept()  # as a ShortcutOverride, this keeps Esc from the window
            if event.type() == QEvent.Type.KeyPress:
                self.finish_editing()
            return True
        is_undo = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if is_undo and not self.editor.document().isUndoAvailable():
            return True  # left unaccepted, so the window's Undo runs
        if isinstance(event, QFocusEvent) and event.lostFocus():
            reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
            if event.reason() not in reasons:
                self.finish_editing()
        return False

    @Slot()
    def _emit_text(self) -> None:
        if self.is_editing:
            self._full_text = self.editor.toPlainText()
            self.text_edited.emit(self._full_text)
