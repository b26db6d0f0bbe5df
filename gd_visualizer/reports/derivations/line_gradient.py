"""The partial derivatives of a line's squared error, term by term."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_operand
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.formula import Span, make_numbers
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.derivations import regression_values as values
from gd_visualizer.reports.derivations.lines import (
    OPERAND_DIGITS,
    RESULT_DIGITS,
    Line,
    format_value,
    join_sentences,
    make_equation,
    make_line,
    make_result,
    parse_spans,
)
from gd_visualizer.reports.step_formulas import format_cost_factor, list_tex_symbols
from gd_visualizer.runs.run import Run

_MAX_LISTED_ROWS = 2


class _Symbols(NamedTuple):
    """TeX, in the notation of `parse_spans`."""

    weight: str
    bias: str  # empty if the line has no intercept
    input: str  # without its row index
    cost_sum: str  # Σ, after the cost's factor
    gradient_sum: str  # Σ, after twice the cost's factor

    @property
    def residual(self) -> str:
        return rf"{self.weight}{self.input}_i{'+' * bool(self.bias)}{self.bias}-y_i"


def build_weight_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem, theta = values.get_regression_problem(run), run.trace.thetas[step]
    symbols = _get_symbols(problem, view)
    w, b, x = symbols.weight, symbols.bias, f"{symbols.input}_i"
    names = {"parameter": problem.list_axis_symbols(view.theta_notation)[0], "x": symbols.input}
    moment = float(values.compute_residual_moments(problem, theta)[0])
    derivative = make_result(2 * problem.objective.risk.factor * moment)
    terms = rf"2{w}{x}^2 + 2{b}{x} - 2{x}y_i" if b else rf"2{w}{x}^2 - 2{x}y_i"
    return [
        *_build_expansion_lines(run, step, symbols),
        _build_derivative_line(symbols, w, names["parameter"], terms, derivative),
        make_line(
            _("Every term has the factor 2{x}ᵢ.").format(**names),
            make_equation(rf"= {symbols.gradient_sum} <<{x}>> ({symbols.residual})", derivative),
        ),
        make_line(
            _describe_residual(run),
            make_equation(
                rf"= {symbols.gradient_sum} {x} <<r_i>>",
                _make_scaled_sum(problem, moment),
                derivative,
            ),
        ),
        *_build_counterexample_lines(problem, theta, symbols.input, moment),
    ]


def build_bias_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem = values.get_regression_problem(run)
    symbols, name = _get_symbols(problem, view), problem.list_axis_symbols(view.theta_notation)[1]
    moment = float(values.compute_residual_moments(problem, run.trace.thetas[step])[1])
    derivative = make_result(2 * problem.objective.risk.factor * moment)
    terms = rf"2{symbols.weight}{symbols.input}_i + 2{symbols.bias} - 2y_i"
    return [
        *_build_expansion_lines(run, step, symbols),
        _build_derivative_line(symbols, symbols.bias, name, terms, derivative),
        make_line(
            _("Every term has the factor 2."),
            make_equation(rf"= {symbols.gradient_sum} <<({symbols.residual})>>", derivative),
        ),
        make_line(
            _describe_residual(run),
            make_equation(
                rf"= {symbols.gradient_sum} <<r_i>>", _make_scaled_sum(problem, moment), derivative
            ),
        ),
    ]


def _get_symbols(problem: RegressionProblem, view: DisplaySettings) -> _Symbols:
    weight, *bias = list_tex_symbols(problem, view.theta_notation)
    return _Symbols(
        weight,
        "".join(bias),
        "z" if problem.is_standardized else "x",
        *(format_cost_factor(problem, multiple, False) + r" \sum" for multiple in (1, 2)),
    )


def _format_square(symbol: str) -> str:
    return f"{{{symbol}}}^2" if "'" in symbol else f"{symbol}^2"


def _build_expansion_lines(run: Run, step: int, symbols: _Symbols) -> list[Line]:
    problem, cost = values.get_regression_problem(run), values.make_cost_span(run, step)
    w, b, x = symbols.weight, symbols.bias, f"{symbols.input}_i"
    terms = rf"{_format_square(w)}{x}^2 - 2{w}{x}y_i + y_i^2"
    if b:
        terms = (
            rf"{_format_square(w)}{x}^2 + 2{w}{b}{x} - 2{w}{x}y_i "
            rf"+ {_format_square(b)} - 2{b}y_i + y_i^2"
        )
    return [
        make_line(
            join_sentences(
                _("Start from the squared error of each row."),
                values.describe_standardized_input(problem),
                values.describe_training_rows(problem),
            ),
            make_equation(rf"\mathrm{{cost}} = {symbols.cost_sum} ({symbols.residual})^2", cost),
        ),
        make_line(
            _("Expand the square."), make_equation(rf"= {symbols.cost_sum} <<({terms})>>", cost)
        ),
    ]


def _build_derivative_line(
    symbols: _Symbols, symbol: str, name: str, terms: str, derivative: Span
) -> Line:
    return make_line(
        _("Differentiate term by term. A term without {parameter} gives 0.").format(parameter=name),
        make_equation(
            rf"\frac{{\partial\mathrm{{cost}}}}{{\partial{{{symbol}}}}} "
            rf"= {symbols.cost_sum} <<({terms})>>",
            derivative,
        ),
    )


def _describe_residual(run: Run) -> str:
    return join_sentences(
        _("The bracket is the residual rᵢ."),
        values.describe_mini_batches(run),
    )


def _make_scaled_sum(problem: RegressionProblem, total: float) -> Span | None:
    """Return the arithmetic of twice the cost's factor times `total`; None if that factor is 1."""
    convention = problem.convention
    factor = str(2 // convention.divisor)
    if convention.is_mean:
        factor += f"/{format_count(problem.objective.row_count)}"
    if factor == "1":
        return None
    return make_numbers(f"{factor} × {format_operand(format_value(total, OPERAND_DIGITS))}")


@lru_cache(maxsize=1)
def _compute_means(problem: RegressionProblem) -> tuple[Array, float]:
    """Return the mean row (n,) of the design matrix, and the mean of y."""
    objective = problem.objective
    row = objective.basis.build_design_matrix(objective.x.mean(axis=0, keepdims=True))[0]
    mean_squares = values.compute_gram_matrix(problem).diagonal()[:-1] / objective.row_count
    return values.round_to_zero(row, np.sqrt(mean_squares)), float(objective.y.mean())


def _build_counterexample_lines(
    problem: RegressionProblem, theta: Array, x: str, moment: float
) -> list[Line]:
    """Return Σxᵢrᵢ, whose value is `moment`, and then x̄·Σrᵢ for comparison."""
    objective, (mean_row, mean_y) = problem.objective, _compute_means(problem)
    rows = objective.basis.build_design_matrix(objective.x[:_MAX_LISTED_ROWS])
    targets = objective.y[:_MAX_LISTED_ROWS]
    residuals = values.round_to_zero(rows @ theta - targets, np.abs(targets))
    is_truncated = objective.row_count > _MAX_LISTED_ROWS
    digits = RESULT_DIGITS if is_truncated else OPERAND_DIGITS
    products = [_format_product(pair, digits) for pair in zip(rows[:, 0], residuals, strict=True)]
    mean_residual = values.round_to_zero(
        mean_row @ theta - mean_y, np.abs(mean_row) @ np.abs(theta) + abs(mean_y)
    )
    factors = float(mean_row[0]), objective.row_count * float(mean_residual)
    correct, incorrect = make_result(moment), make_result(factors[0] * factors[1])
    return [
        make_line(
            _("Each row multiplies its residual by its own {x}ᵢ.").format(x=x),
            make_equation(
                rf"\sum <<{x}_i>> r_i",
                make_numbers(" + ".join(products + ["⋯"] * is_truncated)),
                correct,
            ),
        ),
        make_line(
            _(
                "So {x}ᵢ stays inside the sum: only a factor common to all rows can come out."
            ).format(x=x),
            [
                *make_equation(
                    rf"<<\bar{{{x}}}>> \sum r_i",
                    make_numbers(_format_product(factors, OPERAND_DIGITS)),
                    incorrect,
                ),
                # The two agree at the optimum, and if x is constant.
                make_numbers("≈" if correct == incorrect else "≠"),
                *parse_spans(rf"\sum {x}_ir_i"),
            ],
        ),
    ]


def _format_product(factors: tuple[float, float], digits: int) -> str:
    return " × ".join(format_operand(format_value(factor, digits)) for factor in factors)
