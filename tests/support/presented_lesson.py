"""A short lesson for the tests of presenting."""

from samples import SIX_POINTS

from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.model.exercise import Question
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.problems.derivation_pages import DERIVATION_PAGES
from gd_visualizer.problems.page_specs import with_page

NOTES = "Ask whether a<b, <i>before</i> playing."


def write_presented_lesson(directory):
    """Write the lesson into `directory`, and return its path."""
    scene = Scene(SIX_POINTS, method=OptimizerSettings(0.01, 20, standardize=False))
    scene = scene.with_view(show_future_path=False)
    question = Question("What is the first cost?", "score", epoch=0)
    slides = (
        Slide(scene, "Run", notes=NOTES, question=question),
        Slide(with_page(scene, DERIVATION_PAGES[0]).with_view(cards=(3,)), "Derivation"),
        Slide(scene.with_view(show_future_path=True), "Guess", skips_run=True),
        Slide(scene.with_view(show_line=False, cards=(0,)), "Data only"),
    )
    path = directory / "presented.gdv"
    save_lesson(Lesson(slides), path)
    return path
