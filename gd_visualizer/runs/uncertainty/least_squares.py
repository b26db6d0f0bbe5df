"""Least squares as a likelihood with Gaussian noise, whose intervals are Student's and exact."""

from functools import cached_property
from math import inf, log1p, sqrt

import numpy as np

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.maths.inference.critical_values import compute_t_critical_value
from gd_visualizer.maths.objectives.likelihood import compute_line_log_likelihood
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.uncertainty.regression import RegressionBlock, RegressionInference

_MAX_DRAWN_ROWS = 500  # above this, a sample's sufficient statistics are drawn instead of its rows


class LeastSquaresInference(RegressionInference):
    """The covariance is s²(XᵀX)⁻¹, with s² = Σ r²/(m − n)."""

    interval_name = N_("Student's t")
    drop_note = N_("drop → 1.92 as m grows")
    is_coverage_exact = True

    def __init__(self, problem: RegressionProblem, theta: Array, estimates: Array) -> None:
        objective, m = problem.objective, problem.objective.row_count
        self.mean_parameter_count = objective.parameter_count
        self.degrees_of_freedom = m - objective.parameter_count
        # The last entry of R in [X y] = QR is the norm of the residuals.
        squared_error_sum = float(objective.squared_risk.r_factor[-1, -1]) ** 2
        if not problem.round_cost_to_zero(objective.risk.factor * squared_error_sum):
            squared_error_sum = 0.0
        self.true_variance = squared_error_sum / self.degrees_of_freedom
        self._sigma = sqrt(self.true_variance)
        super().__init__(objective, theta, estimates, self._sigma * objective.whitening_matrix)
        self.critical_value = compute_t_critical_value(self.degrees_of_freedom)
        # With this drop, which tends to 1.92, the likelihood-ratio interval is Student's.
        self.max_drop = m / 2 * log1p(self.critical_value**2 / self.degrees_of_freedom)
        self.max_log_likelihood = (
            float(compute_line_log_likelihood(np.array(squared_error_sum / m), m))
            if squared_error_sum
            else inf
        )

    def compute_drops(self, index: int, values: Array) -> Array:
        t = (values - self.estimates[index]) / self.standard_errors[index]
        return np.asarray(self.row_count / 2 * np.log1p(t**2 / self.degrees_of_freedom))

    def describe_missing_profile(self) -> str:
        if self._sigma:
            return ""
        return _("The fit passes through every point, so there is no noise to measure.")

    def describe_missing_draws(self) -> str:
        return self.describe_missing_profile()

    def draw_block(self, generator: np.random.Generator, draw_count: int) -> RegressionBlock:
        # With orthonormal columns Q, noise ε changes the fit by Qᵀε and leaves ε − QQᵀε.
        if self.row_count <= _MAX_DRAWN_ROWS:
            noise, q = generator.standard_normal((draw_count, self.row_count)), self._orthonormal_x
            errors = noise @ q
            residual_sums = ((noise - errors @ q.T) ** 2).sum(axis=1)
            targets = self.predict_outputs(self.theta[None], self.objective.x) + self._sigma * noise
        else:
            errors, targets = generator.standard_normal((draw_count, len(self.theta))), None
            residual_sums = generator.chisquare(self.degrees_of_freedom, draw_count)
        sigma_ratios = np.sqrt(residual_sums / self.degrees_of_freedom)
        return RegressionBlock(
            draw_offsets=np.arange(draw_count),
            estimates=self.estimates + errors @ self.error_matrix.T,
            variances=self._sigma**2 * residual_sums / self.row_count,
            half_widths=self.critical_value * np.outer(sigma_ratios, self.standard_errors),
            true_parameters=self.true_parameters,
            thetas=self.theta + errors @ self.covariance_factor.T,
            targets=targets,
        )

    @cached_property
    def _orthonormal_x(self) -> Array:
        objective = self.objective
        design_matrix = objective.standard_basis.build_design_matrix(objective.x)
        return np.asarray(design_matrix @ objective.whitening_matrix)
