"""Interaction with file managers, window managers and small screens."""

import os
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from window_driver import LEFT, WindowDriver

from gd_visualizer.views.window.dialogs.factories import DIALOGS

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


@pytest.mark.parametrize("offered_actions, is_accepted", [(COPY | MOVE, True), (MOVE, False)])
def test_a_drop_with_shift_is_never_a_move(driver, tmp_path, offered_actions, is_accepted):
    (tmp_path / "a.csv").write_text("1,1\n2,4\n")
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(tmp_path / "a.csv")])
    for event_type in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        shift = Qt.KeyboardModifier.ShiftModifier
        event = event_type(QPointF(9, 9), offered_actions, mime_data, LEFT, shift)
        event.ignore()
        assert event.proposedAction() == MOVE
        QApplication.sendEvent(driver.window, event)
        assert event.isAccepted() == is_accepted
        assert event.dropAction() == COPY or not is_accepted
    driver.wait_until_idle()
    assert (driver.scene.data.title == "a.csv") == is_accepted


def test_no_control_accepts_a_drop(driver):
    for name in DIALOGS:
        driver.window.show_dialog(name)
    driver.wait_until_idle()
    widgets = driver.window.findChildren(QWidget)
    for _button in driver.iterate_groups():
        assert [widget for widget in widgets if widget.isVisible() and widget.acceptDrops()] == []


def test_full_screen_follows_the_window_manager(driver):
    driver.window.showMaximized()
    driver.press_keys("F5", "Esc")
    assert driver.window.isMaximized()
    driver.press_keys("F5")
    driver.window.windowHandle().setWindowStates(Qt.WindowState.WindowNoState)
    driver.wait_until_idle()
    assert driver.window.menu_bar.isVisible() and driver.window.central_widget.sidebar.isVisible()
    driver.window.windowHandle().setWindowStates(Qt.WindowState.WindowFullScreen)
    driver.wait_until_idle()
    assert not driver.window.central_widget.sidebar.isVisible()
    driver.press_keys("Esc")
    assert driver.window.central_widget.sidebar.isVisible()


@pytest.mark.parametrize("size", [(700, 410), (683, 350)], ids=["1400x900", "1366x768"])
def test_window_and_dialogs_fit_a_screen_at_200_percent(qtbot, tmp_path, size):
    driver = WindowDriver(tmp_path, size)
    for name in DIALOGS:
        driver.window.show_dialog(name)
    driver.wait_until_idle()
    window = driver.window
    sizes = {name: dialog.size() for name, dialog in window.dialogs.items()}
    sizes |= {"window": window.size(), "content": window.central_widget.minimumSizeHint()}
    driver.close()
    assert {
        name: actual_size
        for name, actual_size in sizes.items()
        if actual_size.width() > size[0] or actual_size.height() > size[1]
    } == {}


@pytest.mark.parametrize("key", ["Del", "Backspace"])
def test_either_delete_key_deletes_a_point_and_a_row(driver, key):
    driver.choose_option("Data", "Six points")
    driver.move_mouse(driver.get_panel(0), driver.map_to_pixel(driver.get_panel(0), 3, 9))
    driver.press_keys(key)
    assert driver.scene.data.features[0].values.tolist() == [1, 2, 4, 5, 6]
    driver.click_control("Table")
    dialog = driver.window.dialogs["table"]
    driver.activate_window(dialog)
    dialog.table.setFocus()
    QTest.keySequence(dialog.table, key)
    assert driver.scene.data.features[0].values.tolist() == [2, 4, 5, 6]


def test_a_lock_expires_only_if_no_process_holds_it(launch, home_directory):
    remote_driver = launch("six-points")
    path = remote_driver.window.recovery.path
    remote_driver.close()
    lock_path = path.with_name(f"{path.name}.lock")
    lock_path.write_text("4242\ngd-visualizer\nanother-host\n0123456789abcdef\nfedcba\n")
    yesterday = (time.time() - 86_400,) * 2
    os.utime(lock_path, yesterday)
    running_driver = launch()
    assert running_driver.scene.data.title == "Six points"
    running_driver.wait_for_autosave()
    os.utime(f"{running_driver.window.recovery.path}.lock", yesterday)
    assert launch().scene.data.title == "Noisy line"


def test_qt_receives_the_file_arguments_so_macos_does_not_reopen_them():
    code = (
        "from gd_visualizer.cli.launch import get_application\n"
        "print(*get_application().arguments()[1:])"
    )
    command = [sys.executable, "-c", code, "week3.gdv", "--no-decay"]
    assert subprocess.check_output(command, text=True).split() == ["week3.gdv"]
