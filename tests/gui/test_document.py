"""Saving, reloading and recovering a document, through the main window."""

import errno
import os
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from samples import get_final_parameters, list_learning_rates, write_lesson
from window_driver import LEFT

from gd_visualizer.documents.lesson_file import open_lesson
from gd_visualizer.documents.library import load_built_in_lesson
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.views.export.figure import RenderOptions

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "version-1"
GRADES_CSV = "hours,private_grade\n1,55\n2,61\n4,78\n"


@pytest.fixture
def lesson_path(tmp_path):
    return write_lesson(tmp_path / "week3.gdv", [0.001, 0.002])


def read_learning_rates(path):
    return list_learning_rates(open_lesson(path))


def raise_disk_full(descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("presses_enter", [True, False])
def test_save_includes_the_visible_edits(launch, lesson_path, presses_enter):
    driver = launch(lesson_path)
    assert driver.window.windowTitle() == "week3.gdv – GD Visualizer"
    driver.press_keys("P")
    assert driver.window.windowTitle() == "week3.gdv • – GD Visualizer"
    driver.type_text("Learning rate", "0.05", press_enter=presses_enter)
    driver.press_keys("Ctrl+S")
    assert read_learning_rates(lesson_path) == [0.05, 0.002]
    assert len(open_lesson(lesson_path).slides[0].scene.pins) == 1
    assert driver.status_text == "Saved “week3.gdv”."
    assert driver.window.windowTitle() == "week3.gdv – GD Visualizer"


def test_a_restart_opens_the_newer_copy(launch, lesson_path):
    launch(lesson_path).close()
    write_lesson(lesson_path, [0.007, 0.008, 0.009])
    driver = launch()
    driver.press_keys("Ctrl+S")
    assert driver.learning_rates == read_learning_rates(lesson_path) == [0.007, 0.008, 0.009]


def test_undo_does_not_restore_the_path(launch, lesson_path, tmp_path):
    driver = launch(lesson_path)
    driver.press_keys("Ctrl+D", "Return", "Ctrl+D", "Return", "Ctrl+Shift+S")
    driver.choose_file(tmp_path / "week4.gdv")
    driver.press_keys("Ctrl+Z")
    assert driver.window.windowTitle().startswith("week4.gdv •")
    driver.press_keys("Ctrl+S")
    assert (
        len(read_learning_rates(lesson_path)),
        len(read_learning_rates(tmp_path / "week4.gdv")),
    ) == (2, 3)


@pytest.mark.parametrize("is_command_argument", [True, False])
def test_a_saved_lesson_contains_no_previously_opened_data(launch, tmp_path, is_command_argument):
    (tmp_path / "grades.csv").write_text(GRADES_CSV)
    (tmp_path / "public.csv").write_text("x,y,unchosen\n1,2,7\n2,4,1\n3,7,3\n")
    driver = launch(tmp_path / "grades.csv")
    driver.press_keys("Ctrl+D")
    driver.close()
    if is_command_argument:
        driver = launch(tmp_path / "public.csv")
    else:
        driver = launch()
        driver.press_keys("Ctrl+O")
        driver.choose_file(tmp_path / "public.csv")
        driver.answer_question("Don't save")
    driver.press_keys("Ctrl+Shift+S")
    driver.choose_file(tmp_path / "handout.gdv")
    text = (tmp_path / "handout.gdv").read_text()
    assert "public.csv" in text
    assert not any(word in text for word in ("grade", "unchosen", str(tmp_path)))


def test_a_single_view_saves_to_its_own_file(launch, lesson_path, tmp_path):
    single_scene_path = write_lesson(tmp_path / "single.gdv", [0.003], has_titles=False)
    launch(lesson_path).close()
    original_bytes = lesson_path.read_bytes()
    driver = launch(single_scene_path)
    driver.click_plot(driver.get_panel(0), 2, 15)
    driver.press_keys("Right", "Ctrl+S")
    (slide,) = open_lesson(single_scene_path).slides
    assert (slide.scene.data.row_count, slide.scene.view.epoch) == (7, 1)
    assert lesson_path.read_bytes() == original_bytes
    assert "•" not in driver.window.windowTitle()


def test_unsaved_work_of_every_window_is_recovered(launch, lesson_path, tmp_path):
    idle_driver, first_driver = launch(), launch(lesson_path)
    second_driver = launch(write_lesson(tmp_path / "week5.gdv", [0.005, 0.006]))
    first_driver.type_text("Learning rate", "0.03")
    second_driver.type_text("Learning rate", "0.04", press_enter=False)
    second_driver.activate_window()
    for driver in (second_driver, first_driver, idle_driver):
        driver.close()
    driver = launch()
    assert driver.learning_rates == [0.03, 0.002]
    assert "week5.gdv" in driver.window.central_widget.recovery_banner.message.text()
    driver.click_control("Recover")
    driver.answer_question("Save")
    assert (read_learning_rates(lesson_path), driver.learning_rates) == (
        [0.03, 0.002],
        [0.04, 0.006],
    )
    assert driver.window.windowTitle().startswith("week5.gdv •")
    assert not driver.window.central_widget.recovery_banner.isVisible()


def test_recovery_is_offered_until_it_is_discarded(launch, lesson_path):
    driver = launch(lesson_path)
    driver.type_text("Learning rate", "0.03")
    driver.close()
    driver = launch("six-points")
    driver.click_control("Offer it again at the next start")
    driver.close()
    driver = launch("six-points")
    driver.click_control("Discard")
    driver.answer_question("Discard")
    driver.close()
    assert not launch("six-points").window.central_widget.recovery_banner.isVisible()


def test_quitting_prompts_if_autosave_fails(launch, lesson_path, monkeypatch):
    driver = launch(lesson_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        driver.type_text("Learning rate", "0.03")
        driver.wait_for_autosave()
        assert driver.status_text.startswith("Autosave failed")
        driver.press_keys("Ctrl+Q")
        assert "No space left" in driver.message_box.text()
        driver.answer_question("Save")
        assert driver.window.isVisible() and "could not be saved" in driver.status_text
        driver.press_keys("Ctrl+Q")
    driver.answer_question("Save")
    assert (driver.window.isVisible(), read_learning_rates(lesson_path)) == (False, [0.03, 0.002])


def test_quitting_without_unsaved_work_never_prompts(launch, monkeypatch):
    driver = launch("gradient-descent")
    driver.press_keys("P")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    assert driver.window.close()


@pytest.mark.parametrize("restarts", [False, True])
def test_export_does_not_overwrite_the_open_data_file(launch, tmp_path, restarts):
    (path := tmp_path / "grades.csv").write_text(GRADES_CSV)
    driver = launch(path)
    if restarts:
        driver.close()
        driver = launch()
    driver.press_keys("Ctrl+E")
    driver.choose_option("Format", "Every epoch", driver.window.dialogs["export"])
    driver.click_control("Save…", driver.window.dialogs["export"])
    driver.choose_file(path)
    assert "is the source itself" in driver.status_text
    assert path.read_text() == GRADES_CSV


def test_an_external_change_reloads_an_unmodified_document(launch, lesson_path):
    driver = launch(lesson_path)
    driver.press_keys("PgDown")
    write_lesson(lesson_path, [0.007, 0.008])
    assert driver.wait_until(lambda: driver.learning_rates == [0.007, 0.008], 20)
    driver.press_keys("Ctrl+Z")
    assert driver.scene.method.learning_rate == 0.008


@pytest.mark.parametrize(
    "button_label, expected_rates", [("Cancel", [0.007]), ("Overwrite", [0.03, 0.002])]
)
@pytest.mark.parametrize("restarts", [False, True])
def test_overwriting_an_external_change_requires_confirmation(
    launch, lesson_path, restarts, button_label, expected_rates
):
    driver = launch(lesson_path)
    driver.type_text("Learning rate", "0.03")
    if restarts:
        driver.close()
    write_lesson(lesson_path, [0.007])
    driver = launch() if restarts else driver
    driver.press_keys("Ctrl+S")
    driver.answer_question(button_label)
    assert (driver.learning_rates, read_learning_rates(lesson_path)) == (
        [0.03, 0.002],
        expected_rates,
    )


def test_a_deleted_file_leaves_the_document_unsaved(launch, lesson_path):
    driver = launch(lesson_path)
    lesson_path.unlink()
    assert driver.wait_until(lambda: "•" in driver.window.windowTitle(), 20)
    driver.press_keys("Ctrl+S")
    assert read_learning_rates(lesson_path) == [0.001, 0.002]


def test_rapid_saves_do_not_conflict(launch, lesson_path):
    driver = launch(lesson_path)
    driver.press_keys("P", "Ctrl+S", "Shift+P", "Ctrl+S", "A", "Ctrl+S", wait_for_idle=False)
    driver.wait_until_idle()
    assert driver.message_box is None
    assert open_lesson(lesson_path) == driver.session.workspace.lesson


def test_reopening_the_same_file_after_saving_shows_what_was_saved(launch, lesson_path):
    driver = launch(lesson_path)
    driver.type_text("Learning rate", "0.03")
    driver.open_file(lesson_path)
    driver.answer_question("Save")
    assert driver.learning_rates == read_learning_rates(lesson_path) == [0.03, 0.002]


def test_command_options_are_edits(launch, lesson_path):
    driver = launch(lesson_path, "--lr", "0.02")
    assert driver.window.windowTitle().startswith("week3.gdv •")


def test_changes_while_presenting_are_temporary(launch, lesson_path):
    driver = launch(lesson_path)
    driver.type_text("Learning rate", "0.03")
    driver.press_keys("F5", "Ctrl+Z", "P", "Ctrl+D")
    driver.click_plot(driver.get_panel(0), 2, 15)
    assert not driver.window.central_widget.strip.isVisible()
    driver.press_keys("Ctrl+S")
    assert "without the changes made while presenting" in driver.status_text
    driver.press_keys("Ctrl+2")
    assert not driver.window.central_widget.banner.isVisible()
    driver.press_keys("PgDown")
    assert (driver.session.workspace.index, driver.scene.data.row_count) == (0, 6)
    driver.press_keys("A", "Esc")
    assert driver.scene == open_lesson(lesson_path).slides[0].scene
    assert (read_learning_rates(lesson_path), driver.scene.pins) == ([0.03, 0.002], ())
    assert [scene.data.row_count for scene in driver.session.workspace.kept_scenes] == [7]
    driver.press_keys("Ctrl+Z")
    assert driver.learning_rates == [0.001, 0.002]


def test_presenting_a_single_view_keeps_its_changes(driver):
    driver.press_keys("F5", "P", "Esc")
    assert len(driver.scene.pins) == 1


def test_editing_built_in_scenes_never_prompts_and_saves_as_a_copy(launch, tmp_path):
    driver = launch("six-points")
    driver.click_plot(driver.get_panel(0), 2, 15)
    driver.trigger_command("gradient-descent")
    driver.press_keys("P", "Ctrl+2", "A")
    driver.close()
    driver = launch()
    driver.trigger_command("maximum-likelihood")
    assert driver.message_box is None
    assert driver.session.workspace.kept_scenes[0].data.row_count == 7
    driver.press_keys("Ctrl+S")
    driver.choose_file(tmp_path / "copy.gdv")
    assert open_lesson(tmp_path / "copy.gdv") == load_built_in_lesson("maximum-likelihood")


def test_closing_a_built_in_lesson_with_an_added_slide_prompts(driver):
    driver.trigger_command("gradient-descent")
    driver.press_keys("Ctrl+D", "Return", "Ctrl+W")
    driver.answer_question("Cancel")
    assert len(driver.learning_rates) == 24


def test_switching_tabs_leaves_the_lesson_unmodified(launch, lesson_path):
    driver = launch(lesson_path)
    driver.press_keys("Ctrl+2")
    assert len(driver.learning_rates) == 3 and "•" not in driver.window.windowTitle()
    driver.press_keys("Ctrl+1")
    assert driver.learning_rates == [0.001, 0.002]
    driver.press_keys("Ctrl+2", "Ctrl+S", "Ctrl+1")
    tabs = [slide.scene.tab for slide in open_lesson(lesson_path).slides]
    assert (tabs, len(driver.learning_rates)) == (["descent", "likelihood", "descent"], 3)


def test_a_new_lesson_and_a_restart_have_the_default_layout(launch):
    driver = launch("gradient-descent")
    assert driver.scene.view.cards != ALL_CARDS
    driver.trigger_command("new-lesson")
    assert driver.scene.view.cards == ALL_CARDS
    driver.press_keys("Ctrl+W", "P", "2")
    driver.close()
    scene = launch().scene
    assert (scene.view.cards, len(scene.pins)) == (ALL_CARDS, 1)


def test_a_reopened_lesson_allows_column_selection_without_the_data_file(launch, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c\n1,5,1\n2,10,4\n4,20,16\n7,35,49\n")
    driver = launch(tmp_path / "a.csv", "--x", "a", "--x", "c", "--y", "b")
    driver.press_keys("Ctrl+S")
    driver.choose_file(tmp_path / "a.gdv")
    driver.close()
    (tmp_path / "a.csv").unlink()
    driver = launch(tmp_path / "a.gdv")
    for target, expected_slope in (("b", 5), ("c", 171 / 21)):
        driver.click_control("Columns…")
        dialog = driver.window.dialogs["columns"]
        first_item = dialog.features.visualItemRect(dialog.features.item(0))
        QTest.mouseClick(dialog.features.viewport(), LEFT, pos=first_item.center())
        driver.choose_option("y", target, dialog)
        driver.click_control("Use these columns", dialog)
        assert len(driver.scene.data.features) == 1
        assert get_final_parameters(driver.run)[0] == pytest.approx(expected_slope)


def test_a_paste_changes_only_the_selected_scene(launch, lesson_path):
    driver = launch(lesson_path)
    QApplication.clipboard().setText(GRADES_CSV)
    driver.press_keys("Ctrl+V")
    slides = driver.session.workspace.lesson.slides
    assert [(slide.title, slide.scene.data.row_count) for slide in slides] == [
        ("Scene 1", 3),
        ("Scene 2", 6),
    ]


def test_version_1_recovery_files_and_settings_open(launch, home_directory):
    shutil.copy(FIXTURE_DIRECTORY / "settings.ini", home_directory)
    shutil.copy(FIXTURE_DIRECTORY / "recovery-views.gdv", home_directory / "recovery-1.gdv")
    driver = launch()
    window = driver.window
    assert (window.appearance.theme, window.preferences.zoom) == ("dark", 1.25)
    assert (driver.scene.tab, driver.get_card(3).title.text.isascii()) == ("likelihood", False)
    driver.press_keys("Ctrl+1")
    assert driver.scene.method.learning_rate == 0.02
    driver.close()

    shutil.copy(FIXTURE_DIRECTORY / "recovery-lesson.gdv", home_directory / "recovery-2.gdv")
    driver = launch()
    workspace = driver.session.workspace
    assert driver.window.windowTitle().startswith("week3.gdv •")
    assert [slide.title for slide in workspace.lesson.slides] == [
        "첫 장면",
        "Unsaved scene",
        "Coins",
    ]
    kept_scene_keys = {
        (scene.data.title, scene.method.learning_rate) for scene in workspace.kept_scenes
    }
    assert {("성적.csv", None), (workspace.scene.data.title, 0.05)} <= kept_scene_keys


@pytest.fixture
def fsync_event(monkeypatch):
    """An Event that every background write waits for while it is cleared."""
    event = threading.Event()
    event.set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: event.wait(20))
    return event


def test_quitting_waits_for_saves_in_progress(launch, lesson_path, fsync_event):
    driver = launch(lesson_path)
    fsync_event.clear()
    driver.press_keys("P", "Ctrl+S", "A", "Ctrl+S", "Ctrl+Q", wait_for_idle=False)
    assert driver.window.isVisible()
    fsync_event.set()
    assert driver.wait_until(driver.window.isHidden, 20)
    assert not open_lesson(lesson_path).slides[0].scene.view.show_optimum
    assert launch().window.windowTitle() == "week3.gdv – GD Visualizer"


def test_an_edit_during_the_save_before_closing_prompts_again(launch, lesson_path, fsync_event):
    driver = launch(lesson_path)
    driver.press_keys("P", "Ctrl+W")
    fsync_event.clear()
    QTest.mouseClick(driver.message_box.defaultButton(), LEFT)
    driver.press_keys("A", wait_for_idle=False)
    fsync_event.set()
    driver.wait_until_idle()
    driver.answer_question("Save")
    assert not open_lesson(lesson_path).slides[0].scene.view.show_optimum


def test_data_on_the_inactive_tab_is_neither_overwritten_nor_saved(launch, tmp_path):
    (path := tmp_path / "grades.csv").write_text(GRADES_CSV)
    driver = launch(path)
    driver.press_keys("Ctrl+2")
    driver.close()
    driver = launch()
    driver.window.exporter.export_file(path, RenderOptions())
    driver.press_keys("Ctrl+S")
    driver.choose_file(tmp_path / "handout.gdv")
    driver.press_keys("Ctrl+1", "Ctrl+S")
    assert path.read_text() == GRADES_CSV
    assert "grade" not in (tmp_path / "handout.gdv").read_text()


def test_undo_and_redo_keep_data_edited_while_presenting(launch, lesson_path):
    driver = launch(lesson_path)
    driver.press_keys("P", "F5")
    driver.click_plot(driver.get_panel(0), 2, 15)
    for key in ("Esc", "Ctrl+Z", "Ctrl+Y"):
        driver.press_keys(key)
        assert [scene.data.row_count for scene in driver.session.workspace.kept_scenes] == [7]


def test_save_as_while_presenting_returns_to_the_saved_slide(launch, lesson_path):
    driver = launch(lesson_path)
    driver.press_keys("F5", "Ctrl+2", "Ctrl+Shift+S")
    assert (
        driver.window.central_widget.strip.isVisible()
        and driver.scene.method.learning_rate == 0.001
    )


def test_playing_a_saved_single_view_is_not_unsaved_work(launch, tmp_path):
    driver = launch(path := write_lesson(tmp_path / "a.gdv", [0.003], has_titles=False))
    driver.press_keys("Right")
    driver.close()
    write_lesson(path, [0.004], has_titles=False)
    assert launch().learning_rates == [0.004]


def test_columns_come_from_the_selected_scene_and_document(launch, lesson_path):
    driver = launch(lesson_path)
    for text in ("a,b\n1,2\n2,5\n", GRADES_CSV):
        QApplication.clipboard().setText(text)
        driver.press_keys("Ctrl+V", "PgDown")
    driver.press_keys("PgUp")
    driver.click_control("Columns…")
    assert driver.window.dialogs["columns"].target.value == "b"
    driver.trigger_command("close")
    driver.answer_question("Don't save")
    assert "columns" not in driver.window.dialogs


def test_closing_a_modified_new_lesson_without_a_title_prompts(driver):
    driver.trigger_command("new-lesson")
    driver.press_keys("P", "Ctrl+L", "Backspace", "Return", "Ctrl+W")
    driver.answer_question("Cancel")
    assert driver.scene.pins


def test_undo_directly_after_duplicating(driver):
    driver.press_keys("Ctrl+D", "Ctrl+Z")
    assert len(driver.learning_rates) == 1


def test_save_does_not_hide_a_validation_error(launch, lesson_path):
    driver = launch(lesson_path)
    driver.type_text("Learning rate", "oops", press_enter=False)
    driver.press_keys("Ctrl+S")
    assert "oops" in driver.status_text
