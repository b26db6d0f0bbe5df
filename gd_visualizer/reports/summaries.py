"""The output of `fit`, as JSON or as a report, and the parts that every command shares."""

from typing import Any
from unicodedata import east_asian_width

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_epoch_count, format_number
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS, format_strengths
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports import classification_summary, equations, phrases, uncertainty_summary
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.tables import compute_log_rows, list_log_headings, select_log_steps
from gd_visualizer.runs.run import Run


def build_fit_json(run: Run, problem: RegressionProblem, view: DisplaySettings) -> dict[str, Any]:
    def split_parameters(values: Array | list[float]) -> dict[str, Any]:
        bias = float(values[-1]) if problem.model.intercept else 0.0
        return {"weights": [*map(float, values[: problem.weight_count])], "bias": bias}

    theta, exact_solution = run.trace.thetas[-1], problem.exact_solution
    cost = float(run.trace.costs[-1])
    data_term, penalty = map(float, problem.split_costs(theta, np.array(cost)))
    log_rows = (
        compute_log_rows(run, select_log_steps(run, view.log_interval)).tolist()
        if view.log_interval
        else []
    )
    return build_common_fields(run) | {
        "x": [column.name for column in problem.data.features],
        "y": problem.data.target.name,
        "levels": list(problem.data.target.levels) or None,
        "lr_limit": run.stability_limit,
        "best_lr": run.best_learning_rate,
        "standardized": problem.is_standardized,
        **split_parameters(run.get_parameters(run.trace.last_step)),
        "cost": problem.round_cost_to_zero(cost),
        "data_term": problem.round_cost_to_zero(data_term),
        "penalty": penalty,
        **{name: dict(problem.model.penalties).get(name, 0.0) for name in PENALTY_SPECS},
        "held_out_cost": problem.held_out_risk
        and _clamp_to_finite(problem.held_out_risk.compute_cost(theta)),
        **problem.compute_fit_metrics(theta, cost, view.threshold),
        "exact": None
        if exact_solution is None
        else split_parameters(exact_solution) | {"cost": problem.min_cost},
        "polynomial": problem.polynomial
        and {
            "center": problem.polynomial.center,
            "scale": problem.polynomial.scale,
            "coefficients": problem.polynomial.compute_coefficients(theta).tolist(),
        },
        **uncertainty_summary.build_json_fields(run),
        **classification_summary.build_json_fields(run, view),
        "prediction": view.prediction_input
        and phrases.predict_value(problem, theta, view.prediction_input),
        "log": [
            {"epoch": round(row[0]), "cost": row[1], **split_parameters(row[2:])}
            for row in log_rows
        ],
    }


def format_fit_report(run: Run, problem: RegressionProblem, view: DisplaySettings) -> str:
    data, theta = problem.data, run.trace.thetas[-1]
    lines = format_log_lines(run, view)
    fields = {
        _("Data"): f"{data.translate_text(data.title)}, {phrases.format_row_count(data)}",
        "x": ", ".join(phrases.format_axis_title(data, column) for column in data.features),
        "y": phrases.format_axis_title(data, data.target),
        _("Learning rate"): format_learning_rate(run),
        _("Standardized"): _("yes") if problem.is_standardized else _("no"),
    }
    if definition := equations.format_variable(problem):
        fields[_("Variable")] = definition
    fields[_("Descent")] = _format_fit(
        run, problem, theta, run.get_parameters(run.trace.last_step), float(run.trace.costs[-1])
    )
    if problem.exact_solution is not None and problem.objective.optimum is not None:
        fields[_("Exact fit")] = _format_fit(
            run, problem, problem.objective.optimum, problem.exact_solution, problem.min_cost or 0
        )
    if problem.penalties:
        data_term, penalty = problem.split_costs(theta, run.trace.costs[-1])
        fields[_("Data term")] = format_number(problem.round_cost_to_zero(float(data_term)), 8)
        strengths = format_strengths(problem.model)
        fields[_("Penalty")] = f"{format_number(float(penalty), 8)} ({strengths})"
    fields[_("Quality")] = phrases.format_fit_metrics(
        problem, theta, float(run.trace.costs[-1]), threshold=view.threshold
    )
    fields |= uncertainty_summary.build_report_fields(run)
    fields |= classification_summary.build_report_fields(run, view)
    if problem.held_out_risk:
        fields[_("Held-out cost")] = format_number(
            _clamp_to_finite(problem.held_out_risk.compute_cost(theta)), 7
        )
    if view.prediction_input:
        fields[_("Prediction")] = phrases.format_prediction(problem, theta, view.prediction_input)
    return "\n".join([*lines, *align_fields(fields), "", describe_outcome(run, include_fix=True)])


