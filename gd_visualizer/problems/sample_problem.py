"""A sample and a distribution as a Problem: its symbols, densities and histogram."""

from functools import cached_property

import numpy as np

from gd_visualizer.common.constraints import require_choice, require_range
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_fixed_width, format_number
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.distributions import Distribution
from gd_visualizer.maths.objectives.likelihood import (
    Likelihood,
    ReparameterizedLikelihood,
    compute_running_product,
)
from gd_visualizer.maths.objectives.log_posterior import LogPosterior, ReparameterizedLogPosterior
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.posteriors import Posterior
from gd_visualizer.model.models import ModelSettings, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_spec import DistributionSpec
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS, create_distribution
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.problem_spec import ProblemSpec

MAX_TRIALS = 1_000_000


class SampleProblem(Problem):
    objective: Likelihood
    model: SampleModel
    is_maximization = True
    posterior: Posterior | None = None

    def __init__(self, data: Dataset, model: SampleModel, reparameterize: bool | None) -> None:
        self.data, self.model, self.spec = data, model, DISTRIBUTION_SPECS[model.distribution]
        self.distribution = create_distribution(model, data.target.values)
        self.is_reparameterized = bool(reparameterize)
        if model.prior is None or self.spec.prior is None:
            likelihood_type = ReparameterizedLikelihood if reparameterize else Likelihood
            self.objective = likelihood_type(self.distribution)
        else:
            self.posterior = self.spec.prior.posterior_type(self.distribution, *model.prior)
            objective_type = ReparameterizedLogPosterior if reparameterize else LogPosterior
            self.objective = objective_type(self.posterior)

    @property
    def score_symbol(self) -> str:
        return "J" if self.posterior else super().score_symbol

    @property
    def score_title(self) -> str:
        return _("J = ℓ + log prior") if self.posterior else super().score_title

    @property
    def curve_title(self) -> str:
        return _("Log-posterior by epoch") if self.posterior else super().curve_title

    def compute_log_likelihood(self, parameters: Array) -> float:
        """Return ℓ, without any prior, at `parameters` (n,)."""
        with np.errstate(all="ignore"):
            mean = self.distribution.compute_mean_log_likelihood(parameters)
        return self.data.row_count * float(mean) + 0.0

    def format_log_likelihood(self, parameters: Array) -> str:
        log_likelihood = self.compute_log_likelihood(parameters)
        return self.format_score(self.convert_score_to_cost(log_likelihood))

    def format_prior(self) -> str:
        """Return the prior's name and numbers, such as "Beta(2, 2)"; empty if there is none."""
        if self.model.prior is None or self.spec.prior is None:
            return ""
        a, b = (format_number(value, 8) for value in self.model.prior)
        return f"{self.spec.prior.name}({a}, {b})"

    def compute_log_densities(self, x: Array, parameters: Array) -> Array:
        """Return log p(x) for each element of `x`, with −1e250 for −∞ and nan."""
        with np.errstate(all="ignore"):
            return np.nan_to_num(
                self.distribution.compute_log_density(x, parameters), nan=-1e250, neginf=-1e250
            )

    def compute_log_sums(self, parameters: Array, row_count: int) -> Array:
        """Return the running sum of log p(xᵢ) over the first `row_count` observations."""
        return np.cumsum(self.compute_log_densities(self.distribution.x[:row_count], parameters))

    def compute_display_range(self) -> tuple[float, float]:
        """Return an interval of x that covers the sample and most of the fitted distribution."""
        distribution = self.distribution
        sample_deviation = float(np.sqrt(distribution.variance))
        deviation = max(sample_deviation, distribution.compute_fitted_deviation()) or 1.0
        low = min(float(distribution.x.min()) - 0.3 * deviation, distribution.mean - 4 * deviation)
        high = max(distribution.x.max() + 0.3 * deviation, distribution.mean + 4 * deviation)
        if self.posterior:  # a prior can move the fitted distribution away from the sample
            draws = distribution.draw_sample(np.random.default_rng(0), self.exact_solution, 200)
            low, high = min(low, draws.min()), max(high, draws.max())
        if distribution.is_nonnegative:
            low = max(low, -0.6 if distribution.is_discrete else -0.03 * high)
        return float(low), float(min(high, distribution.max_value + 0.6))

    def compute_running_product(self, parameters: Array) -> Array:
        """Return the cumulative product of p(xᵢ), up to its first underflow or overflow."""
        x = self.distribution.x
        return compute_running_product(
            lambda rows: self.compute_log_densities(x[rows], parameters), len(x)
        )

    @cached_property
    def histogram(self) -> tuple[Array, Array]:
        """The edges (k + 1,) and densities (k,) of k bins."""
        x = self.distribution.x
        low, high, bin_count = float(x.min()), float(x.max()), min(int(np.sqrt(len(x))) + 2, 50)
        if self.distribution.is_discrete:
            bin_width = np.ceil((high - low + 1) / 50)
            bin_count = int((high - low) // bin_width) + 1
            low, high = low - 0.5, low - 0.5 + bin_count * bin_width
        bin_width = (high - low) / bin_count or abs(low)
        counts = np.bincount(
            np.minimum((x - low) / bin_width, bin_count - 1).astype(np.intp), minlength=bin_count
        )
        return low + bin_width * np.arange(bin_count + 1.0), counts / (len(x) * bin_width)

    def convert_cost_to_score(self, costs: Array) -> Array:
        return 0.0 - self.objective.divisor * costs

    def convert_score_to_cost(self, score: float) -> float:
        return -score / self.objective.divisor

    def differentiate_score(self, cost: float) -> float:
        return -self.objective.divisor

    def describe_optimum(self) -> str:
        if self.distribution.is_regular:
            return ""
        slope = self.distribution.compute_score(self.exact_solution)[0]
        return _(
            "The climb ends at the edge, {symbol} = {value}, where the slope is {slope}, not 0: "
            "one step further, a value is impossible."
        ).format(
            symbol=self.spec.symbols[0],
            value=format_number(self.exact_solution[0], 6),
            slope=format_number(slope),
        )

    def describe_local_optimum(self, theta: Array) -> str:
        parameters = self.objective.to_axes(theta)
        for mode in self.posterior.list_modes()[1:] if self.posterior else []:
            if np.abs(parameters - mode).max() < 0.01 * mode[-1]:
                return _(
                    "The prior and the data disagree, so the posterior has two peaks: "
                    "the climb ends on the lower one, and the higher is at {symbol} = {value}."
                ).format(symbol=self.spec.symbols[0], value=format_number(self.exact_solution[0]))
        return ""

    def apply_drag(self, parameters: Array, x_offset: float, height_ratio: float) -> Array:
        """Return `parameters` after their density is dragged. See `DistributionSpec`."""
        offset_per_trial = x_offset / (self.model.trials or 1)
        return np.array(self.spec.apply_drag(parameters, offset_per_trial, height_ratio))

    def list_symbols(self, theta_notation: bool = False) -> list[str]:
        return list(self.spec.symbols)

    def list_identifiers(self) -> list[str]:
        return list(self.distribution.parameter_names)

    def describe_parameters(self) -> list[str]:
        return [_(description) for description in self.spec.parameter_descriptions]

    def get_default_start(self) -> Array:
        return self.objective.get_initial_guess()

    def compute_axis_scales(self) -> Array:
        return np.abs(self.get_default_start() - self.exact_solution)

    def get_bounds(self) -> Array:
        return np.array(self.distribution.bounds, dtype=np.float64)

    @property
    def exact_solution(self) -> Array:
        """The MAP estimate if there is a prior, or else the maximum likelihood estimate."""
        return self.objective.get_maximizer()

    def format_parameter(self, index: int, value: float) -> str:
        scale = float(self.objective.get_parameter_scales()[index])
        magnitude = max(abs(float(self.exact_solution[index])), scale)
        return format_fixed_width(
            value, magnitude, int(min(4 + max(np.log10(magnitude / scale) - 1, 0), 14))
        )

    def round_cost_to_zero(self, cost: float) -> float:
        return 0.0 if abs(cost) < 1e-9 * self.data.row_count / self.objective.divisor else cost


def is_sample_scene(scene: Scene) -> bool:
    return isinstance(scene.model, SampleModel)


def is_coin_scene(scene: Scene) -> bool:
    return is_binary_sample(scene.model)


def is_binary_sample(model: ModelSettings) -> bool:
    return isinstance(model, SampleModel) and _get_distribution_type(model).is_binary


def validate_true_parameters(model: SampleModel, true_parameters: tuple[float, ...]) -> None:
    """Raise InputError unless a sample can be drawn with `true_parameters`."""
    if not (
        _is_within_bounds(_get_distribution_type(model).bounds, true_parameters)
        and all(value == 0 or 1e-15 <= abs(value) <= 1e15 for value in true_parameters)
    ):
        message = _("The true values must be a possible {names} for this distribution.")
        raise InputError(
            message.format(names=", ".join(DISTRIBUTION_SPECS[model.distribution].symbols))
        )


def validate_trials(model: SampleModel) -> None:
    spec, label, option = DISTRIBUTION_SPECS[model.distribution], _("Trials"), "--trials"
    if spec.default_trials is None and model.trials is not None:
        template = _("{name} does not apply to the {family} distribution.")
        raise SettingError(label, option, template, {"family": _(spec.name)})
    if spec.default_trials is not None:
        if model.trials is None:
            template = _("{name} must give the number of trials behind each count.")
            raise SettingError(label, option, template, {})
        require_range(label, option, model.trials, 1, MAX_TRIALS)


def _validate_model(data: Dataset, model: SampleModel) -> None:
    require_choice(_("Distribution"), "--family", model.distribution, DISTRIBUTION_SPECS)
    if data.features:
        raise InputError(_("A sample for a distribution must have no `features`."))
    spec = DISTRIBUTION_SPECS[model.distribution]
    validate_trials(model)
    distribution = create_distribution(model, data.target.values)
    if data.true_parameters:
        validate_true_parameters(model, data.true_parameters)
    if not data.row_count:
        raise InputError(_("There are no observations, so there is nothing to estimate."))
    if len(unsupported_values := distribution.find_unsupported_values()):
        raise InputError(
            _(spec.unsupported_value_message).format(
                value=format_number(unsupported_values[0], 8),
                trials=format_count(model.trials or 0),
            )
        )
    if not distribution.has_maximum():
        message = (
            spec.single_value_message
            if data.row_count == 1 and spec.single_value_message
            else spec.no_maximum_message
        )
        raise InputError(_(message).format(value=format_number(distribution.x[0], 8)))
    if model.prior is not None:
        _validate_prior(spec, distribution, model.prior)


def _validate_prior(
    spec: DistributionSpec, distribution: Distribution, prior: tuple[float, float]
) -> None:
    if spec.prior is None:
        raise InputError(
            _("The {family} distribution has no prior here.").format(family=_(spec.name))
        )
    posterior = spec.prior.posterior_type(distribution, *prior)
    limits = zip(prior, posterior.prior.limits, strict=True)
    if not all(low <= value <= high for value, (low, high) in limits):
        raise InputError(_(spec.prior.invalid_message))
    if not posterior.has_maximum():
        raise InputError(_(spec.prior.no_maximum_message))


def is_valid_start(data: Dataset, model: SampleModel, start: tuple[float, ...]) -> bool:
    distribution = create_distribution(model, data.target.values)
    with np.errstate(all="ignore"):
        log_likelihood = distribution.compute_mean_log_likelihood(np.array(start))
    return _is_within_bounds(distribution.bounds, start) and bool(abs(log_likelihood) < 1e100)


def _validate_start(data: Dataset, model: SampleModel, start: tuple[float, ...]) -> None:
    if not is_valid_start(data, model, start):
        raise InputError(_(DISTRIBUTION_SPECS[model.distribution].invalid_start_message))


def _is_within_bounds(bounds: tuple[tuple[float, float], ...], values: tuple[float, ...]) -> bool:
    return len(values) == len(bounds) and all(
        low < value < high for value, (low, high) in zip(values, bounds, strict=True)
    )


def _get_distribution_type(model: SampleModel) -> type[Distribution]:
    return DISTRIBUTION_SPECS[model.distribution].distribution_type


SAMPLE_SPEC: ProblemSpec[SampleModel] = ProblemSpec(
    create_problem=SampleProblem,
    count_parameters=lambda data, model: len(_get_distribution_type(model).parameter_names),
    validate_model=_validate_model,
    validate_start=_validate_start,
    can_reparameterize=True,
    is_maximization=True,
)
