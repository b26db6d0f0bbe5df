"""A regression as a Problem: its symbols, units, held-out rows and quality of fit."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_fixed_width, to_subscript, to_superscript
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.confusion import classify_logits
from gd_visualizer.maths.objectives.design_matrix import compute_terms, list_exponents
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.objectives.penalized_regression import PenalizedRegression
from gd_visualizer.maths.objectives.regression import Regression
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.loss_specs import LOSS_SPECS, format_convention
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS
from gd_visualizer.problems.polynomial import CenteredPolynomial
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.problem_spec import ProblemSpec
from gd_visualizer.problems.regression_validation import validate_regression


class RegressionProblem(Problem):
    objective: Regression
    model: RegressionModel
    is_linear_model = True

    def __init__(self, data: Dataset, model: RegressionModel, standardize: bool | None) -> None:
        self.data, self.model, self.spec = data, model, LOSS_SPECS[model.loss]
        self.x = np.array([column.values for column in data.features]).T
        self.is_held_out = np.zeros(data.row_count, dtype=bool)
        x, y = self.x, data.target.values
        if held_out_count := min(round(model.holdout * data.row_count), max(data.row_count - 1, 0)):
            self.is_held_out[
                np.random.default_rng(0).permutation(data.row_count)[:held_out_count]
            ] = True
            x, y = x[~self.is_held_out], y[~self.is_held_out]
        self.convention = COST_CONVENTIONS[model.cost]
        self.penalties = [(PENALTY_SPECS[name], strength) for name, strength in model.penalties]
        create_objective: Callable[..., Regression] = Regression
        if self.penalties:
            penalties = [spec.create_penalty(strength) for spec, strength in self.penalties]
            create_objective = partial(PenalizedRegression, penalties=penalties)
        self.objective = create_objective(
            x,
            y,
            loss=self.spec.create_loss(model),
            factor=self.convention.compute_factor(len(y)),
            degree=model.degree,
            intercept=model.intercept,
            standardize=standardize,
        )
        self.is_empty = not len(y)
        self.is_classification = self.objective.loss.is_classification
        self.is_standardized = self.objective.is_standardized
        self.is_plot_subsampled = self.objective.is_plot_subsampled
        if held_out_count:
            self.held_out_risk = self.objective.create_risk(
                self.x[self.is_held_out], data.target.values[self.is_held_out]
            )

    @property
    def is_line(self) -> bool:
        return self.weight_count == 1

    @property
    def weight_count(self) -> int:
        return self.objective.weight_count

    @property
    def score_title(self) -> str:
        template = _("{name} + penalty") if self.penalties else "{name}"
        return template.format(name=self.data_term_title)

    @property
    def data_term_title(self) -> str:
        return _(self.spec.cost_title) or self.convention.title

    @property
    def convention_title(self) -> str:
        if not self.spec.cost_title:
            return self.convention.title
        return format_convention(self.model.loss, self.model.cost)

    def split_costs(self, thetas: Array, costs: Array) -> tuple[Array, Array]:
        """Return the data term (...) and the penalty (...) of `thetas` (..., n), given `costs`."""
        objective = self.objective
        if not isinstance(objective, PenalizedRegression):
            return costs, np.zeros_like(costs)
        with np.errstate(all="ignore"):
            penalties = objective.penalty.compute_value(thetas)
            if objective.loss.is_quadratic:  # cheap, and free of cancellation
                return objective.risk.compute_cost(thetas), penalties
            return np.maximum(costs - penalties, 0), penalties

    @cached_property
    def polynomial(self) -> CenteredPolynomial | None:
        is_polynomial = self.model.degree > 1 and len(self.data.features) == 1
        return CenteredPolynomial.from_objective(self.objective) if is_polynomial else None

    @cached_property
    def feature_means(self) -> Array:
        return np.asarray(self.x.sum(axis=0) / max(len(self.x), 1))

    def map_to_dataset_rows(self, training_indices: Indices) -> Indices:
        """Return the dataset indices of `training_indices`, which do not count held-out rows."""
        return (
            training_indices
            if self.held_out_risk is None
            else np.flatnonzero(~self.is_held_out)[training_indices]
        )

    def compute_row_losses(self, theta: Array, row_indices: Indices) -> tuple[Array, Array]:
        """Return the residuals (for a classifier, logits) and losses of these training rows."""
        objective = self.objective
        with np.errstate(all="ignore"):
            z, y = (
                objective.basis.build_design_matrix(objective.x[row_indices]) @ theta,
                objective.y[row_indices],
            )
            return z if self.is_classification else z - y, objective.loss.compute_value(z, y)

    def convert_cost_to_mse(self, costs: Array) -> Array:
        return costs / (self.objective.risk.factor * max(self.objective.row_count, 1))

    def draw_random_start(self, generator: np.random.Generator) -> Array:
        return generator.standard_normal(self.objective.parameter_count)

    def describe_missing_optimum(self) -> str:
        if self.objective.optimum is not None:
            return ""
        return _(
            "The classes are separable, so there is no optimum: "
            "the cost keeps falling as the weights grow without bound."
        )

    def describe_flat_directions(self) -> str:
        objective = self.objective
        if not objective.flat_direction_count or self.is_empty:
            return ""
        if objective.row_count == 1:
            return _("One point cannot decide a line: every line through it fits equally well.")
        x = self.objective.x
        constant_indices = np.flatnonzero(x.min(axis=0) == x.max(axis=0))
        if len(constant_indices):
            return _(
                "“{name}” is constant, so its slope cannot be learned: many fits are equally good."
            ).format(name=self.data.translate_text(self.data.features[constant_indices[0]].name))
        if objective.parameter_count > objective.row_count:
            return _(
                "There are more parameters ({size}) than rows ({rows}), "
                "so many fits are equally good."
            ).format(size=objective.parameter_count, rows=objective.row_count)
        return _("The columns are collinear, so many fits are equally good; this is one of them.")

    def list_symbols(self, theta_notation: bool = False) -> list[str]:
        if theta_notation:
            return [
                "θ" + to_subscript(index + 1) for index in range(self.objective.parameter_count)
            ]
        weights = ["W" + to_subscript(index + 1) for index in range(self.weight_count)]
        return (["W"] if self.is_line else weights) + ["b"] * self.model.intercept

    def describe_parameters(self) -> list[str]:
        if self.is_line:
            weights = [_("slope")]
        elif self.model.degree > 1:
            weights = self.list_terms()
        else:
            weights = [self.data.translate_text(column.name) for column in self.data.features]
        return weights + [_("intercept")] * self.model.intercept

    def list_terms(self) -> list[str]:
        """Return the term that each weight multiplies, such as x₂ or x²."""
        feature_count = len(self.data.features)
        names = ["x" + to_subscript(i + 1) * (feature_count > 1) for i in range(feature_count)]
        return [
            "".join(
                name + to_superscript(power) * (power > 1)
                for name, power in zip(names, powers, strict=True)
                if power
            )
            for powers in list_exponents(feature_count, self.model.degree).tolist()
        ]

    def get_default_start(self) -> Array:
        return np.zeros(self.objective.parameter_count)

    def compute_axis_scales(self) -> Array:
        to_axes = (
            np.eye(self.objective.parameter_count) if self.is_standardized else self._to_data_units
        )
        return np.asarray(np.linalg.norm(to_axes, axis=1) * self.objective.target_scale)

    @cached_property
    def exact_solution(self) -> Array | None:
        solution = self.objective.exact_solution
        return None if solution is None else self.round_parameters_to_zero(solution)

    def round_parameters_to_zero(self, values: Array) -> Array:
        rounding_error = 1e-14 * np.abs(self._to_data_units).sum(axis=1) * self._max_abs_y
        return np.where(
            np.abs(values) < np.minimum(rounding_error, 1e-9 * self.parameter_scales), 0.0, values
        )

    @cached_property
    def column_magnitudes(self) -> Array:
        """The largest absolute value (n,) that each parameter multiplies, in data units."""
        max_abs_x = np.abs(self.objective.x).max(axis=0, initial=0)
        powers = compute_terms(np.where(max_abs_x > 0, max_abs_x, 1)[None], self.model.degree)
        return np.append(powers.ravel(), [1.0] * self.model.intercept)

    @cached_property
    def parameter_scales(self) -> Array:
        """The magnitude (n,), in data units, at which each parameter affects the predictions."""
        solution = self.objective.exact_solution
        return np.maximum(
            self.objective.target_scale / self.column_magnitudes,
            0 if solution is None else np.abs(solution),
        )

    def format_parameter(self, index: int, value: float) -> str:
        return format_fixed_width(
            value, float(self.parameter_scales[index]), self._significant_digits
        )

    @cached_property
    def cost_floor(self) -> float:  # type: ignore[override]
        """The threshold below which a squared-loss cost is rounding error."""
        total_weight = self.objective.risk.factor * max(self.objective.row_count, 1)
        return max(total_weight * (1e-14 * self._max_abs_y) ** 2, 1e-300)

    def round_cost_to_zero(self, cost: float) -> float:
        return 0.0 if cost < self.cost_floor else cost

    def compute_fit_metrics(
        self, theta: Array, cost: float, threshold: float = 0.5
    ) -> dict[str, float | None]:
        """Return R² and RMSE, or a classifier's accuracy and log-likelihood, on training rows."""
        objective, row_count = self.objective, max(self.objective.row_count, 1)
        if self.is_classification:
            is_correct = classify_logits(objective.risk.design_matrix @ theta, threshold) == (
                objective.y == 1
            )
            data_term = float(self.split_costs(theta, np.array(cost))[0])
            log_likelihood = -data_term / objective.risk.factor
            return {
                "accuracy": np.count_nonzero(is_correct) / row_count,
                "log_likelihood": log_likelihood,
            }
        with np.errstate(all="ignore"):
            squared_error_sum = (
                self.round_cost_to_zero(float(objective.squared_risk.compute_cost(theta)))
                / objective.risk.factor
            )
        mse = min(squared_error_sum / row_count, 1e300)
        r_squared = max(1 - mse / self.y_variance, -1e300) if self.y_variance else None
        return {"r_squared": r_squared, "rmse": float(np.sqrt(mse))}

    @cached_property
    def y_variance(self) -> float:
        y = self.objective.y
        return float(y.var()) if len(y) and y.min() < y.max() else 0.0

    @cached_property
    def _max_abs_y(self) -> float:
        return float(np.abs(self.objective.y).max(initial=0)) or 1.0

    @property
    def _to_data_units(self) -> Array:
        return self.objective.standard_basis.to_data_units

    @cached_property
    def _significant_digits(self) -> int:
        """The digits to display: more if large terms cancel, as when x is a calendar year."""
        cancellation = (
            float((self.parameter_scales * self._compute_column_magnitudes()).max())
            / self.objective.target_scale
        )
        return 4 + int(np.clip(np.log10(max(cancellation, 1)) - 1, 0, 4))

    def _compute_column_magnitudes(self) -> Array:
        return np.asarray(np.abs(self.objective.standard_basis.from_data_units).max(axis=0))


REGRESSION_SPEC: ProblemSpec[RegressionModel] = ProblemSpec(
    create_problem=RegressionProblem,
    count_parameters=lambda data, model: (
        len(list_exponents(len(data.features), model.degree)) + model.intercept
    ),
    validate_model=validate_regression,
    uses_features=True,
)
