"""Typing the epoch in the playback bar."""

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from window_driver import LEFT, process_events

from gd_visualizer.views.window.epoch_input import format_editable_epoch, parse_epoch


@pytest.fixture
def driver(launch):
    return launch("six-points")


def get_field(driver):
    return driver.window.central_widget.playback_bar.position


@pytest.mark.parametrize(
    "text, epoch", [("0", 0), ("37", 37), ("2,500", 2500), ("2 500", 2500), ("10,000", 10_000)]
)
def test_enter_pauses_at_the_typed_epoch(driver, text, epoch):
    driver.press_keys("Space")
    driver.type_epoch(text)
    assert not driver.session.playback.is_playing and driver.session.step == epoch
    assert get_field(driver).text == f"epoch {epoch:,} / 10,000"
    driver.press_keys("Space")
    assert driver.session.playback.is_playing


@pytest.mark.parametrize("text", ["-1", "10001", "2.5", "oops", "nan", "1e999", "<b>1"])
def test_invalid_input_names_the_range_and_changes_nothing(driver, text):
    driver.type_epoch("5")
    scene = driver.scene
    driver.type_epoch(text)
    expected_message = f"The epoch must be a whole number from 0 to 10,000; got “{text}”."
    assert driver.status_text == expected_message
    assert driver.session.step == 5 and driver.scene is scene
    driver.type_epoch("6")
    assert driver.session.step == 6 and not driver.session.message


def test_a_fractional_epoch_selects_a_mini_batch(launch):
    driver = launch("six-points", "--batch-size", "2", "--epochs", "20")
    driver.type_epoch("2.67")
    assert driver.session.step == 8 and get_field(driver).text == "epoch 2 / 20 · batch 3"
    driver.type_epoch("20.5")
    assert "a number from 0 to 20" in driver.status_text and driver.session.step == 8


@pytest.mark.parametrize("steps_per_epoch", [1, 3, 7, 999, 1_000_000])
def test_the_initial_text_parses_to_the_same_step(steps_per_epoch):
    for step in (0, 1, 10, 100, 12_345):
        epoch = step / steps_per_epoch
        text = format_editable_epoch(epoch, steps_per_epoch)
        assert parse_epoch(text, 20_000, steps_per_epoch) == epoch


def test_escape_cancels_without_leaving_presentation_mode(driver):
    driver.press_keys("F5")
    driver.type_epoch("40", Qt.Key.Key_Escape)
    assert driver.session.step == 0 and not get_field(driver).editor.isVisible()
    assert driver.window.isFullScreen()
    driver.press_keys("Space")
    assert driver.session.playback.is_playing


def test_a_click_elsewhere_cancels(driver):
    driver.type_epoch("4", Qt.Key.Key_0)
    driver.click_control("Step (Shift+→)")
    assert driver.session.step == 1 and not get_field(driver).editor.isVisible()


def test_the_field_works_by_keyboard(driver):
    driver.find_control("Position").setFocus()
    driver.press_keys("Tab", "Return", "1", "2", "Return")
    assert driver.session.step == 12


def test_playback_does_not_overwrite_the_typed_text(driver):
    driver.press_keys("Space")
    QTest.mouseClick(get_field(driver), LEFT)
    driver.press_keys("7")
    assert driver.wait_until(lambda: driver.session.step > 8)
    driver.press_keys("Return")
    assert driver.session.step == 7


def test_a_new_epoch_repaints_only_the_field_and_the_slider(driver):
    playback_bar, painted_widgets = driver.window.central_widget.playback_bar, set()

    class PaintRecorder(QObject):
        def eventFilter(self, watched, event):
            if event.type() in (QEvent.Type.Paint, QEvent.Type.LayoutRequest):
                painted_widgets.add(watched)
            return False

    driver.type_epoch("1")
    driver.wait_until_idle()
    recorder = PaintRecorder(playback_bar)
    for widget in (playback_bar, *playback_bar.findChildren(QWidget)):
        widget.installEventFilter(recorder)
    driver.session.playback.seek_epoch(50)
    process_events()
    assert painted_widgets == {playback_bar.position, playback_bar.position_slider}
