"""Line searches, which choose the rate α of the step θ ← θ − αd along a given direction d."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite, nan

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Objective

ARMIJO_CONSTANT = 1e-4
RELATIVE_COST_TOLERANCE = 1e-12
_MAX_ITERATIONS, _MAX_SECANT_ITERATIONS = 200, 20


@dataclass(frozen=True, eq=False)
class SearchLine:
    """The cost along θ − αd, as a function of α."""

    objective: Objective
    theta: Array
    direction: Array  # d
    cost: float  # at α = 0
    slope: float  # gᵀd at α = 0, which is positive: the cost falls by about α·gᵀd
    tolerance: float  # a smaller difference between two costs may be rounding error

    def compute_cost(self, alpha: float) -> float:
        """Return NaN where the cost is not finite, so that every comparison with it fails."""
        cost = float(self.objective.compute_cost(self.theta - alpha * self.direction))
        return cost if isfinite(cost) else nan

    def compute_slope(self, alpha: float) -> float:
        gradient = self.objective.compute_gradient(self.theta - alpha * self.direction)
        return float(gradient @ self.direction)


def find_backtracking_rate(line: SearchLine, alpha: float) -> float:
    """Halve `alpha` until Armijo's condition holds: cost(θ − αd) ≤ cost(θ) − cα·gᵀd."""
    c = ARMIJO_CONSTANT
    while (line.theta - alpha * line.direction != line.theta).any():
        change = line.compute_cost(alpha) - line.cost
        if alpha * line.slope > line.tolerance:
            if change <= -c * alpha * line.slope:
                return alpha
        # Below rounding error, test the slope instead. On a parabola the two tests are equivalent.
        elif change <= line.tolerance and line.compute_slope(alpha) >= (2 * c - 1) * line.slope:
            return alpha
        alpha /= 2
    return 0.0


def find_exact_rate(line: SearchLine, alpha: float) -> float:
    """Return the α of a local minimum along `line`: gᵀd/dᵀHd if the cost is quadratic.

    Otherwise, double `alpha` until a minimum is bracketed, and find the zero of the slope by the
    secant method, with bisection as the safeguard.
    """
    if line.objective.is_quadratic:
        d = line.direction
        curvature = float(d @ line.objective.compute_hessian(line.theta) @ d)
        return line.slope / curvature if curvature > 0 else 0.0
    low, high, previous_alpha, previous_slope = 0.0, inf, 0.0, line.slope
    for iteration in range(_MAX_ITERATIONS):
        is_lower = line.compute_cost(alpha) <= line.cost + line.tolerance
        slope = line.compute_slope(alpha) if is_lower else nan
        if abs(slope) <= 1e-10 * line.slope:
            return alpha
        low, high = (alpha, high) if slope > 0 else (low, alpha)
        if low >= (1 - 1e-12) * high:
            break
        secant = alpha + slope * (alpha - previous_alpha) / (previous_slope - slope or nan)
        previous_alpha, previous_slope = alpha, slope
        if high == inf:
            alpha = 2 * low
        elif low < secant < high and iteration < _MAX_SECANT_ITERATIONS:
            alpha = secant
        else:
            alpha = (low + high) / 2
    return low


@dataclass(frozen=True)
class LineSearch:
    """A line search.

    Attributes:
        find_rate: Takes the line and the first α to try.
        is_bounded_by_rate: Whether the result is at most that α, so that a schedule affects it.
        max_steps: The step limit of a run with no given epoch count.
    """

    find_rate: Callable[[SearchLine, float], float]
    is_bounded_by_rate: bool
    max_steps: int


BACKTRACKING = LineSearch(find_backtracking_rate, is_bounded_by_rate=True, max_steps=50_000)
EXACT = LineSearch(find_exact_rate, is_bounded_by_rate=False, max_steps=20_000)


def create_search_line(
    objective: Objective, theta: Array, gradient: Array, direction: Array, cost_scale: float
) -> SearchLine | None:
    """Return the line from `theta`, or None if the cost does not fall along −`direction`."""
    slope = float(gradient @ direction)
    if not (slope > 0 and np.isfinite(direction).all()):
        return None
    cost = float(objective.compute_cost(theta))
    tolerance = RELATIVE_COST_TOLERANCE * (abs(cost) + cost_scale)
    return SearchLine(objective, theta, direction, cost, slope, tolerance)
