"""Continuous distributions whose estimates have a closed form."""

from functools import cached_property
from math import log, pi

import numpy as np

from gd_visualizer.maths.objectives.distributions.base import Distribution
from gd_visualizer.maths.objectives.objective import MAX_SUMMED_ROWS, Array


class Gaussian(Distribution):
    """θ = ((μ − x₁)/unit, log σ), where x₁ is the first observation."""

    parameter_names = ("mu", "sigma")
    is_nonnegative = False
    bounds = ((-np.inf, np.inf), (0, np.inf))

    @staticmethod
    def compute_log_density(x: Array, p: Array) -> Array:
        mu, sigma = p
        return np.asarray(-np.log(sigma) - log(2 * pi) / 2 - ((x - mu) / sigma) ** 2 / 2)

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        # Rounded to σ's third significant digit, like a measurement; this keeps lesson files small.
        return generator.normal(p[0], p[1], sample_size).round(2 - int(np.floor(np.log10(p[1]))))

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        return np.asarray(
            self.compute_log_density(np.array(self.mean), p) - self.variance / p[1] ** 2 / 2
        )

    def compute_score(self, p: Array) -> list[float]:
        mu, sigma = p[0], p[1]
        error_sum, squared_error_sum = self._sum_errors(mu)
        return [error_sum / sigma**2, squared_error_sum / sigma**3 - self.row_count / sigma]

    def compute_curvatures(self, p: Array) -> list[float]:
        precision = self.row_count / p[1] ** 2
        return [precision, precision * max(2, 3 * self._compute_mean_squared_z_score(p) - 1)]

    def compute_information(self, p: Array) -> Array:
        cross_term = 2 * (self.mean - p[0]) / p[1]
        sigma_term = 3 * self._compute_mean_squared_z_score(p) - 1
        matrix = np.array([[1, cross_term], [cross_term, sigma_term]])
        return np.asarray(self.row_count / p[1] ** 2 * matrix)

    def compute_profile_point(self, index: int, value: float) -> Array:
        if index == 0:
            return np.array([value, np.hypot(self._std, value - self.mean)])
        return np.array([self.mean, value])

    def compute_mle(self) -> Array:
        return np.array([self.mean, self._std])

    def get_initial_guess(self) -> Array:
        return np.array([self.mean - 1.5 * self._std, 1.6 * self._std])

    def constrain_parameters(self, theta: Array) -> Array:
        return np.array([self.x[0] + self.step_unit * theta[0], np.exp(theta[1])])

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.array([(p[0] - self.x[0]) / self.step_unit, np.log(p[1])])

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        return [self.step_unit, np.exp(theta[1])]

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        return [self.step_unit**2 / p[1] ** 2, 2 * max(1, self._compute_mean_squared_z_score(p))]

    def get_parameter_scales(self) -> Array:
        return np.full(2, self._std)

    def compute_fitted_deviation(self) -> float:
        return self._std

    def has_maximum(self) -> bool:
        return bool(self.x.min() < self.x.max() and self.variance > 1e-200)

    @cached_property
    def _std(self) -> float:
        return float(np.sqrt(self.variance))

    def _sum_errors(self, mu: float) -> tuple[float, float]:
        """Return Σ (xᵢ − μ) and Σ (xᵢ − μ)²."""
        if self.row_count <= MAX_SUMMED_ROWS:
            errors = self.x - mu
            return errors.sum(), (errors * errors).sum()
        offset = self.mean - mu
        return self.row_count * offset, self.row_count * (self.variance + offset**2)

    def _compute_mean_squared_z_score(self, p: Array) -> float:
        """Return (1/m) Σ ((xᵢ − μ)/σ)²."""
        return float((self.variance + (self.mean - p[0]) ** 2) / p[1] ** 2)


class Exponential(Distribution):
    """θ = log λ"""

    parameter_names = ("rate",)

    @staticmethod
    def compute_log_density(x: Array, p: Array) -> Array:
        return np.asarray(np.log(p[0]) - p[0] * x)

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return generator.exponential(1 / p[0], sample_size)

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        return self.compute_log_density(np.array(self.mean), p)

    def compute_score(self, p: Array) -> list[float]:
        return [self.row_count / p[0] - self.total]

    def compute_curvatures(self, p: Array) -> list[float]:
        return [self.row_count / p[0] ** 2]

    def compute_mle(self) -> Array:
        return np.array([1 / self.mean])

    def get_initial_guess(self) -> Array:
        return 0.3 * self.compute_mle()

    def constrain_parameters(self, theta: Array) -> Array:
        return np.exp(theta)

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.log(p)

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        return [np.exp(theta[0])]

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        return [max(1, p[0] * self.mean)]

    def find_unsupported_values(self) -> Array:
        return self.x[self.x < 0]

    def has_maximum(self) -> bool:
        return self.mean > 1e-100


class Uniform(Distribution):
    """Uniform on [0, b], with b = max(x) · (1 + θ²).

    ℓ rises as b falls, until an observation leaves the support. So the maximum is at b = max(x),
    where dℓ/db = −m/b is not 0. In θ it is an ordinary smooth peak.
    """

    parameter_names = ("upper",)
    is_regular = False

    def __init__(self, x: Array) -> None:
        super().__init__(x)
        self._largest_value = float(x.max(initial=0))
        self.bounds = ((self._largest_value, np.inf),)

    @staticmethod
    def compute_log_density(x: Array, p: Array) -> Array:
        return np.asarray(np.where((x >= 0) & (x <= p[0]), -np.log(p[0]), -np.inf))

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return generator.uniform(0, p[0], sample_size)

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        return self.compute_log_density(np.array(self._largest_value), p)

    def compute_score(self, p: Array) -> list[float]:
        return [-self.row_count / p[0]]

    def compute_curvatures(self, p: Array) -> list[float]:
        return [self.row_count / p[0] ** 2]  # the magnitude, since ℓ is convex

    def compute_information(self, p: Array) -> Array:
        return -self.compute_curvature_matrix(p)

    def compute_mle(self) -> Array:
        return np.array([self._largest_value])

    def get_initial_guess(self) -> Array:
        return 1.5 * self.compute_mle()

    def constrain_parameters(self, theta: Array) -> Array:
        return self._largest_value * (1 + theta**2)

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.asarray(np.sqrt(np.maximum(p / self._largest_value - 1, 0)))

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        return [2 * self._largest_value * theta[0]]

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        return [2.0]

    def compute_fitted_deviation(self) -> float:
        return 0.32 * self._largest_value

    def find_unsupported_values(self) -> Array:
        return self.x[self.x < 0]

    def has_maximum(self) -> bool:
        return self._largest_value > 1e-100
