"""The gradient of a squared loss in matrix form, and the normal equations."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import make_current_value, make_matrix
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.problems.registry import count_parameters
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.derivations import regression_values as values
from gd_visualizer.reports.derivations.lines import (
    OPERAND_DIGITS,
    Line,
    format_value,
    format_vector,
    join_sentences,
    make_equation,
    make_line,
    parse_spans,
)
from gd_visualizer.reports.step_formulas import format_cost_factor
from gd_visualizer.runs.run import Run

_MAX_MATRIX_SIZE = 4
_GRAM = r"X^\top{X}"
_MOMENTS = r"X^\top{y}"


def count_matrix_lines(scene: Scene) -> int:
    return 6 + (count_parameters(scene.data, scene.model) <= _MAX_MATRIX_SIZE)


def build_matrix_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem, cost = values.get_regression_problem(run), values.make_cost_span(run, step)
    objective = problem.objective
    factor, doubled_factor = (format_cost_factor(problem, multiple, False) for multiple in (1, 2))
    moments = values.compute_residual_moments(problem, run.trace.thetas[step])
    gradient = make_current_value(
        format_vector(map(format_value, (2 * objective.risk.factor * moments).tolist()))
    )
    lines = [
        make_line(
            join_sentences(
                _("X has a row for each observation, and a column for each parameter."),
                _("The inputs are standardized.") if problem.is_standardized else "",
                values.describe_training_rows(problem),
            ),
            make_equation(rf"\mathrm{{cost}} = {factor} (X\theta-y)^\top(X\theta-y)", cost),
        ),
        make_line(
            _("Expand the product."),
            make_equation(
                rf"= {factor} <<(\theta^\top{{}}{_GRAM}\theta - 2\theta^\top{{}}{_MOMENTS} "
                r"+ y^\top{y})>>",
                cost,
            ),
        ),
        make_line(
            _("Differentiate term by term. A term without {parameter} gives 0.").format(
                parameter="θ"
            ),
            make_equation(
                rf"\nabla\mathrm{{cost}} = {factor} <<(2{_GRAM}\theta - 2{_MOMENTS})>>", gradient
            ),
        ),
        make_line(
            join_sentences(
                _("Take out the factor that both terms share."), values.describe_mini_batches(run)
            ),
            make_equation(rf"= {doubled_factor} <<X^\top>> (X\theta-y)", gradient),
        ),
        make_line(
            _("At the minimum the gradient is 0: these are the normal equations."),
            make_equation(rf"{_GRAM} <<\hat{{\theta}}>> = {_MOMENTS}"),
        ),
    ]
    if objective.parameter_count <= _MAX_MATRIX_SIZE:
        lines.append(_build_numeric_line(problem))
    return [*lines, _build_solution_line(problem)]


def _build_numeric_line(problem: RegressionProblem) -> Line:
    rows = [
        [format_value(value, OPERAND_DIGITS) for value in row]
        for row in values.compute_gram_matrix(problem)[:-1].tolist()
    ]
    gram = make_matrix(row[:-1] for row in rows)._replace(is_highlighted=True)
    moments = make_matrix(row[-1:] for row in rows)._replace(is_highlighted=True)
    return make_line(
        _("The same equations, with this data’s sums."),
        [gram, *parse_spans(r"\hat{\theta} ="), moments],
    )


def _build_solution_line(problem: RegressionProblem) -> Line:
    objective = problem.objective
    exponent, reason = "-1", _("Solve them: the best fit, without any descent.")
    if objective.flat_direction_count:
        exponent = "+"
        reason = _(
            "The matrix has no inverse. The pseudoinverse picks the shortest of many solutions."
        )
    solution = objective.find_nearest_optimum(np.zeros(objective.parameter_count))
    return make_line(
        reason,
        make_equation(
            rf"\hat{{\theta}} = <<({_GRAM})^{{{exponent}}}>> {_MOMENTS}",
            values.make_optimum_span(problem, solution),
        ),
    )
