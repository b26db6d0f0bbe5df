"""Resolves a Scene's settings to a DescentConfig, and executes it as a Run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import ceil

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.optimization import defaults, line_search, schedules, trials
from gd_visualizer.maths.optimization.best_rate import find_best_learning_rate
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.descent import (
    compute_stability_limit,
    iterate_descent,
)
from gd_visualizer.maths.optimization.downsampling import downsample_step_indices
from gd_visualizer.maths.optimization.trace import Trace
from gd_visualizer.model.models import ModelSettings, RegressionModel
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.problems.line_search_specs import (
    LINE_SEARCH_SPECS,
    LineSearchSpec,
    get_line_search_key,
)
from gd_visualizer.problems.optimizer_specs import (
    DEFAULT_OPTIMIZER,
    FALLBACK_OPTIMIZER,
    OPTIMIZER_SPECS,
    OptimizerSpec,
)
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS, ScheduleSpec, get_schedule_key
from gd_visualizer.problems.validation import validate_scene


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    method: OptimizerSettings
    trace: Trace
    optimizer_name: str  # `method.optimizer`, or the one that was chosen

    @property
    def config(self) -> DescentConfig:
        return self.trace.config

    @property
    def optimizer_spec(self) -> OptimizerSpec:
        return OPTIMIZER_SPECS[self.optimizer_name]

    @property
    def schedule_name(self) -> str:
        """`method.schedule`, or the one that was chosen."""
        return get_schedule_key(self.config.schedule)

    @property
    def schedule_spec(self) -> ScheduleSpec:
        return SCHEDULE_SPECS[self.schedule_name]

    @property
    def line_search_name(self) -> str | None:
        """`method.line_search`, or the one that was chosen; None if there is no line search."""
        search = self.config.line_search
        return None if search is None else get_line_search_key(search)

    @property
    def line_search_spec(self) -> LineSearchSpec | None:
        name = self.line_search_name
        return None if name is None else LINE_SEARCH_SPECS[name]

    @property
    def is_fallback(self) -> bool:
        """Whether another optimizer was chosen because plain descent cannot finish."""
        return self.method.optimizer is None and self.optimizer_name != DEFAULT_OPTIMIZER

    @property
    def is_diverging(self) -> bool:
        """Whether the run has diverged, or ends with a far higher cost than it began with."""
        first_cost, last_cost = float(self.trace.costs[0]), float(self.trace.costs[-1])
        return self.trace.outcome == "diverged" or last_cost > first_cost + 10 * abs(first_cost)

    @property
    def epoch_count(self) -> int:
        """The given number of epochs, or else the number that was run; at least 1."""
        return max(self.method.epochs or ceil(self.trace.epochs), 1)

    @cached_property
    def stability_limit(self) -> float | None:
        return compute_stability_limit(self.config)

    @cached_property
    def best_learning_rate(self) -> float | None:
        """The constant rate with the lowest cost after `epoch_count` epochs; None if unknown."""
        return find_best_learning_rate(self.config, self.epoch_count)

    @cached_property
    def learning_rate_range(self) -> tuple[float, float]:
        """The (low, high) learning rates, from very slow to divergent, for any current rate."""
        config = self.config
        limit = compute_stability_limit(
            config.with_constant_rate()
        ) or 5 * defaults.choose_learning_rate(config)
        high = 4 * limit
        if config.line_search and config.line_search.is_bounded_by_rate:
            default_config = replace(config, learning_rate=defaults.choose_learning_rate(config))
            high = max(high, 2 * defaults.choose_backtracking_rate(default_config))
        return max(limit / 2000, 1e-300), min(high, 1e300)

    @cached_property
    def optimum(self) -> Array | None:
        """The optimum nearest to the start, in axis coordinates; None if there is none."""
        theta = self.problem.objective.find_nearest_optimum(self.config.start)
        return None if theta is None else self.problem.objective.to_axes(theta)

    @cached_property
    def downsampled_steps(self) -> Indices:
        parameter_count = self.problem.objective.parameter_count
        series = [self.trace.costs, *self.trace.states[: min(parameter_count, 2)]]
        if self.trace.searched_rates is not None:
            series.append(self.trace.searched_rates)
        return downsample_step_indices(series)

    @cached_property
    def held_out_costs(self) -> Array | None:
        """The held-out cost at each of `downsampled_steps`; None if no rows are held out."""
        return self.compute_held_out_costs(self.downsampled_steps)

    def compute_held_out_costs(self, steps: Indices) -> Array | None:
        if self.problem.held_out_risk is None:
            return None
        with np.errstate(all="ignore"):
            return self.problem.held_out_risk.compute_cost(self.trace.thetas[steps])

    def get_axis_point(self, step: int | Indices) -> Array:
        """Return the parameters at `step`, in axis coordinates."""
        return self.problem.objective.to_axes(self.trace.thetas[step])

    def get_parameters(self, step: int | Indices) -> Array:
        """Return the parameters at `step`, in data units."""
        with np.errstate(all="ignore"):
            return np.nan_to_num(
                self.problem.objective.convert_to_data_units(self.trace.thetas[step])
            )


def make_descent_config(problem: Problem, method: OptimizerSettings) -> DescentConfig:
    """Return the config for `method`, with a default chosen for each setting that is None."""
    optimizer = OPTIMIZER_SPECS[method.optimizer or DEFAULT_OPTIMIZER].optimizer
    objective = (
        problem.objective.with_script_arithmetic() if optimizer.adaptive else problem.objective
    )
    if optimizer.uses_hessian and method.learning_rate is None:
        objective = objective.with_descent_hessian()
    batch_size, start = method.batch_size, resolve_start(problem, method)
    if not problem.is_defined(start):
        point = ", ".join(format_number(value) for value in start)
        message = _("The function or its slope is not finite at the start, ({point}).")
        raise InputError(message.format(point=point))
    config = DescentConfig(
        objective,
        optimizer,
        start=objective.from_axes(start),
        learning_rate=method.learning_rate or 0.0,
        epochs=method.epochs or 0,
        beta=0.0
        if optimizer.default_beta is None
        else _apply_default(method.beta, optimizer.default_beta),
        until_converged=method.epochs is None,
        batch_size=batch_size if batch_size and batch_size < objective.row_count else None,
        seed=method.seed,
        noise=method.noise,
    )
    config = replace(config, line_search=_resolve_line_search(config, method))
    if method.learning_rate is None:
        config = replace(config, learning_rate=defaults.choose_learning_rate(config))
    config = replace(config, schedule=_resolve_schedule(config, method))
    if config.schedule.uses_half_life:
        config = replace(config, half_life=method.half_life or defaults.choose_half_life(config))
    if config.until_converged and config.schedule.needs_epoch_count:
        epochs = defaults.choose_schedule_length(config)
        config = replace(config, epochs=epochs, until_converged=False)
    elif config.until_converged:
        config = replace(config, epochs=defaults.choose_max_epochs(config))
    # This comes last because the defaults above depend on the typical rate, not on the first tried.
    search = config.line_search
    if method.learning_rate is None and search and search.is_bounded_by_rate:
        config = replace(config, learning_rate=defaults.choose_backtracking_rate(config))
    return config


def _resolve_line_search(
    config: DescentConfig, method: OptimizerSettings
) -> line_search.LineSearch | None:
    if method.line_search is not None:
        return LINE_SEARCH_SPECS[method.line_search].line_search
    # On a non-convex function, no constant rate keeps every Newton step downhill.
    is_automatic_newton = config.optimizer.uses_hessian and method.learning_rate is None
    if is_automatic_newton and config.objective.has_local_optima and not config.noise:
        return line_search.BACKTRACKING
    return None


def _resolve_schedule(config: DescentConfig, method: OptimizerSettings) -> schedules.Schedule:
    if method.schedule is not None:
        return SCHEDULE_SPECS[method.schedule].schedule
    uses_decay = method.decay
    if uses_decay is None:
        uses_decay = method.half_life is not None or (
            method.learning_rate is None and defaults.needs_decay(config)
        )
    return defaults.choose_decay_schedule(config) if uses_decay else schedules.CONSTANT


@lru_cache(maxsize=4)
def make_problem(data: Dataset, model: ModelSettings, transforms: bool | None) -> Problem:
    """Return the problem. `transforms` is its `standardize` or `reparameterize` setting."""
    return get_problem_spec(model).create_problem(data, model, transforms)


def get_problem(data: Dataset, model: ModelSettings, method: OptimizerSettings) -> Problem:
    """Return the problem for `method`. An automatic `reparameterize` is left to `iterate_run`."""
    if not get_problem_spec(model).uses_features:
        return make_problem(data, model, bool(method.reparameterize))
    standardize = method.standardize
    if standardize is None and isinstance(model, RegressionModel) and model.penalties:
        standardize = True  # otherwise the penalized optimum would depend on the units of x
    elif standardize is None and (method.learning_rate is not None or method.start is not None):
        standardize = False  # an explicit learning rate or start refers to the raw features
    return make_problem(data, model, standardize)


def iterate_run(data: Dataset, model: ModelSettings, method: OptimizerSettings) -> Iterator[Run]:
    """Yield partial Runs, then the complete one. A fallback optimizer starts a new trace."""
    problem, optimizer_name = (
        get_problem(data, model, method),
        method.optimizer or DEFAULT_OPTIMIZER,
    )
    can_reparameterize = get_problem_spec(model).can_reparameterize
    if can_reparameterize and method.reparameterize is None and method.learning_rate is None:
        trial_config = make_descent_config(problem, replace(method, epochs=None, noise=0.0))
        trace = trials.run_short_trial(trial_config)
        if trace is None:
            problem = make_problem(data, model, True)
        elif method.epochs is None and not method.noise:
            yield Run(problem, method, trace, optimizer_name)
            return
    config = make_descent_config(problem, method)
    if _allows_fallback(method, config):
        for trace in trials.iterate_trial(config):
            yield Run(problem, method, trace, optimizer_name)
            if trace.outcome == "converged":
                return
        optimizer_name = FALLBACK_OPTIMIZER
        config = make_descent_config(problem, replace(method, optimizer=optimizer_name))
    for trace in iterate_descent(config):
        yield Run(problem, method, trace, optimizer_name)


def _allows_fallback(method: OptimizerSettings, config: DescentConfig) -> bool:
    """Return whether there is an optimum, and no setting determines the steps towards it."""
    settings = method.optimizer, method.learning_rate, method.epochs, config.batch_size
    is_automatic = (
        all(setting is None for setting in settings)
        and config.has_constant_rate
        and not config.noise
    )
    return is_automatic and config.objective.estimate_optimum(config.start) is not None


def run_scene(scene: Scene) -> Run:
    validate_scene(scene)
    runs = iterate_run(scene.data, scene.model, scene.method)
    return next(run for run in runs if run.trace.outcome != "running")


def resolve_start(problem: Problem, method: OptimizerSettings) -> Array:
    """Return the explicit, default or random start of `method`, in axis coordinates."""
    if isinstance(method.start, tuple):
        return np.array(method.start, dtype=np.float64)
    if method.start is None:
        return problem.get_default_start()
    return problem.draw_random_start(np.random.default_rng(method.seed))


def _apply_default(value: float | None, default: float) -> float:
    return default if value is None else value
