"""A classifier's class names and confusion counts, as text and as a command's output."""

from dataclasses import asdict
from typing import Any

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_number, format_percent
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.confusion import Confusion, Ratio
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.problems.classification import count_confusion
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.run import Run


def list_class_names(data: Dataset) -> list[str]:
    """Return the names of class 0 and class 1. A number is preceded by its column's name."""
    levels = [data.translate_text(level) for level in data.target.levels or ("0", "1")]
    if any(character.isalpha() for character in "".join(levels)):
        return levels
    return [f"{data.translate_text(data.target.name)} = {level}" for level in levels]


def list_counts(confusion: Confusion) -> list[tuple[str, int]]:
    """Return the name and value of each count, by true class and then by predicted class."""
    return [
        (_("true negatives"), confusion.true_negatives),
        (_("false positives"), confusion.false_positives),
        (_("false negatives"), confusion.false_negatives),
        (_("true positives"), confusion.true_positives),
    ]


def list_ratios(confusion: Confusion) -> list[tuple[str, Ratio]]:
    return [
        (_("accuracy"), confusion.accuracy),
        (_("precision"), confusion.precision),
        (_("recall"), confusion.recall),
    ]


def format_ratio(ratio: Ratio) -> str:
    """Return `ratio` as a percentage, or a dash if it is undefined."""
    value = _evaluate_ratio(ratio)
    return "–" if value is None else format_percent(value, trim=False)


def format_threshold(threshold: float) -> str:
    return _("threshold {value}").format(value=format_number(threshold, 10))


def build_json_fields(run: Run, view: DisplaySettings) -> dict[str, Any]:
    training, held_out = _count_final_confusion(run, view)
    return {
        "threshold": training and view.threshold,
        "confusion": training and _build_confusion_json(training),
        "held_out_confusion": held_out and _build_confusion_json(held_out),
    }


def build_report_fields(run: Run, view: DisplaySettings) -> dict[str, str]:
    names = _("Confusion"), _("Held-out confusion")
    return {
        name: f"{format_threshold(view.threshold)}: {_format_confusion(confusion)}"
        for name, confusion in zip(names, _count_final_confusion(run, view), strict=True)
        if confusion
    }


def _count_final_confusion(
    run: Run, view: DisplaySettings
) -> tuple[Confusion | None, Confusion | None]:
    if not (isinstance(run.problem, RegressionProblem) and run.problem.is_classification):
        return None, None
    return count_confusion(run.problem, run.trace.thetas[-1], view.threshold)


def _build_confusion_json(confusion: Confusion) -> dict[str, float | None]:
    return asdict(confusion) | {
        "accuracy": _evaluate_ratio(confusion.accuracy),
        "precision": _evaluate_ratio(confusion.precision),
        "recall": _evaluate_ratio(confusion.recall),
    }


def _format_confusion(confusion: Confusion) -> str:
    counts = (f"{name} {format_count(count)}" for name, count in list_counts(confusion))
    ratios = (f"{name} {format_ratio(ratio)}" for name, ratio in list_ratios(confusion))
    return f"{', '.join(counts)}; {', '.join(ratios)}"


def _evaluate_ratio(ratio: Ratio) -> float | None:
    numerator, denominator = ratio
    return numerator / denominator if denominator else None
