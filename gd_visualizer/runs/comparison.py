"""Runs converted to the current run's axes and cost scale, labeled by differing settings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import (
    format_count,
    format_epoch_count,
    format_number,
    format_percent,
)
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems.penalty_specs import format_strengths
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.run import Run


@dataclass(frozen=True, eq=False)
class ComparedRun:
    run: Run
    color_index: int  # 0 for the current run, then the pins from 1
    label: str
    conversion_matrix: Array | None  # this run's θ to `main_run`'s; None if the hypotheses differ
    main_run: Run

    @property
    def steps(self) -> Indices:
        return self.run.downsampled_steps

    @property
    def is_comparable(self) -> bool:
        """Whether its parameters can be converted to `main_run`'s."""
        return self.conversion_matrix is not None

    def get_step_at_epoch(self, epoch: float) -> int:
        return self.run.trace.get_step_at_epoch(epoch)

    def convert_to_epochs(self, steps: Indices) -> Array:
        return steps / self.run.config.steps_per_epoch

    def compute_points(self, steps: Indices) -> Array:
        """Return θ at `steps` in `main_run`'s axis coordinates. It must be `is_comparable`."""
        assert self.conversion_matrix is not None
        with np.errstate(all="ignore"):
            if self.run is self.main_run or not self.run.problem.is_linear_model:
                return self.run.get_axis_point(steps)
            return self.main_run.problem.objective.to_axes(
                self.run.trace.thetas[steps] @ self.conversion_matrix.T
            )

    def compute_costs(self, steps: Indices) -> Array:
        """Return the costs at `steps`, converted to `main_run`'s cost function where possible."""
        problem, main_problem = self.run.problem, self.main_run.problem
        costs = self.run.trace.costs[steps]
        if self.run is self.main_run:
            return costs
        if not (
            isinstance(problem, RegressionProblem) and isinstance(main_problem, RegressionProblem)
        ):
            if problem.model != main_problem.model:  # another prior
                return main_problem.objective.compute_plot_costs(self.compute_points(steps))
            return costs * (problem.differentiate_score(1) / main_problem.differentiate_score(1))
        if problem is main_problem:
            return costs
        model, main_model = problem.model, main_problem.model
        with np.errstate(all="ignore"):
            has_same_loss = (model.loss, model.delta) == (main_model.loss, main_model.delta)
            if has_same_loss and not (problem.penalties or main_problem.penalties):
                cost_scales = [
                    p.objective.risk.factor * max(p.objective.row_count, 1)
                    for p in (main_problem, problem)
                ]
                return costs * (cost_scales[0] / cost_scales[1])
            if not self.is_comparable:
                return costs
            return main_problem.objective.compute_plot_costs(self.compute_points(steps))


def compare_runs(main_run: Run, pinned_runs: list[Run]) -> list[ComparedRun]:
    """Return `main_run`, then `pinned_runs`, each labeled with a few differing settings."""
    runs = [main_run, *pinned_runs]
    descriptions = [[describe(run) for describe in _SETTING_DESCRIBERS] for run in runs]
    varies = [len(set(setting_texts)) > 1 for setting_texts in zip(*descriptions, strict=True)]
    if any(varies[:_LEARNING_RATE_INDEX]):
        # An automatic learning rate is determined by the other settings, so labels omit it.
        varies[_LEARNING_RATE_INDEX] &= any(run.method.learning_rate is not None for run in runs)
    labels = _create_labels(descriptions, [index for index, flag in enumerate(varies) if flag])
    return [
        ComparedRun(run, color_index, label, _compute_conversion_matrix(run, main_run), main_run)
        for color_index, (run, label) in enumerate(zip(runs, labels, strict=True))
    ]


def _create_labels(descriptions: list[list[str]], varying_indices: list[int]) -> list[str]:
    """Return a label for each run: its first two varying settings, and any that tell it apart.

    A varying schedule, line search or noise is always included.
    """
    indices: list[int] = []

    def count_distinct(selected: list[int]) -> int:
        return len({tuple(texts[index] for index in selected) for texts in descriptions})

    for index in varying_indices:
        is_required = len(indices) < 2 or _SETTING_DESCRIBERS[index] in _REQUIRED_DESCRIBERS
        if is_required or count_distinct([*indices, index]) > count_distinct(indices):
            indices.append(index)
    return [
        ", ".join(filter(None, (texts[index] for index in indices)))
        or _describe_defaults(texts, indices)
        or texts[_LINE_SEARCH_INDEX]
        for texts in descriptions
    ]


def _describe_defaults(texts: list[str], indices: list[int]) -> str:
    """Return a label for a run that has none of the settings at `indices`."""
    names: dict[Callable[[Run], str], str] = {
        _describe_noise: _("no noise"),
        _describe_schedule: _("constant rate"),
        _describe_line_search: _("no line search"),
    }
    absent_names = (names.get(_SETTING_DESCRIBERS[index]) for index in indices)
    return ", ".join(filter(None, absent_names)) or texts[_LEARNING_RATE_INDEX]


