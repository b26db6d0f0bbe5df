"""The runs that a Scene shows: the current and the pinned ones, or one for each optimizer."""

from dataclasses import replace

from gd_visualizer.model.scene import MAX_PINS, RunSettings, Scene
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER, OPTIMIZER_SPECS


def list_runs(scene: Scene) -> tuple[RunSettings, ...]:
    """Return the current run first. In a race, each other optimizer chooses its own rate.

    It chooses its own half-life too, since a suitable one depends on the rate.
    """
    if not scene.is_race:
        return scene.runs
    current = replace(scene.method, optimizer=scene.method.optimizer or DEFAULT_OPTIMIZER)
    others = [
        replace(current, optimizer=name, learning_rate=None, beta=None, half_life=None)
        for name in OPTIMIZER_SPECS
        if name != current.optimizer
    ]
    return tuple(RunSettings(scene.model, method) for method in (current, *others[:MAX_PINS]))
