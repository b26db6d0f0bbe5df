"""Tests that need a laptop screen and a projector. test_two_screens.py runs them."""

import numpy as np
import pytest
from presented_lesson import NOTES, write_presented_lesson
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from samples import SIX_POINTS
from window_driver import LEFT

from gd_visualizer.views.window.presenting import screens

LAPTOP, PROJECTOR = "eDP-1", "HDMI-1"


@pytest.fixture
def driver(launch, tmp_path):
    driver = launch(write_presented_lesson(tmp_path))
    driver.window.setGeometry(40, 40, 1200, 700)
    driver.press_keys("F5")
    return driver


def get_presenter(driver):
    return driver.window.presentation.presenter_window


def list_screen_names(driver):
    """Return the screen of the main window, then that of any presenter window."""
    windows = filter(None, (driver.window, get_presenter(driver)))
    return [QGuiApplication.screenAt(window.geometry().center()).name() for window in windows]


def click_button(driver, name):
    QTest.mouseClick(get_presenter(driver).buttons[name], LEFT)
    driver.wait_until_idle()


def test_the_laptop_shows_the_notes_the_answer_and_the_next_scene(driver):
    presenter = get_presenter(driver)
    assert list_screen_names(driver) == [PROJECTOR, LAPTOP] and driver.window.isFullScreen()
    assert (presenter.position_label.text(), presenter.title_label.text()) == ("1 / 4", "Run")
    assert presenter.notes_view.toPlainText() == NOTES
    answer = float(presenter.answer_label.text().rpartition(" ")[2])
    assert answer == pytest.approx(np.mean(SIX_POINTS.target.values**2), rel=1e-3)
    assert presenter.move_label.text() == "Next: play the run"
    assert presenter.next_title_label.text() == "Scene 2: Derivation"
    assert driver.wait_until(lambda: presenter.preview.image is not None)
    assert not presenter.preview.image.isNull()

    driver.activate_window(presenter)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Down):
        QTest.keyClick(QApplication.focusWidget(), key)
    assert presenter.move_label.text().startswith("Next: show line 2 of")
    assert presenter.notes_view.toPlainText() == ""
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_B)
    assert driver.window.blank_overlay.isVisible()
    click_button(driver, "advance")
    assert not driver.window.blank_overlay.isVisible() and driver.session.revealed_line_count == 1
    click_button(driver, "advance")
    assert driver.session.revealed_line_count == 2
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    driver.wait_until_idle()
    assert list_screen_names(driver) == [LAPTOP] and not driver.session.is_presenting
    assert driver.window.size().toTuple() == (1200, 700)


def test_swapping_screens_and_changing_language_keep_the_presentation(driver):
    driver.press_keys("P")
    click_button(driver, "swap-screens")
    assert list_screen_names(driver) == [LAPTOP, PROJECTOR]
    driver.trigger_command("ko")
    assert get_presenter(driver).buttons["play"].text() == "재생"
    assert list_screen_names(driver) == [LAPTOP, PROJECTOR] and driver.scene.pins
    click_button(driver, "stop-presenting")
    assert list_screen_names(driver) == [LAPTOP] and not driver.scene.pins


def test_notes_are_hidden_when_the_presenter_window_is_moved_to_the_projector(driver):
    presenter = get_presenter(driver)
    presenter.showNormal()
    presenter.setGeometry(700, 50, 900, 600)
    driver.wait_until_idle()
    assert presenter.notes_view.toPlainText() == "" and not presenter.answer_label.isVisible()
    presenter.move(20, 50)
    driver.wait_until_idle()
    assert presenter.notes_view.toPlainText() == NOTES


def test_the_projector_can_be_unplugged_and_plugged_in(driver, qapp, monkeypatch):
    laptop, projector = screens.list_screens()
    driver.press_keys("P")
    with monkeypatch.context() as patch:  # the offscreen platform cannot remove a screen
        patch.setattr(QGuiApplication, "screens", lambda: [laptop])
        qapp.screenRemoved.emit(projector)
        assert get_presenter(driver) is None
        driver.wait_until_idle()
        assert list_screen_names(driver) == [LAPTOP] and driver.window.isFullScreen()
    qapp.screenAdded.emit(projector)
    driver.wait_until_idle()
    assert list_screen_names(driver) == [PROJECTOR, LAPTOP] and driver.scene.pins


def test_either_window_can_be_closed(driver):
    get_presenter(driver).close()
    driver.wait_until_idle()
    assert list_screen_names(driver) == [LAPTOP] and not driver.session.is_presenting
    driver.press_keys("F5")
    driver.close()
    assert not any(widget.isVisible() for widget in QApplication.topLevelWidgets())
