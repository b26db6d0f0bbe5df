"""Distributions of counts."""

from functools import cached_property
from math import lgamma
from typing import Self

import numpy as np

from gd_visualizer.maths.objectives.distributions.base import Distribution
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.special_functions import (
    compute_log_factorial,
    compute_xlogy,
    divide_safely,
)


class Binomial(Distribution):
    """The number of successes in n = `trials`.

    φ = sin²θ, which stays in [0, 1] and, unlike log-odds, attains 0 and 1.
    """

    parameter_names = ("phi",)
    is_discrete = True
    bounds = ((0, 1),)

    def __init__(self, x: Array, trials: int = 1) -> None:
        super().__init__(x)
        self.trials = self.max_value = trials

    def with_sample(self, x: Array) -> Self:
        return type(self)(x, self.trials)

    def compute_log_density(self, x: Array, p: Array) -> Array:
        return self._compute_log_coefficients(x) + self._compute_log_kernel(x, p)

    def draw_sample(self, generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return generator.binomial(self.trials, p[0], sample_size).astype(np.float64)

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        return self._mean_log_coefficient + self._compute_log_kernel(np.array(self.mean), p)

    def compute_score(self, p: Array) -> list[float]:
        successes, failures = self.count_outcomes()
        return [divide_safely(successes, p[0]) - divide_safely(failures, 1 - p[0])]

    def compute_curvatures(self, p: Array) -> list[float]:
        successes, failures = self.count_outcomes()
        return [divide_safely(successes, p[0] ** 2) + divide_safely(failures, (1 - p[0]) ** 2)]

    def compute_mle(self) -> Array:
        return np.array([self.mean / self.trials])

    def get_initial_guess(self) -> Array:
        return np.array([0.2 if self.mean >= self.trials / 2 else 0.8])

    def constrain_parameters(self, theta: Array) -> Array:
        return np.sin(theta) ** 2

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.arcsin(np.sqrt(p))

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        return [np.sin(2 * theta[0])]

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        n, mean = self.trials, self.mean
        return [max(4 * n, 2 * (divide_safely(mean, p[0]) + divide_safely(n - mean, 1 - p[0])))]

    def compute_fitted_deviation(self) -> float:
        return float(np.sqrt(self.mean * (1 - self.mean / self.trials)))

    def get_parameter_scales(self) -> Array:
        return np.array([min(self.mean, self.trials - self.mean) / self.trials or 1.0])

    def find_unsupported_values(self) -> Array:
        return np.asarray(self.x[self.x != np.floor(self.x).clip(0, self.trials)])

    def count_outcomes(self) -> tuple[float, float]:
        """Return the total numbers of successes and of failures."""
        return self.total, self.trials * self.row_count - self.total

    @cached_property
    def _mean_log_coefficient(self) -> float:
        return float(self._compute_log_coefficients(self.x).mean())

    def _compute_log_coefficients(self, x: Array) -> Array:
        """Return log C(n, x) for each element of `x`, which is in [0, n]."""
        n = self.trials
        return lgamma(n + 1) - compute_log_factorial(x) - compute_log_factorial(n - x)

    def _compute_log_kernel(self, x: Array, p: Array) -> Array:
        return compute_xlogy(x, p[0]) + compute_xlogy(self.trials - x, 1 - p[0])


class Bernoulli(Binomial):
    """A single trial."""

    is_binary = True

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return np.asarray(generator.random(sample_size) < p[0], dtype=np.float64)

    def _compute_log_coefficients(self, x: Array) -> Array:
        return np.zeros(())


class Poisson(Distribution):
    """λ = θ²"""

    parameter_names = ("rate",)
    is_discrete = True

    @staticmethod
    def compute_log_density(x: Array, p: Array) -> Array:
        return np.asarray(compute_xlogy(x, p[0]) - p[0] - compute_log_factorial(x))

    @staticmethod
    def draw_sample(generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        return generator.poisson(p[0], sample_size).astype(np.float64)

    def compute_mean_log_likelihood(self, p: Array) -> Array:
        return np.asarray(
            compute_xlogy(np.array(self.mean), p[0]) - p[0] - self._mean_log_factorial
        )

    def compute_score(self, p: Array) -> list[float]:
        return [divide_safely(self.total, p[0]) - self.row_count]

    def compute_curvatures(self, p: Array) -> list[float]:
        return [divide_safely(self.total, p[0] ** 2) if self.total else self.row_count]

    def compute_information(self, p: Array) -> Array:
        return np.array([[divide_safely(self.total, p[0] ** 2)]])

    def compute_mle(self) -> Array:
        return np.array([self.mean])

    def get_initial_guess(self) -> Array:
        return np.array([self.mean + 1.5 * np.sqrt(self.mean) + 0.5])

    def constrain_parameters(self, theta: Array) -> Array:
        return theta**2

    def unconstrain_parameters(self, p: Array) -> Array:
        return np.sqrt(p)

    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        return [2 * theta[0]]

    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        return [max(4, 2 + 2 * divide_safely(self.mean, p[0]))]

    def find_unsupported_values(self) -> Array:
        # Above 10¹², the terms of log p cancel to rounding error.
        return np.asarray(self.x[self.x != np.floor(self.x).clip(0, 1e12)])

    @cached_property
    def _mean_log_factorial(self) -> float:
        return float(compute_log_factorial(self.x).mean())
