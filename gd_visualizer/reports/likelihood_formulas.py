"""Formula pages that derive the closed-form estimate from the density, with the data's values."""

from enum import IntEnum, auto

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_fixed_width, format_number
from gd_visualizer.model.formula import (
    EQUALS,
    Cell,
    FormulaPage,
    make_cell,
    make_current_value,
    make_numbers,
    make_optimal_value,
    make_tex,
    make_text,
)
from gd_visualizer.problems.prior_specs import PriorSpec
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.arithmetic import format_step
from gd_visualizer.reports.step_formulas import list_tex_symbols
from gd_visualizer.runs.run import Run


class _Priority(IntEnum):
    """In ascending order, so that the derivation outlasts the ascent step and the remarks."""

    REMARK = auto()
    PROMPT = auto()
    DENSITY = auto()
    ASCENT = auto()
    DERIVATIVE = auto()
    LOG_LIKELIHOOD = auto()
    ESTIMATE = auto()


def build_sample_page(
    run: Run, problem: SampleProblem, step: int, show_optimum: bool
) -> FormulaPage:
    """Return the density and ℓ at `step`, and the closed-form estimates if `show_optimum`."""
    if problem.posterior and problem.spec.prior:
        return _build_posterior_page(run, problem, problem.spec.prior, step, show_optimum)
    if problem.distribution.is_binary:
        return _build_bernoulli_page(run, problem, step, show_optimum)
    spec = problem.spec
    page: FormulaPage = [
        [make_cell(_Priority.DENSITY, make_tex(spec.density_tex))],
        _build_log_likelihood_row(run, step, rf"\ell={spec.log_likelihood_tex}"),
        *_build_ascent_rows(run, problem, step),
    ]
    if spec.condition_tex:
        page.append([make_cell(_Priority.DERIVATIVE, make_tex(tex)) for tex in spec.condition_tex])
        page.append([make_cell(_Priority.ESTIMATE, make_text(_(spec.condition_note)))])
    if not show_optimum:
        return [*page, _build_hidden_estimate_row()] if spec.estimates_tex else page
    formulas = [f"={tex}" for tex in spec.estimates_tex] or [""] * len(spec.tex_symbols)
    estimates = zip(spec.tex_symbols, formulas, problem.exact_solution, strict=True)
    page.append(
        [
            _build_estimate_cell(
                rf"\hat{{{symbol}}}{formula}", problem.format_parameter(index, value)
            )
            for index, (symbol, formula, value) in enumerate(estimates)
        ]
    )
    return page + spec.build_remarks(problem.distribution.x, problem.format_parameter)


def build_line_page(
    run: Run, problem: RegressionProblem, step: int, show_optimum: bool, theta_notation: bool
) -> FormulaPage:
    """Return the line's Gaussian noise model, with ℓ and the variance estimate at `step`."""
    cost = float(run.trace.costs[step])
    weight, bias = list_tex_symbols(problem, theta_notation, primed=False)
    mse = float(problem.convert_cost_to_mse(np.array(problem.round_cost_to_zero(cost))))
    page: FormulaPage = [
        [
            make_cell(_Priority.DENSITY, make_tex(rf"y_i={weight}x_i+{bias}+\varepsilon_i")),
            make_cell(_Priority.DENSITY, make_tex(r"\varepsilon_i\sim N(0,\sigma^2)")),
        ],
        [
            make_cell(
                _Priority.LOG_LIKELIHOOD,
                make_tex(r"\ell=-\frac{m}{2}\log(2\pi\sigma^2)-\frac{1}{2\sigma^2}\sum r_i^2"),
                EQUALS,
                make_current_value(problem.format_score(cost))
                if mse
                else make_text(_("no upper bound")),
            )
        ],
        [
            make_cell(
                _Priority.ESTIMATE,
                make_tex(r"\hat{\sigma}^2=\frac{1}{m}\sum r_i^2=\mathrm{MSE}"),
                EQUALS,
                make_current_value(format_number(mse, 5, trim=False)),
            )
        ],
    ]
    if not mse:
        remark = _("A perfect fit leaves σ̂ = 0, where the density has no maximum.")
    elif show_optimum:
        remark = _("The line enters ℓ only through Σr², so least squares maximizes ℓ.")
    else:
        return page
    return [*page, [make_cell(_Priority.REMARK, make_text(remark))]]


