"""A short lesson with every kind of scene and text that an export has to handle."""

from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.documents.sources import find_built_in
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.lesson import Lesson, Slide

NOTES = "Only for the speaker & nobody else"
MARKUP = "<script>document.title='run'</script> {{ 7 * 7 }} &amp; \"'"
RIGHT_TO_LEFT = "שלום עולם"


def make_scene(**view_settings):
    """Return three steps on y = 3x from the origin; W is 0.91 after the first."""
    scene = find_built_in("six-points").slides[0].scene
    return scene.with_method(learning_rate=0.01, epochs=3, start=(0.0, 0.0)).with_view(
        **view_settings
    )


def make_lesson():
    slides = (
        Slide(
            make_scene(cards=(0, 2)),
            "One step",
            r"The slope is $\frac{2}{m}\sum x_i r_i$, not $\frac{1$.",
            notes=NOTES,
            goal=Goal("score", "below", 0.2),
            question=Question("What is W after one step?", "parameter-0", 1),
        ),
        Slide(make_scene(cards=(3,), pages=("derive-bias",)), "기울기의 유도"),
        Slide(
            make_scene(cards=(0,), show_line=False),
            MARKUP,
            f"{RIGHT_TO_LEFT} a\x01b\ufffe {MARKUP}",
            notes="a\x0bb\0",
            question=Question(MARKUP, "slope-0", 0),
        ),
    )
    return Lesson(slides, f"</title>{MARKUP}")


def write_lesson_file(directory, lesson=None):
    save_lesson(lesson or make_lesson(), path := directory / "private-name.gdv")
    return path
