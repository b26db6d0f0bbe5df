"""The body of the generated script for a regression."""

from string import Template

from gd_visualizer.data.dataset import Column
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.regression import Regression
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.script_loop import ObjectiveCode, ScriptBody
from gd_visualizer.runs.run import Run


def build_regression_body(run: Run, problem: RegressionProblem) -> ScriptBody:
    model, spec, objective = problem.model, problem.spec, problem.objective
    lines = ["m = max(len(y), 1)" if not objective.row_count else "m = len(y)"]
    if problem.is_classification:
        lines.append("sigmoid = lambda z: (1 + np.tanh(z / 2)) / 2  # = 1 / (1 + exp(-z))")

    factor = problem.convention.format_factor(" / ", " * ")
    full_batch_fields = {"z": "X @ theta", "y": "y", "delta": repr(model.delta)}
    if run.config.batch_size:
        derivative = spec.derivative_code.format_map(
            full_batch_fields | {"z": "X[B] @ theta", "y": "y[B]"}
        )
        gradient_lines = [f"g = {factor} * (m / len(B)) * (X[B].T @ ({derivative}))"]
    elif (
        isinstance(run.config.objective, Regression) and run.config.objective.risk.uses_gram_matrix
    ):
        lines.append("XtX, Xty = X.T @ X, X.T @ y")
        gradient_lines = [f"g = {factor} * 2 * (XtX @ theta - Xty)"]
    else:
        gradient_lines = [
            f"g = {factor} * (X.T @ ({spec.derivative_code.format_map(full_batch_fields)}))"
        ]
    cost_code = f"{factor} * np.sum({spec.value_code.format_map(full_batch_fields)})"
    hessian_lines = [
        f"H = {factor} * (X.T * ({spec.newton_weight_code.format_map(full_batch_fields)})) @ X"
    ]
    if problem.penalties:
        lines.append(f"is_weight = np.arange(X.shape[1]) < {problem.weight_count}")
    for penalty, strength in problem.penalties:
        if not penalty.gradient_code:
            continue
        fields = {"w": "theta", "strength": repr(strength)}
        gradient_lines.append(
            f"g = g + is_weight * ({Template(penalty.gradient_code).substitute(fields)})"
        )
        cost_code += f" + np.sum(is_weight * ({Template(penalty.value_code).substitute(fields)}))"
        diagonal = Template(penalty.hessian_code).substitute(fields)
        hessian_lines.append(f"H = H + np.diag(is_weight * ({diagonal}))")
    if objective.l1_strengths is not None:
        lines.append(f"l1 = is_weight * {float(objective.l1_strengths[0])!r}")
    code = ObjectiveCode(
        [f"return {cost_code}"],
        gradient_lines,
        hessian_lines,
        has_lasso=objective.l1_strengths is not None,
    )
    columns = [Column(c.name, c.values[~problem.is_held_out]) for c in problem.data.columns]
    return ScriptBody(
        columns, code, _build_result_lines(problem), _build_design_lines(problem), lines
    )


def _build_design_lines(problem: RegressionProblem) -> list[str]:
    model, basis = problem.model, problem.objective.basis
    lines, x = [], "x"
    if problem.is_standardized:
        center, deviation = _format_standardization(problem)
        lines.append(f"z = (x - {center}) / {deviation}  # standardize")
        x = "z"
    if model.degree > 1:
        lines += _build_power_lines(x, len(problem.data.features), model.degree)
        if problem.is_standardized:
            lines.append(
                f"powers = (powers - {_format_array(basis.shift)}) / {_format_array(basis.scale)}"
            )
        x = "powers"
    # The memory layout and the order of operations are the app's, so that both round identically.
    columns = x if problem.is_line else f"*{x}.T"
    return [*lines, f"X = np.array([{columns}{', np.ones(len(x))' * model.intercept}]).T"]


def _build_result_lines(problem: RegressionProblem) -> list[str]:
    model, basis = problem.model, problem.objective.basis
    if not problem.is_standardized:
        return ["return theta"]
    if model.degree > 1:
        rows = ", ".join(str(row) for row in basis.to_data_units.tolist())
        return [f"return np.array([{rows}]) @ theta  # in powers of x"]
    center, deviation = _format_standardization(problem)
    if not model.intercept:
        return [f"return theta / {deviation}  # in the data's own units"]
    return [
        f"W = theta[:-1] / {deviation}  # back in the data's own units",
        f"return np.append(W, theta[-1] - np.sum(W * {center}))",
    ]


def _format_standardization(problem: RegressionProblem) -> list[str]:
    """Return the code of the features' center and deviation."""
    basis = problem.objective.basis
    return [_format_array(values, unwrap_scalar=True) for values in (basis.center, basis.deviation)]


def _build_power_lines(x: str, feature_count: int, degree: int) -> list[str]:
    if feature_count == 1:
        return [f"powers = np.vander({x}, {degree + 1}, increasing=True)[:, 1:]"]
    return [
        f"P, Q = (np.vander(column, {degree + 1}, increasing=True).T for column in {x}.T)",
        f"exponents = [(k - j, j) for k in range(1, {degree + 1}) for j in range(k + 1)]",
        "powers = np.array([P[i] * Q[j] for i, j in exponents]).T",
    ]


def _format_array(values: Array, unwrap_scalar: bool = False) -> str:
    elements = values.tolist()
    return repr(elements[0]) if unwrap_scalar and len(elements) == 1 else f"np.array({elements})"
