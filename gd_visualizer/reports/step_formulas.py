"""The hypothesis, cost, partial derivatives and update of a regression, at one step."""

from enum import IntEnum, auto
from functools import lru_cache
from string import Template
from typing import NamedTuple

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number, format_signed_term
from gd_visualizer.model.formula import (
    EQUALS,
    Cell,
    FormulaPage,
    make_cell,
    make_current_value,
    make_numbers,
    make_tex,
    make_text,
)
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.arithmetic import FormattedStep, format_step
from gd_visualizer.runs.run import Run

_MAX_GRADIENT_ENTRIES = 5


class Priority(IntEnum):
    """In ascending order. The first parameter's update, with its numbers, is always shown."""

    NORMAL_EQUATIONS = auto()
    REMARK = auto()
    DATA_UNITS = auto()
    SECOND_UPDATE = auto()  # of an optimizer with state, which needs several lines per parameter
    SECOND_DERIVATIVE = auto()
    HYPOTHESIS = auto()
    COST_PARTS = auto()
    COST = auto()
    DERIVATIVE = auto()
    STATE_UPDATE = auto()
    RULE = auto()
    UPDATE = auto()


class _ModelTex(NamedTuple):
    """The TeX that is the same at every step."""

    symbols: list[str]
    hypothesis: str
    cost: str
    derivatives: list[str]  # one per parameter for a line, else only the gradient vector


def build_step_page(
    run: Run, problem: RegressionProblem, step: int, axes: tuple[int, ...], theta_notation: bool
) -> FormulaPage:
    """Return the formulas at `step`, with update equations for the parameter indices in `axes`."""
    formatted_step = format_step(run, step, axes)
    tex = _build_model_tex(problem, run.config.batch_size is not None, theta_notation)
    cost = make_current_value(problem.format_score(float(run.trace.costs[step])))
    model_row = [
        make_cell(Priority.HYPOTHESIS, make_tex(tex.hypothesis)),
        make_cell(Priority.COST, make_tex(tex.cost), EQUALS, cost),
    ]
    if problem.is_line:
        derivative_row = _build_derivative_row(run, formatted_step, tex.derivatives, axes[0])
    else:
        derivative_row = [_build_gradient_cell(formatted_step, tex.derivatives[0])]
        if problem.objective.is_quadratic and not problem.penalties:
            label, equation = _("normal equations"), r"X^\top X\,\theta=X^\top y"
            model_row.append(
                make_cell(Priority.NORMAL_EQUATIONS, make_text(label), make_tex(equation))
            )
    page = [model_row, *_build_cost_part_rows(run, problem, step), derivative_row]
    derivatives = [rf"\partial\mathrm{{cost}}/\partial {symbol}" for symbol in tex.symbols]
    if problem.objective.l1_strengths is None:
        gradient, derivatives = r"\nabla\mathrm{cost}", derivatives * problem.is_line
        page += build_update_rows(run, formatted_step, tex.symbols, gradient, derivatives)
    else:
        page += _build_lasso_update_rows(run, formatted_step, tex.symbols)
    if problem.is_standardized and problem.is_line:
        page.append(_build_data_units_row(run, problem, step, theta_notation))
    if problem.spec.remark:
        page.append([make_cell(Priority.REMARK, make_text(_(problem.spec.remark)))])
    return page


def list_tex_symbols(
    problem: RegressionProblem, theta_notation: bool, primed: bool = True
) -> list[str]:
    """Return each parameter's TeX symbol. If `primed`, a prime marks standardized parameters."""
    prime = "'" * (problem.is_standardized and primed)
    if theta_notation:
        return [
            rf"\theta{prime}_{{{index + 1}}}" for index in range(problem.objective.parameter_count)
        ]
    weights = [f"W{prime}_{{{index + 1}}}" for index in range(problem.weight_count)]
    return ([f"W{prime}"] if problem.is_line else weights) + [f"b{prime}"] * problem.model.intercept


