"""A least-squares line as a Problem that is scored by its Gaussian log-likelihood."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.likelihood import compute_line_log_likelihood
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.model.models import LineModel, RegressionModel
from gd_visualizer.problems.regression_problem import REGRESSION_SPEC, RegressionProblem


class LineProblem(RegressionProblem):
    is_maximization = True

    @property
    def score_title(self) -> str:
        return _("log-likelihood ℓ")

    @property
    def is_score_unbounded(self) -> bool:
        return self.min_cost == 0

    def convert_cost_to_score(self, costs: Array) -> Array:
        # A perfect fit has an infinite ℓ, so the cost is clamped to `cost_floor`.
        return compute_line_log_likelihood(
            self.convert_cost_to_mse(np.maximum(costs, self.cost_floor)), self.data.row_count
        )

    def convert_score_to_cost(self, score: float) -> float:
        mse = np.exp(-2 * score / max(self.data.row_count, 1) - 1) / (2 * np.pi)
        return float(mse / self.convert_cost_to_mse(np.array(1.0)))

    def differentiate_score(self, cost: float) -> float:
        return -self.data.row_count / 2 / max(cost, self.cost_floor)

    def compute_sigma(self, cost: float) -> float:
        """Return σ̂ = √MSE, in the units of y, for a line with this `cost`."""
        return float(np.sqrt(self.convert_cost_to_mse(np.array(self.round_cost_to_zero(cost)))))

    def compute_relative_densities(
        self, theta: Array, sigma: float, row_indices: Indices
    ) -> tuple[Array, Array]:
        """Return ŷ (k,) and p(y)/p(ŷ) (k,) for the dataset rows `row_indices` (k,)."""
        with np.errstate(all="ignore"):
            predicted = self.objective.predict_output(theta, self.x[row_indices])
            if not sigma:
                return predicted, np.ones(len(row_indices))
            z_scores = (self.data.target.values[row_indices] - predicted) / sigma
            return predicted, np.nan_to_num(np.exp(-(z_scores**2) / 2))

    def compute_log_densities(self, theta: Array, sigma: float, row_count: int) -> Array:
        """Return log p(yᵢ) for the first `row_count` rows, with noise of deviation `sigma` > 0."""
        with np.errstate(all="ignore"):
            predicted = self.objective.predict_output(theta, self.x[:row_count])
            z_scores = (self.data.target.values[:row_count] - predicted) / sigma
            return np.asarray(-(z_scores**2) / 2 - np.log(sigma * np.sqrt(2 * np.pi)))

    def describe_optimum(self) -> str:
        if not self.is_score_unbounded:
            return ""
        return _(
            "The best line passes through every point, so σ̂ = 0: "
            "the bells narrow to spikes and the likelihood grows without bound."
        )


def _validate_model(data: Dataset, model: RegressionModel) -> None:
    REGRESSION_SPEC.validate_model(data, model)
    if model != LineModel(cost=model.cost) or len(data.features) > 1:
        raise InputError(
            _("A line on the likelihood tab takes one x column, and no model setting but the cost.")
        )


LINE_SPEC = replace(
    REGRESSION_SPEC,
    create_problem=LineProblem,
    validate_model=_validate_model,
    is_maximization=True,
    is_data_editable=False,
)
