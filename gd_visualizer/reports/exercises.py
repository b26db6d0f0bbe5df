"""Evaluates a scene's goal and question against its run."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number, parse_formatted_number
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.reports.quantities import list_quantities
from gd_visualizer.runs.result import Result

_ZERO_TOLERANCE = 1e-6  # relative to the start; a run stops about this short of an exact 0


@dataclass(frozen=True)
class Answer:
    """A typed number from `low` to `high` is correct."""

    text: str
    low: float
    high: float

    def compare_number(self, value: float) -> str:
        """Return the feedback for the typed `value`."""
        if self.low <= value <= self.high:
            return _("Correct: {value}").format(value=self.text)
        return _("Too low; try again.") if value < self.low else _("Too high; try again.")


def compute_answer(question: Question, result: Result) -> Answer | None:
    """Return None if the run is incomplete, lacks the quantity, or has no finite value for it."""
    quantity, trace = list_quantities(result).get(question.quantity), result.run.trace
    if quantity is None or trace.outcome == "running":
        return None
    if trace.outcome == "diverged" and (question.epoch is None or question.epoch > trace.epochs):
        return None
    step = trace.last_step if question.epoch is None else trace.get_step_at_epoch(question.epoch)
    with np.errstate(all="ignore"):
        value = quantity.compute_value(step)
        scale = max(abs(quantity.compute_value(index)) for index in (0, min(1, step)))
    if not abs(value) < 1e290:
        return None
    if trace.outcome == "converged" and abs(value) < _ZERO_TOLERANCE * scale:
        return Answer("0", -_ZERO_TOLERANCE * scale, _ZERO_TOLERANCE * scale)
    text = format_number(value)
    # The displayed answer is always accepted, whatever the tolerance.
    margin = max(question.tolerance * abs(value), abs(parse_formatted_number(text) - value))
    margin += 1e-12 * abs(value)
    return Answer(text, value - margin, value + margin)


def is_goal_reached(goal: Goal, result: Result, step: int) -> bool:
    if (quantity := list_quantities(result).get(goal.quantity)) is None:
        return False
    with np.errstate(all="ignore"):
        value = quantity.compute_value(step)
    return value < goal.value if goal.relation == "below" else value > goal.value


def describe_goal(goal: Goal, result: Result, is_reached: bool) -> str:
    """Return a phrase such as "Goal: cost < 0.2"; empty if the run lacks the quantity."""
    if (quantity := list_quantities(result).get(goal.quantity)) is None:
        return ""
    sign = "<" if goal.relation == "below" else ">"
    template = _("✓ Goal reached: {condition}") if is_reached else _("Goal: {condition}")
    return template.format(condition=f"{quantity.name} {sign} {format_number(goal.value, 10)}")
