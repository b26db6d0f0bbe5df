"""A penalty λ·r(w) on each weight w. The bias is never penalized."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from gd_visualizer.maths.objectives.objective import Array


@dataclass(frozen=True)
class Penalty(ABC):
    """A convex term λ·r(w): a smooth part plus `l1_strength`·|w|. The methods are elementwise."""

    strength: float  # λ
    is_quadratic = False  # whether the smooth part is

    @property
    def l1_strength(self) -> float:
        return 0.0

    @abstractmethod
    def compute_value(self, w: Array) -> Array:
        """Return λ·r(w)."""

    @abstractmethod
    def compute_derivative(self, w: Array) -> Array:
        """Return the derivative of the smooth part."""

    @abstractmethod
    def compute_second_derivative(self, w: Array) -> Array:
        """Return the second derivative of the smooth part, which must be largest at w = 0."""


class Ridge(Penalty):
    """λw²"""

    is_quadratic = True

    def compute_value(self, w: Array) -> Array:
        return self.strength * w**2

    def compute_derivative(self, w: Array) -> Array:
        return 2 * self.strength * w

    def compute_second_derivative(self, w: Array) -> Array:
        return np.full_like(w, 2 * self.strength)


class Lasso(Penalty):
    """λ|w|. It has no smooth part; the descent applies it with `soft_threshold`."""

    is_quadratic = True

    @property
    def l1_strength(self) -> float:
        return self.strength

    def compute_value(self, w: Array) -> Array:
        return self.strength * np.abs(w)

    def compute_derivative(self, w: Array) -> Array:
        return np.zeros_like(w)

    def compute_second_derivative(self, w: Array) -> Array:
        return np.zeros_like(w)


class PenaltyTerm:
    """The sum of `penalties` over the first `weight_count` of n = `parameter_count` parameters."""

    def __init__(
        self, penalties: Sequence[Penalty], weight_count: int, parameter_count: int
    ) -> None:
        self.penalties, self.weight_count = penalties, weight_count
        self._is_weight = (np.arange(parameter_count) < weight_count).astype(np.float64)
        self.l1_strengths = self._is_weight * sum(penalty.l1_strength for penalty in penalties)

    def compute_value(self, thetas: Array) -> Array:
        """Return the term (...) for each θ in `thetas` (..., n)."""
        weights = thetas[..., : self.weight_count]
        return np.asarray(sum(p.compute_value(weights).sum(axis=-1) for p in self.penalties))

    def compute_gradient(self, theta: Array) -> Array:
        """Return the gradient (n,) of the smooth part."""
        return self._is_weight * reduce(add, [p.compute_derivative(theta) for p in self.penalties])

    def compute_curvatures(self, theta: Array) -> Array:
        """Return the diagonal (n,) of the Hessian, which has no other entries."""
        return self._is_weight * sum([p.compute_second_derivative(theta) for p in self.penalties])


def soft_threshold(w: Array, threshold: Array) -> Array:
    """Return `w` moved toward 0 by `threshold`, or exactly 0 if it is closer than that."""
    return w - np.minimum(np.maximum(w, -threshold), threshold)
