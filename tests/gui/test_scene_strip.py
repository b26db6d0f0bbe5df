import pytest
from PySide6.QtCore import Qt, QThread
from PySide6.QtTest import QTest
from samples import write_lesson
from window_driver import LEFT, RIGHT

from gd_visualizer.runs.result import iterate_results
from gd_visualizer.views.export.figure import Figure, RenderOptions


@pytest.fixture
def driver(launch, tmp_path):
    return launch(write_lesson(tmp_path / "week3.gdv", [0.001, 0.002, 0.003]))


def click_row(driver, index):
    scene_list = driver.window.central_widget.strip.scene_list
    QTest.mouseClick(scene_list.viewport(), LEFT, pos=scene_list.get_row_rect(index).center())
    driver.wait_until_idle()


def test_the_strip_needs_several_scenes_or_a_caption(launch):
    driver = launch()
    strip, banner = driver.window.central_widget.strip, driver.window.central_widget.banner
    driver.press_keys("Ctrl+L")
    QTest.keyClicks(banner.title.editor, "A title")
    assert not strip.isVisible()
    QTest.mouseClick(banner.caption, LEFT)
    QTest.keyClicks(banner.caption.editor, "<b>a & b")
    assert strip.isVisible()
    driver.press_keys("Return", "Space")
    assert (banner.title.text(), banner.caption.text()) == ("A title", "<b>a & b")
    assert banner.caption.textFormat() == Qt.TextFormat.PlainText
    assert driver.session.playback.is_playing
    driver.press_keys("Ctrl+Z")
    assert (driver.session.workspace.slide.caption, strip.isVisible()) == ("", False)
    driver.press_keys("Ctrl+D")
    assert strip.isVisible()
    driver.press_keys("F5")
    QTest.mouseClick(banner.title, LEFT)
    assert not (strip.isVisible() or banner.title.is_editing or banner.caption.isVisible())


def test_select_reorder_duplicate_and_delete(driver):
    scene_list = driver.window.central_widget.strip.scene_list
    click_row(driver, 1)
    assert driver.run.config.learning_rate == 0.002 and "•" not in driver.window.windowTitle()
    start, end = (scene_list.get_row_rect(index).center() for index in (0, 2))
    driver.drag_mouse(scene_list.viewport(), start, end)
    assert (driver.learning_rates, driver.run.config.learning_rate) == (
        [0.002, 0.003, 0.001],
        0.001,
    )
    driver.click_control("Duplicate this scene (Ctrl+D)")
    driver.type_text("Learning rate", "0.004")
    driver.press_keys("Ctrl+Up")
    assert driver.learning_rates == [0.002, 0.003, 0.004, 0.001]
    click_row(driver, 0)
    driver.press_keys("Down", "Del")
    driver.click_control("Delete this scene")
    assert driver.learning_rates == [0.002, 0.001]
    driver.press_keys("Ctrl+Z", "Ctrl+Z")
    assert (driver.learning_rates, driver.run.config.learning_rate) == (
        [0.002, 0.003, 0.004, 0.001],
        0.003,
    )


def test_playback_is_not_an_edit_until_its_epoch_is_stored(driver):
    driver.press_keys("Right", "Right", "PgDown", "PgUp")
    assert driver.session.step == 0 and "•" not in driver.window.windowTitle()
    driver.press_keys("Right")
    driver.trigger_command("store-epoch")
    driver.trigger_command("autoplay")
    slide = driver.session.workspace.slide
    assert (slide.scene.view.epoch, slide.autoplay) == (1, True)


def test_thumbnails_follow_edits(driver):
    scene_list = driver.window.central_widget.strip.scene_list
    assert driver.wait_until(lambda: len(scene_list.images) == 3)
    initial_image = scene_list.images[driver.scene]
    driver.choose_option("Data", "Engel")
    assert driver.wait_until(lambda: driver.scene in scene_list.images)
    image = scene_list.images[driver.scene]
    assert image != initial_image
    assert len({image.pixel(x, image.height() // 4) for x in range(image.width())}) > 10


def test_a_right_click_opens_the_scene_menu(driver):
    scene_list, window = driver.window.central_widget.strip.scene_list, driver.window
    position = scene_list.viewport().mapTo(window, scene_list.get_row_rect(2).center())
    QTest.mouseClick(window.windowHandle(), RIGHT, pos=position)
    assert driver.scene.method.learning_rate == 0.003
    assert window.menu_bar.menus["scene"].isVisible()
    window.menu_bar.menus["scene"].close()


def test_escape_only_restores_a_maximized_panel(launch):
    driver = launch("gradient-descent", "--scene", 11)
    for keys in (["Esc"], ["2", "Esc", "Esc"]):
        driver.press_keys(*keys)
        assert driver.scene.view.cards == (1, 2)


def test_thumbnail_of_an_unfinished_run_starts_no_worker(launch):
    """Deleting a Figure whose worker thread is running aborts the process."""
    driver = launch("optimizers")
    scene = next(
        slide.scene
        for slide in driver.session.workspace.lesson.slides
        if next(iterate_results(slide.scene)).progress < 1
    )
    figure = Figure(next(iterate_results(scene)), RenderOptions((560, 336)))
    is_running = any(thread.isRunning() for thread in figure.findChildren(QThread))
    figure.session.close()
    figure.deleteLater()
    assert not is_running
