"""Operates one control at random, in the way that its widget type requires."""

from monkey_inputs import TEXT_INPUTS
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)
from window_driver import LEFT, process_events

from gd_visualizer.views.widgets.editable_label import EditableLabel
from gd_visualizer.views.widgets.editable_readout import EditableReadout

_Key = Qt.Key


def choose_position(random, widget):
    return QPoint(random.randint(1, widget.width() + 1), random.randint(1, widget.height() + 1))


def operate_control(driver, random, widget):
    """Send input to `widget`. Return the typed text or the chosen option, if any."""
    match widget:
        case QAbstractButton() if menu := getattr(widget, "menu", lambda: None)():
            return choose_menu_item(random, menu)  # a click would block in QMenu.exec
        case QAbstractButton():
            QTest.mouseClick(widget, LEFT, pos=QPoint(6, widget.height() // 2))
        case QComboBox() if widget.isEditable() and random.random() < 0.5:
            return _type_text(random, widget.lineEdit(), _Key.Key_Tab)
        case QComboBox() if widget.count():
            text = widget.itemText(row_index := random.randrange(widget.count()))
            driver.select_row(widget, row_index)
            return text
        case QLineEdit() | QPlainTextEdit() | QTextEdit():
            return _type_text(random, widget, _Key.Key_Return)
        case EditableLabel() | EditableReadout():
            QTest.mouseClick(widget, LEFT)
            if widget.editor.isVisible():
                return _type_text(
                    random, widget.editor, random.choice([_Key.Key_Return, _Key.Key_Escape])
                )
        case QAbstractItemView():
            return _edit_item(random, widget)
        case _:
            target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            start, end = choose_position(random, target), choose_position(random, target)
            driver.drag_mouse(target, start, end, after_move=process_events, move_count=2)
    return ""


def choose_menu_item(random, menu):
    """Open `menu`, click one of its enabled commands, and return that command's text."""
    menu.popup(QPoint())
    actions = [a for a in menu.actions() if a.isEnabled() and a.text() and not a.menu()]
    if not actions:
        menu.close()
        return ""
    text = (action := random.choice(actions)).text()
    menu.setActiveAction(action)
    QTest.keyClick(menu, _Key.Key_Return)
    return text


def _type_text(random, field, final_key):
    text = random.choice(TEXT_INPUTS)
    field.selectAll()
    QTest.keyClick(field, _Key.Key_Backspace)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, final_key)
    return text


def _edit_item(random, view):
    """Click a cell of `view`, and type into it if it has an editor."""
    model = view.model()
    column_count = model.columnCount() if view.inherits("QTableView") else 1
    if not model.rowCount() or not column_count:
        return ""
    index = model.index(random.randrange(model.rowCount()), random.randrange(column_count))
    description = f"cell ({index.row()}, {index.column()}) "
    view.scrollTo(index)
    modifier = random.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier])
    rect = view.visualRect(index)
    position = QPoint(rect.left() + 8, rect.center().y())  # on the check box, if there is one
    QTest.mouseClick(view.viewport(), LEFT, modifier, position)
    QTest.keyClick(view, _Key.Key_F2)
    editor = next((e for e in view.findChildren(QLineEdit) if e.isVisible()), None)
    if editor is not None:
        description += _type_text(random, editor, random.choice([_Key.Key_Return, _Key.Key_Tab]))
    return description
