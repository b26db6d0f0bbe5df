"""Maximizing J = ℓ + log prior, which is the log-posterior up to a constant."""

import numpy as np

from gd_visualizer.maths.objectives.likelihood import Likelihood, ReparameterizedLikelihood
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.objectives.posteriors import Posterior


class LogPosterior(Likelihood):
    """cost(p) = −J"""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        super().__init__(posterior.get_scaled_distribution())

    def compute_plot_costs(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            log_priors = self.posterior.prior.compute_log_density(points[..., 0])
            return np.asarray(super().compute_plot_costs(points) - log_priors / self.divisor)

    def compute_score(self, p: Array, batch: Indices | None = None) -> Array:
        score = super().compute_score(p, batch)
        score[0] += self.posterior.prior.compute_score(p[0])
        return score

    def get_maximizer(self) -> Array:
        return self.posterior.list_modes()[0]

    def get_parameter_scales(self) -> Array:
        return self.posterior.get_parameter_scales()

    def get_initial_guess(self) -> Array:
        return self.posterior.get_initial_guess()

    def _compute_curvature_matrix(self, p: Array) -> Array:
        return np.diag(self.posterior.compute_curvatures(p))


class ReparameterizedLogPosterior(LogPosterior, ReparameterizedLikelihood):
    """cost(θ) = −J/m. The prior stays a density of p, so the maximizer is unchanged."""

    def _compute_curvature_matrix(self, p: Array) -> Array:
        return np.diag(self.posterior.compute_unconstrained_curvatures(p))
