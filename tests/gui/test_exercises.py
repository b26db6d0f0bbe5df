import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from gd_visualizer.documents import library
from gd_visualizer.documents.lesson_file import open_lesson, save_lesson
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.lesson import Lesson, Slide


def open_slides(driver, directory, *slides):
    save_lesson(Lesson(slides), directory / "lesson.gdv")
    driver.open_file(directory / "lesson.gdv")
    return driver.window.central_widget.banner


def load_six_points(**method):
    return library.load_examples()["six-points"].with_method(start=None, **method)


def test_a_goal_is_acknowledged_when_the_line_is_dragged_there(driver, tmp_path):
    scene = library.load_examples()["noisy-line"].with_view(cards=(0,))
    slide = Slide(scene, "Try", goal=Goal("score", "below", 0.2))
    bar, plot = open_slides(driver, tmp_path, slide, slide).exercise_bar, driver.get_panel(0)
    assert bar.goal.text == "Goal: cost < 0.2"
    ends = (driver.map_to_pixel(plot, x, 1.8 * x + 0.65) for x in (0.2, 2.1))
    driver.drag_mouse(plot, *ends)
    assert bar.goal.text == "✓ Goal reached: cost < 0.2"
    driver.press_keys("PgDown")
    assert bar.goal.text == "Goal: cost < 0.2"


@pytest.mark.parametrize("is_presenting", [False, True])
def test_a_typed_answer_is_checked_against_the_run(driver, tmp_path, is_presenting):
    question = Question("<b>W</b> after one step?", "parameter-0", 1)
    slide = Slide(load_six_points(learning_rate=0.01, epochs=5), "Step", question=question)
    bar = open_slides(driver, tmp_path, slide, slide).exercise_bar
    if is_presenting:
        driver.press_keys("F5")
    assert bar.prompt.text() == question.prompt
    for text, expected_feedback in (
        ("-0.91", "Too low; try again."),
        ("1", "Too high; try again."),
        ("0,91", "Correct: 0.91"),
        ("0.905", "Correct: 0.91"),
    ):
        driver.type_text("Your answer", text)
        assert bar.feedback.text == expected_feedback
    driver.type_text("Your answer", "many")
    assert "many" in bar.feedback.text
    driver.session.update_scene(driver.scene.with_method(learning_rate=0.02))
    driver.wait_until_idle()
    assert not bar.feedback.text
    driver.click_control("Show the answer")
    assert bar.feedback.text == "The answer is 1.82."
    driver.session.select_slide(1)
    assert not (bar.field.text() or bar.feedback.text)


def test_notes_a_goal_and_a_question_are_edited_and_saved(driver, tmp_path):
    open_slides(driver, tmp_path, Slide(load_six_points(learning_rate=0.01, epochs=5), "Step"))
    driver.press_keys("Ctrl+Shift+L")
    dialog = driver.window.dialogs["scene"]
    QTest.keyClicks(dialog.findChild(QPlainTextEdit), "Wait <here>")
    driver.choose_option("Goal", "W", dialog)
    driver.choose_option("Condition", "above", dialog)
    driver.type_text("Target", "2.5", dialog)
    driver.choose_option("Ask for", "∂cost/∂b", dialog)
    driver.type_text("Question", "Slope?", dialog)
    driver.type_text("At epoch", "0", dialog)
    assert dialog.status_label.text() == "The answer is −21."
    driver.type_text("At epoch", "-3", dialog)
    assert "must be between 0 and" in dialog.status_label.text()
    driver.type_text("At epoch", "0", dialog)
    driver.trigger_command("save")
    slide = open_lesson(tmp_path / "lesson.gdv").slides[0]
    assert (slide.notes, slide.goal) == ("Wait <here>", Goal("parameter-0", "above", 2.5))
    assert slide.question == Question("Slope?", "slope-1", 0)
    driver.trigger_command("undo")
    assert driver.session.workspace.slide.question is None and not dialog._prompt_field.text()
    driver.trigger_command("present")
    assert "scene" not in driver.window.dialogs


def test_editing_a_translated_scene_keeps_its_other_text_in_that_language(driver):
    driver.trigger_command("ko")
    driver.trigger_command("optimizers")
    driver.trigger_command("edit-title")
    QTest.keyClicks(driver.window.central_widget.banner.title.editor, "Mine")
    slide = driver.session.workspace.slide
    assert slide.title == "Mine" and "걸음" in slide.notes and "걸음" in slide.question.prompt


def test_a_caption_typesets_valid_formulas_and_shows_others_as_text(driver, tmp_path):
    scene = load_six_points()
    slides = (
        Slide(scene, "A", r"Mean $\frac{1}{m}\sum x_i$ and $\frac{$ <b>"),
        Slide(scene, "B", "Plain"),
    )
    caption = open_slides(driver, tmp_path, *slides).caption
    driver.wait_until(lambda: caption.is_typeset)
    assert list(caption.outlines) == [r"\frac{1}{m}\sum x_i"]
    typeset_image = caption.grab().toImage()
    driver.trigger_command("caption-formulas")
    assert caption.grab().toImage() != typeset_image
    assert not driver.session.workspace.slide.has_formulas
