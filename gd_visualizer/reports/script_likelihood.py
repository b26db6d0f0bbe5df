"""The body of the generated script for a distribution."""

import re
from math import isfinite

from gd_visualizer.problems.distribution_spec import MatrixCode
from gd_visualizer.problems.prior_specs import PriorSpec
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.script_loop import (
    ObjectiveCode,
    ScriptBody,
    build_array_lines,
)
from gd_visualizer.runs.run import Run


def build_likelihood_body(run: Run, problem: SampleProblem) -> ScriptBody:
    names, is_reparameterized = problem.list_identifiers(), problem.is_reparameterized
    parameter_codes = (
        problem.spec.reparameterization.parameters_code
        if is_reparameterized
        else [f"theta[{index}]" for index in range(len(names))]
    )
    parameter_lines = [
        f"{name} = {code}" for name, code in zip(names, parameter_codes, strict=True)
    ]
    code = ObjectiveCode(
        _build_cost_lines(problem),
        _build_gradient_lines(run, problem),
        _build_hessian_lines(problem),
        parameter_lines,
        is_ascent=True,
    )
    result_lines = [*parameter_lines, f"return [{', '.join(names)}]"]
    return ScriptBody(
        [problem.data.target],
        code,
        result_lines if is_reparameterized else ["return theta"],
        definitions=_build_definitions(problem),
    )


def _build_definitions(problem: SampleProblem) -> dict[str, list[str]]:
    """Return the lines that define each function and constant, by its name."""
    definitions = {
        re.findall(r"\w+", code)[1]: code.split("\n") for code in problem.spec.function_code
    }
    if problem.model.prior is not None:
        definitions["a"] = ["a, b = {!r}, {!r}  # the prior".format(*problem.model.prior)]
    unit = problem.objective.distribution.step_unit
    return definitions | {
        "m": ["m = len(x)"],
        "unit": [f"unit = {unit!r}  # the length of a unit step"],
        "n": [f"n = {problem.model.trials or 1}  # trials"],
    }


def _build_cost_lines(problem: SampleProblem) -> list[str]:
    spec, prior = problem.spec, _get_prior_spec(problem)
    prior_term = f" - ({prior.log_density_code})" if prior else ""
    if problem.is_reparameterized:
        return [f"return -np.mean({spec.log_density_code}){prior_term and prior_term + ' / m'}"]
    range_conditions = [
        f"{low} <= {name}" + f" <= {high}" * isfinite(high)
        for name, (low, high) in zip(
            problem.list_identifiers(), spec.distribution_type.bounds, strict=True
        )
        if isfinite(low)
    ]
    guard_lines = [f"if not ({' and '.join(range_conditions)}):", "    return np.nan"]
    return [
        *guard_lines * bool(range_conditions),
        f"return -np.sum({spec.log_density_code}){prior_term}",
    ]


def _build_gradient_lines(run: Run, problem: SampleProblem) -> list[str]:
    x, batch_weight = ("x[B]", "m / len(B) * ") if run.config.batch_size else ("x", "")
    lines = build_array_lines(
        f"g = {batch_weight}np.array([  # the gradient of log L",
        [code.format(x=x) for code in problem.spec.score_code],
    )
    if prior := _get_prior_spec(problem):
        lines.append(f"g[0] += {prior.score_code}  # of the log prior")
    if problem.is_reparameterized:
        jacobian = problem.spec.reparameterization.jacobian_code
        operator = "*" if _is_diagonal(jacobian) else "@"
        lines.append(f"g = g {operator} [{', '.join(_list_rows(jacobian))}] / m  # the chain rule")
    return lines


def _build_hessian_lines(problem: SampleProblem) -> list[str]:
    spec = problem.spec
    matrix = (spec.reparameterization if problem.is_reparameterized else spec).curvature_code
    if prior := _get_prior_spec(problem):
        is_unconstrained = problem.is_reparameterized
        matrix = prior.unconstrained_curvature_code if is_unconstrained else prior.curvature_code
    function_name = "diag" if _is_diagonal(matrix) else "array"
    return build_array_lines(f"H = np.{function_name}([", _list_rows(matrix))


def _get_prior_spec(problem: SampleProblem) -> PriorSpec | None:
    return problem.spec.prior if problem.posterior else None


def _is_diagonal(matrix: MatrixCode) -> bool:
    return isinstance(matrix[0], str)


def _list_rows(matrix: MatrixCode) -> list[str]:
    return [row if isinstance(row, str) else f"[{', '.join(row)}]" for row in matrix]
