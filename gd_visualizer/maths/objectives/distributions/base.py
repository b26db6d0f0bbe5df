"""The interface of a parametric family."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from gd_visualizer.maths.objectives.objective import Array


class Distribution(ABC):
    """A parametric family and a sample `x` (m,).

    `p` holds the parameters and `theta` their unconstrained coordinates. Both have shape (n, ...):
    the first axis runs over the parameters.
    """

    parameter_names: tuple[str, ...]
    is_discrete = False
    is_binary = False  # the only outcomes are 0 and 1
    is_nonnegative = True  # the support has no negative values
    is_regular = True  # the support does not depend on the parameters
    max_value = np.inf  # no observation is larger, whatever the parameters
    bounds: tuple[tuple[float, float], ...] = ((0, np.inf),)  # (low, high) for each parameter

    def __init__(self, x: Array) -> None:
        self.x, self.row_count, self.total = x, len(x), float(x.sum())
        self.mean, self.variance = (float(x.mean()), float(x.var())) if len(x) else (0.0, 0.0)

    def with_sample(self, x: Array) -> Self:
        """Return the same family, with the same settings, on the observations `x`."""
        return type(self)(x)

    @abstractmethod
    def compute_log_density(self, x: Array, p: Array) -> Array:
        """Return log p(x) for each element of `x`."""

    @abstractmethod
    def draw_sample(self, generator: np.random.Generator, p: Array, sample_size: int) -> Array:
        """Return independent draws (sample_size,) with the parameters `p` (n,)."""

    @abstractmethod
    def compute_mean_log_likelihood(self, p: Array) -> Array:
        """Return ℓ/m (...) for `p` (n, ...)."""

    @abstractmethod
    def compute_score(self, p: Array) -> list[float]:
        """Return ∂ℓ/∂p (n,) at `p` (n,)."""

    @abstractmethod
    def compute_curvatures(self, p: Array) -> list[float]:
        """Return −∂²ℓ/∂p² (n,) at `p` (n,), bounded below if it could otherwise be negative."""

    @abstractmethod
    def compute_mle(self) -> Array:
        """Return the maximum likelihood estimate (n,)."""

    @abstractmethod
    def get_initial_guess(self) -> Array:
        """Return the default starting parameters (n,)."""

    @abstractmethod
    def constrain_parameters(self, theta: Array) -> Array:
        """Return p(θ), with the shape of `theta`."""

    @abstractmethod
    def unconstrain_parameters(self, p: Array) -> Array:
        """Return θ(p), the inverse of `constrain_parameters`."""

    @abstractmethod
    def compute_jacobian_diagonal(self, theta: Array) -> list[float]:
        """Return dp/dθ (n,) at `theta` (n,), for the chain rule."""

    @abstractmethod
    def compute_unconstrained_curvatures(self, p: Array) -> list[float]:
        """Return −∂²(ℓ/m)/∂θ² (n,) at `p` (n,).

        It may be bounded below by its typical value at the maximum, so that Newton's step ascends.
        """

    def compute_curvature_matrix(self, p: Array) -> Array:
        """Return the positive semidefinite matrix (n, n) by which Newton's method divides."""
        return np.diag(self.compute_curvatures(p)).astype(np.float64)

    def compute_information(self, p: Array) -> Array:
        """Return the observed information −∂²ℓ/∂p∂p (n, n) at `p` (n,).

        Override this if `compute_curvature_matrix` is bounded or omits a term.
        """
        return self.compute_curvature_matrix(p)

    def compute_profile_point(self, index: int, value: float) -> Array:
        """Return the p (n,) that maximizes ℓ subject to p[`index`] = `value`.

        Override this if there are several parameters.
        """
        return np.array([value], dtype=np.float64)

    def apply_chain_rule(self, theta: Array, gradient: Array) -> Array:
        """Return the gradient (n,) with respect to θ, from `gradient` with respect to p."""
        return np.asarray(gradient * self.compute_jacobian_diagonal(theta))

    @cached_property
    def step_unit(self) -> float:
        """The factor on an unconstrained coordinate that would otherwise depend on the scale."""
        return float(self.get_parameter_scales()[0])

    def compute_fitted_deviation(self) -> float:
        """Return the approximate standard deviation of the fitted distribution, for axis ranges."""
        return float(np.sqrt(self.mean)) if self.is_discrete else self.mean

    def estimate_rounding_error(self) -> float:
        """Return the relative distance from the maximum within which the score is only noise."""
        return 0.0

    def get_parameter_scales(self) -> Array:
        """Return the scale (n,) against which a change in each parameter is measured."""
        return np.array([float(self.compute_mle()[0]) or 1.0])

    def find_unsupported_values(self) -> Array:
        """Return the observations that are outside the support for every `p`."""
        return self.x[:0]

    def has_maximum(self) -> bool:
        """Return whether the likelihood of the sample has a finite maximum."""
        return True
