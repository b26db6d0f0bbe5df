"""A typed function, its exact derivatives and the update, with one step's numbers in them."""

from gd_visualizer.model.formula import (
    EQUALS,
    FormulaPage,
    make_cell,
    make_current_value,
    make_numbers,
    make_tex,
)
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.reports.arithmetic import format_step
from gd_visualizer.reports.step_formulas import Priority, build_update_rows
from gd_visualizer.runs.run import Run

_MAX_TEX_LENGTH = 220  # a longer formula cannot fit on a line, so only its value is shown


def build_function_page(run: Run, problem: FunctionProblem, step: int) -> FormulaPage:
    function, symbols = problem.function, problem.function.variable_tex
    formatted_step = format_step(run, step, tuple(range(len(symbols))))

    def make_equation(left_side: str, right_side: str) -> str:
        return left_side if len(right_side) > _MAX_TEX_LENGTH else f"{left_side}={right_side}"

    value = make_current_value(problem.format_score(float(run.trace.costs[step])))
    definition = make_tex(make_equation(f"f({','.join(symbols)})", function.value_tex))
    derivative_names = [rf"\partial f/\partial {symbol}" for symbol in symbols]
    if len(symbols) == 1:
        derivative_names = [f"f'({symbols[0]})"]
    derivative_row = [
        make_cell(
            Priority.DERIVATIVE,
            make_tex(make_equation(name, function.gradient_tex[index])),
            make_numbers(formatted_step.gradient_relations[index]),
            make_current_value(formatted_step.gradient[index]),
        )
        for index, name in enumerate(derivative_names)
    ]
    return [
        [make_cell(Priority.STATE_UPDATE, definition, EQUALS, value)],
        derivative_row,
        *build_update_rows(run, formatted_step, symbols, r"\nabla f", derivative_names),
    ]