@lru_cache(maxsize=1)
def _build_model_tex(
    problem: RegressionProblem, is_mini_batch: bool, theta_notation: bool
) -> _ModelTex:
    symbols, spec = list_tex_symbols(problem, theta_notation), problem.spec
    weights = symbols[0] if problem.is_line else "W" + "'" * problem.is_standardized
    penalty = "".join(
        "+" + _substitute_weights(spec.value_tex, weights) for spec, _strength in problem.penalties
    )
    cost_factor = format_cost_factor(problem, 1, is_mini_batch=False)
    cost = rf"\mathrm{{cost}}={cost_factor}\sum {spec.value_tex}{penalty}"
    factor = format_cost_factor(problem, spec.derivative_factor, is_mini_batch)
    if not problem.is_line and problem.model.intercept:
        weights = f"({weights},0)"  # the bias is not penalized
    penalty_gradient = "".join(
        "+" + _substitute_weights(spec.gradient_tex, weights)
        for spec, _strength in problem.penalties
        if spec.gradient_tex
    )
    # With lasso, g omits a term of the cost, so it is not the cost's derivative.
    is_smooth = problem.objective.l1_strengths is None
    if not problem.is_line:
        name = r"\nabla\mathrm{cost}" if is_smooth else "g"
        gradient = (
            rf"{name}={factor}{'X_B' if is_mini_batch else 'X'}^\top "
            rf"{spec.matrix_derivative_tex}{penalty_gradient}"
        )
        hypothesis = r"\hat{y}=" + _apply_inverse_link(problem, r"X\theta")
        return _ModelTex(symbols, hypothesis, cost, [gradient])
    x = "z" if problem.is_standardized else "x"
    sum_symbol = r"\sum\nolimits_B" if is_mini_batch else r"\sum"
    linear_predictor = f"{symbols[0]}{x}_i" + "".join(f"+{bias}" for bias in symbols[1:])
    derivatives = [
        (
            rf"\frac{{\partial\mathrm{{cost}}}}{{\partial {symbol}}}="
            if is_smooth
            else f"g_{{{symbol}}}="
        )
        + rf"{factor}{sum_symbol} {'' if index else x + '_i'}\,{spec.derivative_tex}"
        f"{'' if index else penalty_gradient}"
        for index, symbol in enumerate(symbols)
    ]
    hypothesis = rf"\hat{{y}}_i={_apply_inverse_link(problem, linear_predictor)}"
    return _ModelTex(symbols, hypothesis, cost, derivatives)


def _build_derivative_row(
    run: Run, formatted_step: FormattedStep, derivatives_tex: list[str], first_axis: int
) -> list[Cell]:
    has_state = bool(run.config.optimizer.state_names)
    return [
        make_cell(
            Priority.SECOND_DERIVATIVE
            if has_state and index != first_axis
            else Priority.DERIVATIVE,
            make_tex(source),
            make_numbers(formatted_step.gradient_relations[index]),
            make_current_value(formatted_step.gradient[index]),
        )
        for index, source in enumerate(derivatives_tex)
    ]


def _build_gradient_cell(formatted_step: FormattedStep, gradient_tex: str) -> Cell:
    entries = formatted_step.gradient[:_MAX_GRADIENT_ENTRIES]
    if len(formatted_step.gradient) > _MAX_GRADIENT_ENTRIES:
        entries.append("…")
    return make_cell(
        Priority.DERIVATIVE,
        make_tex(gradient_tex),
        make_numbers("≈" if "≈" in formatted_step.gradient_relations else "="),
        make_current_value("(" + ", ".join(entries) + ")"),
    )


def build_update_rows(
    run: Run,
    formatted_step: FormattedStep,
    symbols: list[str],
    gradient: str,
    derivatives: list[str],
) -> FormulaPage:
    """The last three arguments are TeX. With `derivatives`, plain descent is written inline."""
    if not formatted_step.equations:
        message = make_text(_("The next step is too large for floating point."))
        return [[make_cell(Priority.UPDATE, message)]]
    spec, has_state = run.optimizer_spec, bool(run.config.optimizer.state_names)
    has_inline_rule = spec.is_plain_step and bool(derivatives)
    page: FormulaPage = []
    if not has_inline_rule:
        sources = [f"g={gradient}", *spec.rule_tex.split(r"\qquad")]
        page.append([make_cell(Priority.RULE, make_tex(source)) for source in sources])
    for position, (index, equations) in enumerate(formatted_step.equations.items()):
        cells: list[Cell] = []
        for equation in equations:
            is_parameter = equation.target == "theta"
            symbol = symbols[index] if is_parameter else f"{equation.target}_{{{symbols[index]}}}"
            prefix, expression = rf"{symbol}\;\leftarrow", equation.expression
            if has_inline_rule:
                prefix = rf"{symbol}\leftarrow {symbol}-\alpha\,{derivatives[index]}"
                expression = f"= {expression}"
            priority = Priority.UPDATE if is_parameter else Priority.STATE_UPDATE
            cells.append(
                make_cell(
                    Priority.SECOND_UPDATE if has_state and position else priority,
                    make_tex(prefix),
                    make_numbers(f"{expression} {equation.relation}"),
                    make_current_value(equation.result),
                )
            )
        page += [cells[:-1], cells[-1:]] if len(cells) > 2 else [cells]
    return page


