"""A distribution's standard errors and likelihood-ratio intervals. A prior affects neither."""

from functools import partial
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.inference.critical_values import CHI_SQUARED_DROP, EXPONENTIAL_DROP
from gd_visualizer.maths.inference.likelihood_ratio import Interval, find_interval
from gd_visualizer.maths.objectives.distributions import Distribution
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import MAX_DRAWS
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.problems.uncertainty_pages import SIGMA_NAME
from gd_visualizer.runs.uncertainty.inference import DrawBlock, Inference

_MAX_DRAWN_VALUES = 2_000_000  # summed over the samples, which are drawn on the GUI thread


class _SampleFit:
    """The maximum of the likelihood of one sample, and the drop in ℓ around it."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution, self.estimates = distribution, distribution.compute_mle()
        self.max_drop = CHI_SQUARED_DROP if distribution.is_regular else EXPONENTIAL_DROP
        self.max_log_likelihood = self._compute_log_likelihood(self.estimates)
        self._intervals: dict[int, Interval] = {}

    def compute_drop(self, index: int, value: float) -> float:
        point = self.distribution.compute_profile_point(index, value)
        return self.max_log_likelihood - self._compute_log_likelihood(point)

    @np.errstate(all="ignore")
    def get_interval(self, index: int) -> Interval:
        if index not in self._intervals:
            distribution = self.distribution
            scale = float(distribution.get_parameter_scales()[index])
            self._intervals[index] = find_interval(
                partial(self.compute_drop, index),
                self.max_drop,
                float(self.estimates[index]),
                2 * scale / sqrt(distribution.row_count),
                distribution.bounds[index],
            )
        return self._intervals[index]

    def _compute_log_likelihood(self, p: Array) -> float:
        return self.distribution.row_count * float(self.distribution.compute_mean_log_likelihood(p))


class _SampleBlock(DrawBlock):
    def __init__(self, samples: list[Distribution], true_parameters: Array) -> None:
        offsets = [offset for offset, sample in enumerate(samples) if _has_estimate(sample)]
        self._fits = [_SampleFit(samples[offset]) for offset in offsets]
        self._true_parameters, self.draw_offsets = true_parameters, np.array(offsets, dtype=np.intp)
        self.estimates = np.reshape(
            [fit.estimates for fit in self._fits], (-1, len(true_parameters))
        )
        self.variances = _select_sigmas(samples[0], self.estimates).ravel() ** 2

    @np.errstate(all="ignore")
    def compute_coverage(self, index: int) -> NDArray[np.bool_]:
        truth = float(self._true_parameters[index])
        return np.array(
            [fit.compute_drop(index, truth) <= fit.max_drop for fit in self._fits], bool
        )

    def compute_interval(self, position: int, index: int) -> Interval:
        return self._fits[position].get_interval(index)


class SampleInference(Inference):
    interval_name = N_("likelihood ratio")

    def __init__(self, problem: SampleProblem) -> None:
        super().__init__()
        self._fit = fit = _SampleFit(distribution := problem.distribution)
        self.row_count, self.estimates = distribution.row_count, fit.estimates
        self.max_log_likelihood, self.max_drop = fit.max_log_likelihood, fit.max_drop
        self.standard_errors = _compute_standard_errors(distribution, fit.estimates)
        self.is_coverage_exact = not distribution.is_regular
        if not distribution.is_regular:
            self.drop_note = N_("not 1.92: the maximum is at an edge")
        self.is_discrete = distribution.is_discrete
        self.is_truth_known = bool(problem.data.true_parameters)
        self.true_parameters = np.array(problem.data.true_parameters or fit.estimates)
        if len(sigmas := _select_sigmas(distribution, self.true_parameters)):
            self.true_variance = float(sigmas[0]) ** 2
            self.mean_parameter_count = len(self.estimates) - 1
        self.max_draw_count = min(max(_MAX_DRAWN_VALUES // self.row_count, 1), MAX_DRAWS)

    def compute_interval(self, index: int) -> Interval:
        return self._fit.get_interval(index)

    @np.errstate(all="ignore")
    def compute_drops(self, index: int, values: Array) -> Array:
        drops = np.array([self._fit.compute_drop(index, value) for value in values])
        return np.where(np.isfinite(drops), drops, np.inf)

    def get_bounds(self, index: int) -> Interval:
        # An instance's bounds may depend on its sample, and so not hold for a repeated one.
        return type(self._fit.distribution).bounds[index]

    def draw_block(self, generator: np.random.Generator, draw_count: int) -> DrawBlock:
        distribution = self._fit.distribution
        values = distribution.draw_sample(
            generator, self.true_parameters, draw_count * self.row_count
        )
        samples = [distribution.with_sample(x) for x in values.reshape(draw_count, -1)]
        return _SampleBlock(samples, self.true_parameters)


def _has_estimate(sample: Distribution) -> bool:
    # A draw can underflow to a value outside the support, as 0 for a gamma with a tiny shape.
    return not len(sample.find_unsupported_values()) and sample.has_maximum()


def _select_sigmas(distribution: Distribution, parameters: Array) -> Array:
    """Return σ (..., 1) from `parameters` (..., n), or shape (..., 0) if there is no σ."""
    return parameters[..., np.array(distribution.parameter_names) == SIGMA_NAME]


def _compute_standard_errors(distribution: Distribution, estimates: Array) -> Array:
    """Return √diag(I⁻¹) (n,), or nan unless the maximum is a stationary point within the bounds."""
    low, high = np.transpose(distribution.bounds)
    if distribution.is_regular and ((low < estimates) & (estimates < high)).all():
        information = distribution.compute_information(estimates)
        scales = np.sqrt(information.diagonal())
        correlations = information / np.outer(scales, scales)
        if np.isfinite(correlations).all() and np.linalg.det(correlations) > 0:
            return np.asarray(np.sqrt(np.linalg.inv(correlations).diagonal()) / scales)
    return np.full(len(estimates), np.nan)
