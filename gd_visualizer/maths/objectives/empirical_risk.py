"""cost(θ) = factor · Σ ℓ(θᵀxᵢ, yᵢ), with its gradient and Hessian."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.maths.objectives.design_matrix import Basis
from gd_visualizer.maths.objectives.losses import Loss, Squared
from gd_visualizer.maths.objectives.objective import MAX_SUMMED_ROWS, Array, Indices

_CHUNK_SIZE = 16_384  # array elements per chunk, so that a chunk fits in the CPU cache
_MAX_CACHE_BYTES = 10_000_000


@dataclass(frozen=True)
class CostConvention:
    """The factor before the sum of losses: 1/divisor, times 1/m if `is_mean`."""

    title: str
    divisor: int
    is_mean: bool

    def compute_factor(self, row_count: int) -> float:
        return 1 / self.divisor / (max(row_count, 1) if self.is_mean else 1)

    def format_factor(self, divide: str = "/", multiply: str = "") -> str:
        """Return the factor, such as "1/(2m)", with the operators `divide` and `multiply`."""
        terms = [str(self.divisor)] * (self.divisor > 1) + ["m"] * self.is_mean
        denominator = f"({multiply.join(terms)})" if len(terms) > 1 else "".join(terms)
        return f"1{divide}{denominator}" if terms else "1"


COST_CONVENTIONS = {
    "mse": CostConvention("MSE", 1, is_mean=True),
    "half-mse": CostConvention("½ MSE", 2, is_mean=True),
    "sse": CostConvention("SSE", 1, is_mean=False),
    "half-sse": CostConvention("½ SSE", 2, is_mean=False),
}


class EmpiricalRisk:
    """The cost of the features `x` (m, d) and targets `y` (m,), summed row by row."""

    uses_gram_matrix = False  # the full-batch gradient is computed from XᵀX and Xᵀy

    def __init__(self, basis: Basis, x: Array, y: Array, loss: Loss, factor: float) -> None:
        self.basis, self.x, self.y, self.loss, self.factor = basis, x, y, loss, factor

    @cached_property
    def design_matrix(self) -> Array:
        """X (m, n)."""
        return self.basis.build_design_matrix(self.x)

    def compute_cost(self, thetas: Array) -> Array:
        """Return factor · Σ ℓ(zᵢ, yᵢ) (...), where z = Xθ, for each θ in `thetas` (..., n)."""
        flat_thetas = thetas.reshape(-1, thetas.shape[-1])
        loss_sums = np.empty(len(flat_thetas))
        chunk_length = max(1, _CHUNK_SIZE // max(len(self.y), 1))
        for start in range(0, len(flat_thetas), chunk_length):
            z = flat_thetas[start : start + chunk_length] @ self.design_matrix.T
            loss_sums[start : start + chunk_length] = self.loss.compute_value(z, self.y).sum(axis=1)
        return self.factor * loss_sums.reshape(thetas.shape[:-1])

    def compute_gradient(self, theta: Array) -> Array:
        """Return factor · Xᵀ ∂ℓ/∂z (n,) at `theta` (n,)."""
        return self.factor * self.sum_row_gradients(theta)

    def sum_row_gradients(self, theta: ArrayLike) -> Array:
        """Return Xᵀ ∂ℓ/∂z (n,). For a few rows, `dot` takes half the time of `@`."""
        matrix = self.design_matrix
        gradient_sum: Array = self.loss.compute_derivative(matrix.dot(theta), self.y).dot(matrix)
        return gradient_sum

    def compute_scalar_gradient(self, *theta: float) -> list[float]:
        """`compute_gradient` on Python floats."""
        factor = self.factor
        return [factor * total for total in self.sum_row_gradients(theta).tolist()]

    def compute_batch_gradient(self, theta: Array, batch: Indices) -> Array:
        """Return an unbiased estimate (n,) of the gradient from the row indices `batch`."""
        batch_matrix = self.design_matrix[batch]
        batch_weight = len(self.y) / len(batch)
        gradient_sum: Array = (
            self.loss.compute_derivative(batch_matrix @ theta, self.y[batch]) @ batch_matrix
        )
        return self.factor * batch_weight * gradient_sum

    def compute_hessian(self, theta: Array) -> Array:
        """Return the Hessian (n, n) at `theta`, with the loss's Newton weights for ∂²ℓ/∂z²."""
        return self.compute_weighted_gram(
            self.loss.compute_newton_weight(self.design_matrix @ theta, self.y)
        )

    def compute_solver_hessian(self, theta: Array) -> Array:
        """Return the exact Hessian (n, n), regularized since Huber's ∂²ℓ/∂z² is 0 for |r| > δ."""
        if self.loss.is_strictly_convex:
            return self.compute_hessian(theta)
        z = self.design_matrix @ theta
        weights = self.loss.compute_second_derivative(z, self.y)
        return self.compute_weighted_gram(
            weights + 1e-9 * self.loss.compute_newton_weight(z, self.y)
        )

    def compute_weighted_gram(self, weights: Array) -> Array:
        """Return factor · Xᵀ diag(weights) X (n, n), for `weights` (m,)."""
        return np.asarray(self.factor * (self.design_matrix.T * weights) @ self.design_matrix)


