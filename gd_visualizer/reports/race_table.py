"""One row for each optimizer of a race: its steps, final value and outcome."""

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.common.number_format import format_count, format_number
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.reports.function_diagnosis import format_value
from gd_visualizer.runs.function_ending import classify_ending
from gd_visualizer.runs.run import Run

_OUTCOME_NAMES = {
    "running": N_("running"),
    "converged": N_("converged"),
    "unfinished": N_("unfinished"),
    "diverged": N_("diverged"),
    "minimum": N_("minimum"),
    "saddle": N_("saddle"),
    "maximum": N_("maximum"),
    "plateau": N_("plateau"),
    "unbounded": N_("unbounded"),
    "undefined": N_("out of domain"),
}


def list_race_headings(run: Run) -> list[str]:
    return [_("Optimizer"), "α", _("steps"), run.problem.score_symbol, _("outcome")]


def format_race_row(run: Run) -> list[str]:
    problem, trace, cost = run.problem, run.trace, float(run.trace.costs[-1])
    outcome: str = trace.outcome
    value = problem.format_score(cost)
    if isinstance(problem, FunctionProblem) and outcome != "running":
        outcome, value = classify_ending(run, problem).kind, format_value(problem, cost)
    spec, search = run.optimizer_spec, run.config.line_search
    rate = format_number(run.config.learning_rate)
    if search is not None:
        rate = f"≤ {rate}" if search.is_bounded_by_rate else ""
    name = _((problem.is_maximization and spec.ascent_name) or spec.name)
    return [name, rate, format_count(trace.last_step), value, _(_OUTCOME_NAMES[outcome])]
