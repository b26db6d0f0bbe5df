"""Intervals and confidence bands that follow from the covariance of a regression's estimate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.inference.likelihood_ratio import Interval
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.regression import Regression
from gd_visualizer.runs.uncertainty.inference import DrawBlock, Inference


@dataclass(eq=False)
class RegressionBlock(DrawBlock):
    draw_offsets: NDArray[np.intp]
    estimates: Array
    variances: Array
    half_widths: Array  # (k, n), of the intervals
    true_parameters: Array  # (n,)
    thetas: Array  # (k, n), in the standard basis
    targets: Array | None  # (k, m); None if only sufficient statistics were drawn

    def compute_coverage(self, index: int) -> NDArray[np.bool_]:
        errors = np.abs(self.estimates[:, index] - self.true_parameters[index])
        return np.asarray(errors <= self.half_widths[:, index])

    def compute_interval(self, position: int, index: int) -> Interval:
        estimate, half_width = self.estimates[position, index], self.half_widths[position, index]
        return float(estimate - half_width), float(estimate + half_width)


class RegressionInference(Inference):
    """The estimate `theta` (n,), in the standard basis, has the covariance FFᵀ.

    F is `covariance_factor` (n, n). Repeated samples keep the training rows' x, and redraw y.
    """

    critical_value: float  # an interval's half-width, in standard errors

    def __init__(
        self, objective: Regression, theta: Array, estimates: Array, covariance_factor: Array
    ) -> None:
        super().__init__()
        self.objective, self.theta, self.covariance_factor = objective, theta, covariance_factor
        self.row_count, self.estimates = objective.row_count, estimates
        self.true_parameters = estimates
        # Row i is the change in parameter i, in data units, for each independent unit error.
        self.error_matrix = objective.standard_basis.to_data_units @ covariance_factor
        self.standard_errors = np.hypot.reduce(np.abs(self.error_matrix), axis=1)

    def compute_interval(self, index: int) -> Interval:
        half_width = self.critical_value * self.standard_errors[index]
        return float(self.estimates[index] - half_width), float(self.estimates[index] + half_width)

    def compute_band(self, x: Array) -> Array:
        """Return the low and high ends (2, k) of the 95% interval for E[y] at `x` (k, d)."""
        design_matrix = self.objective.standard_basis.build_design_matrix(x)
        half_widths = self.critical_value * np.linalg.norm(
            design_matrix @ self.covariance_factor, axis=1
        )
        z = design_matrix @ self.theta + np.array([-half_widths, half_widths])
        return self.objective.loss.predict_output(z)

    def predict_outputs(self, thetas: Array, x: Array) -> Array:
        """Return ŷ (j, k) at `x` (k, d) for each of `thetas` (j, n), in the standard basis."""
        design_matrix = self.objective.standard_basis.build_design_matrix(x)
        return self.objective.loss.predict_output(thetas @ design_matrix.T)