def _compute_conversion_matrix(run: Run, main_run: Run) -> Array | None:
    problem, main_problem = run.problem, main_run.problem
    if not (isinstance(problem, RegressionProblem) and isinstance(main_problem, RegressionProblem)):
        return np.eye(problem.objective.parameter_count)
    model, main_model = problem.model, main_problem.model
    if (model.degree, model.intercept) != (main_model.degree, main_model.intercept):
        return None
    if (
        problem.is_standardized == main_problem.is_standardized
        and model.holdout == main_model.holdout
    ):
        return np.eye(problem.objective.parameter_count)
    return np.asarray(
        main_problem.objective.basis.from_data_units @ problem.objective.basis.to_data_units
    )


def _describe_loss(problem: RegressionProblem) -> str:
    delta = problem.model.delta
    return _(problem.spec.name) + f" δ = {format_number(delta)}" * (delta != 1)


def _describe_prior(run: Run) -> str:
    model = run.problem.model
    if not isinstance(model, SampleModel):
        return ""
    if model.prior is None:
        return _("no prior")
    return _("prior ({values})").format(values=", ".join(map(format_number, model.prior)))


def _restrict_to_regression(describe: Callable[[RegressionProblem], str]) -> Callable[[Run], str]:
    """Return `describe` as a function of any run; other kinds of problem get an empty string."""
    return lambda run: describe(run.problem) if isinstance(run.problem, RegressionProblem) else ""


def _describe_coordinates(run: Run) -> str:
    if not isinstance(run.problem, RegressionProblem):
        return _("reparameterized") if run.problem.is_reparameterized else _("natural parameters")
    return _("standardized") if run.problem.is_standardized else _("raw x")


def _describe_start(run: Run) -> str:
    start = run.get_parameters(0)
    if len(start) > 2:
        return _("random start") if run.method.start else ""
    return _("from ({start})").format(start=", ".join(format_number(value, 3) for value in start))


def _describe_batch_size(run: Run) -> str:
    batch_size = run.config.batch_size
    return (
        _("batches of {size}").format(size=format_count(batch_size))
        if batch_size
        else _("all rows")
    )


def _describe_learning_rate(run: Run) -> str:
    search_spec = run.line_search_spec
    if search_spec is None:
        return f"α = {format_number(run.config.learning_rate)}"
    if search_spec.line_search.is_bounded_by_rate:
        return f"α ≤ {format_number(run.config.learning_rate)}"
    return ""


def _describe_schedule(run: Run) -> str:
    """Return the name of a decaying schedule that was requested, not chosen automatically."""
    method = run.method
    is_requested = method.schedule or method.decay or method.half_life
    return _(run.schedule_spec.name) if is_requested and run.config.schedule.is_decaying else ""


def _describe_half_life(run: Run) -> str:
    half_life = run.method.half_life and run.config.half_life
    return _("half-life {value}").format(value=format_number(half_life)) if half_life else ""


def _describe_line_search(run: Run) -> str:
    return _(run.line_search_spec.name) if run.method.line_search and run.line_search_spec else ""


def _describe_noise(run: Run) -> str:
    noise = run.config.noise
    return _("noise {value}").format(value=format_number(noise)) if noise else ""


def _describe_seed(run: Run) -> str:
    config = run.config
    return _("seed {seed}").format(seed=config.seed) if config.batch_size or config.noise else ""


_SETTING_DESCRIBERS: list[Callable[[Run], str]] = [
    lambda run: _(run.optimizer_spec.name),
    _restrict_to_regression(_describe_loss),
    _restrict_to_regression(lambda problem: format_strengths(problem.model) or _("no penalty")),
    _describe_prior,
    _restrict_to_regression(
        lambda problem: _("degree {degree}").format(degree=problem.model.degree)
    ),
    _restrict_to_regression(lambda problem: "" if problem.model.intercept else _("no intercept")),
    _describe_coordinates,
    _describe_batch_size,
    _restrict_to_regression(lambda problem: problem.convention_title),
    _describe_line_search,
    _describe_schedule,
    _describe_learning_rate,
    lambda run: "" if run.method.beta is None else f"β = {format_number(run.config.beta)}",
    _describe_half_life,
    _describe_noise,
    _describe_start,
    _describe_seed,
    _restrict_to_regression(
        lambda problem: _("{share} held out").format(share=format_percent(problem.model.holdout))
    ),
    lambda run: format_epoch_count(run.method.epochs) if run.method.epochs else "",
]
_REQUIRED_DESCRIBERS = _describe_line_search, _describe_schedule, _describe_noise
_LINE_SEARCH_INDEX = _SETTING_DESCRIBERS.index(_describe_line_search)
_LEARNING_RATE_INDEX = _SETTING_DESCRIBERS.index(_describe_learning_rate)
