"""The built-in examples and lessons, which are ordinary lesson files."""

from functools import cache

from gd_visualizer.common.i18n import N_
from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.documents.lesson_file import SUFFIX, open_lesson
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.model.scene import Scene
from gd_visualizer.model.tabs import DESCENT_TAB, TAB_SPECS, Tab

LESSONS = {
    "gradient-descent": N_("Linear regression by gradient descent"),
    "maximum-likelihood": N_("Maximum likelihood"),
    "optimizers": N_("Optimizers and landscapes"),
    "overfitting-and-priors": N_("Overfitting, penalties and priors"),
    "classification": N_("Classification"),
}


@cache
def load_examples() -> dict[str, Scene]:
    """Return the example scenes by name, which is each slide's title in examples.gdv."""
    return {slide.title: slide.scene for slide in open_lesson(RESOURCES / "examples.gdv").slides}


def get_default_scene(tab: Tab = DESCENT_TAB) -> Scene:
    """Return the example that `tab` starts with."""
    return load_examples()[TAB_SPECS[tab].first_example]


@cache
def load_built_in_lesson(name: str) -> Lesson:
    return open_lesson(RESOURCES / "lessons" / (name + SUFFIX))
