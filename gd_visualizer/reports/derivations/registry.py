"""The derivation that a scene shows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.number_format import format_count
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.problems.derivation_pages import DERIVATION_CARD
from gd_visualizer.problems.page_specs import get_current_page
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.derivations import (
    general_problem,
    likelihood,
    line_gradient,
    normal_equations,
)
from gd_visualizer.reports.derivations.lines import Line, format_vector
from gd_visualizer.reports.derivations.regression_values import format_parameters
from gd_visualizer.runs.run import Run


class _Derivation(NamedTuple):
    build_lines: Callable[[Run, int, DisplaySettings], list[Line]]
    count_lines: Callable[[Scene], int]  # needs no run, which may still be in progress


# The keys are the names in DERIVATION_SPECS.
_DERIVATIONS = {
    "derive-gradient": _Derivation(line_gradient.build_weight_lines, lambda scene: 7),
    "derive-bias": _Derivation(line_gradient.build_bias_lines, lambda scene: 5),
    "derive-general": _Derivation(general_problem.build_general_lines, lambda scene: 6),
    "derive-matrix": _Derivation(
        normal_equations.build_matrix_lines, normal_equations.count_matrix_lines
    ),
    "derive-log": _Derivation(likelihood.build_log_lines, lambda scene: 5),
    "derive-gaussian": _Derivation(likelihood.build_gaussian_lines, lambda scene: 8),
}


def get_displayed_name(scene: Scene) -> str | None:
    """Return the page name of the derivation on display, or None if there is none."""
    name = get_current_page(scene, DERIVATION_CARD).name
    return name if name in _DERIVATIONS and DERIVATION_CARD in scene.view.cards else None


def count_lines(scene: Scene) -> int:
    """Return the number of lines of the derivation on display, or 0 if there is none."""
    name = get_displayed_name(scene)
    return 0 if name is None else _DERIVATIONS[name].count_lines(scene)


def build_lines(name: str, run: Run, step: int, view: DisplaySettings) -> list[Line]:
    """Return the lines of the page `name`, with the numbers at `step`."""
    with np.errstate(all="ignore"):
        return _DERIVATIONS[name].build_lines(run, step, view)


def format_variables(run: Run, step: int, view: DisplaySettings) -> str:
    """Return the parameters at `step` and the row count, such as "θ = (W, b) = (3, 0)"."""
    problem, point = run.problem, run.get_axis_point(step)
    if isinstance(problem, RegressionProblem):
        texts = format_parameters(problem, point)
    else:
        texts = [problem.format_parameter(i, value) for i, value in enumerate(point.tolist())]
    symbols = problem.list_axis_symbols(view.theta_notation)
    assignment = f"{format_vector(symbols)} = {format_vector(texts)}"
    return f"θ = {assignment},   m = {format_count(problem.objective.row_count)}"
