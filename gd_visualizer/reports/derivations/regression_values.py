"""The numbers and symbols that the derivations of a regression share."""

from functools import lru_cache
from typing import cast

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_fixed_width
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.formula import Span, make_current_value, make_optimal_value
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.derivations.lines import OPERAND_DIGITS, format_value, format_vector
from gd_visualizer.runs.run import Run

_RELATIVE_ROUNDING_ERROR = 1e-12


def get_regression_problem(run: Run) -> RegressionProblem:
    return cast(RegressionProblem, run.problem)


def round_to_zero(values: Array, magnitudes: Array | float) -> Array:
    """Return `values` with 0 where they are rounding error in sums of terms of `magnitudes`."""
    return np.where(np.abs(values) < _RELATIVE_ROUNDING_ERROR * magnitudes, 0.0, values)


@lru_cache(maxsize=1)
def compute_gram_matrix(problem: RegressionProblem) -> Array:
    """Return [X y]ᵀ[X y] (n + 1, n + 1) over the training rows."""
    r_factor = problem.objective.squared_risk.r_factor
    with np.errstate(all="ignore"):
        norms = np.linalg.norm(r_factor, axis=0)
        return round_to_zero(r_factor.T @ r_factor, np.outer(norms, norms))


def compute_residual_moments(problem: RegressionProblem, theta: Array) -> Array:
    """Return Xᵀ(Xθ − y) (n,) over the training rows, in time independent of their count."""
    risk, norms = problem.objective.squared_risk, np.sqrt(compute_gram_matrix(problem).diagonal())
    moments = risk.compute_gradient(theta) / (2 * risk.factor)
    return round_to_zero(moments, norms[:-1] * (norms @ np.append(np.abs(theta), 1)))


def format_parameters(problem: RegressionProblem, theta: Array) -> list[str]:
    """Return each entry of `theta` (n,), in the coordinates of the descent."""
    if problem.is_standardized:
        scale = problem.objective.target_scale
        return [format_fixed_width(value, scale) for value in theta.tolist()]
    return [problem.format_parameter(index, value) for index, value in enumerate(theta.tolist())]


def make_optimum_span(problem: RegressionProblem, theta: Array | None) -> Span | None:
    if theta is None:
        return None
    entries = round_to_zero(theta, problem.compute_axis_scales()).tolist()
    return make_optimal_value(format_vector(format_value(v, OPERAND_DIGITS) for v in entries))


def make_cost_span(run: Run, step: int) -> Span:
    return make_current_value(run.problem.format_score(float(run.trace.costs[step])))


def describe_training_rows(problem: RegressionProblem) -> str:
    return "" if problem.held_out_risk is None else _("Held-out rows are not counted.")


def describe_standardized_input(problem: RegressionProblem) -> str:
    if not problem.is_standardized:
        return ""
    return _("z is x, standardized.") if problem.model.intercept else _("z is x, rescaled.")


def describe_mini_batches(run: Run) -> str:
    return _("A mini-batch only estimates this gradient.") if run.config.batch_size else ""
