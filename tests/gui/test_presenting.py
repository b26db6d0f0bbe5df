import pytest
from presented_lesson import NOTES, write_presented_lesson
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit
from window_driver import LEFT, RIGHT, process_events

from gd_visualizer.documents.library import LESSONS
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.views.window.presenting.overlays import ANNOTATION_COLOR


@pytest.fixture
def driver(launch, tmp_path):
    driver = launch(write_presented_lesson(tmp_path))
    driver.session.playback.set_speed(0.25)
    return driver


def get_pixel_color(widget, position):
    window = widget.window()
    return window.grab().toImage().pixelColor(widget.mapTo(window, position))


def send_mouse_drag(widget, start, end, button=LEFT):
    """Drag through the window, so that Qt decides which widget receives the events."""
    window = widget.window()
    handle, start, end = (
        window.windowHandle(),
        widget.mapTo(window, start),
        widget.mapTo(window, end),
    )
    QTest.mousePress(handle, button, pos=start)
    QTest.mouseMove(handle, end)
    QTest.mouseRelease(handle, button, pos=end)
    process_events()


@pytest.mark.parametrize("key", [Qt.Key.Key_PageDown, Qt.Key.Key_Right], ids=["PgDown", "Right"])
@pytest.mark.parametrize("name", LESSONS)
def test_one_key_finishes_every_lesson(launch, name, key):
    driver = launch(name)
    session, lesson = driver.session, driver.session.workspace.lesson
    driver.press_keys("F5")
    line_counts = {}

    def record_line_count():
        line_counts[session.workspace.index] = session.revealed_line_count

    session.scene_changed.connect(record_line_count)
    session.revealed_lines_changed.connect(record_line_count)
    record_line_count()
    expected_counts = [max(count_lines(slide.scene), 1) for slide in lesson.slides]
    for _index in range(sum(expected_counts) + 2 * len(lesson.slides)):
        QTest.keyClick(QApplication.focusWidget(), key)
    driver.wait_until_idle()
    assert list(line_counts.items()) == list(enumerate(expected_counts))
    assert driver.status_text == "The lesson is over."
    assert driver.window.isFullScreen() and session.workspace.lesson == lesson


def test_f5_starts_at_the_first_scene_and_shift_f5_at_the_current_one(driver):
    session = driver.session
    driver.press_keys("PgDown", "PgDown", "Shift+F5", "F5", "Shift+F5")
    assert session.is_presenting and session.workspace.index == 2
    driver.press_keys("Esc", "F5")
    assert session.is_presenting and session.workspace.index == 0


def test_arrows_step_or_reveal_lines_while_editing(driver):
    session = driver.session
    driver.press_keys("Right", "Right", "Left")
    assert session.playback.epoch == 1
    driver.press_keys("PgDown", "Right", "Right", "Left")
    assert (session.revealed_line_count, session.playback.epoch) == (2, 0)
    driver.press_keys("Shift+Right", "Shift+Right", "Shift+Left")
    assert (session.revealed_line_count, session.playback.epoch) == (2, 1)


def test_arrows_step_in_a_presented_single_view(launch):
    driver = launch()
    driver.press_keys("Right", "F5", "Right", "Right", "Left")
    assert driver.session.is_presenting and driver.session.playback.epoch == 2


def test_remote_keys_take_priority_over_the_focused_control(driver):
    playback_bar, playback = driver.window.central_widget.playback_bar, driver.session.playback
    driver.press_keys("F5")
    for control in (playback_bar.position_slider, playback_bar.speed_box, driver.get_panel(3)):
        control.setFocus()
        driver.press_keys("Shift+Right")
        assert playback.epoch == 1
        for next_key, previous_key in (("Right", "Left"), ("Down", "Up"), ("PgDown", "PgUp")):
            driver.press_keys(next_key)
            assert playback.is_playing
            driver.press_keys(previous_key)
            assert (playback.is_playing, playback.epoch, playback.speed) == (False, 0, 0.25)


