"""The notebook cell that reproduces a run: the generated script's descent, with its path."""

from functools import singledispatch

from gd_visualizer.common.i18n import _
from gd_visualizer.problems.line_problem import LineProblem
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.script import build_script_body
from gd_visualizer.reports.script_loop import ScriptBody, build_descent_loop, build_function
from gd_visualizer.runs.run import Run

type FunctionBodies = dict[str, list[str]]  # by signature


def build_run_function(run: Run) -> list[str]:
    """Return a `descend` function, whose result has θ at each epoch and functions of θ."""
    problem = run.problem
    body = build_script_body(problem, run)
    functions = {"get_parameters(theta)": body.result_lines} | _build_functions(problem, body)
    scores, names = ["compute_score"], [*problem.list_symbols(), problem.score_symbol]
    arguments = body.arguments
    if problem.held_out_risk is not None:
        arguments += ", held_out_x, held_out_y"
        scores.append("compute_held_out_cost")
        names.append(_("held-out cost"))
    function_names = (signature.partition("(")[0] for signature in functions)
    lines = [
        *build_descent_loop(run, body.objective, records_path=True),
        "",
        *(line for item in functions.items() for line in build_function(*item)),
        "return SimpleNamespace(",
        f"    path=path, names={names!r}, scores=[{', '.join(scores)}],",
        f"    {' '.join(f'{name}={name},' for name in function_names if name not in scores)}",
        ")",
    ]
    design_lines = []
    if body.design_lines:
        design_lines = build_function("build_design_matrix(x)", [*body.design_lines, "return X"])
        design_lines.append("X = build_design_matrix(x)")
    return build_function(f"descend({arguments})", design_lines + body.prepend_setup(lines))


@singledispatch
def _build_functions(problem: Problem, body: ScriptBody) -> FunctionBodies:
    """Return `compute_score`, which is the app's score, and what the problem's plot calls."""
    return {"compute_score(theta)": [*body.objective.parameter_lines, *body.objective.cost_lines]}


@_build_functions.register
def _build_regression_functions(problem: RegressionProblem, body: ScriptBody) -> FunctionBodies:
    *score_lines, return_line = body.objective.cost_lines
    score_lines.append(return_line + " + l1 @ abs(theta)" * body.objective.has_lasso)
    z = "build_design_matrix(x) @ theta"
    functions = {
        "compute_score(theta)": score_lines,
        "predict(theta, x)": [
            f"return sigmoid({z})" if problem.is_classification else f"return {z}"
        ],
    }
    if problem.held_out_risk is not None:
        losses = problem.spec.value_code.format(z="z", y="held_out_y", delta=problem.model.delta)
        functions["compute_held_out_cost(theta)"] = [
            "z = build_design_matrix(held_out_x) @ theta",
            f"return {problem.convention.format_factor(' / ', ' * ')} * m * np.mean({losses})",
        ]
    return functions


@_build_functions.register
def _build_line_functions(problem: LineProblem, body: ScriptBody) -> FunctionBodies:
    return _build_regression_functions(problem, body) | {
        "compute_score(theta)": [
            "variance = np.sum((X @ theta - y)**2) / m",
            "return -m / 2 * (np.log(2 * np.pi * variance) + 1)",
        ]
    }


@_build_functions.register
def _build_sample_functions(problem: SampleProblem, body: ScriptBody) -> FunctionBodies:
    spec = problem.spec
    parameter_line = f"[{', '.join(problem.list_identifiers())}] = get_parameters(theta)"
    score_lines = ["return compute_log_density(theta, x).sum()"]
    if problem.posterior and spec.prior:
        score_lines = [
            parameter_line,
            f"log_prior = {spec.prior.log_density_code} {spec.prior.log_constant_code}",
            f"{score_lines[0]} + log_prior",
        ]
    return {
        "compute_log_density(theta, x)": [
            parameter_line,
            f"return {spec.log_density_code} {spec.log_constant_code}".rstrip(),
        ],
        "compute_score(theta)": score_lines,
    }
