"""Logistic regression, whose covariance is the inverse of the information at the maximum."""

from functools import cached_property

import numpy as np

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.maths.inference.critical_values import NORMAL_CRITICAL_VALUE
from gd_visualizer.maths.inference.likelihood_ratio import Interval, find_interval
from gd_visualizer.maths.inference.logistic_fits import fit_logistic_batch
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import MAX_DRAWS
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.uncertainty.regression import RegressionBlock, RegressionInference

# Limits on the entries of the design matrix, summed over the refits, which run on the GUI thread.
_MAX_PROFILE_ENTRIES = 20_000
_MAX_DRAWN_ENTRIES = 600_000


class LogisticInference(RegressionInference):
    interval_name = N_("Wald")
    critical_value = NORMAL_CRITICAL_VALUE
    profile_point_count = 31

    def __init__(self, problem: RegressionProblem, theta: Array, estimates: Array) -> None:
        objective = problem.objective
        design_matrix = objective.standard_basis.build_design_matrix(objective.x)
        self._z = design_matrix @ theta
        orthonormal_x = design_matrix @ objective.whitening_matrix
        weights = objective.loss.compute_second_derivative(self._z, objective.y)
        curvatures, directions = np.linalg.eigh((orthonormal_x.T * weights) @ orthonormal_x)
        factor = objective.whitening_matrix @ directions / np.sqrt(curvatures)
        super().__init__(objective, theta, estimates, factor)
        self.max_log_likelihood = -float(objective.min_cost or 0) / objective.risk.factor
        self._entry_count = design_matrix.size
        self.max_draw_count = min(_MAX_DRAWN_ENTRIES // self._entry_count, MAX_DRAWS)

    def compute_drops(self, index: int, values: Array) -> Array:
        # Only the first of these orthonormal directions changes parameter `index`.
        direction = self.error_matrix[index] / self.standard_errors[index]
        other_directions = np.linalg.svd(direction[None])[2][1:]
        distances = (values - self.estimates[index]) / self.standard_errors[index]
        offsets = self._z + np.outer(distances, self._scaled_x @ direction)
        y = np.broadcast_to(self.objective.y, offsets.shape)
        fits = fit_logistic_batch(self._scaled_x @ other_directions.T, y, offsets)
        return self.max_log_likelihood - fits.log_likelihoods

    def compute_likelihood_interval(self, index: int) -> Interval:
        return find_interval(
            lambda value: float(self.compute_drops(index, np.array([value]))[0]),
            self.max_drop,
            float(self.estimates[index]),
            2 * float(self.standard_errors[index]),
        )

    def describe_missing_profile(self) -> str:
        return self._describe_size_limit(_MAX_PROFILE_ENTRIES)

    def describe_missing_draws(self) -> str:
        return self._describe_size_limit(_MAX_DRAWN_ENTRIES)

    def draw_block(self, generator: np.random.Generator, draw_count: int) -> RegressionBlock:
        probabilities = self.objective.loss.predict_output(self._z)
        y = (generator.random((draw_count, self.row_count)) < probabilities).astype(np.float64)
        fits = fit_logistic_batch(self._scaled_x, y, np.broadcast_to(self._z, y.shape))
        offsets = np.flatnonzero(fits.has_optimum)
        errors, covariances = fits.thetas[offsets], np.linalg.inv(fits.informations[offsets])
        directions = self.error_matrix / self.standard_errors[:, None]
        error_ratios = np.sqrt(((directions @ covariances) * directions).sum(axis=-1))
        return RegressionBlock(
            draw_offsets=offsets,
            estimates=self.estimates + errors @ self.error_matrix.T,
            variances=np.empty(0),
            half_widths=self.critical_value * error_ratios * self.standard_errors,
            true_parameters=self.true_parameters,
            thetas=self.theta + errors @ self.covariance_factor.T,
            targets=y[offsets],
        )

    def _describe_size_limit(self, max_entry_count: int) -> str:
        if self._entry_count <= max_entry_count:
            return ""
        return _("There are too many rows to refit the model repeatedly.")

    @cached_property
    def _scaled_x(self) -> Array:
        """The design matrix (m, n) in coordinates in which the information is the identity."""
        design_matrix = self.objective.standard_basis.build_design_matrix(self.objective.x)
        return np.asarray(design_matrix @ self.covariance_factor)
