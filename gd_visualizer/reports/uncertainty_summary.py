"""The uncertainty fields of a command's output, and the text of estimates and intervals."""

from math import floor, isfinite, log10
from typing import Any

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_fixed_width, format_number
from gd_visualizer.maths.inference.likelihood_ratio import Interval
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.runs.run import Run
from gd_visualizer.runs.uncertainty.factory import get_inference


def build_json_fields(run: Run) -> dict[str, Any]:
    problem = run.problem
    if (inference := get_inference(problem)) is None:
        return {"standard_errors": None}
    errors = [error if isfinite(error) else None for error in inference.standard_errors.tolist()]
    if isinstance(problem, RegressionProblem):
        bias = errors[-1] if problem.model.intercept else None
        return {"standard_errors": {"weights": errors[: problem.weight_count], "bias": bias}}
    assert isinstance(problem, SampleProblem)
    names = problem.distribution.parameter_names
    intervals = map(inference.compute_interval, range(len(names)))
    return {
        "standard_errors": dict(zip(names, errors, strict=True)),
        "intervals": {
            name: list(interval) if all(map(isfinite, interval)) else None
            for name, interval in zip(names, intervals, strict=True)
        },
    }


def build_report_fields(run: Run) -> dict[str, str]:
    if (inference := get_inference(run.problem)) is None:
        return {}
    symbols, fields = run.problem.list_symbols(), {}
    errors = inference.standard_errors.tolist()
    if all(map(isfinite, errors)):
        fields[_("Standard error")] = ",  ".join(
            f"{symbol}: {format_number(error, 7)}"
            for symbol, error in zip(symbols, errors, strict=True)
        )
    intervals = ",  ".join(
        f"{symbol}: {format_interval(inference.compute_interval(index), 6)}"
        for index, symbol in enumerate(symbols)
    )
    return fields | {_("95%\xa0interval"): f"{intervals}  ({_(inference.interval_name)})"}


def format_interval(interval: Interval, digits: int = 3) -> str:
    low, high = (format_estimate(value, interval, digits) for value in interval)
    return f"[{low}, {high}]"


def format_estimate(value: float, interval: Interval, digits: int = 3) -> str:
    """Return `value` with the decimals that give `digits` digits of half of `interval`."""
    half_width = (interval[1] - interval[0]) / 2
    if not (isfinite(value) and 0 < half_width < 1e300):
        return format_number(value, digits + 3)
    magnitude = max(abs(value), half_width)
    extra_digits = floor(log10(magnitude)) - floor(log10(half_width))
    return format_fixed_width(value, magnitude, min(digits + extra_digits, 15))
