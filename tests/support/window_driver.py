"""Drives the main window with synthetic input events, for the GUI tests and the benchmarks."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget
from samples import list_learning_rates

from gd_visualizer.cli.arguments import parse_arguments
from gd_visualizer.cli.commands import load_lesson
from gd_visualizer.cli.launch import create_window, get_application
from gd_visualizer.state.tasks.background_task import BackgroundTask

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def process_events():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def accept_path(dialog, path):
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # that prompt is modal and blocks
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


class WindowDriver:
    def __init__(self, home_directory, size=(1366, 768), arguments=(), wait_for_idle=True):
        get_application()
        parsed_arguments = parse_arguments([str(argument) for argument in arguments])
        lesson = load_lesson(parsed_arguments) if parsed_arguments.source else None
        self.window = create_window(parsed_arguments, lesson, home_directory, size)
        self.session = self.window.session
        self.window.show()
        if wait_for_idle:
            self.wait_until_idle()
        self.activate_window()

    def activate_window(self, window=None):
        window = window or self.window
        window.activateWindow()
        self.wait_until(window.isActiveWindow, 2)

    def close(self):
        assert self.window.close(), "the window rejected the close event"
        self.window.deleteLater()
        process_events()

    @property
    def scene(self):
        return self.session.scene

    @property
    def run(self):
        return self.session.result.run

    @property
    def status_text(self):
        return self.window.central_widget.status.message.text

    @property
    def learning_rates(self):
        return list_learning_rates(self.session.workspace.lesson)

    @property
    def message_box(self):
        return next(filter(QWidget.isVisible, self.window.findChildren(QMessageBox)), None)

    def answer_question(self, label):
        assert self.message_box is not None, f"expected a message box with button {label!r}"
        (button,) = (button for button in self.message_box.buttons() if button.text() == label)
        QTest.mouseClick(button, LEFT)
        self.wait_until_idle()

    def choose_file(self, path):
        dialog = next(filter(QWidget.isVisible, self.window.findChildren(QFileDialog)))
        accept_path(dialog, path)
        self.wait_until_idle()

    def wait_for_autosave(self):
        assert self.wait_until(lambda: self.window.recovery.is_idle)

    def wait_for_file_check(self):
        monitor = self.window.documents.monitor
        monitor.schedule_check()  # as when the window is activated
        assert self.wait_until(lambda: monitor.is_idle and self.is_idle())

    def get_card(self, index):
        return self.window.central_widget.panel_grid.cards[index]

    def get_panel(self, index):
        return self.get_card(index).panel

    def is_idle(self):
        window = self.window
        return (
            self.session.is_result_current
            and window.presentation.is_idle
            and window.appearance.is_up_to_date
            and not window.findChildren(BackgroundTask)
        )

    def wait_until(self, condition, timeout=120):
        """Process events until `condition()` is true. Return False after `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            process_events()
            if condition():
                return True
            time.sleep(0.001)
        return False

    def wait_until_idle(self):
        for _ in range(3):  # a finished task may start another
            assert self.wait_until(self.is_idle), "timed out waiting for the window to become idle"

    @property
    def sidebar(self):
        return self.window.central_widget.sidebar

    def iterate_groups(self):
        """Click each visible tab of the sidebar in turn, and yield its button."""
        for button in filter(QWidget.isVisible, self.sidebar.group_tabs.buttons):
            QTest.mouseClick(button, LEFT)
            process_events()
            yield button

    def find_control(self, name, parent=None):
        """Return the control with the accessible `name`, clicking its sidebar tab if necessary."""
        matches = self.find_visible_controls(name, parent)
        if not matches and parent is None:
            for _button in self.iterate_groups():
                if matches := self.find_visible_controls(name):
                    break
        assert matches, f"no visible control has the accessible name {name!r}"
        return matches[0]

    def find_visible_controls(self, name, parent=None):
        return [
            widget
            for widget in (parent or self.window).findChildren(QWidget)
            if widget.accessibleName() == name and widget.isVisible() and widget.toolTip()
        ]

    def click_control(self, name, parent=None):
        widget = self.find_control(name, parent)
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.wait_until_idle()

    def type_text(self, name, text, parent=None, press_enter=True):
        field = self.find_control(name, parent)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        if press_enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait_until_idle()

    def type_epoch(self, text, final_key=Qt.Key.Key_Return):
        QTest.mouseClick(self.window.central_widget.playback_bar.position, LEFT)
        editor = self.window.focusWidget()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, final_key)
        process_events()

    def choose_option(self, name, text, parent=None):
        combo_box = self.find_control(name, parent)
        row_index = combo_box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert row_index >= 0, f"combo box {name!r} has no item starting with {text!r}"
        self.select_row(combo_box, row_index)
        self.wait_until_idle()

    def select_row(self, combo_box, row_index):
        combo_box.showPopup()
        combo_box.view().setCurrentIndex(combo_box.model().index(row_index, 0))
        QTest.keyClick(combo_box.view(), Qt.Key.Key_Return)
        process_events()
        combo_box.window().activateWindow()

    def press_keys(self, *key_sequences, wait_for_idle=True):
        for sequence in key_sequences:
            self.activate_window()
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(sequence))
            self.wait_until_idle() if wait_for_idle else process_events()

    def trigger_command(self, name):
        self.window.menu_bar.refresh()
        self.window.menu_bar.actions_by_name[name].trigger()
        self.wait_until_idle()

    def map_to_pixel(self, plot, x, y):
        """Return the widget position of the data coordinates (`x`, `y`) in `plot`."""
        return QPointF(*plot.transform.to_pixels(np.array([x, y], dtype=float))).toPoint()

    def click_plot(self, plot, x, y, button=LEFT):
        QTest.mouseClick(plot, button, pos=self.map_to_pixel(plot, x, y))
        self.wait_until_idle()

    def move_mouse(self, widget, point, buttons=Qt.MouseButton.NoButton):
        event = QMouseEvent(
            QEvent.Type.MouseMove,
            QPointF(point),
            QPointF(widget.mapToGlobal(point)),
            Qt.MouseButton.NoButton,
            buttons,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(widget, event)

    def drag_mouse(self, widget, start, end, button=LEFT, after_move=None, move_count=4):
        """Drag from `start` to `end` (pixels). `after_move` also runs after the release."""
        QTest.mousePress(widget, button, pos=start)
        for move_index in range(1, move_count + 1):
            self.move_mouse(widget, start + (end - start) * move_index / move_count, button)
            (after_move or self.wait_until_idle)()
        QTest.mouseRelease(widget, button, pos=end)
        (after_move or self.wait_until_idle)()

    def scroll_wheel(self, widget, point, notch_count):
        event = QWheelEvent(
            QPointF(point),
            QPointF(widget.mapToGlobal(point)),
            QPoint(),
            QPoint(0, 120 * notch_count),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def open_file(self, path):
        self.window.importer.open_file(path)
        self.wait_until_idle()