def _build_bernoulli_page(
    run: Run, problem: SampleProblem, step: int, show_optimum: bool
) -> FormulaPage:
    row_count = problem.data.row_count
    head_count = round(problem.distribution.mean * row_count)
    heads, tails = (
        format_count(n).replace(",", "{,}") for n in (head_count, row_count - head_count)
    )
    derivative = problem.distribution.compute_score(run.get_axis_point(step))[0]
    remark = _("The minus sign is the inner derivative: 1 − φ falls as φ rises.")
    page: FormulaPage = [
        _build_log_likelihood_row(
            run, step, rf"\ell(\varphi)={heads}\log\varphi+{tails}\log(1-\varphi)"
        ),
        [
            make_cell(
                _Priority.DERIVATIVE,
                make_tex(
                    rf"\frac{{d\ell}}{{d\varphi}}=\frac{{{heads}}}{{\varphi}}+"
                    rf"\frac{{{tails}}}{{1-\varphi}}\cdot(\text{{−}}1)"
                ),
                EQUALS,
                make_tex(rf"\,\frac{{{heads}}}{{\varphi}}-\frac{{{tails}}}{{1-\varphi}}"),
                EQUALS,
                make_current_value(format_fixed_width(derivative, row_count)),
            )
        ],
        [make_cell(_Priority.REMARK, make_text(remark))],
        *_build_ascent_rows(run, problem, step),
    ]
    if not show_optimum:
        return [*page, _build_hidden_estimate_row()]
    estimate = _build_estimate_cell(
        rf"\hat{{\varphi}}=\frac{{k}}{{m}}=\frac{{{heads}}}{{{row_count}}}",
        format_number(problem.distribution.mean),
    )
    if head_count in (0, row_count):
        condition = make_text(_("The slope is never 0, so the peak is at the edge:"))
    else:
        condition = make_tex(
            rf"\frac{{d\ell}}{{d\varphi}}=0\;\Rightarrow\;{heads}(1-\varphi)={tails}\varphi"
        )
    return [*page, [make_cell(_Priority.ESTIMATE, condition), estimate]]


def _build_posterior_page(
    run: Run, problem: SampleProblem, prior: PriorSpec, step: int, show_optimum: bool
) -> FormulaPage:
    spec, symbol = problem.spec, problem.spec.tex_symbols[0]
    log_likelihood = problem.format_log_likelihood(run.get_axis_point(step))
    page: FormulaPage = [
        [
            make_cell(
                _Priority.DERIVATIVE,
                make_tex(rf"{symbol}\sim\mathrm{{{prior.name}}}(A,B)"),
                make_numbers(f"= {problem.format_prior()}"),
            )
        ],
        [
            make_cell(
                _Priority.DENSITY,
                make_tex(rf"\ell={spec.log_likelihood_tex}"),
                EQUALS,
                make_current_value(log_likelihood),
            )
        ],
        _build_log_likelihood_row(run, step, rf"J=\ell+\log p({symbol})"),
        *_build_ascent_rows(run, problem, step),
    ]
    if not show_optimum:
        prompt = _("Where is J largest? Tick “Answer” to see the MAP estimate.")
        return [*page, [make_cell(_Priority.PROMPT, make_text(prompt))]]
    estimates = zip(spec.tex_symbols, prior.map_tex, problem.exact_solution, strict=True)
    map_cells = [
        _build_estimate_cell(
            r"\mathrm{MAP}:\;" * (index == 0) + rf"\hat{{{name}}}={formula}",
            problem.format_parameter(index, value),
        )
        for index, (name, formula, value) in enumerate(estimates)
    ]
    mle_cell = make_cell(
        _Priority.DERIVATIVE,
        make_tex(rf"\mathrm{{MLE}}:\;{spec.estimates_tex[0]}"),
        make_numbers(f"= {problem.format_parameter(0, problem.distribution.compute_mle()[0])}"),
    )
    return [*page, map_cells, [mle_cell]]


def _build_log_likelihood_row(run: Run, step: int, source: str) -> list[Cell]:
    value = make_current_value(run.problem.format_score(float(run.trace.costs[step])))
    return [make_cell(_Priority.LOG_LIKELIHOOD, make_tex(source), EQUALS, value)]


def _build_estimate_cell(source: str, value_text: str) -> Cell:
    return make_cell(_Priority.ESTIMATE, make_tex(source), EQUALS, make_optimal_value(value_text))


def _build_ascent_rows(run: Run, problem: SampleProblem, step: int) -> FormulaPage:
    """Return the next step's arithmetic, if it is the textbook's p ← p + α ∂ℓ/∂p."""
    if problem.is_reparameterized or not run.optimizer_spec.is_plain_step:
        return []
    symbols, score = problem.spec.tex_symbols, " J" if problem.posterior else r"\ell"
    formatted_step = format_step(run, step, tuple(range(len(symbols))), is_ascent=True)
    return [
        [
            make_cell(
                _Priority.ASCENT,
                make_tex(rf"{symbol}\leftarrow {symbol}+\alpha\,\partial{score}/\partial {symbol}"),
                make_numbers(f"= {equation.expression} {equation.relation}"),
                make_current_value(equation.result),
            )
        ]
        for symbol, (equation,) in zip(symbols, formatted_step.equations.values(), strict=False)
    ]


def _build_hidden_estimate_row() -> list[Cell]:
    prompt = _("Where is ℓ largest? Tick “Answer” to see the closed form.")
    return [make_cell(_Priority.PROMPT, make_text(prompt))]
