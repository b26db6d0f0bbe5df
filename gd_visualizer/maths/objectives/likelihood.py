"""Maximizing the log-likelihood ℓ by minimizing a negative multiple of it."""

from collections.abc import Callable

import numpy as np

from gd_visualizer.maths.objectives.distributions import Distribution
from gd_visualizer.maths.objectives.objective import Array, Indices, Objective


class Likelihood(Objective):
    """cost(p) = −ℓ, so that a step is the textbook's p ← p + α ∂ℓ/∂p. It is nan out of bounds."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution
        self.row_count = distribution.row_count
        self.parameter_count = len(distribution.parameter_names)
        self.optimum = self.from_axes(self.get_maximizer())

    @property
    def divisor(self) -> int:
        """The number by which −ℓ is divided in the cost."""
        return 1

    def get_maximizer(self) -> Array:
        """Return the parameters p (n,) with the lowest cost."""
        return self.distribution.compute_mle()

    def get_parameter_scales(self) -> Array:
        return self.distribution.get_parameter_scales()

    def get_initial_guess(self) -> Array:
        return self.distribution.get_initial_guess()

    def compute_cost(self, thetas: Array) -> Array:
        return self.compute_plot_costs(self.to_axes(thetas))

    def compute_plot_costs(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            means = self.distribution.compute_mean_log_likelihood(np.moveaxis(points, -1, 0))
            costs = -self.row_count / self.divisor * means
        low, high = np.transpose(self.distribution.bounds)
        return np.where(((points >= low) & (points <= high)).all(axis=-1), costs, np.nan)

    def compute_score(self, p: Array, batch: Indices | None = None) -> Array:
        """Return ∂ℓ/∂p (n,), or its unbiased estimate from the row indices `batch`."""
        if batch is None:
            return np.array(self.distribution.compute_score(p))
        batch_distribution = self.distribution.with_sample(self.distribution.x[batch])
        return self.row_count / len(batch) * np.array(batch_distribution.compute_score(p))

    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return -self.compute_score(theta, batch)

    def compute_axis_gradient(self, theta: Array) -> Array:
        return -self.compute_score(self.to_axes(theta)) / self.divisor

    def compute_hessian(self, theta: Array) -> Array:
        return self._compute_curvature_matrix(self.to_axes(theta))

    def compute_max_curvature(self, start: Array, batch_size: int | None = None) -> float:
        endpoints = self.to_axes(start), self.get_maximizer()
        with np.errstate(all="ignore"):
            matrices = np.array([self._compute_curvature_matrix(p) for p in endpoints])
        max_curvature = np.linalg.eigvalsh(np.nan_to_num(matrices).clip(-1e300, 1e300)).max()
        return float(max_curvature if batch_size is None else max_curvature * (1 + 10 / batch_size))

    def compute_distance_to_optimum(self, thetas: Array) -> Array:
        errors = self.to_axes(thetas) - self.get_maximizer()
        scaled_errors = errors / self.get_parameter_scales()
        distances = np.abs(scaled_errors).max(axis=-1) - self.distribution.estimate_rounding_error()
        return np.asarray(np.maximum(distances, 0))

    def convert_to_data_units(self, thetas: Array) -> Array:
        return self.to_axes(thetas)

    def _compute_curvature_matrix(self, p: Array) -> Array:
        return self.distribution.compute_curvature_matrix(p)


class ReparameterizedLikelihood(Likelihood):
    """cost(θ) = −ℓ/m. θ is unconstrained, and the axis coordinates are the parameters p(θ)."""

    @property
    def divisor(self) -> int:
        return self.row_count

    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        gradient = super().compute_gradient(self.distribution.constrain_parameters(theta), batch)
        return self.distribution.apply_chain_rule(theta, gradient) / self.row_count

    def to_axes(self, thetas: Array) -> Array:
        return np.moveaxis(
            self.distribution.constrain_parameters(np.moveaxis(thetas, -1, 0)), 0, -1
        )

    def from_axes(self, points: Array) -> Array:
        return np.moveaxis(
            self.distribution.unconstrain_parameters(np.moveaxis(points, -1, 0)), 0, -1
        )

    def _compute_curvature_matrix(self, p: Array) -> Array:
        return np.diag(self.distribution.compute_unconstrained_curvatures(p)).astype(np.float64)


def compute_running_product(get_log_densities: Callable[[slice], Array], row_count: int) -> Array:
    """Return the cumulative product (≤ row_count,) of the densities, in floating point.

    It ends with the first product that underflows to 0 or overflows. `get_log_densities` returns
    log p(xᵢ) for a slice of rows.
    """
    chunks = [np.ones(1)]
    with np.errstate(all="ignore"):
        for start in range(0, row_count, 2048):
            densities = np.exp(get_log_densities(slice(start, start + 2048)))
            chunks.append(np.cumprod(np.concatenate([chunks[-1][-1:], densities]))[1:])
            if not 0 < chunks[-1][-1] < np.inf:
                break
    products = np.concatenate(chunks)[1:]
    out_of_range_indices = np.flatnonzero((products == 0) | ~np.isfinite(products))
    return products[: out_of_range_indices[0] + 1] if len(out_of_range_indices) else products


def compute_line_log_likelihood(mse: Array, row_count: int) -> Array:
    """Return ℓ = −(m/2) log(2πσ²) − Σrᵢ²/(2σ²) for a line with Gaussian noise, at σ² = `mse`."""
    return np.asarray(-row_count / 2 * (np.log(2 * np.pi * mse) + 1))
