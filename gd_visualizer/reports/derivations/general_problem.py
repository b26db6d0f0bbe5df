"""A regression as an instance of the general problem: minimize Σ ℓ(h_θ(x), y)."""

from string import Template

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import Cell, make_numbers
from gd_visualizer.model.scene import DisplaySettings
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
    make_result,
)
from gd_visualizer.reports.step_formulas import format_cost_factor, list_tex_symbols
from gd_visualizer.runs.run import Run

_MAX_NAME_LENGTH, _MAX_LISTED_NAMES = 30, 3
_LOSS_TEX = r"\ell(h_\theta(x_i),y_i)"


def build_general_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem, theta = values.get_regression_problem(run), run.trace.thetas[step]
    objective, data = problem.objective, problem.data
    names = [data.translate_text(column.name) for column in data.features]
    row_count = 2 if len(names) == 1 else 1
    prediction = float(objective.predict_output(theta, objective.x[:1])[0])
    loss = float(problem.compute_row_losses(theta, np.arange(1))[1][0])
    hypothesis, hypothesis_note = _describe_hypothesis(problem, view)
    weights = list_tex_symbols(problem, view.theta_notation)[0]
    if not problem.is_line:
        weights = "W" + "'" * problem.is_standardized
    penalty = "".join(
        " + " + Template(spec.value_tex).substitute(w=weights).replace(" ", r"\,")
        for spec, _strength in problem.penalties
    )
    cost_sum = rf"{format_cost_factor(problem, 1, False)} \sum".lstrip()  # the factor may be empty
    minimized = r"\mathrm{cost}(\theta)" if penalty else rf"\sum {_LOSS_TEX}"
    optimum = values.make_optimum_span(problem, run.optimum)
    return [
        make_line(
            _("Input: {names}.").format(names=_format_names(names)),
            *_list_examples("x", objective.x[:row_count]),
        ),
        make_line(
            _("Output: {name}.").format(
                name=_format_names([data.translate_text(data.target.name)])
            ),
            *_list_examples("y", objective.y[:row_count, None]),
        ),
        make_line(
            join_sentences(_("Hypothesis: a prediction from the parameters θ."), hypothesis_note),
            make_equation(rf"\hat{{y}}_i = <<h_\theta(x_i)>> = {hypothesis}"),
            make_equation(r"\hat{y}_1", make_result(prediction)),
        ),
        make_line(
            join_sentences(
                _("Loss: how wrong one prediction is."),
                _(problem.spec.remark) if problem.spec.uses_delta else "",
            ),
            make_equation(rf"<<\ell(\hat{{y}}_i,y_i)>> = {problem.spec.value_tex}"),
            make_equation(r"\ell(\hat{y}_1,y_1)", make_result(problem.round_cost_to_zero(loss))),
        ),
        make_line(
            join_sentences(
                _("The cost gathers the loss of every row."),
                _("The penalty on the weights is added.") if penalty else "",
                values.describe_training_rows(problem),
            ),
            make_equation(
                rf"\mathrm{{cost}}(\theta) = <<{cost_sum}>> {_LOSS_TEX}{penalty}",
                values.make_cost_span(run, step),
            ),
        ),
        make_line(
            problem.describe_missing_optimum()
            or join_sentences(
                _("Learning is finding the θ with the lowest cost."),
                _("Here many are equally good.")
                if objective.flat_direction_count and not penalty
                else "",
            ),
            make_equation(rf"\hat{{\theta}} = <<\mathrm{{arg\,min}}_\theta>> {minimized}", optimum),
        ),
    ]


def _format_names(names: list[str]) -> str:
    texts = [
        name if len(name) <= _MAX_NAME_LENGTH else name[: _MAX_NAME_LENGTH - 1] + "…"
        for name in names[:_MAX_LISTED_NAMES]
    ]
    return ", ".join([f"“{text}”" for text in texts] + ["…"] * (len(names) > len(texts)))


def _list_examples(symbol: str, rows: np.ndarray) -> list[Cell]:
    """Return the highlighted `symbol`, then its value in each of `rows` (k, d)."""
    texts = (format_vector(format_value(value, OPERAND_DIGITS) for value in row) for row in rows)
    return [
        make_equation(f"<<{symbol}_i>>"),
        *(make_equation(f"{symbol}_{i}", make_numbers(text)) for i, text in enumerate(texts, 1)),
    ]


def _describe_hypothesis(problem: RegressionProblem, view: DisplaySettings) -> tuple[str, str]:
    """Return the TeX of h_θ(xᵢ), and sentences that define its new symbols."""
    model = problem.model
    if problem.is_line:
        weight, *bias = list_tex_symbols(problem, view.theta_notation)
        source = "+".join([f"{weight}{'z' if problem.is_standardized else 'x'}_i", *bias])
        note = values.describe_standardized_input(problem)
    else:
        source = r"\theta^\top\varphi(x_i)"
        terms = problem.list_terms() if len(problem.data.features) == 1 else []
        if len(terms) > _MAX_LISTED_NAMES:
            terms[2:-1] = ["…"]
        note = join_sentences(
            _("φ lists {terms}.").format(terms=", ".join(terms))
            if terms
            else _("φ lists the inputs.")
            if model.degree == 1
            else _("φ lists products of the inputs, up to degree {degree}.").format(
                degree=model.degree
            ),
            _("They are standardized.") if problem.is_standardized else "",
            _("A final 1 gives the intercept.") if model.intercept else "",
        )
    return rf"\sigma({source})" if problem.is_classification else source, note