def test_a_text_field_keeps_its_keys_except_page_down(driver):
    driver.press_keys("F5")
    field = driver.find_control("Your answer")
    field.setFocus()
    QTest.keyClicks(field, "1.b")
    driver.press_keys("Left")
    assert (field.text(), field.cursorPosition()) == ("1.b", 2)
    assert not driver.window.tools.is_blank
    driver.press_keys("PgDown", "Right", "Right")
    assert driver.session.workspace.index == 1


@pytest.mark.parametrize("key", ["B", "."])
def test_blanking_pauses_and_the_next_input_only_restores_the_screen(driver, key):
    window, session = driver.window, driver.session
    driver.press_keys("F5", "Space")
    scene, plot = driver.scene, driver.get_panel(0)
    for restoring_key in ("Right", "Esc", "Space", "P", key, None):
        driver.press_keys(key)
        assert get_pixel_color(window, QPoint(5, 5)) == QColor("black")
        assert not session.playback.is_playing
        if restoring_key:
            driver.press_keys(restoring_key)
        else:
            send_mouse_drag(plot, plot.rect().center(), plot.rect().center())
        assert get_pixel_color(window, QPoint(5, 5)) != QColor("black")
        assert session.is_presenting and not session.playback.is_playing and driver.scene is scene


def test_letter_keys_work_with_a_korean_layout(driver):
    driver.press_keys("F5")
    for jamo in "ㅇㅠ":  # the D and B keys
        event = QKeyEvent(QEvent.Type.KeyPress, ord(jamo), Qt.KeyboardModifier.NoModifier, jamo)
        QApplication.sendEvent(QApplication.focusWidget(), event)
    assert driver.window.tools.tool.name == "PEN" and driver.window.tools.is_blank


@pytest.mark.parametrize("key", ["S", "D"])
def test_the_mouse_edits_nothing_while_a_tool_is_selected(driver, key):
    driver.press_keys("F5", key)
    plot, workspace = driver.get_panel(0), driver.session.workspace
    start, end = plot.rect().center(), plot.rect().center() + QPoint(60, -30)
    for button in (LEFT, RIGHT):
        send_mouse_drag(plot, start, end, button)
    window = driver.window
    QTest.wheelEvent(window.windowHandle(), plot.mapTo(window, start), QPoint(0, 120))
    assert get_pixel_color(plot, end - QPoint(6, -3)) == QColor(ANNOTATION_COLOR)
    assert driver.session.workspace is workspace and not driver.session.history.can_undo
    driver.press_keys("Esc")
    assert driver.session.is_presenting and window.tools.tool is None
    send_mouse_drag(plot, start, end)
    assert driver.scene != workspace.scene


def test_ink_survives_playback_until_it_is_erased_or_the_scene_changes(driver):
    driver.press_keys("F5")
    driver.click_control("Pen (D)")
    overlay = driver.window.central_widget.annotation_overlay
    for erase_ink in (
        lambda: driver.press_keys("Shift+D"),
        lambda: driver.click_control("Erase the ink (Shift+D)"),
        lambda: driver.press_keys("PgDown"),
    ):
        send_mouse_drag(overlay, QPoint(200, 300), QPoint(300, 300))
        driver.press_keys("Home", "End")
        assert get_pixel_color(overlay, QPoint(250, 300)) == QColor(ANNOTATION_COLOR)
        erase_ink()
        assert get_pixel_color(overlay, QPoint(250, 300)) != QColor(ANNOTATION_COLOR)


def test_one_screen_shows_no_notes(driver):
    driver.window.show_dialog("scene")
    driver.wait_until_idle()
    driver.press_keys("F5")
    texts = [
        widget.text() if isinstance(widget, QLabel) else widget.toPlainText()
        for widget in QApplication.allWidgets()
        if isinstance(widget, QLabel | QPlainTextEdit) and widget.isVisible()
    ]
    assert texts and not any(NOTES in text for text in texts)
    assert driver.window.presentation.presenter_window is None


def test_the_status_line_prompts_only_where_the_run_is_played(driver):
    assert driver.status_text == "Press Space to see what happens."
    driver.press_keys("PgDown")
    assert driver.status_text == ""
    for _index in range(2):
        driver.press_keys("PgDown")
        assert driver.status_text == ""
        driver.press_keys("End")
        assert driver.status_text == ""
