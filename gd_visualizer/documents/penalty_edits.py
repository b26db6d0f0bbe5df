"""Scene edits that add, remove or tune a penalty. Each returns a new Scene."""

from typing import cast

from gd_visualizer.documents.edits import with_standardize
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.page_specs import with_page
from gd_visualizer.problems.penalty_pages import STRENGTH_PAGE
from gd_visualizer.problems.penalty_range import compute_reference_strength
from gd_visualizer.problems.penalty_specs import get_swept_penalty
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.model_sweep import iterate_model_sweep
from gd_visualizer.runs.run import get_problem

_INITIAL_FRACTION = 0.1  # of the reference λ


def with_penalty(scene: Scene, name: str, strength: float) -> Scene:
    """Return `scene` with λ = `strength` for the penalty `name`; 0 removes it.

    The first penalty standardizes x. `standardize` may be false only because dragging the rate
    or the start recorded it, and the penalized optimum would then depend on the units of x.
    """
    model = scene.model
    if type(model) is not RegressionModel:
        return scene
    if strength and not model.penalties:
        scene = with_standardize(scene, True)
    return scene.with_model(model.with_penalty(name, strength))


def with_penalty_kinds(scene: Scene, names: tuple[str, ...]) -> Scene:
    """Return `scene` with exactly the penalties `names`. A new one gets a moderate λ."""
    if type(model := scene.model) is not RegressionModel:
        return scene
    strengths = dict(model.penalties)
    for name in (name for name in names if name not in strengths):
        penalized = with_penalty(scene, name, 1.0)
        reference = compute_reference_strength(_get_regression_problem(penalized), name)
        scene = with_penalty(scene, name, float(f"{_INITIAL_FRACTION * reference:.1g}"))
    for name in strengths.keys() - names:
        scene = with_penalty(scene, name, 0)
    return scene


def with_tuned_penalty(scene: Scene) -> Scene:
    """Return `scene` with the λ of the lowest held-out cost, and the plot that shows it."""
    problem = _get_regression_problem(scene)
    *_partial_sweeps, sweep = iterate_model_sweep(problem, "strength")
    scene = with_penalty(scene, get_swept_penalty(problem.model), sweep.find_best_value() or 0)
    return with_page(scene, STRENGTH_PAGE)


def _get_regression_problem(scene: Scene) -> RegressionProblem:
    return cast(RegressionProblem, get_problem(scene.data, scene.model, scene.method))
