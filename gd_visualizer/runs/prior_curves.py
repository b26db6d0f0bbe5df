"""The prior, the likelihood and the posterior along a problem's first parameter."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from math import inf, sqrt

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.prior_specs import WEIGHT_PRIOR_SPECS
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.runs.run import make_problem

_MAX_PRIOR_EXTENT = 4  # relative to the range that the rest of the picture needs


class PriorCurves(ABC):
    """Values are in axis coordinates. Any other parameter is at its best for each value."""

    mle: float | None  # None if the likelihood is flat
    map: float
    likelihood_width: float  # about one standard error
    prior_center: float
    prior_width: float
    bounds: tuple[float, float] = -inf, inf

    @abstractmethod
    def compute_log_prior(self, values: Array) -> Array:
        """Return the prior's log-density (k,) at `values` (k,), up to a constant."""

    @abstractmethod
    def compute_log_likelihood(self, values: Array) -> Array:
        """Return ℓ (k,) at `values` (k,), up to a constant."""

    def compute_heights(self, values: Array) -> Array:
        """Return the prior, likelihood and posterior (3, k), each divided by its peak.

        A prior that is unbounded is 0.3 at `prior_center`, and is cut off at 2.
        """
        with np.errstate(all="ignore"):
            heights = np.exp(self._compute_logs(values) - self._log_peaks[:, None])
        return np.nan_to_num(heights).clip(0, 2)

    def compute_range(self) -> tuple[float, float]:
        """Return an interval that shows the likelihood, both peaks and most of the prior."""
        if np.isfinite(self.bounds).all():
            return self.bounds
        center, radius = self.prior_center, 4 * self.likelihood_width
        peak = self.map if self.mle is None else self.mle
        low, high = min(peak - radius, center), max(peak + radius, center)
        prior_radius = min(3 * self.prior_width, _MAX_PRIOR_EXTENT * (high - low))
        low, high = min(low, center - prior_radius), max(high, center + prior_radius)
        margin = 0.06 * (high - low)
        return max(low - margin, self.bounds[0]), high + margin

    def sample_values(self, low: float, high: float) -> Array:
        """Return ascending values in [`low`, `high`] that resolve each peak, however narrow."""
        peaks = [
            (self.prior_center, self.prior_width),
            (self.map, self.prior_width),
            (self.map, self.likelihood_width),
            (self.map if self.mle is None else self.mle, self.likelihood_width),
        ]
        parts = [np.linspace(low, high, 161)]
        for center, width in peaks:
            is_narrow = width < (high - low) / 30
            parts.append(center + width * (np.arange(-20, 21) / 4 if is_narrow else np.zeros(1)))
        return np.unique(np.concatenate(parts).clip(low, high).clip(*self.bounds))

    def _compute_logs(self, values: Array) -> Array:
        log_prior, log_likelihood = (
            self.compute_log_prior(values),
            self.compute_log_likelihood(values),
        )
        return np.array([log_prior, log_likelihood, log_prior + log_likelihood])

    @cached_property
    def _log_peaks(self) -> Array:
        peaks = self.prior_center, self.map if self.mle is None else self.mle, self.map
        with np.errstate(all="ignore"):
            is_unbounded = (self.compute_log_prior(np.array(self.bounds)) == inf).any()
            log_peaks = self._compute_logs(np.array(peaks)).diagonal()
        return np.asarray(log_peaks - np.log([0.3 if is_unbounded else 1, 1, 1]))


class SamplePriorCurves(PriorCurves):
    def __init__(self, problem: SampleProblem) -> None:
        assert problem.posterior is not None
        self._distribution, self.prior = problem.distribution, problem.posterior.prior
        mle = self._distribution.compute_mle()
        self.mle, self.map = float(mle[0]), float(problem.exact_solution[0])
        self.bounds = self.prior.support
        self.prior_center, self.prior_width = self.prior.center, self.prior.width
        information = float(self._distribution.compute_information(mle)[0, 0])
        # With no information, every count is 0 and L = exp(−mλ).
        self.likelihood_width = 1 / (sqrt(information) or self._distribution.row_count)

    def compute_log_prior(self, values: Array) -> Array:
        return self.prior.compute_log_density(values)

    def compute_log_likelihood(self, values: Array) -> Array:
        distribution = self._distribution
        points = np.array([distribution.compute_profile_point(0, value) for value in values])
        return distribution.row_count * distribution.compute_mean_log_likelihood(points.T)

    def reshape_prior(self, center: float, width: float) -> tuple[float, float]:
        """Return the rounded numbers of the prior with this `center` and `width` > 0."""
        prior = self.prior.from_shape(center, width).round_parameters()
        return prior.a, prior.b


class WeightPriorCurves(PriorCurves):
    """For a penalized least-squares line, whose cost is 2cσ² · (−log posterior) plus a constant.

    c is the cost's factor. σ is the noise's deviation: the least-squares RMSE, unless that is 0.
    """

    prior_center = 0.0

    def __init__(self, problem: RegressionProblem) -> None:
        model = replace(problem.model, penalties=())
        least_squares = make_problem(problem.data, model, problem.is_standardized)
        objective, optimum = least_squares.objective, least_squares.objective.optimum
        assert optimum is not None and problem.objective.optimum is not None
        self.factor = problem.objective.risk.factor
        mse = float(problem.convert_cost_to_mse(np.array(least_squares.min_cost)))
        self.is_sigma_assumed = not mse > 0
        self.sigma = sqrt(mse) or float(f"{problem.objective.target_scale or 1:.1g}")
        self._cost_per_log = 2 * self.factor * self.sigma**2
        self.prior_widths = {
            name: (self._cost_per_log / (q := WEIGHT_PRIOR_SPECS[name].exponent) / strength)
            ** (1 / q)
            for name, strength in problem.model.penalties
        }
        self.prior_width = self.likelihood_width = min(self.prior_widths.values())
        self.mle, self.map = None, float(problem.objective.optimum[0])
        if not objective.flat_direction_count:
            hessian = objective.compute_hessian(optimum)
            # The Schur complement: the curvature along W with b at its best.
            curvature = hessian[0, 0] - (hessian[0, 1:] ** 2 / hessian.diagonal()[1:]).sum()
            self.mle = float(optimum[0])
            self.likelihood_width = sqrt(self._cost_per_log / max(curvature, 1e-16 * hessian[0, 0]))

    def compute_log_prior(self, values: Array) -> Array:
        log_prior = np.zeros_like(values)
        for name, width in self.prior_widths.items():
            q = WEIGHT_PRIOR_SPECS[name].exponent
            log_prior -= np.abs(values / width) ** q / q
        return log_prior

    def compute_log_likelihood(self, values: Array) -> Array:
        if self.mle is None:
            return np.zeros_like(values)
        return -(((values - self.mle) / self.likelihood_width) ** 2) / 2

    def compute_strength(self, name: str, width: float) -> float:
        """Return the rounded λ of the penalty `name` whose prior has `width` > 0."""
        q = WEIGHT_PRIOR_SPECS[name].exponent
        return float(f"{self._cost_per_log / q / width**q:.3g}")
