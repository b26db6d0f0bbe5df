"""Gives a presentation remote's keys priority over the control that has focus."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, Slot
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from gd_visualizer.state.presenter_tools import PresenterTools
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import commit_pending_input
from gd_visualizer.views.window.menu_bar import MenuBar

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_PAGE_COMMANDS: dict[int, str] = {_Key.Key_PageDown: "advance", _Key.Key_PageUp: "retreat"}
_ARROW_COMMANDS: dict[int, str] = {
    _Key.Key_Right: "advance",
    _Key.Key_Down: "advance",
    _Key.Key_Left: "retreat",
    _Key.Key_Up: "retreat",
}
_SHIFT_COMMANDS: dict[int, str] = {_Key.Key_Right: "step", _Key.Key_Left: "back"}
_MODIFIER_KEYS = (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_Meta)
# The standard two-set Korean layout, with which a letter key may be reported as its jamo.
_LETTERS_BY_JAMO = dict(
    zip(
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        "QWERTYUIOPASDFGHJKLZXCVBNMQWERTOP",
        strict=True,
    )
)


class KeyFilter(QObject):
    """Filters only the focused widget; an application-wide filter would slow every frame."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        tools: PresenterTools,
        get_menu_bar: Callable[[], MenuBar],
        is_own_window: Callable[[QWidget], bool],
    ) -> None:
        super().__init__(window)
        self._session, self._tools = session, tools
        self._get_menu_bar, self._is_own_window = get_menu_bar, is_own_window
        self._watched_widget: QWidget | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch_focused_widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if (handler := self._find_handler(watched, event)) is None:
            return False
        event.accept()  # as a ShortcutOverride, this turns the shortcut into a KeyPress
        if event.type() == QEvent.Type.KeyPress:
            handler()
        return True

    @Slot()
    def _watch_focused_widget(self) -> None:
        if self._watched_widget is not None and isValid(self._watched_widget):
            self._watched_widget.removeEventFilter(self)
        widget = QApplication.focusWidget() or QApplication.activeWindow()
        self._watched_widget = widget if widget and self._is_own_window(widget.window()) else None
        if self._watched_widget is not None:
            self._watched_widget.installEventFilter(self)

    def _find_handler(self, watched: QObject, event: QKeyEvent) -> Callable[[], object] | None:
        key, modifiers = event.key(), event.modifiers() & ~_Modifier.KeypadModifier
        if key in _MODIFIER_KEYS:
            return None
        if self._tools.is_blank:
            # Auto-repeat of the key that blanked the screen must not restore it.
            return lambda: self._tools.set_blank(event.isAutoRepeat())
        session, actions = self._session, self._get_menu_bar().actions_by_name
        is_typing = _is_text_field(watched)
        if session.is_presenting and modifiers == _Modifier.NoModifier:
            has_lesson = not session.workspace.lesson.is_single_view
            arrow_commands = _ARROW_COMMANDS if has_lesson and not is_typing else {}
            if name := _PAGE_COMMANDS.get(key) or arrow_commands.get(key):
                return lambda: self._run_remote_command(name, watched)
        if is_typing:
            return None
        if modifiers == _Modifier.ShiftModifier and key in _SHIFT_COMMANDS:
            return actions[_SHIFT_COMMANDS[key]].trigger
        action = self._find_jamo_action(event)
        return action.trigger if action else None

    def _run_remote_command(self, name: str, watched: QObject) -> None:
        """Run command `name`, even if the text field `watched` holds invalid input."""
        if isinstance(watched, QWidget) and _is_text_field(watched):
            commit_pending_input(self._session)
            watched.window().setFocus()  # so that the arrow keys work in the next scene
        self._get_menu_bar().commands[name].run()

    def _find_jamo_action(self, event: QKeyEvent) -> QAction | None:
        """Return the action whose shortcut is the Latin letter on the key of a jamo."""
        jamo = chr(event.key()) if 0 < event.key() <= 0xFFFF else event.text()
        if (letter := _LETTERS_BY_JAMO.get(jamo)) is None:
            return None
        shortcut = QKeySequence(QKeyCombination(event.modifiers(), _Key(ord(letter))))
        actions = self._get_menu_bar().actions_by_name.values()
        return next((a for a in actions if a.isEnabled() and shortcut in a.shortcuts()), None)


def _is_text_field(widget: QObject) -> bool:
    field_types = QLineEdit, QTextEdit, QPlainTextEdit, QAbstractSpinBox
    return isinstance(widget, field_types) and not widget.isReadOnly()
