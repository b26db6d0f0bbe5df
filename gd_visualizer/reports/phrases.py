"""Short phrases about a run and its data, shared by the GUI and the CLI."""

import re
from itertools import groupby

import numpy as np

from gd_visualizer.common.i18n import N_, _, ngettext
from gd_visualizer.common.number_format import (
    format_count,
    format_date,
    format_fixed_width,
    format_number,
    format_percent,
)
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.skipped_rows import SKIP_REASONS, SkipReason
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.result import Result

SKIP_REASON_NAMES: dict[SkipReason, str] = {
    "missing": N_("missing value"),
    "text": N_("not a number"),
    "code": N_("missing-value code"),
    "aggregate": N_("total or statistic"),
    "other_table": N_("another table"),
    "malformed": N_("wrong number of values"),
    "hidden": N_("hidden in the sheet"),
    "excluded": N_("excluded"),
}


def format_parameters(problem: Problem, parameters: Array) -> str:
    """Return "symbol = value" for each of `parameters`, which are in data units."""
    return ",  ".join(
        f"{symbol} = {problem.format_parameter(index, float(parameters[index]))}"
        for index, symbol in enumerate(problem.list_symbols())
    )


def format_fit_metrics(
    problem: RegressionProblem,
    theta: Array,
    cost: float,
    is_brief: bool = False,
    threshold: float = 0.5,
) -> str:
    """With `is_brief`, a negative R² is omitted: it means only "worse than the mean of y"."""
    metrics = problem.compute_fit_metrics(theta, cost, threshold)
    if problem.is_classification:
        return _("accuracy {accuracy},  ℓ = {height}").format(
            accuracy=format_percent(metrics["accuracy"] or 0, trim=False),
            height=format_number(metrics["log_likelihood"] or 0, 5, trim=False),
        )
    rmse = "RMSE = " + format_number(metrics["rmse"] or 0, trim=False)
    r_squared = metrics["r_squared"]
    if r_squared is None or (is_brief and r_squared < 0):
        return rmse
    parts = f"R² = {format_fixed_width(r_squared, 1)}", rmse
    return ",  ".join(reversed(parts) if is_brief else parts)  # RMSE stays still when R² appears


def predict_value(problem: RegressionProblem, theta: Array, x: tuple[float, ...]) -> float:
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(problem.objective.predict_output(theta, np.array([x]))[0]))


def format_prediction(problem: RegressionProblem, theta: Array, x: tuple[float, ...]) -> str:
    """Return the input `x` and its prediction with their units, such as "72 °F → 1.821 GW"."""
    data, value = problem.data, predict_value(problem, theta, x)
    input_texts = _format_inputs(data, x)
    input_texts = input_texts[:4] + ["…"] * (len(input_texts) > 4)
    if problem.is_classification:
        return f"{', '.join(input_texts)} → p = {format_fixed_width(value, 1)}"
    scale = max(abs(value), problem.objective.target_scale)
    text = format_date(value) if data.target.kind == "date" else format_fixed_width(value, scale)
    return f"{', '.join(input_texts)} → {_append_unit(data, data.target, text)}"


def format_value(column: Column, value: float, digits: int = 12) -> str:
    return format_date(value) if column.kind == "date" else format_number(value, digits)


def format_axis_title(data: Dataset, column: Column) -> str:
    name = data.translate_text(column.name)
    if not column.levels or column.category not in ("", column.name):
        return name
    levels = [data.translate_text(level) for level in column.levels]
    return f"{name} (0 = {levels[0]}, 1 = {levels[1]})"


def format_playback_position(result: Result, epoch: float) -> str:
    """Return `epoch` out of the total, with the batch number in a mini-batch run."""
    steps_per_epoch = result.run.config.steps_per_epoch
    completed_epochs, batch_index = divmod(int(epoch * steps_per_epoch + 1e-6), steps_per_epoch)
    text = _("epoch {done} / {total}").format(
        done=format_count(completed_epochs), total=format_count(np.ceil(result.epochs))
    )
    if steps_per_epoch == 1 or epoch >= result.epochs:
        return text
    return text + " · " + _("batch {batch}").format(batch=format_count(batch_index + 1))


def format_row_count(data: Dataset) -> str:
    return ngettext("{count} row", "{count} rows", data.row_count).format(
        count=format_count(data.row_count)
    )


def describe_skipped_rows(data: Dataset, max_lines: int = 3) -> str:
    """Return the number of skipped rows for each reason, with up to `max_lines` line numbers."""
    if not data.skipped_count:
        return ""
    counts, parts = dict(data.unused_line_counts), []
    for reason in filter(counts.__contains__, SKIP_REASONS):
        rows = [row for row in data.skipped_rows if row.reason == reason and row.line_number]
        lines = [str(row.line_number) for row in rows[:max_lines]]
        parts.append(f"{_(SKIP_REASON_NAMES[reason])} ×{format_count(counts[reason])}")
        if lines:
            text = ", ".join(lines + ["…"] * (counts[reason] > len(lines)))
            parts[-1] += " " + ngettext("(line {lines})", "(lines {lines})", counts[reason]).format(
                lines=text
            )
    return ngettext(
        "{count} row was skipped: {reasons}.",
        "{count} rows were skipped: {reasons}.",
        data.skipped_count,
    ).format(count=format_count(data.skipped_count), reasons="; ".join(parts))


def _format_inputs(data: Dataset, x: tuple[float, ...]) -> list[str]:
    """Return each value of `x` with its unit, or one level for the indicators of a category."""
    texts = []
    for category, group in groupby(
        zip(data.features, x, strict=False), lambda pair: pair[0].category
    ):
        pairs = list(group)
        if category and sorted(value for _column, value in pairs if value) in ([], [1]):
            column, value = max(pairs, key=lambda pair: pair[1])
            texts.append(data.translate_text(column.levels[int(value)]))
        else:
            texts += [
                _append_unit(data, column, format_value(column, value)) for column, value in pairs
            ]
    return texts


def _append_unit(data: Dataset, column: Column, text: str) -> str:
    """Return `text` with the unit, if any, that is in brackets at the end of the column's name."""
    unit = re.search(r"[(\[]([^()\[\]]{1,12})[)\]]\s*$", data.translate_text(column.name))
    return f"{text} {unit[1]}" if unit and column.kind == "number" else text
