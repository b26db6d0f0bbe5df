"""Says how a descent on a typed function ended, when no optimum is known."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_epoch_count, format_number
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER
from gd_visualizer.reports.rate_diagnosis import diagnose_rate_settings
from gd_visualizer.reports.verdict import Diagnosis
from gd_visualizer.runs.function_ending import classify_ending, find_lower_minimum
from gd_visualizer.runs.run import Run


def diagnose_function_run(run: Run, problem: FunctionProblem) -> Diagnosis:
    """`run` must have finished."""
    method, kind = run.method, classify_ending(run, problem).kind
    fields = {
        "point": format_point(problem, run.trace.thetas[-1]),
        "value": format_value(problem, float(run.trace.costs[-1])),
        "length": format_epoch_count(round(run.trace.epochs)),
        "rate": format_number(run.config.learning_rate, 6),
    }
    if kind == "minimum":
        return _diagnose_minimum(run, problem, fields)
    if kind == "unfinished" and not run.trace.last_step:
        return Diagnosis("guess", _("No steps are taken: this is only the starting guess."))
    if kind == "unfinished" and not run.config.noise and (diagnosis := diagnose_rate_settings(run)):
        return diagnosis
    has_minimum = problem.objective.estimate_optimum(run.config.start) is not None
    automatic = replace(method, learning_rate=None, epochs=None, half_life=None)
    fix_label, fix = _("Use a safe rate"), automatic
    if kind in ("saddle", "maximum"):
        message = (
            _(
                "The run stops at a saddle, {point}: "
                "the slope is 0, but f falls in another direction."
            )
            if kind == "saddle"
            else _("The run stops at a local maximum, {point}, where the slope is 0 too.")
        )
    elif kind == "unbounded":
        message = _(
            "The run diverges: f is unbounded below in this direction, so it falls forever."
        )
    elif kind == "undefined":
        message = _("The run leaves the function's domain: f is undefined one step after {point}.")
    elif kind == "diverged":
        message = _(
            "The run diverges: α = {rate} is too large for this method, so the steps keep growing."
        )
    elif run.config.noise:
        message = _describe_noisy_ending(run)
        fix_label, fix = _("Remove the noise"), replace(method, noise=0.0)
    elif kind == "plateau" and not has_minimum:
        message = _("The run is on a plateau at {point}: f levels off, with no minimum downhill.")
    elif kind == "plateau":
        message = _(
            "The run is on a plateau at {point} after {length}: "
            "the slope is almost 0, but no minimum is here."
        )
        fix_label = _("Run until it converges")
    elif _is_bouncing(run):
        message = _("The run does not settle: with α = {rate}, it keeps jumping to and fro.")
        fix_label = _("Choose a rate that settles")
    else:
        message = _("The run is unfinished after {length}, at {point} with f = {value}.")
        fix_label = _("Run until it converges")
        if automatic == method and not run.config.optimizer.uses_hessian:
            fix_label, fix = (
                _("Use Newton's method"),
                replace(automatic, optimizer="newton", schedule=None, decay=None),
            )
    if not has_minimum or fix == method or kind in ("saddle", "maximum"):
        return Diagnosis(_get_kind_name(kind), message.format(**fields))
    return Diagnosis(_get_kind_name(kind), message.format(**fields), fix_label, fix)


def format_point(problem: FunctionProblem, point: Array) -> str:
    """Return "x = 1" or "(1, 2)", without the digits that convergence leaves uncertain."""
    resolution = 1e-7 * problem.objective.scale
    texts = [format_number(value * (abs(value) > resolution), 4) for value in point.tolist()]
    return (
        f"({', '.join(texts)})" if len(texts) > 1 else f"{problem.list_symbols()[0]} = {texts[0]}"
    )


def format_value(problem: FunctionProblem, value: float) -> str:
    return format_number(value * (abs(value) > 1e-14 * problem.objective.cost_scale), 5)


def _describe_noisy_ending(run: Run) -> str:
    """Return a message template, which depends on whether the rate has decayed tenfold."""
    final_rate = run.trace.get_learning_rate(run.trace.last_step)
    if run.config.schedule.is_decaying and 10 * final_rate <= run.config.learning_rate:
        return _(
            "The schedule shrinks the noisy steps: "
            "after {length} the run is near {point}, with f = {value}."
        )
    return _("The noise keeps the run moving: after {length} it is near {point}, with f = {value}.")


def _is_bouncing(run: Run) -> bool:
    """Return whether the last steps still move, but no longer lower the value."""
    trace, window = run.trace, run.trace.last_step // 4
    if window < 10 or not run.config.has_constant_rate:
        return False
    earlier_costs, recent_costs = np.split(trace.costs[-2 * window :], 2)
    thetas = trace.thetas[-window:]
    path_length = np.abs(np.diff(thetas, axis=0)).sum()
    is_going_nowhere = 5 * np.abs(thetas[-1] - thetas[0]).sum() < path_length
    margin = 0.1 * np.ptp(recent_costs) + 1e-12 * abs(recent_costs[0])
    return bool(is_going_nowhere and recent_costs.mean() >= earlier_costs.mean() - margin)


def _get_kind_name(kind: str) -> str:
    return "crawl" if kind == "unfinished" else kind


def _diagnose_minimum(run: Run, problem: FunctionProblem, fields: dict[str, str]) -> Diagnosis:
    if (lower := find_lower_minimum(run, problem)) is not None:
        message = _(
            "The run reaches a local minimum, f = {value} at {point}; "
            "a lower one, {lower_value}, is at {lower_point}."
        )
        fields |= {
            "lower_value": format_value(problem, lower.value),
            "lower_point": format_point(problem, lower.point),
        }
    elif run.is_fallback:
        message = _(
            "Plain descent cannot finish here, so Newton's method was chosen: "
            "it reaches a local minimum, f = {value} at {point}."
        )
    else:
        message = _("The run reaches a local minimum, f = {value} at {point}, within {length}.")
    if not run.is_fallback:
        return Diagnosis("converged", message.format(**fields))
    fix = replace(run.method, optimizer=DEFAULT_OPTIMIZER)
    return Diagnosis("converged", message.format(**fields), _("Show plain descent"), fix)