def format_log_lines(run: Run, view: DisplaySettings) -> list[str]:
    """Return the table of every `view.log_interval` epochs and a blank line, if it is set."""
    if not view.log_interval:
        return []
    rows = compute_log_rows(run, select_log_steps(run, view.log_interval)).tolist()
    return [
        "".join(f"{heading:>16}" for heading in list_log_headings(run, view.theta_notation)),
        *(f"{row[0]:16.0f}" + "".join(map(_format_log_cell, row[1:])) for row in rows),
        "",
    ]


def describe_outcome(run: Run, include_fix: bool = False) -> str:
    """Return the diagnosis and any warnings; with `include_fix`, also the suggested fix."""
    diagnosis = diagnose_run(run)
    sentences = [diagnosis.message, run.problem.describe_flat_directions()]
    if include_fix and diagnosis.fix and run.trace.outcome != "converged":
        sentences.append(_("Try this: {fix}.").format(fix=diagnosis.fix_label))
    data = run.problem.data
    sentences += ["" if data.is_built_in else data.source, phrases.describe_skipped_rows(data)]
    return " ".join(dict.fromkeys(filter(None, sentences)))


def build_common_fields(run: Run) -> dict[str, Any]:
    return {
        "rows": run.problem.data.row_count,
        "skipped": run.problem.data.skipped_count,
        "unused_lines": dict(run.problem.data.unused_line_counts),
        "status": run.trace.outcome,
        "message": describe_outcome(run),
        "epochs": int(np.ceil(run.trace.epochs)),
        "optimizer": run.optimizer_name,
        "lr": run.config.learning_rate,
        "half_life": run.config.half_life,
        "schedule": run.schedule_name,
        "line_search": run.line_search_name,
        "noise": run.config.noise,
    }


def format_learning_rate(run: Run) -> str:
    """Return the rate, with its schedule, line search, or stability limit and best value."""
    text = format_number(run.config.learning_rate, 6)
    names = [_(run.schedule_spec.name)] * bool(
        run.method.schedule and run.config.schedule.is_decaying
    )
    if search_spec := run.line_search_spec:
        if not search_spec.line_search.is_bounded_by_rate:
            return _(search_spec.name)
        names.append(_(search_spec.name))
    if names:
        return f"{text} ({', '.join(names)})"
    if run.stability_limit is None or run.best_learning_rate is None:
        return text
    return (
        text
        + " "
        + _("(limit {limit}; best for {length}: {best})").format(
            limit=format_number(run.stability_limit, 6),
            length=format_epoch_count(run.epoch_count),
            best=format_number(run.best_learning_rate, 6),
        )
    )


def _format_fit(
    run: Run, problem: RegressionProblem, theta: Array, values: Array, cost: float
) -> str:
    """Return the hypothesis for `theta`, whose parameters in data units are `values`."""
    if not equations.uses_centered_form(problem):
        return format_solution(run, values, cost)
    cost_text = format_number(problem.round_cost_to_zero(cost), 8)
    return f"{equations.format_equation(problem, theta)},  {problem.score_symbol} = {cost_text}"


def format_solution(run: Run, values: Array, cost: float) -> str:
    problem = run.problem
    if run.trace.outcome == "converged" and isinstance(problem, RegressionProblem):
        # Where the exact value is 0, a convergence error below the printed precision prints as 0.
        values = np.where(
            (problem.exact_solution == 0) & (np.abs(values) < 1e-8 * problem.parameter_scales),
            0,
            values,
        )
    score = float(problem.convert_cost_to_score(np.array(problem.round_cost_to_zero(cost))))
    pairs = zip(
        [*problem.list_symbols(), problem.score_symbol],
        [*problem.round_parameters_to_zero(values), score],
        strict=True,
    )
    digits = max(
        8, equations.count_raw_digits(problem) if isinstance(problem, RegressionProblem) else 0
    )
    return ",  ".join(f"{name} = {format_number(value, digits)}" for name, value in pairs)


def _format_log_cell(value: float) -> str:
    return f"{value:16.6f}" if abs(value) < 1e8 and not 0 < abs(value) < 1e-6 else f"{value:16.6e}"


def align_fields(fields: dict[str, str]) -> list[str]:
    width = max(map(_measure_terminal_width, fields)) + 2
    return [
        name + " " * (width - _measure_terminal_width(name)) + value
        for name, value in fields.items()
    ]


def _measure_terminal_width(text: str) -> int:
    """Return the width of `text` in terminal columns. A Hangul syllable takes two."""
    return sum(1 + (east_asian_width(character) == "W") for character in text)


def _clamp_to_finite(value: Array) -> float:
    return float(np.nan_to_num(value, nan=1e300))
