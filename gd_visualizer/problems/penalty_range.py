"""The values of λ over which a penalty goes from negligible to overwhelming."""

from functools import lru_cache

import numpy as np

from gd_visualizer.problems.penalty_specs import PENALTY_SPECS
from gd_visualizer.problems.regression_problem import RegressionProblem

_MAX_INSPECTED_ROWS = 5000


def compute_strength_range(problem: RegressionProblem, name: str) -> tuple[float, float]:
    """Return the (low, high) λ of the penalty `name`, which do not depend on its current λ."""
    reference = compute_reference_strength(problem, name)
    low, high = (round_strength(reference * f) for f in PENALTY_SPECS[name].relative_range)
    return low, high


@lru_cache(maxsize=4)
def compute_reference_strength(problem: RegressionProblem, name: str) -> float:
    """Return the λ at which the penalty's derivative equals the data term's largest at W = 0.

    The penalty's derivative is taken at the weight that one Newton step from 0 would give.
    """
    objective = problem.objective
    if not objective.row_count:
        return 1.0
    rows = slice(None, None, -(-objective.row_count // _MAX_INSPECTED_ROWS))
    columns = objective.basis.build_design_matrix(objective.x[rows])[:, : objective.weight_count]
    y, loss = objective.y[rows], objective.loss
    z = np.median(y) if problem.model.intercept and not loss.is_classification else 0.0
    derivatives = loss.compute_derivative(np.full(len(y), z), y)
    derivatives -= derivatives.mean() * problem.model.intercept
    total_factor = objective.risk.factor * objective.row_count / len(y)
    slopes = total_factor * np.abs(derivatives @ columns)
    index, penalty = slopes.argmax(), PENALTY_SPECS[name].create_penalty(1.0)
    with np.errstate(all="ignore"):
        curvature = total_factor * (
            columns[:, index] ** 2 @ loss.compute_newton_weight(0 * y + z, y)
        )
        weight = np.array(slopes[index] / curvature)
        strength = slopes[index] / (penalty.compute_derivative(weight) + penalty.l1_strength)
    return float(np.clip(strength, 1e-90, 1e90)) if 0 < strength < np.inf else 1.0


def round_strength(strength: float) -> float:
    """Round to two significant digits, so that the displayed λ is exact."""
    return float(f"{strength:.2g}")
