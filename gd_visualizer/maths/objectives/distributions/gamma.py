"""The gamma distribution, whose maximum likelihood estimate has no closed form."""

from functools import cached_property
from math import exp, log, sqrt

import numpy as np

from gd_visualizer.maths.objectives.distributions.base import Distribution
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.special_functions import (
    compute_digamma,
    compute_log_gamma,
    compute_trigamma,
    compute_xlogy,
)

_NEWTON_STEP_COUNT = 5  # from the starting approximations below, enough for full precision
_MIN_LOG_MEAN_RATIO = 1e-8  # at a shape above 5e7, ∂ℓ/∂k is mostly rounding error


class Gamma(Distribution):
    """Shape k and rate λ, with θ = (log k, log(k/λ)/unit).

    The estimates of k and λ are strongly correlated, but those of k and the mean k/λ are not.
    """

    parameter_names = ("shape", "rate")
    bounds = ((0, np.inf), (0, np.inf))

    @staticmethod
    def compute_log_density(x: Array, p: Array) -> Array:
        shape, rate = p
        log_normalizer = shape * np.log(rate) - compute_log_gamma(shape)
        return np.asarray(log_normalizer + compute_xlogy(shape - 1, x) - rate * x)

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return generator.gamma(p[0], 1 / p[1], sample_size)

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        at_mean = self.compute_log_density(np.array(self.mean), p)
        return np.asarray(at_mean - (p[0] - 1) * self.log_mean_ratio)

    def compute_score(self, p: Array) -> list[float]:
        (shape, rate), m = p, self.row_count
        return [
            m * (np.log(rate) - compute_digamma(shape)) + self._log_total,
            m * shape / rate - self.total,
        ]

    def compute_curvatures(self, p: Array) -> list[float]:
        return list(self.compute_curvature_matrix(p).diagonal())

    def compute_curvature_matrix(self, p: Array) -> Array:
        (shape, rate), m = p, self.row_count
        return np.array(
            [[m * compute_trigamma(shape), -m / rate], [-m / rate, m * shape / rate**2]]
        )

    def compute_mle(self) -> Array:
        return self.compute_profile_point(0, self._estimated_shape)

    def compute_profile_point(self, index: int, value: float) -> Array:
        if index == 0:
            return np.array([value, value / self.mean])
        if not 0 < value < np.inf:
            return np.array([value, value])
        return np.array([_invert_digamma(log(value) + self._log_total / self.row_count), value])

    def get_initial_guess(self) -> Array:
        shape = 0.45 * self._estimated_shape
        return np.array([shape, shape / self.mean / (1 + min(self.step_unit, 0.6))])

    def constrain_parameters(self, theta: Array) -> Array:
        return np.array([np.exp(theta[0]), np.exp(theta[0] - self.step_unit * theta[1])])

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.array([np.log(p[0]), np.log(p[0] / p[1]) / self.step_unit])

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        shape, rate = self.constrain_parameters(theta)
        return [shape, -self.step_unit * rate]

    def apply_chain_rule(self, theta: Array, gradient: Array) -> Array:
        jacobian = np.diag(self.compute_jacobian_diagonal(theta))
        jacobian[1, 0] = self.constrain_parameters(theta)[1]  # ∂λ/∂θ₁ = λ
        return np.asarray(gradient @ jacobian)

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        shape, rate = p
        mean_log = np.log(rate) + self._log_total / self.row_count
        slope = shape * (mean_log + 1 - compute_digamma(shape)) - rate * self.mean  # ∂(ℓ/m)/∂θ₁
        return [
            shape**2 * compute_trigamma(shape) - shape + max(0, -slope),
            self.step_unit**2 * max(shape, rate * self.mean),
        ]

    def compute_fitted_deviation(self) -> float:
        return self.mean / sqrt(self._estimated_shape)

    def estimate_rounding_error(self) -> float:
        return 2e-14 * self._estimated_shape  # terms of size log k cancel to about 1/k

    def get_parameter_scales(self) -> Array:
        return self.compute_mle()

    def find_unsupported_values(self) -> Array:
        return self.x[self.x < 1e-100]

    def has_maximum(self) -> bool:
        return self.log_mean_ratio > _MIN_LOG_MEAN_RATIO

    @cached_property
    def step_unit(self) -> float:
        return sqrt(2 * self.log_mean_ratio)  # between 1/√k and √(2/k)

    @cached_property
    def log_mean_ratio(self) -> float:
        """log x̄ − (1/m) Σ log xᵢ, in a form that does not cancel for nearly equal values."""
        ratios = self.x / self.mean
        return float((ratios - 1 - np.log(ratios)).mean())

    @cached_property
    def _log_total(self) -> float:
        return float(np.log(self.x).sum())

    @cached_property
    def _estimated_shape(self) -> float:
        """The root of log k − ψ(k) = s, by Newton's method in 1/k."""
        s = max(self.log_mean_ratio, _MIN_LOG_MEAN_RATIO)
        k = (3 - s + sqrt((s - 3) ** 2 + 24 * s)) / (12 * s)
        for _ in range(_NEWTON_STEP_COUNT):
            k = 1 / (1 / k + (log(k) - compute_digamma(k) - s) / (k - k**2 * compute_trigamma(k)))
        return k


def _invert_digamma(y: float) -> float:
    """Return the k > 0 with ψ(k) = `y`."""
    k = exp(min(y, 300)) + 0.5 if y > -2.22 else -1 / (y + np.euler_gamma)
    for _ in range(_NEWTON_STEP_COUNT):
        k -= (compute_digamma(k) - y) / compute_trigamma(k)
    return k
