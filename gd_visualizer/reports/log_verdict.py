"""The verdict on a training log, as a sentence, JSON, a report and a page of formulas."""

from typing import Any

import numpy as np

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.common.number_format import format_count, format_number
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.optimization.loop_fit import MAX_ROW_ERROR
from gd_visualizer.model.formula import (
    FormulaPage,
    make_cell,
    make_current_value,
    make_optimal_value,
    make_tex,
    make_text,
)
from gd_visualizer.problems.mistake_specs import MISTAKE_SPECS
from gd_visualizer.reports.summaries import align_fields
from gd_visualizer.runs.log_check import LogCheck

ROLE_NAMES: dict[Role, str] = {
    "epoch": N_("epoch"),
    "cost": N_("cost"),
    "weight": N_("weight"),
    "bias": N_("intercept"),
    "ignored": N_("ignored"),
}
_MAX_LISTED_FIELDS = 8


def describe_verdict(check: LogCheck) -> str:
    """Return one sentence."""
    epoch = format_count(check.first_difference or 0)
    if check.verdict == "unexplained":
        return _(
            "Unexplained: the log leaves a correct run at epoch {epoch}, and no known mistake "
            "reproduces it; only plain full-batch descent on this data can be checked."
        ).format(epoch=epoch)
    if check.verdict == "mistake":
        first, *others = (_(MISTAKE_SPECS[name].description) for name in check.mistakes)
        if others:
            return _("The loop has a mistake: either {mistake}, or {other}.").format(
                mistake=first, other=others[0]
            )
        return _("The loop has a mistake: {mistake}.").format(mistake=first)
    fields = {
        "rate": format_number(check.learning_rate or 0, 8),
        "limit": format_number(check.rate_limit, 6),
    }
    if check.is_diverging and check.learning_rate:
        return _(
            "The loop is correct, but it diverges: α = {rate} is above the limit {limit}, "
            "so each step overshoots further than the last."
        ).format(**fields)
    if check.is_diverging:
        return _("The loop is correct, but it diverges: its α is above the limit {limit}.").format(
            **fields
        )
    if check.learning_rate is None:
        return _("The log matches a correct loop, but shows too little to tell its rate.")
    if check.cost_convention is None:
        return _("The loop is correct, with α = {rate} if its cost is the MSE.").format(**fields)
    return _("The loop is correct, with α = {rate} and the cost {cost}.").format(
        cost=COST_CONVENTIONS[check.cost_convention].title, **fields
    )


def build_check_json(check: LogCheck) -> dict[str, Any]:
    start = check.start
    return {
        "verdict": check.verdict,
        "mistake": next(iter(check.mistakes), None),
        "lr": check.learning_rate,
        "cost_convention": check.cost_convention,
        "first_difference": check.first_difference,
        "message": describe_verdict(check),
        "start": None if start is None else start.tolist(),
        "standardized": check.problem.is_standardized,
        "diverges": check.is_diverging,
        "fields": [
            {"name": name, "role": role}
            for name, role in zip(check.table.names, check.roles, strict=True)
        ],
        "lines": len(check.log.epochs),
    }


def format_check_report(check: LogCheck) -> str:
    return "\n".join([*align_fields(list_details(check)), "", describe_verdict(check)])


def list_details(check: LogCheck) -> dict[str, str]:
    """Return what was read and inferred, by heading."""
    pairs = zip(list_field_names(check.table.names), check.roles, strict=True)
    fields = [f"{name} → {_(ROLE_NAMES[role])}" for name, role in pairs]
    details = {
        _("Read as"): ", ".join(
            fields[:_MAX_LISTED_FIELDS] + ["…"] * (len(fields) > _MAX_LISTED_FIELDS)
        )
    }
    if check.learning_rate is not None:
        details[_("Learning rate")] = format_number(check.learning_rate, 8)
    if check.cost_convention is not None:
        details[_("Cost")] = COST_CONVENTIONS[check.cost_convention].title
    if (start := check.start) is not None:
        values = [format_number(value) for value in start[:_MAX_LISTED_FIELDS]]
        symbols = check.problem.list_axis_symbols()
        details[_("Start")] = ", ".join(f"{s} = {v}" for s, v in zip(symbols, values, strict=False))
    if check.problem.is_standardized:
        details[_("Standardized")] = _("yes")
    if texts := format_difference(check):
        heading = _("Epoch {epoch}").format(epoch=format_count(check.first_difference or 0))
        details[heading] = _("logged {logged}; a correct run has {expected}").format(
            logged=texts[0], expected=texts[1]
        )
    return details


def list_field_names(names: tuple[str, ...]) -> list[str]:
    return [
        name or _("number {position}").format(position=index) for index, name in enumerate(names, 1)
    ]


def format_difference(check: LogCheck) -> tuple[str, str] | None:
    """Return the logged and the correct value that differ most at `first_difference`."""
    if check.first_difference is None:
        return None
    row = check.log.select_rows(np.flatnonzero(check.log.epochs == check.first_difference))
    with np.errstate(all="ignore"):
        expected = check.reference.predict_values(row.epochs)[0, 0]
        errors = np.abs(expected - row.values[0]) / row.tolerances[0]
        errors = np.nan_to_num(errors, nan=0)
        # A wrong parameter is the cause, and a wrong cost only its effect.
        index = int((errors[:-1] if errors[:-1].max() > MAX_ROW_ERROR else errors).argmax())
        values = row.values[0, index], expected[index]
        ratio = np.nan_to_num(np.abs(values).max() / abs(values[0] - values[1]), nan=1)
    digits = int(np.clip(np.log10(max(ratio, 1)) + 3, 4, 12))
    symbol = [*check.problem.list_axis_symbols(), _("cost")][index]
    logged, correct = (
        f"{symbol} = {format_number(value, digits) if np.isfinite(value) else '∞'}"
        for value in values
    )
    return logged, correct


def build_check_page(check: LogCheck) -> FormulaPage:
    """Return the verdict, a mistake's wrong and right formulas side by side, and the details."""
    page: FormulaPage = [[make_cell(9, make_text(describe_verdict(check)))]]
    if check.mistakes:
        spec = MISTAKE_SPECS[check.mistakes[0]]
        page += (
            [
                make_cell(8, make_current_value("✗"), make_tex(wrong)),
                make_cell(8, make_optimal_value("✓"), make_tex(right)),
            ]
            for wrong, right in zip(spec.wrong_tex, spec.right_tex, strict=True)
        )
    first, *others = (f"{heading}: {text}" for heading, text in list_details(check).items())
    difference = [others.pop()] if check.first_difference is not None else []
    for priority, texts in ((7, difference), (5, others), (6, [first])):
        page += [[make_cell(priority, make_text(text)) for text in texts]] * bool(texts)
    return page
