import pytest
from export_lessons import NOTES, write_lesson_file
from pptx import Presentation
from PySide6.QtWidgets import QApplication

from gd_visualizer.views.export.figure import Figure, RenderOptions


@pytest.fixture
def driver(launch, tmp_path_factory):
    return launch(str(write_lesson_file(tmp_path_factory.mktemp("source"))))


def open_dialog(driver, name):
    driver.window.show_dialog(name)
    driver.activate_window(driver.window.dialogs[name])
    return driver.window.dialogs[name]


def test_whole_lesson_leaves_out_a_provisional_slide(driver, tmp_path):
    driver.session.switch_tab("likelihood")
    assert len(driver.session.workspace.lesson.slides) == 4
    dialog = open_dialog(driver, "export-lesson")
    assert (dialog.format_box.value, dialog.scope_box.value) == (".pdf", True)
    driver.choose_option("Format", "Slides", dialog)
    driver.click_control("Save…", dialog)
    driver.choose_file(tmp_path / "a.pptx")
    slides = Presentation(tmp_path / "a.pptx").slides
    assert len(slides) == 3 and NOTES in slides[0].notes_slide.notes_text_frame.text


def test_one_scene_without_notes(driver, tmp_path):
    driver.session.select_slide(2)
    dialog = open_dialog(driver, "export")
    assert not (dialog.scope_box.value or dialog.notes_box.isVisible())
    driver.choose_option("Format", "Slides", dialog)
    driver.choose_option("Scenes", "This scene", dialog)
    driver.click_control("Include the speaker notes", dialog)
    driver.click_control("Save…", dialog)
    driver.choose_file(tmp_path / "a.pptx")
    (slide,) = Presentation(tmp_path / "a.pptx").slides
    assert "<script>" in slide.shapes.title.text and not slide.has_notes_slide


@pytest.mark.parametrize("suffix", [".pdf", ".pptx", ".html"])
def test_cancelling_keeps_the_file_and_frees_the_figures(driver, tmp_path, suffix):
    def list_figures():
        return [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Figure)]

    (path := tmp_path / f"a{suffix}").write_bytes(b"previous")
    driver.wait_until(lambda: not list_figures())
    driver.window.exporter.export_lesson(path, RenderOptions())
    driver.wait_until(list_figures)
    driver.click_control("Cancel")
    driver.wait_until(lambda: not list_figures(), timeout=10)
    assert path.read_bytes() == b"previous" and list(tmp_path.iterdir()) == [path]