def _build_cost_part_rows(run: Run, problem: RegressionProblem, step: int) -> FormulaPage:
    if not problem.penalties:
        return []
    parts = problem.split_costs(run.trace.thetas[step], run.trace.costs[step])
    return [
        [
            make_cell(
                Priority.COST_PARTS,
                make_text(label),
                EQUALS,
                make_current_value(problem.format_score(float(value))),
            )
            for label, value in zip((_("data term"), _("penalty")), parts, strict=True)
        ]
    ]


def _build_lasso_update_rows(
    run: Run, formatted_step: FormattedStep, symbols: list[str]
) -> FormulaPage:
    """Return the update rows, under a rule that includes the lasso term."""
    rule_row, *rows = build_update_rows(run, formatted_step, symbols, "", [])
    if not formatted_step.equations:
        return [rule_row]
    spec = run.optimizer_spec
    if spec.optimizer.uses_hessian:
        sources = [
            r"\theta\leftarrow\mathrm{arg\,min}_u\;g^\top(u-\theta)+"
            r"\frac{1}{2\alpha}(u-\theta)^\top H(u-\theta)+\lambda_1\|W_u\|_1"
        ]
        remark = _("Each step solves a lasso problem, so a weight can land exactly on 0.")
    else:
        sources = [
            *spec.rule_tex.split(r"\qquad"),
            rf"W\leftarrow\mathrm{{soft}}(W,\,{spec.gain_tex}\lambda_1)",
        ]
        remark = _("soft(W, t) moves W toward 0 by t, and stops at exactly 0.")
    return [
        [make_cell(Priority.RULE, make_tex(source)) for source in sources],
        *rows,
        [make_cell(Priority.REMARK, make_text(remark))],
    ]


def _build_data_units_row(
    run: Run, problem: RegressionProblem, step: int, theta_notation: bool
) -> list[Cell]:
    basis = problem.objective.basis
    numerator = (
        f"(x {format_signed_term(format_number(-float(basis.center[0]), 6))})"
        if problem.model.intercept
        else "x"
    )
    standardization = f"{numerator} / {format_number(float(basis.deviation[0]), 6)}".replace(
        "x", "𝑥"
    )
    names = list_tex_symbols(problem, theta_notation, primed=False)
    cells = [make_cell(Priority.DATA_UNITS, make_tex("z"), make_numbers(f"= {standardization}"))]
    for index, (name, value) in enumerate(zip(names, run.get_parameters(step), strict=True)):
        value_span = make_current_value(problem.format_parameter(index, float(value)))
        cells.append(make_cell(Priority.DATA_UNITS, make_tex(name), EQUALS, value_span))
    return cells


def _substitute_weights(template: str, weights: str) -> str:
    return Template(template).substitute(w=weights)


def _apply_inverse_link(problem: RegressionProblem, linear_predictor: str) -> str:
    return rf"\sigma({linear_predictor})" if problem.is_classification else linear_predictor


def format_cost_factor(problem: RegressionProblem, multiple: int, is_mini_batch: bool) -> str:
    """Return the cost convention's factor times `multiple`, as a reduced TeX fraction."""
    numerator, denominator = multiple, problem.convention.divisor
    if numerator == denominator:
        numerator = denominator = 1
    is_mean = problem.convention.is_mean
    numerator_tex = str(numerator) * (numerator > 1) + "m" * (is_mini_batch and not is_mean)
    denominator_tex = str(denominator) * (denominator > 1) + (
        "|B|" if is_mini_batch else "m" * is_mean
    )
    return (
        rf"\frac{{{numerator_tex or 1}}}{{{denominator_tex}}}" if denominator_tex else numerator_tex
    )
