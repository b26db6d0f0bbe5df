"""The formula page that derives a line's penalty from a prior on its weight."""

from enum import IntEnum, auto

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.model.formula import (
    EQUALS,
    FormulaPage,
    make_cell,
    make_numbers,
    make_optimal_value,
    make_tex,
    make_text,
)
from gd_visualizer.problems.prior_specs import WEIGHT_PRIOR_SPECS
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.step_formulas import list_tex_symbols
from gd_visualizer.runs.prior_curves import WeightPriorCurves


class _Priority(IntEnum):
    REMARK = auto()
    COST = auto()
    NUMBERS = auto()
    DERIVATION = auto()


def build_weight_prior_page(problem: RegressionProblem, theta_notation: bool) -> FormulaPage:
    curves = WeightPriorCurves(problem)
    weight = list_tex_symbols(problem, theta_notation, primed=problem.is_standardized)[0]
    priors = [(WEIGHT_PRIOR_SPECS[name], width) for name, width in curves.prior_widths.items()]
    prior_terms = "+".join(spec.term_tex for spec, _width in priors).replace("$w", weight)
    penalty_terms = "+".join(spec.value_tex for spec, _strength in problem.penalties)
    posterior_tex = (
        rf"-\log p({weight}\mid y)=\frac{{\sum r_i^2}}{{2\sigma^2}}+{prior_terms}+\ldots"
    )
    cost_tex = rf"\times\,2c\sigma^2:\quad c\sum r_i^2+{penalty_terms.replace('$w', weight)}"
    numbers = [("c", curves.factor), (r"\sigma", curves.sigma)]
    numbers += [(spec.width_tex, width) for spec, width in priors]
    remark = (
        _("c is the cost's factor; σ is assumed, as the data fit exactly.")
        if curves.is_sigma_assumed
        else _("c is the cost's factor, and σ the least-squares RMSE.")
    )
    return [
        [make_cell(_Priority.DERIVATION, make_tex(posterior_tex))],
        [make_cell(_Priority.COST, make_tex(cost_tex), EQUALS, make_text(_("cost")))],
        [
            make_cell(
                _Priority.NUMBERS, make_tex(symbol), make_numbers(f"= {format_number(value)}")
            )
            for symbol, value in numbers
        ],
        [
            make_cell(
                _Priority.DERIVATION,
                make_tex(WEIGHT_PRIOR_SPECS[name].strength_tex),
                EQUALS,
                make_optimal_value(format_number(strength)),
            )
            for name, strength in problem.model.penalties
        ],
        *_build_slope_rows(problem, curves.map, theta_notation),
        [make_cell(_Priority.REMARK, make_text(remark))],
    ]


def _build_slope_rows(
    problem: RegressionProblem, weight: float, theta_notation: bool
) -> FormulaPage:
    """Return a row that converts a standardized `weight` to the slope in the line's equation."""
    if not problem.is_standardized:
        return []
    deviation = float(problem.objective.basis.deviation[0])
    slope_tex, weight_tex = (
        list_tex_symbols(problem, theta_notation, primed)[0] for primed in (False, True)
    )
    cell = make_cell(
        _Priority.DERIVATION,
        make_tex(f"{slope_tex}={weight_tex}/s_x"),
        make_numbers(f"= {format_number(weight, 6)} / {format_number(deviation, 6)}"),
        EQUALS,
        make_optimal_value(problem.format_parameter(0, weight / deviation)),
    )
    return [[cell]]
