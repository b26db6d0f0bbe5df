"""Classifies a run's outcome, with a one-sentence explanation and a suggested fix."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import (
    format_count,
    format_epoch_count,
    format_number,
    format_percent,
)
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.defaults import choose_learning_rate, needs_decay
from gd_visualizer.maths.optimization.descent import compute_steps
from gd_visualizer.model.scene import OptimizerSettings
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.function_diagnosis import diagnose_function_run
from gd_visualizer.reports.rate_diagnosis import diagnose_rate_settings
from gd_visualizer.reports.verdict import Diagnosis
from gd_visualizer.runs.run import Run

_ILL_CONDITIONED_THRESHOLD = 30  # λmax/λmin above which conditioning is reported as the cause
_OVERFITTING_RATIO = 10  # held-out cost over training cost
_MIN_JITTER_STEPS = 100


def diagnose_run(run: Run) -> Diagnosis:
    problem, outcome = run.problem, run.trace.outcome
    if problem.is_empty:
        return Diagnosis("empty", _("There are no points yet: click in the plot to add some."))
    if outcome == "running":
        return Diagnosis("computing", _("Computing the run; what is ready can be played already."))
    if isinstance(problem, FunctionProblem):
        return diagnose_function_run(run, problem)
    if outcome == "diverged":
        return _diagnose_divergence(run)
    if message := problem.describe_missing_optimum():
        return Diagnosis("endless", message)
    if outcome == "unfinished" and (
        message := problem.describe_local_optimum(run.trace.thetas[-1])
    ):
        return Diagnosis(
            "converged", message, _("Use the default start"), replace(run.method, start=None)
        )
    if outcome == "unfinished" and not run.trace.last_step:
        return Diagnosis("guess", _("No steps are taken: this is only the starting guess."))
    if outcome == "unfinished":
        return diagnose_rate_settings(run) or _diagnose_unfinished_run(run)
    diagnosis = _diagnose_converged_run(run)
    if not (overfitting_message := _describe_overfitting(run)):
        return diagnosis
    diagnosis = replace(diagnosis, message=f"{diagnosis.message} {overfitting_message}")
    if isinstance(problem, RegressionProblem) and not problem.penalties:
        return replace(diagnosis, fix_label=_("Add a penalty"), fix=None, needs_penalty=True)
    return diagnosis


def _diagnose_converged_run(run: Run) -> Diagnosis:
    problem = run.problem
    if flat_message := problem.describe_flat_directions():
        return Diagnosis("flat", flat_message)
    if message := problem.describe_optimum():
        return Diagnosis("converged", message)
    if run.is_fallback:
        fix = replace(run.method, optimizer=DEFAULT_OPTIMIZER)
        return Diagnosis("converged", _describe_convergence(run), _("Show plain descent"), fix)
    return _diagnose_oscillation(run) or Diagnosis("converged", _describe_convergence(run))


def _describe_overfitting(run: Run) -> str:
    """Return a sentence if the final held-out cost is far above the training cost."""
    problem = run.problem
    if not isinstance(problem, RegressionProblem) or run.held_out_costs is None:
        return ""
    training_cost, held_out_cost = (
        problem.round_cost_to_zero(float(cost))
        for cost in (
            problem.objective.risk.compute_cost(run.trace.thetas[-1]),
            run.held_out_costs[-1],
        )
    )
    # A run stops just short of a perfect fit, which leaves a tiny cost on both sets of rows.
    if held_out_cost <= _OVERFITTING_RATIO * training_cost + 1e-6 * problem.objective.cost_scale:
        return ""
    return _(
        "But it overfits: the held-out cost is {held_out}, the training cost {training}."
    ).format(held_out=format_number(held_out_cost, 3), training=format_number(training_cost, 3))


def _describe_convergence(run: Run) -> str:
    epochs = round(run.trace.epochs)
    if not epochs:
        return _("The start is already the optimum, so there is nowhere to go.")
    if run.is_fallback:
        message = _(
            "Plain descent cannot finish here, so Newton's method was chosen: "
            "it reaches the optimum within {length}."
        )
    elif run.config.line_search:
        message = _("The run reaches the optimum within {length}, with each α from a line search.")
    elif run.method.schedule and run.config.schedule.is_decaying:
        message = _("The run reaches the optimum within {length}, on a schedule from α = {rate}.")
    elif run.config.optimizer.uses_hessian:
        message = _("Newton's method reaches the optimum within {length}, with α = {rate}.")
    elif run.problem.is_maximization:
        message = _("The climb reaches the maximum within {length}, with α = {rate}.")
    elif run.config.batch_size:
        message = _(
            "Each batch pulls a little off course, "
            "but the run settles at the best fit within {length}, from α = {rate}."
        )
    elif run.problem.is_standardized:
        message = _(
            "The run reaches the best fit within {length}, with x standardized and α = {rate}."
        )
    else:
        message = _("The run reaches the best fit within {length}, with α = {rate}.")
    return message.format(
        length=format_epoch_count(epochs), rate=format_number(run.config.learning_rate, 6)
    )


def _diagnose_divergence(run: Run) -> Diagnosis:
    rate_text = format_number(run.config.learning_rate, 6)
    if run.stability_limit is not None and run.config.learning_rate > run.stability_limit:
        message = _(
            "The run diverges: α = {rate} is above the limit {limit}, "
            "so each step overshoots further than the last."
        ).format(rate=rate_text, limit=format_number(run.stability_limit, 6))
    elif violation := _find_bounds_violation(run):
        message = _(
            "The run diverges: with α = {rate}, the next step takes {symbol} to {value}, "
            "outside its range."
        ).format(
            rate=format_number(run.trace.get_learning_rate(run.trace.last_step), 6),
            symbol=violation[0],
            value=format_number(violation[1]),
        )
    else:
        message = _(
            "The run diverges: α = {rate} is too large for this method, so the steps keep growing."
        ).format(rate=rate_text)
    if run.config.noise and run.method.learning_rate is None:
        return Diagnosis("diverged", message, _("Remove the noise"), replace(run.method, noise=0.0))
    return Diagnosis("diverged", message, _("Use a safe rate"), _reset_learning_rate(run))


def _find_bounds_violation(run: Run) -> tuple[str, float] | None:
    """Return the symbol and value of a parameter that the next step takes out of bounds."""
    trace = run.trace
    with np.errstate(all="ignore"):
        state = compute_steps(run.config, trace.states[:, -1], trace.last_step, 1)[:, 0]
    if run.problem.is_reparameterized:
        return None
    for symbol, value, (low, high) in zip(
        run.problem.list_symbols(), state, run.problem.get_bounds(), strict=False
    ):
        if np.isfinite(value) and not low < value < high:
            return symbol, float(value)
    return None


def _diagnose_oscillation(run: Run) -> Diagnosis | None:
    config = run.config
    if config.batch_size or config.noise or config.line_search:
        return None
    if not _has_direction_reversals(run.trace.thetas[:12]):
        return None
    if run.stability_limit is None:
        message = _("The path zigzags: with α = {rate}, each step overshoots the valley floor.")
    else:
        message = _(
            "The path zigzags: α is {share} of its limit, so each step overshoots the valley floor."
        )
    percent_of_limit = format_percent(run.config.learning_rate / (run.stability_limit or 1))
    message = message.format(
        rate=format_number(run.config.learning_rate, 6), share=percent_of_limit
    )
    if run.method.learning_rate is None:
        return None
    return Diagnosis("zigzag", message, _("Use a gentler rate"), _reset_learning_rate(run))


def _diagnose_unfinished_run(run: Run) -> Diagnosis:
    config, objective, method = run.config, run.problem.objective, run.method
    condition_number = objective.compute_max_curvature(
        config.start
    ) / objective.compute_min_curvature(config.start)
    message_fields = {
        "length": format_epoch_count(round(run.trace.epochs)),
        "rate": format_number(config.learning_rate, 6),
        "ratio": format_count(float(f"{condition_number:.2g}"))
        if condition_number < 1e9
        else format_number(condition_number, 2),
        "share": format_percent(config.learning_rate / (run.stability_limit or 1)),
    }
    if _is_jittering(run):
        message = _(
            "The run does not settle: at a constant α = {rate} it keeps jumping around the optimum."
        )
        fix = replace(_reset_learning_rate(run), decay=None, schedule=None)
        return Diagnosis(
            "jitter", message.format(**message_fields), _("Choose a rate that settles"), fix
        )
    can_standardize = (
        isinstance(problem := run.problem, RegressionProblem)
        and problem.model.intercept
        and not problem.is_standardized
    )
    is_nearly_converged = (
        method.epochs is not None
        and objective.compute_distance_to_optimum(run.trace.thetas[-1]) < 1e-3
    )
    if condition_number < 1e4 and (oscillation := _diagnose_oscillation(run)):
        return oscillation
    if run.trace.costs[-1] > run.trace.costs[0] and method.learning_rate is not None:
        message = _(
            "The run overshoots: with α = {rate}, it is worse after {length} than at the start."
        )
        fix_label, fix = _("Use a gentler rate"), _reset_learning_rate(run)
    elif is_nearly_converged and not needs_decay(config):
        message = _("The run is very close after {length}, but has not quite converged.")
        fix_label, fix = _("Run until it converges"), replace(method, epochs=None)
    elif (
        method.learning_rate is not None
        and condition_number < 1e4
        and _is_learning_rate_too_small(run)
    ):
        message = (
            _("The run crawls: α is only {share} of its limit, so it is unfinished after {length}.")
            if run.stability_limit
            else _("The run crawls: α = {rate} is so small that it is unfinished after {length}.")
        )
        fix_label, fix = _("Use a quicker rate"), _reset_learning_rate(run)
    elif can_standardize and condition_number > _ILL_CONDITIONED_THRESHOLD:
        message = _(
            "The run crawls along a narrow valley, {ratio} times steeper across than along, "
            "and is unfinished after {length}."
        )
        fix_label = _("Standardize x")
        fix = replace(_reset_learning_rate(run), standardize=True, start=None)
    elif needs_decay(config) and config.has_constant_rate:
        message = _("The run has not converged after {length} at a constant α = {rate}.")
        fix_label, fix = (
            _("Run until it converges"),
            replace(_reset_learning_rate(run), decay=None, schedule=None),
        )
    elif method.epochs is not None:
        message = _("The run is still on its way after {length}.")
        fix_label, fix = _("Run until it converges"), replace(method, epochs=None)
    else:
        message = (
            _(
                "The run is unfinished at the cap of {length}: "
                "its valley is {ratio} times steeper across than along."
            )
            if condition_number > _ILL_CONDITIONED_THRESHOLD
            else _("The run is unfinished at the cap of {length}: its steps are too short.")
        )
        fix_label = _("Use Newton's method")
        fix = OptimizerSettings(optimizer="newton", standardize=True, seed=method.seed)
    return Diagnosis("crawl", message.format(**message_fields), fix_label, fix)


def _is_jittering(run: Run) -> bool:
    """Return whether the cost has plateaued while the iterates jump around the optimum."""
    config, trace, objective = run.config, run.trace, run.problem.objective
    adaptive, min_cost = config.optimizer.adaptive, objective.min_cost
    # AdaGrad's steps shrink by themselves, and a stable linear iteration always converges.
    if (
        not config.has_constant_rate
        or run.stability_limit
        or (adaptive and not adaptive.needs_decay)
    ):
        return False
    # Momentum rings for a few times 1/(1 − β) steps, even in a run that converges.
    memory = 1 / (1 - config.beta) if "v" in config.optimizer.state_names else 1
    if min_cost is None or trace.last_step < max(_MIN_JITTER_STEPS, 20 * memory):
        return False
    window = trace.last_step // 4
    earlier, recent = np.split(trace.costs[-2 * window :] - min_cost, 2)
    thetas = trace.thetas[-window :: max(window // 500, 1) | 1]
    with np.errstate(all="ignore"):
        distances = objective.compute_distance_to_optimum(thetas)
        mean_distance = objective.compute_distance_to_optimum(thetas.mean(axis=0))
        return bool(recent.mean() > 0.7 * earlier.mean() and mean_distance < 0.6 * distances.max())


def _is_learning_rate_too_small(run: Run) -> bool:
    if run.stability_limit is not None:
        return run.config.learning_rate < 0.05 * run.stability_limit
    max_curvature = run.problem.objective.compute_max_curvature(
        run.config.start, run.config.batch_size
    )
    if not run.config.optimizer.adaptive:
        return run.config.learning_rate * max_curvature < 0.02
    return run.config.learning_rate < 0.2 * choose_learning_rate(run.config)


def _has_direction_reversals(thetas: Array) -> bool:
    """Return whether at least two steps have a negative dot product with the previous step."""
    steps = np.diff(thetas, axis=0)
    steps = steps / (np.abs(steps).max(initial=0) or 1)
    return int(((steps[1:] * steps[:-1]).sum(axis=1) < -1e-4).sum()) >= 2


def _reset_learning_rate(run: Run) -> OptimizerSettings:
    """Return the run's settings with an automatic learning rate, epoch count and half-life."""
    standardize = run.problem.is_standardized if run.problem.is_linear_model else None
    return replace(
        run.method, learning_rate=None, epochs=None, half_life=None, standardize=standardize
    )
