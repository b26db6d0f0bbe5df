"""Regression: minimize factor · Σ ℓ(θᵀxᵢ, yᵢ) for a given basis and loss."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from gd_visualizer.maths.objectives.design_matrix import Basis, compute_terms
from gd_visualizer.maths.objectives.empirical_risk import (
    EmpiricalRisk,
    MemoizedEmpiricalRisk,
    ScriptSquaredRisk,
    SquaredEmpiricalRisk,
    compute_qr_factor,
)
from gd_visualizer.maths.objectives.losses import Loss
from gd_visualizer.maths.objectives.objective import Array, Indices, Objective, ScalarGradient
from gd_visualizer.maths.objectives.reference_solvers import minimize_risk

# With standardize=None, x is standardized if the condition number of XᵀX exceeds this.
MAX_RAW_CONDITION_NUMBER = 100.0
# The cost surface of a non-quadratic loss is plotted from at most this many rows.
MAX_PLOT_ROWS = 400
_MAX_RECOMPUTED_ROWS = 20_000


class Regression(Objective):
    """The cost of a linear model on the features `x` (m, d) and targets `y` (m,).

    θ multiplies the columns of `basis`, which are standardized if `standardize` is true. If it is
    None, they are standardized only if the raw columns are ill-conditioned.
    """

    def __init__(
        self,
        x: Array,
        y: Array,
        *,
        loss: Loss,
        factor: float,
        degree: int = 1,
        intercept: bool = True,
        standardize: bool | None = False,
    ) -> None:
        self.x, self.y, self.loss, self.row_count = x, y, loss, len(y)
        self.is_quadratic = loss.is_quadratic
        self.rows_per_evaluation = 1 if self.is_quadratic else max(self.row_count, 1)

        # The optimum is always computed on standardized columns, to avoid cancellation.
        self.standard_basis = standard_basis = Basis.create_standardized(x, degree, intercept)
        self.parameter_count = standard_basis.column_count
        self.weight_count = self.parameter_count - intercept
        r_factor = compute_qr_factor(standard_basis, x, y)
        u, s, vt = np.linalg.svd(r_factor[:, :-1], full_matrices=False)
        is_nonzero = s > s[0] * 1e-11
        self.flat_direction_count = int((~is_nonzero).sum())
        self._subspace = vt[is_nonzero].T / s[is_nonzero]
        # The minimum-norm least-squares solution, V S⁻¹ Uᵀ y.
        least_squares_solution = self._subspace @ (r_factor[:, -1] @ u[:, is_nonzero])

        if standardize is None:
            standardize = not _is_well_conditioned(r_factor[:, :-1], standard_basis)
        self.is_standardized = standardize
        self.basis = (
            standard_basis if standardize else Basis.create_raw(x.shape[1], degree, intercept)
        )
        self._to_standard = (
            np.eye(self.parameter_count) if standardize else standard_basis.from_data_units
        )
        self._reduced_design = r_factor[:, :-1] @ self._to_standard
        self.risk = EmpiricalRisk(self.basis, x, y, loss, factor)
        self.squared_risk = SquaredEmpiricalRisk(
            self.risk, np.column_stack([self._reduced_design, r_factor[:, -1]])
        )

        self.target_scale = target_scale = _compute_target_scale(y, loss)
        self.cost_scale = factor * self.row_count * _compute_loss_scale(loss, target_scale)
        self.has_unique_optimum = loss.is_strictly_convex
        if self.is_quadratic:
            self.risk = self.squared_risk
        elif self.row_count > _MAX_RECOMPUTED_ROWS:
            self.risk = MemoizedEmpiricalRisk(self.risk)
        # Directions with small singular values are down-weighted: rounding error dominates them.
        direction_weights = np.minimum(1, 1e3 * s[is_nonzero] / s[:1][: is_nonzero.sum()])
        self._distance_matrix = direction_weights[:, None] * vt[is_nonzero] @ self._to_standard
        self._compute_optimum(least_squares_solution)

    def _compute_optimum(self, least_squares_solution: Array) -> None:
        """Set `optimum`, given the least-squares solution (n,) in `standard_basis`."""
        standard_optimum: Array | None = least_squares_solution
        if not self.is_quadratic:
            standard_optimum = minimize_risk(
                EmpiricalRisk(self.standard_basis, self.x, self.y, self.loss, self.risk.factor),
                0 * least_squares_solution
                if self.loss.is_classification
                else least_squares_solution,
                self._subspace,
                self.target_scale,
            )
        self.optimum = self._standard_optimum = standard_optimum
        if standard_optimum is not None and not self.is_standardized:
            self.optimum = self.standard_basis.to_data_units @ standard_optimum

    @property
    def whitening_matrix(self) -> Array:
        """The matrix T (n, rank) for which XT is orthonormal, with X in `standard_basis`."""
        return np.asarray(self._subspace)

    def compute_cost(self, thetas: Array) -> Array:
        return self.risk.compute_cost(thetas)

    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        if batch is None:
            return self.risk.compute_gradient(theta)
        return self.risk.compute_batch_gradient(theta, batch)

    def get_scalar_gradient(self) -> ScalarGradient:
        return self.risk.compute_scalar_gradient

    def with_script_arithmetic(self) -> Self:
        if not self.loss.is_quadratic:
            return self
        objective = copy(self)
        objective.risk = ScriptSquaredRisk(self.squared_risk)
        return objective

    def compute_hessian(self, theta: Array) -> Array:
        return self.risk.compute_hessian(theta)

    def compute_batch_terms(
        self, theta: Array, row_indices: Indices, batch_offsets: Indices
    ) -> tuple[Array, Array]:
        hessians, gradients = self.squared_risk.compute_batch_terms(
            theta, row_indices, batch_offsets
        )
        # A term that a subclass adds, such as a penalty, is the same in every batch.
        hessians += (self.compute_hessian(theta) - self.risk.compute_hessian(theta))[..., None]
        gradients += (self.compute_gradient(theta) - self.risk.compute_gradient(theta))[..., None]
        return hessians, gradients

    def compute_max_curvature(self, start: Array, batch_size: int | None = None) -> float:
        gram_eigenvalue = float(self._singular_values[0] ** 2)
        if batch_size is not None:
            design_matrix = self.risk.design_matrix
            max_squared_norm = float(np.einsum("ij,ij->i", design_matrix, design_matrix).max())
            gram_eigenvalue += (
                max(self.row_count * max_squared_norm - gram_eigenvalue, 0) / batch_size
            )
        return self.risk.factor * self.loss.max_curvature * gram_eigenvalue or 1.0

    def compute_min_curvature(self, start: Array) -> float:
        if not self.is_quadratic or self.flat_direction_count == self.parameter_count:
            return super().compute_min_curvature(start)
        singular_value = self._singular_values[self.parameter_count - self.flat_direction_count - 1]
        return max(
            2 * self.risk.factor * float(singular_value) ** 2,
            self.compute_max_curvature(start) * 1e-32,
            1e-300,
        )

    def compute_distance_to_optimum(self, thetas: Array) -> Array:
        if self.optimum is None or self._standard_optimum is None:
            return np.full(thetas.shape[:-1], np.inf)
        max_weight = np.abs(self._standard_optimum[: self.weight_count]).max()
        scaled_errors = self._distance_matrix @ (thetas - self.optimum).T
        return np.asarray(
            np.abs(scaled_errors).max(axis=0, initial=0.0) / max(self.target_scale, max_weight)
        )

    def convert_to_data_units(self, thetas: Array) -> Array:
        return np.asarray(thetas @ self.basis.to_data_units.T)

    def convert_to_standard_units(self, theta: Array) -> Array:
        """Return the parameters (n,) of the same hypothesis in `standard_basis`."""
        return np.asarray(self._to_standard @ theta)

    def find_nearest_optimum(self, start: Array) -> Array | None:
        if self.optimum is None or not self.flat_direction_count:
            return self.optimum
        null_space = np.linalg.svd(self._reduced_design)[2][-self.flat_direction_count :]
        return np.asarray(self.optimum + (null_space @ (start - self.optimum)) @ null_space)

    def predict_output(self, theta: Array, x: Array) -> Array:
        """Return ŷ (k,) for the features `x` (k, d)."""
        return self.loss.predict_output(self.basis.build_design_matrix(x) @ theta)

    def create_risk(self, x: Array, y: Array) -> EmpiricalRisk:
        """Return the risk on other rows `x` (k, d) and `y` (k,), scaled to be comparable."""
        risk = EmpiricalRisk(
            self.basis, x, y, self.loss, self.risk.factor * self.row_count / len(y)
        )
        return (
            SquaredEmpiricalRisk(risk, compute_qr_factor(self.basis, x, y))
            if self.loss.is_quadratic
            else risk
        )

    @cached_property
    def exact_solution(self) -> Array | None:
        """The optimum (n,) in data units, or None if the cost has no minimum."""
        if self._standard_optimum is None:
            return None
        solution: Array = self.standard_basis.to_data_units @ self._standard_optimum
        if self.is_quadratic and self.standard_basis.degree > 1 and 0 < self.row_count <= 10_000:
            # Conversion to powers of x loses digits, which one iterative refinement recovers.
            powers = compute_terms(self.x.astype(np.longdouble), self.standard_basis.degree)
            bias = solution[-1] if self.standard_basis.intercept else 0.0
            residuals = (self.y - bias - powers @ solution[: powers.shape[1]]).astype(np.float64)
            if np.abs(solution[: powers.shape[1]] * powers).max() < 1e6 * self.target_scale:
                xt_residuals = residuals @ self.standard_basis.build_design_matrix(self.x)
                solution += self.standard_basis.to_data_units @ (
                    self._subspace @ (xt_residuals @ self._subspace)
                )
        return solution

    @property
    def is_plot_subsampled(self) -> bool:
        return self.rows_per_evaluation > MAX_PLOT_ROWS

    def compute_plot_costs(self, points: Array) -> Array:
        return self.compute_plot_data_terms(points)

    def compute_plot_data_terms(self, points: Array) -> Array:
        """Return the cost (...) without any penalty, approximated like `compute_plot_costs`."""
        if not self.is_plot_subsampled:
            return self.risk.compute_cost(points)
        risk, origin, cost_offset, gradient_offset = self._subsampled_risk
        return np.asarray(
            risk.compute_cost(points) + cost_offset + (points - origin) @ gradient_offset
        )

    @cached_property
    def _subsampled_risk(self) -> tuple[EmpiricalRisk, Array, float, Array]:
        """The risk on evenly spaced rows in order of y, with an affine correction.

        The tuple is (risk, origin, cost_offset, gradient_offset). With the offsets added, the cost
        and gradient equal those of all rows at `origin`, the optimum. If there is no optimum, both
        offsets are 0.
        """
        origin = np.zeros(self.parameter_count) if self.optimum is None else self.optimum
        sorted_indices = np.lexsort((self.x[:, 0], self.y))
        row_indices = sorted_indices[
            ((np.arange(MAX_PLOT_ROWS) + 0.5) * self.row_count / MAX_PLOT_ROWS).astype(int)
        ]
        risk = self.create_risk(self.x[row_indices], self.y[row_indices])
        if self.optimum is None:
            return risk, origin, 0.0, np.zeros(self.parameter_count)
        cost_offset = float(self.risk.compute_cost(origin) - risk.compute_cost(origin))
        gradient_offset = self.risk.compute_gradient(origin) - risk.compute_gradient(origin)
        return risk, origin, cost_offset, gradient_offset

    @cached_property
    def _singular_values(self) -> Array:
        """The singular values (n,) of the design matrix, in descending order."""
        return np.asarray(np.linalg.svd(self._reduced_design, compute_uv=False), dtype=np.float64)


def _is_well_conditioned(reduced_design: Array, standard_basis: Basis) -> bool:
    """Return whether XᵀX in data units has a condition number ≤ MAX_RAW_CONDITION_NUMBER."""
    with np.errstate(all="ignore"):
        raw_design = reduced_design @ standard_basis.from_data_units
    if not np.abs(raw_design).max() < 1e30:
        return False
    s = np.linalg.svd(raw_design, compute_uv=False)
    return bool(s[-1] > 1e-30 and s[0] ** 2 <= MAX_RAW_CONDITION_NUMBER * s[-1] ** 2)


def _compute_target_scale(y: Array, loss: Loss) -> float:
    """Return the scale against which a change in z is measured: about the deviation of `y`."""
    if loss.is_classification or not len(y):
        return 1.0
    return float(y.std() + 1e-3 * abs(y.mean())) or 1.0


def _compute_loss_scale(loss: Loss, target_scale: float) -> float:
    """Return the loss of one row whose z is wrong by `target_scale`."""
    return float(loss.compute_value(np.array([target_scale]), np.zeros(1))[0])
