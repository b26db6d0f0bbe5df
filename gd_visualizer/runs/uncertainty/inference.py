"""What every kind of problem with a likelihood tells about the precision of its estimate."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.inference.critical_values import CHI_SQUARED_DROP
from gd_visualizer.maths.inference.likelihood_ratio import Interval
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import MAX_DRAWS

_PROFILE_MARGIN = 0.4  # on either side of the interval, as a fraction of its width


class DrawBlock(ABC):
    """The fits of k consecutive repeated samples, without those that have no estimate."""

    draw_offsets: NDArray[np.intp]  # (k,), the position of each sample within the block
    estimates: Array  # (k, n), in data units
    variances: Array  # σ̂² (k,); empty if the model has no σ

    @abstractmethod
    def compute_coverage(self, index: int) -> NDArray[np.bool_]:
        """Return whether each interval (k,) of parameter `index` contains the true value."""

    @abstractmethod
    def compute_interval(self, position: int, index: int) -> Interval:
        """Return the interval of parameter `index` for row `position` of `estimates`."""


@dataclass(frozen=True, eq=False)
class Profile:
    """ℓ along one parameter, maximized over the others, and its likelihood-ratio interval."""

    values: Array
    log_likelihoods: Array  # −∞ where the sample is impossible
    interval: Interval


class Inference(ABC):
    """The uncertainty of the exact maximum likelihood estimate, whichever run approaches it."""

    row_count: int  # m
    estimates: Array  # (n,), in data units
    standard_errors: Array  # (n,), nan where there is none
    max_log_likelihood: float
    interval_name: str  # untranslated; names the intervals of `compute_interval`
    max_drop = CHI_SQUARED_DROP  # ℓmax − ℓ at the ends of a likelihood-ratio interval
    drop_note = ""  # untranslated; says why `max_drop` is not CHI_SQUARED_DROP
    is_coverage_exact = False  # if false, 95% holds only as m grows
    profile_point_count = 81

    true_parameters: Array  # (n,), from which samples are repeated
    is_truth_known = False  # if false, `true_parameters` are `estimates`
    true_variance: float | None = None  # σ², if the model has Gaussian noise
    mean_parameter_count = 0  # the parameters that are fitted before σ̂², which bias it
    is_discrete = False  # the estimates of repeated samples are equally spaced
    max_draw_count = MAX_DRAWS  # lower if m makes a sample slow to fit

    def __init__(self) -> None:
        self._profiles: dict[int, Profile] = {}

    @abstractmethod
    def compute_interval(self, index: int) -> Interval:
        """Return the 95% interval of parameter `index`."""

    @abstractmethod
    def compute_drops(self, index: int, values: Array) -> Array:
        """Return ℓmax − ℓ (k,), with parameter `index` at `values` and the others at their best."""

    @abstractmethod
    def draw_block(self, generator: np.random.Generator, draw_count: int) -> DrawBlock:
        """Draw `draw_count` samples from `true_parameters`, and fit each."""

    def compute_likelihood_interval(self, index: int) -> Interval:
        """Return the values of parameter `index` whose drop is at most `max_drop`."""
        return self.compute_interval(index)

    def get_bounds(self, index: int) -> Interval:
        return -inf, inf

    def describe_missing_profile(self) -> str:
        """Return why `get_profile` must not be called, or an empty string."""
        return ""

    def describe_missing_draws(self) -> str:
        """Return why `draw_block` must not be called, or an empty string."""
        return ""

    def get_profile(self, index: int) -> Profile:
        if index not in self._profiles:
            low, high = interval = self.compute_likelihood_interval(index)
            margin, bounds = _PROFILE_MARGIN * (high - low), self.get_bounds(index)
            first, last = np.clip([low - margin, high + margin], *bounds)
            grid = np.linspace(first, last, self.profile_point_count)
            values = np.union1d(grid, [low, self.estimates[index], high])
            log_likelihoods = self.max_log_likelihood - self.compute_drops(index, values)
            self._profiles[index] = Profile(values, log_likelihoods, interval)
        return self._profiles[index]
