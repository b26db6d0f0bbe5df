"""cost(θ) = data term + Σ λ·r(w), over the weights w in θ."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices, Objective, ScalarGradient
from gd_visualizer.maths.objectives.penalized_solver import minimize_penalized_risk
from gd_visualizer.maths.objectives.penalties import Penalty, PenaltyTerm
from gd_visualizer.maths.objectives.regression import Regression


class PenalizedRegression(Regression):
    """A regression with penalties on the weights in θ, which are standardized if x is."""

    def __init__(self, x: Array, y: Array, penalties: Sequence[Penalty], **options: Any) -> None:
        """`options` are the keyword arguments of Regression."""
        self.penalties = penalties
        super().__init__(x, y, **options)

    def _compute_optimum(self, least_squares_solution: Array) -> None:
        self.penalty = PenaltyTerm(self.penalties, self.weight_count, self.parameter_count)
        self.is_quadratic &= all(penalty.is_quadratic for penalty in self.penalties)
        if self.penalty.l1_strengths.any():
            self.l1_strengths = self.penalty.l1_strengths
            self.is_piecewise_quadratic, self.is_quadratic = self.is_quadratic, False
        # Lasso alone can divide a weight between two identical columns in any proportion.
        is_strictly_convex = self.penalty.compute_curvatures(0 * least_squares_solution).any()
        self.has_unique_optimum &= bool(is_strictly_convex or not self.flat_direction_count)
        self.flat_direction_count, self._distance_matrix = 0, self._to_standard
        self.optimum = minimize_penalized_risk(self.risk, self.penalty)
        self._standard_optimum = None if self.optimum is None else self._to_standard @ self.optimum

    def compute_cost(self, thetas: Array) -> Array:
        return super().compute_cost(thetas) + self.penalty.compute_value(thetas)

    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return super().compute_gradient(theta, batch) + self.penalty.compute_gradient(theta)

    def get_scalar_gradient(self) -> ScalarGradient:
        return Objective.get_scalar_gradient(self)  # the risk's omits the penalty

    def compute_axis_gradient(self, theta: Array) -> Array:
        return np.asarray(self.compute_gradient(theta) + self.penalty.l1_strengths * np.sign(theta))

    def compute_hessian(self, theta: Array) -> Array:
        return super().compute_hessian(theta) + np.diag(self.penalty.compute_curvatures(theta))

    def compute_max_curvature(self, start: Array, batch_size: int | None = None) -> float:
        if self.is_quadratic and batch_size is None:  # exact, since it sets the stability limit
            return float(np.linalg.eigvalsh(self.compute_hessian(start))[-1])
        penalty_curvature = self.penalty.compute_curvatures(np.zeros(self.parameter_count)).max()
        return super().compute_max_curvature(start, batch_size) + float(penalty_curvature)

    def compute_min_curvature(self, start: Array) -> float:
        if self.optimum is None:
            return Objective.compute_min_curvature(self, start)
        return self._min_curvature or self.compute_max_curvature(start)

    @cached_property
    def _min_curvature(self) -> float:
        """λmin at the optimum over the parameters that lasso does not hold at 0; 0 if none."""
        assert self.optimum is not None
        is_free = (self.optimum != 0) | (self.penalty.l1_strengths == 0)
        eigenvalues = np.linalg.eigvalsh(
            self.compute_hessian(self.optimum)[np.ix_(is_free, is_free)]
        )
        return float(max(eigenvalues[0], eigenvalues[-1] * 1e-16)) if len(eigenvalues) else 0.0

    @cached_property
    def exact_solution(self) -> Array | None:
        return None if self.optimum is None else self.convert_to_data_units(self.optimum)

    def compute_plot_costs(self, points: Array) -> Array:
        return self.compute_plot_data_terms(points) + self.penalty.compute_value(points)
