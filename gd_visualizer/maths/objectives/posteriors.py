"""The maxima and curvature of J = ℓ + log prior, for each pair of a distribution and a prior.

The prior is on the first parameter. Any other has a flat prior.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from functools import cached_property
from math import copysign, sqrt
from typing import ClassVar, cast

import numpy as np

from gd_visualizer.maths.objectives.distributions import Binomial, Distribution
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.priors import BetaPrior, GammaPrior, NormalPrior, Prior

_MAX_SCALE_RATIO = 1e6  # between a prior and the sample's standard deviation


class Posterior(ABC):
    prior_type: ClassVar[type[Prior]]

    def __init__(self, distribution: Distribution, a: float, b: float) -> None:
        self.distribution, self.prior = distribution, self.prior_type(a, b)

    @abstractmethod
    def has_maximum(self) -> bool:
        """Return whether J has a maximum that can be computed. The other methods require one."""

    @abstractmethod
    def list_modes(self) -> list[Array]:
        """Return the local maxima (n,) of J. The first is the highest: the MAP estimate."""

    @abstractmethod
    def compute_curvatures(self, p: Array) -> Array:
        """Return `Distribution.compute_curvatures` (n,) for J."""

    @abstractmethod
    def compute_unconstrained_curvatures(self, p: Array) -> Array:
        """Return `Distribution.compute_unconstrained_curvatures` (n,) for J."""

    @abstractmethod
    def get_initial_guess(self) -> Array:
        """Return default starting parameters (n,) from which an ascent reaches the MAP estimate."""

    @abstractmethod
    def get_parameter_scales(self) -> Array:
        """Return the scale (n,) against which a change in each parameter is measured."""

    def get_scaled_distribution(self) -> Distribution:
        """Return `distribution` with unconstrained coordinates that are scaled for J."""
        return self.distribution


class ConjugatePosterior(Posterior):
    """The prior acts as extra observations: J is a constant plus ℓ of an augmented sample."""

    @abstractmethod
    def count_augmented_sample(self) -> tuple[float, float]:
        """Return the size and the sum of the augmented sample. Neither need be an integer."""

    def has_maximum(self) -> bool:
        size, total = self.count_augmented_sample()
        return size > 0 and total >= 0

    def list_modes(self) -> list[Array]:
        return [self._mean_observation.compute_mle()]

    def compute_curvatures(self, p: Array) -> Array:
        size = self.count_augmented_sample()[0]
        return size * np.array(self._mean_observation.compute_curvatures(p))

    def compute_unconstrained_curvatures(self, p: Array) -> Array:
        weight = self.count_augmented_sample()[0] / self.distribution.row_count
        return weight * np.array(self._mean_observation.compute_unconstrained_curvatures(p))

    def get_initial_guess(self) -> Array:
        return self._mean_observation.get_initial_guess()

    def get_parameter_scales(self) -> Array:
        return self._mean_observation.get_parameter_scales()

    @cached_property
    def _mean_observation(self) -> Distribution:
        size, total = self.count_augmented_sample()
        mean = min(total / size, self.distribution.max_value)
        return self.distribution.with_sample(np.array([mean]))


class BinomialPosterior(ConjugatePosterior):
    """a − 1 more successes and b − 1 more failures."""

    prior_type = BetaPrior

    def count_augmented_sample(self) -> tuple[float, float]:
        successes, failures = self._count_outcomes()
        return (successes + failures) / self.distribution.max_value, successes

    def has_maximum(self) -> bool:
        return min(self._count_outcomes()) >= 0

    def _count_outcomes(self) -> tuple[float, float]:
        successes, failures = cast(Binomial, self.distribution).count_outcomes()
        return successes + (self.prior.a - 1), failures + (self.prior.b - 1)


class PoissonPosterior(ConjugatePosterior):
    """b more observations, with a − 1 events in all."""

    prior_type = GammaPrior

    def count_augmented_sample(self) -> tuple[float, float]:
        distribution, prior = self.distribution, self.prior
        return distribution.row_count + prior.b, distribution.total + (prior.a - 1)


class ExponentialPosterior(ConjugatePosterior):
    """a − 1 more observations, with a total waiting time of b."""

    prior_type = GammaPrior

    def count_augmented_sample(self) -> tuple[float, float]:
        distribution, prior = self.distribution, self.prior
        return distribution.row_count + (prior.a - 1), distribution.total + prior.b


class GaussianPosterior(Posterior):
    """A Normal prior on μ. If it is far from the data, J has one peak near each."""

    prior_type = NormalPrior

    def has_maximum(self) -> bool:
        offset, width = self._standardize_prior()
        return abs(offset) <= _MAX_SCALE_RATIO and 1 / _MAX_SCALE_RATIO <= width <= 1e100

    def list_modes(self) -> list[Array]:
        return self._modes

    def compute_curvatures(self, p: Array) -> Array:
        return self.distribution.compute_curvatures(p) + np.array([1 / self.prior.b**2, 0])

    def compute_unconstrained_curvatures(self, p: Array) -> Array:
        scaled = self._scaled_distribution
        prior_curvature = (scaled.step_unit / self.prior.b) ** 2 / scaled.row_count
        return scaled.compute_unconstrained_curvatures(p) + np.array([prior_curvature, 0])

    def get_initial_guess(self) -> Array:
        (mu, sigma), *other_modes = self._modes
        unit = self._scaled_distribution.step_unit
        if not other_modes:
            return np.array([mu - 1.5 * unit, 1.6 * sigma])
        # On the side that is away from the lower peak.
        mu_sign, sigma_sign = np.sign(self._modes[0] - other_modes[0])
        return np.array([mu + 0.5 * mu_sign * unit, sigma * 1.25**sigma_sign])

    def get_parameter_scales(self) -> Array:
        return np.full(2, self._modes[0][1])

    def get_scaled_distribution(self) -> Distribution:
        return self._scaled_distribution

    @cached_property
    def _scaled_distribution(self) -> Distribution:
        """Its unit makes the curvature of J/m along θ₁ equal to 1 at the maximum."""
        scaled, sigma = copy(self.distribution), float(self._modes[0][1])
        scaled.step_unit = sigma / sqrt(1 + (sigma / self.prior.b) ** 2 / scaled.row_count)
        return scaled

    @cached_property
    def _modes(self) -> list[Array]:
        """With σ at its best and t = (μ − x̄)/s, ∂J/∂μ = 0 is a cubic in t."""
        distribution, (offset, width) = self.distribution, self._standardize_prior()
        m, distance = distribution.row_count, abs(offset)

        def compute_cubic(t: float) -> float:
            return (t - distance) * (1 + t * t) + m * width**2 * t

        intervals = [(0.0, distance)]
        if (discriminant := distance**2 - 3 * (1 + m * width**2)) > 0:
            left, right = ((distance + sign * sqrt(discriminant)) / 3 for sign in (-1, 1))
            intervals = [(0.0, left), (right, distance)]
        roots = [
            _find_root(compute_cubic, low, high)
            for low, high in intervals
            if compute_cubic(low) <= 0 <= compute_cubic(high)
        ]
        roots.sort(key=lambda t: m * np.log1p(t * t) + ((t - distance) / width) ** 2)
        deviation = copysign(sqrt(distribution.variance), offset)
        return [
            distribution.compute_profile_point(0, distribution.mean + deviation * t) for t in roots
        ]

    def _standardize_prior(self) -> tuple[float, float]:
        """Return (a − x̄)/s and b/s, where s is the sample's standard deviation."""
        deviation = sqrt(self.distribution.variance)
        return (self.prior.a - self.distribution.mean) / deviation, self.prior.b / deviation


def _find_root(function: Callable[[float], float], low: float, high: float) -> float:
    """Return the root of `function`, which increases from `low` to `high`, by bisection."""
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) < 0 else (low, middle)
    return high
