"""Generates a standalone NumPy script that reproduces a run."""

from functools import singledispatch

from gd_visualizer.data.dataset import Column
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.script_likelihood import build_likelihood_body
from gd_visualizer.reports.script_loop import (
    ObjectiveCode,
    ScriptBody,
    build_array_lines,
    build_descent_loop,
    build_function,
)
from gd_visualizer.reports.script_regression import build_regression_body
from gd_visualizer.runs.run import Run

_DATA_WIDTH = 52  # characters, so that the rows fit the panel


def generate_script(run: Run, max_rows: int | None = None) -> str:
    """Return the script's source. Above `max_rows`, a comment replaces the data and the call."""
    problem = run.problem
    body = build_script_body(problem, run)
    columns, arguments = body.columns, body.arguments
    descent_lines = body.prepend_setup(
        [*build_descent_loop(run, body.objective), *body.result_lines]
    )
    lines = [
        "import numpy as np",
        "",
        *build_function(f"descend({arguments})", [*body.design_lines, *descent_lines]),
    ]
    if max_rows is not None and problem.data.row_count * len(columns) > 2 * max_rows:
        return "\n".join(
            [
                *lines,
                f"# The {problem.objective.row_count:,} rows follow when copied or exported.\n",
            ]
        )
    if len(columns) > 2:
        features = [f"x{index}" for index in range(1, len(columns))]
        for name, column in zip(features, columns, strict=False):
            lines += _build_column_assignment(name, column)
        lines.append(f"x = np.column_stack([{', '.join(features)}])")
    elif columns:
        lines += _build_column_assignment("x", columns[0])
    if len(columns) > 1:
        lines += _build_column_assignment("y", columns[-1])
    lines += [
        f"found = descend({arguments})",
        f"for name, value in zip({problem.list_identifiers()!r}, found):",
        '    print(name, "=", value)',
    ]
    return "\n".join(lines) + "\n"


@singledispatch
def build_script_body(problem: Problem, run: Run) -> ScriptBody:
    """Return the parts of the script's `descend` function that depend on `problem`."""
    raise TypeError(f"No script body is registered for {type(problem).__name__}.")


@build_script_body.register
def _build_regression_body(problem: RegressionProblem, run: Run) -> ScriptBody:
    return build_regression_body(run, problem)


@build_script_body.register
def _build_sample_body(problem: SampleProblem, run: Run) -> ScriptBody:
    return build_likelihood_body(run, problem)


@build_script_body.register
def _build_function_body(problem: FunctionProblem, run: Run) -> ScriptBody:
    function = problem.function
    variable_lines = [f"{name} = theta[{i}]" for i, name in enumerate(function.variable_codes)]
    rows = [f"[{', '.join(row)}]" for row in function.hessian_code]
    hessian_lines = build_array_lines("H = np.array([", rows)
    if run.config.objective is not problem.objective:
        hessian_lines += [
            "curvatures, axes = np.linalg.eigh(H)  # made positive, to go downhill",
            "H = (axes * np.where(curvatures == 0, 1, abs(curvatures))) @ axes.T",
        ]
    code = ObjectiveCode(
        [f"return {function.value_code}"],
        build_array_lines("g = np.array([", function.gradient_code),
        hessian_lines,
        variable_lines,
    )
    return ScriptBody([], code, ["return theta"], setup_lines=[f"# f = {function.value_code}"])


def _build_column_assignment(variable: str, column: Column) -> list[str]:
    # repr escapes line breaks, so the column's name cannot end the comment.
    comment = "" if column.name in ("x", "y") else f"  # {column.name!r}"
    texts = [repr(value) for value in column.values.tolist()]
    values_per_line = _DATA_WIDTH // (max(map(len, texts[:100]), default=0) + 2)
    rows = [
        ", ".join(texts[start : start + values_per_line])
        for start in range(0, len(texts), values_per_line)
    ]
    return build_array_lines(f"{variable} = np.array([{comment}", rows)
