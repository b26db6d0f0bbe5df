"""The fitted hypothesis as text, in a form whose printed digits reproduce its predictions."""

from functools import lru_cache
from math import ceil, floor, log10

import numpy as np

from gd_visualizer.common.number_format import (
    format_fixed_width,
    format_number,
    format_signed_term,
    to_superscript,
)
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.regression_problem import RegressionProblem

_PREDICTION_DIGITS = 4
_MAX_RAW_DIGITS = 6  # a polynomial that needs more is shown in the centered form


def format_equation(problem: RegressionProblem, theta: Array, max_terms: int = 60) -> str:
    """Return the hypothesis for `theta` (n,), truncated to `max_terms` weights.

    In the centered form its variable is u, which `format_variable` defines.
    """
    values, terms = _format_coefficients(problem, theta), problem.list_terms()
    if uses_centered_form(problem):
        terms = ["u" + to_superscript(power) * (power > 1) for power in range(1, len(terms) + 1)]
    texts = [f"{value} {term}" for value, term in zip(values, terms[:max_terms], strict=False)]
    texts += ["…"] * (problem.weight_count > max_terms) + values[problem.weight_count :]
    right_side = " ".join([texts[0], *map(format_signed_term, texts[1:])])
    return f"p = σ({right_side})" if problem.is_classification else f"ŷ = {right_side}"


def format_variable(problem: RegressionProblem) -> str:
    """Return the definition of u, or an empty string if the equation is in powers of x."""
    if problem.polynomial is None or not uses_centered_form(problem):
        return ""
    center, scale = problem.polynomial.center, problem.polynomial.scale
    numerator = f"(x {format_signed_term(format_number(-center, 16))})" if center else "x"
    return f"u = {numerator} / {format_number(scale)}"


def uses_centered_form(problem: RegressionProblem) -> bool:
    return problem.polynomial is not None and count_raw_digits(problem) > _MAX_RAW_DIGITS


def _format_coefficients(problem: RegressionProblem, theta: Array) -> list[str]:
    """Return the weights, then any bias."""
    if problem.polynomial is not None and uses_centered_form(problem):
        coefficients = np.roll(problem.polynomial.compute_coefficients(theta), -1)
        # Each term may be wrong by an equal share of the prediction's last digit.
        max_powers = np.roll(problem.polynomial.compute_max_powers(), -1)
        precisions = _get_prediction_precision(problem) / max_powers / len(max_powers)
        texts = map(_format_coefficient, coefficients, precisions, strict=True)
        return list(texts)[: problem.objective.parameter_count]
    with np.errstate(all="ignore"):
        values = np.nan_to_num(problem.objective.convert_to_data_units(theta)).tolist()
    digits = count_raw_digits(problem)
    pairs = zip(values, problem.parameter_scales.tolist(), strict=True)
    return [format_fixed_width(value, scale, digits) for value, scale in pairs]


def _format_coefficient(value: float, precision: float) -> str:
    """Return `value` with its last digit no larger than `precision`, up to 15 digits."""
    size = max(abs(value), precision)
    digits = floor(log10(size)) - floor(log10(precision)) + 1
    return format_fixed_width(value, size, min(digits, 15))


@lru_cache(maxsize=4)
def count_raw_digits(problem: RegressionProblem) -> int:
    """Return the digits with which parameters in data units give a prediction to its last digit."""
    error_at_one_digit = (
        10 ** np.floor(np.log10(problem.parameter_scales)) @ problem.column_magnitudes / 2
    )
    ratio = max(float(error_at_one_digit) / _get_prediction_precision(problem), 1.0)
    digits = 1 + ceil(log10(min(ratio, 1e14)))
    # Where no large terms cancel, a line's rounding error is a few units of the last digit at most.
    is_plain_line = problem.polynomial is None and ratio <= 5 * 10 ** (_PREDICTION_DIGITS - 1)
    return _PREDICTION_DIGITS if is_plain_line else max(_PREDICTION_DIGITS, digits)


def _get_prediction_precision(problem: RegressionProblem) -> float:
    """Return the value of the last digit of a typical displayed prediction."""
    objective = problem.objective
    size = max(float(np.abs(objective.y[:1000]).min(initial=np.inf)), objective.target_scale)
    return 10.0 ** (floor(log10(size if size < np.inf else 1)) + 1 - _PREDICTION_DIGITS)
