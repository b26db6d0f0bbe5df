"""Prior densities of one parameter. Each has two numbers, `a` and `b`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf, lgamma, log, pi, sqrt
from typing import ClassVar, Self

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.special_functions import compute_xlogy, divide_safely


@dataclass(frozen=True)
class Prior(ABC):
    a: float
    b: float
    limits: ClassVar[tuple[tuple[float, float], tuple[float, float]]]  # (low, high) of a and of b
    support: ClassVar[tuple[float, float]]

    @abstractmethod
    def compute_log_density(self, values: Array) -> Array:
        """Return the log-density at each of `values`."""

    @abstractmethod
    def compute_score(self, value: float) -> float:
        """Return the derivative of the log-density at `value`."""

    @property
    @abstractmethod
    def center(self) -> float:
        """The mode, or the mean if the density is flat or unbounded."""

    @property
    @abstractmethod
    def width(self) -> float:
        """The standard deviation, or an upper bound on it that is independent of `center`."""

    @classmethod
    @abstractmethod
    def from_shape(cls, center: float, width: float) -> Self:
        """Return the bounded density that is nearest to having this `center` and `width` > 0."""

    def round_parameters(self) -> Self:
        """Return the prior with `a` and `b` rounded for display, and within `limits`."""
        # A narrow prior needs more digits to keep its center.
        digit_count = 3 + int(np.log10(max(abs(self.center) / self.width / 3, 1)))
        a, b = (
            min(max(float(f"{value:.{digit_count}g}"), low), high)
            for value, (low, high) in zip((self.a, self.b), self.limits, strict=True)
        )
        return type(self)(a, b)


class BetaPrior(Prior):
    """p(φ) ∝ φᵃ⁻¹ (1 − φ)ᵇ⁻¹"""

    limits = (1e-3, 1e6), (1e-3, 1e6)
    support = 0, 1

    def compute_log_density(self, values: Array) -> Array:
        a, b = np.array(self.a), np.array(self.b)
        log_normalizer = lgamma(self.a + self.b) - lgamma(self.a) - lgamma(self.b)
        return log_normalizer + compute_xlogy(a - 1, values) + compute_xlogy(b - 1, 1 - values)

    def compute_score(self, value: float) -> float:
        return divide_safely(self.a - 1, value) - divide_safely(self.b - 1, 1 - value)

    @property
    def center(self) -> float:
        a, b = self.a, self.b
        return (a - 1) / (a + b - 2) if min(a, b) >= 1 and a + b > 2 else a / (a + b)

    @property
    def width(self) -> float:
        return 0.5 / sqrt(self.a + self.b + 1)

    @classmethod
    def from_shape(cls, center: float, width: float) -> Self:
        center, flip_count = min(max(center, 0), 1), max(0.25 / width**2 - 3, 0)
        return cls(1 + flip_count * center, 1 + flip_count * (1 - center))


class GammaPrior(Prior):
    """p(λ) ∝ λᵃ⁻¹ exp(−bλ)"""

    limits = (1e-3, 1e6), (1e-30, 1e30)
    support = 0, inf

    def compute_log_density(self, values: Array) -> Array:
        log_normalizer = self.a * log(self.b) - lgamma(self.a)
        return log_normalizer + compute_xlogy(np.array(self.a - 1), values) - self.b * values

    def compute_score(self, value: float) -> float:
        return divide_safely(self.a - 1, value) - self.b

    @property
    def center(self) -> float:
        return (self.a - 1 if self.a >= 1 else self.a) / self.b

    @property
    def width(self) -> float:
        return sqrt(self.a) / self.b

    @classmethod
    def from_shape(cls, center: float, width: float) -> Self:
        center = max(center, 0)
        rate = (center + sqrt(center**2 + 4 * width**2)) / (2 * width**2)
        return cls(1 + center * rate, rate)


class NormalPrior(Prior):
    """Mean `a` and standard deviation `b`."""

    limits = (-1e30, 1e30), (1e-30, 1e30)
    support = -inf, inf

    def compute_log_density(self, values: Array) -> Array:
        return np.asarray(-log(self.b) - log(2 * pi) / 2 - ((values - self.a) / self.b) ** 2 / 2)

    def compute_score(self, value: float) -> float:
        return (self.a - value) / self.b**2

    @property
    def center(self) -> float:
        return self.a

    @property
    def width(self) -> float:
        return self.b

    @classmethod
    def from_shape(cls, center: float, width: float) -> Self:
        return cls(center, width)
