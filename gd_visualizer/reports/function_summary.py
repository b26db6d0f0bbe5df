"""The output of `minimize`: one JSON object, or a human-readable report."""

from math import hypot
from typing import Any

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.reports import summaries
from gd_visualizer.reports.tables import compute_log_rows, select_log_steps
from gd_visualizer.runs.function_ending import classify_ending
from gd_visualizer.runs.run import Run


def build_minimize_json(
    run: Run, problem: FunctionProblem, view: DisplaySettings
) -> dict[str, Any]:
    log_rows = []
    if view.log_interval:
        log_rows = compute_log_rows(run, select_log_steps(run, view.log_interval)).tolist()
    ending = classify_ending(run, problem)
    return summaries.build_common_fields(run) | {
        "function": problem.model.expression,
        "variables": problem.list_symbols(),
        "point": run.trace.thetas[-1].tolist(),
        "value": float(run.trace.costs[-1]),
        "gradient_norm": _compute_gradient_norm(run),
        "point_type": ending.point_type,
        "ending": ending.kind,
        "log": [{"epoch": round(row[0]), "value": row[1], "point": row[2:]} for row in log_rows],
    }


def format_minimize_report(run: Run, problem: FunctionProblem, view: DisplaySettings) -> str:
    def format_state(point: Array, value: float) -> str:
        pairs = zip([*problem.list_symbols(), "f"], [*point.tolist(), value], strict=True)
        return ",  ".join(f"{name} = {format_number(number, 8)}" for name, number in pairs)

    thetas, costs = run.trace.thetas, run.trace.costs
    fields = {
        _("Function"): f"{problem.score_title} = {problem.model.expression}",
        _("Optimizer"): _(run.optimizer_spec.name),
        _("Learning rate"): summaries.format_learning_rate(run),
        _("Start"): format_state(thetas[0], float(costs[0])),
        _("Descent"): format_state(thetas[-1], float(costs[-1])),
        _("Gradient norm"): format_number(_compute_gradient_norm(run), 3),
    }
    lines = [*summaries.format_log_lines(run, view), *summaries.align_fields(fields)]
    return "\n".join([*lines, "", summaries.describe_outcome(run, include_fix=True)])


def _compute_gradient_norm(run: Run) -> float:
    gradient = run.problem.objective.compute_gradient(run.trace.thetas[-1])
    return hypot(*np.nan_to_num(gradient, nan=1e300, posinf=1e300, neginf=-1e300))
