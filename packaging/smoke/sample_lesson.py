"""A small Korean lesson whose scenes need the modules that the app imports late."""

from gd_visualizer.documents.library import get_default_scene, load_examples
from gd_visualizer.model.exercise import Question
from gd_visualizer.model.lesson import Lesson, Slide

TITLE, NOTES = "기울기를 따라 내려갑니다", "여기서 잠시 멈춥니다"


def make_sample_lesson():
    scene = load_examples()["six-points"].with_method(epochs=5).with_view(cards=(0, 2))
    derivation_scene = get_default_scene().with_view(cards=(3,), pages=("derive-gradient",))
    slides = (
        Slide(
            scene,
            TITLE,
            r"비용은 $\frac{1}{m}\sum_i r_i^2$입니다.",
            notes=NOTES,
            question=Question("마지막 W는 얼마일까요?", "parameter-0"),
        ),
        Slide(derivation_scene, "미분"),
    )
    return Lesson(slides, "예제 수업")
