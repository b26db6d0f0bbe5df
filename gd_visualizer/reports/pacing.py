"""Whether a scene's run is part of what the scene presents."""

from gd_visualizer.model.lesson import Slide
from gd_visualizer.model.scene import Scene
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.runs.result import Result


def has_visible_run(scene: Scene) -> bool:
    """Return False if playing would move nothing, since the only panel hides the line."""
    return scene.view.show_line or scene.view.cards != (0,)


def should_play_run(slide: Slide, result: Result) -> bool:
    """Return whether `slide` plays `result`'s run: on opening, at "next", or in an animation."""
    scene = result.scene
    has_steps = result.progress < 1 or slide.scene.view.epoch < result.epochs
    is_requested = slide.autoplay or not (slide.skips_run or count_lines(scene))
    return is_requested and has_steps and has_visible_run(scene)