class MemoizedEmpiricalRisk(EmpiricalRisk):
    """The risk of many rows. Playback shows the gradients that the descent has already computed."""

    def __init__(self, risk: EmpiricalRisk) -> None:
        super().__init__(risk.basis, risk.x, risk.y, risk.loss, risk.factor)
        self._gradients: dict[bytes, Array] = {}
        self._hessians: dict[bytes, Array] = {}

    def compute_gradient(self, theta: Array) -> Array:
        return _get_or_compute(self._gradients, theta, super().compute_gradient)

    def compute_hessian(self, theta: Array) -> Array:
        return _get_or_compute(self._hessians, theta, super().compute_hessian)


def _get_or_compute(
    cache: dict[bytes, Array], theta: Array, compute: Callable[[Array], Array]
) -> Array:
    if (value := cache.get(key := theta.tobytes())) is None:
        value = compute(theta)
        if len(cache) * (value.nbytes + 200) > _MAX_CACHE_BYTES:
            cache.clear()
        cache[key] = value
    return value.copy()


class SquaredEmpiricalRisk(EmpiricalRisk):
    """The empirical risk of the squared loss, evaluated in time independent of m.

    An orthogonal transformation of the rows preserves Σ rᵢ², so the n + 1 rows of R in
    [X y] = QR replace the m rows of the data. `r_factor` is that R.
    """

    def __init__(self, risk: EmpiricalRisk, r_factor: Array) -> None:
        super().__init__(risk.basis, risk.x, risk.y, Squared(), risk.factor)
        self.r_factor = r_factor
        self._reduced_x, self._reduced_y = r_factor[:, :-1].copy(), r_factor[:, -1].copy()

    def compute_cost(self, thetas: Array) -> Array:
        residuals = self._reduced_x @ thetas.reshape(-1, thetas.shape[-1]).T
        residuals -= self._reduced_y[:, None]
        loss_sums: Array = np.einsum("ij,ij->j", residuals, residuals)
        return self.factor * loss_sums.reshape(thetas.shape[:-1])

    def sum_row_gradients(self, theta: ArrayLike) -> Array:
        matrix = self._reduced_x
        derivatives: Array = self.loss.compute_derivative(matrix.dot(theta), self._reduced_y)
        return np.asarray(derivatives.dot(matrix))

    def compute_hessian(self, theta: Array) -> Array:
        return np.asarray(2 * self.factor * self._reduced_x.T @ self._reduced_x)

    def compute_batch_terms(
        self, theta: Array, row_indices: Indices, batch_offsets: Indices
    ) -> tuple[Array, Array]:
        """See `Objective.compute_batch_terms`."""
        columns = self.design_matrix.T.take(row_indices, axis=1)
        hessians, gradients = (
            columns[:, None] * columns,
            columns * (theta @ columns - self.y[row_indices]),
        )
        if len(row_indices) >= len(batch_offsets):  # some batch has several rows
            hessians, gradients = (
                np.add.reduceat(terms, batch_offsets[:-1], -1) for terms in (hessians, gradients)
            )
        scale = 2 * self.factor * len(self.y) / np.diff(batch_offsets)
        return hessians * scale, gradients * scale


class ScriptSquaredRisk(SquaredEmpiricalRisk):
    """The same risk, with a gradient whose operations are those of the generated script.

    An adaptive optimizer divides by the gradient's size, which amplifies rounding error near the
    optimum. Two programs then agree only if they round identically.
    """

    def __init__(self, risk: SquaredEmpiricalRisk) -> None:
        super().__init__(risk, risk.r_factor)
        self.uses_gram_matrix = len(self.y) > MAX_SUMMED_ROWS

    def sum_row_gradients(self, theta: ArrayLike) -> Array:
        if not self.uses_gram_matrix:
            return EmpiricalRisk.sum_row_gradients(self, theta)
        gram, moment = self._normal_equations
        return self.loss.compute_derivative(gram.dot(theta), moment)

    @cached_property
    def _normal_equations(self) -> tuple[Array, Array]:
        """XᵀX (n, n) and Xᵀy (n,)."""
        transposed = self.design_matrix.T
        return transposed @ self.design_matrix, transposed @ np.ascontiguousarray(self.y)


def compute_qr_factor(basis: Basis, x: Array, y: Array) -> Array:
    """Return R (n + 1, n + 1) of [X y] = QR, for `x` (m, d) and `y` (m,), in chunks of rows."""
    column_count = basis.column_count + 1
    r_factor = np.zeros((column_count, column_count))
    chunk_length = max(_CHUNK_SIZE // column_count, 8 * column_count)
    for start in range(0, len(y), chunk_length):
        chunk = slice(start, start + chunk_length)
        stacked = np.empty((column_count + len(y[chunk]), column_count), order="F")
        stacked[:column_count] = r_factor
        stacked[column_count:, :-1] = basis.build_design_matrix(x[chunk])
        stacked[column_count:, -1] = y[chunk]
        r_factor = np.asarray(np.linalg.qr(stacked, mode="r"))
    return r_factor
