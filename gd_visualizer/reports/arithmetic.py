"""One step's update equations, with enough digits that the operands reproduce each result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import floor, log10
from string import Formatter

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.number_format import (
    format_fixed_width,
    format_number,
    format_operand,
    parse_formatted_number,
)
from gd_visualizer.maths.objectives.objective import MAX_SUMMED_ROWS, Array
from gd_visualizer.maths.objectives.penalties import soft_threshold
from gd_visualizer.maths.optimization.descent import compute_steps
from gd_visualizer.maths.optimization.optimizers import StepContext
from gd_visualizer.problems.optimizer_specs import Operands, UpdateEquation
from gd_visualizer.runs.run import Run

_RESULT_DIGITS, _MAX_RESULT_DIGITS = 4, 8
_STEP_DIGITS = 2  # a result has more than _RESULT_DIGITS if it needs them to show this many
_MIN_GUARD_DIGITS = 2  # extra digits in operands, so that rounding seldom changes a result
# Relative to the data's scale: the distance from the optimum, and the step, that count as 0.
_OPTIMUM_TOLERANCE, _STEP_TOLERANCE = 1e-9, 1e-8

# Plain descent on −ℓ, written with g = ∂ℓ/∂θ.
_ASCENT_EQUATION = UpdateEquation(
    "theta", "{theta} + {rate} × {g}", lambda theta, rate, g: theta + rate * g
)


@dataclass(frozen=True)
class FormattedEquation:
    target: str  # "theta" or a state name
    expression: str
    relation: str  # "=", or "≈" if the result omits the step or a term that is rounding error
    result: str


@dataclass(frozen=True)
class FormattedStep:
    gradient: list[str]
    gradient_relations: list[str]  # "=", or "≈" for an entry that is displayed as 0
    # Keyed by parameter index; empty when the next step overflows.
    equations: dict[int, list[FormattedEquation]]


def format_step(
    run: Run, step: int, parameter_indices: tuple[int, ...], is_ascent: bool = False
) -> FormattedStep:
    """Return the gradient at `step`, and the update equations for `parameter_indices`.

    With `is_ascent`, the optimizer must be plain descent, and the gradient's sign is reversed.
    """
    config = run.config
    target_point = run.trace.thetas[step] if run.optimum is None else run.optimum
    scales = np.maximum(
        0.3 * run.problem.compute_axis_scales(),
        np.maximum(np.abs(target_point), np.abs(config.start)),
    )
    with np.errstate(all="ignore"):
        values, is_negligible = _compute_operands(run, step, scales)
    relations = ["≈" if flag else "=" for flag in is_negligible]
    if not all((np.abs(row) < 1e150).all() for row in values.values()):
        return FormattedStep(
            [format_number(derivative) for derivative in values["g"]], relations, {}
        )
    if is_ascent:
        values |= {name: -values[name] for name in ("g", "noise") if name in values}
    update_equations = (_ASCENT_EQUATION,) if is_ascent else run.optimizer_spec.equations
    if config.noise:
        update_equations = tuple(map(_add_noise_operand, update_equations))
    learning_rate = run.trace.get_learning_rate(step)
    hyperparameters = {"rate": learning_rate, "beta": config.beta, "rest": 1 - config.beta}
    gradient_texts = [
        _format_value(derivative, _RESULT_DIGITS) for derivative in values["g"].tolist()
    ]
    equations = {}
    for index in parameter_indices:
        has_threshold = "threshold" in values and values["threshold"][index] > 0
        equations[index], gradient_texts[index] = _format_update(
            tuple(map(_add_soft_threshold, update_equations))
            if has_threshold
            else update_equations,
            hyperparameters | {name: float(row[index]) for name, row in values.items()},
            float(scales[index]),
            relations[index],
        )
    return FormattedStep(gradient_texts, relations, equations)


def _add_noise_operand(equation: UpdateEquation) -> UpdateEquation:
    """Return `equation` with (g + noise) for g, so that g stays the value of the derivative."""
    if "{g}" not in equation.template:
        return equation
    return UpdateEquation(
        equation.target,
        equation.template.replace("{g}", "({g} + {noise})"),
        lambda g, noise, **operands: equation.evaluate(g=g + noise, **operands),
    )


def _add_soft_threshold(equation: UpdateEquation) -> UpdateEquation:
    """Return the parameter's `equation` inside lasso's soft(·, threshold); others unchanged."""
    if equation.target != "theta":
        return equation

    def evaluate(threshold: float, **operands: float) -> float:
        return float(soft_threshold(np.array(equation.evaluate(**operands)), np.array(threshold)))

    return UpdateEquation("theta", f"soft({equation.template}, {{threshold}})", evaluate)


def _compute_operands(run: Run, step: int, scales: Array) -> tuple[Operands, NDArray[np.bool]]:
    """Return the operands (n,) of the update by name, and where g is rounding error, set to 0."""
    config, trace = run.config, run.trace
    objective, optimizer, state = config.objective, config.optimizer, trace.states[:, step]
    next_state = (
        trace.states[:, step + 1]
        if step < trace.last_step
        else compute_steps(config, state, step, 1).ravel()
    )
    theta, slots = optimizer.unpack_state(state)
    next_theta, next_slots = optimizer.unpack_state(next_state)
    gradient = objective.compute_gradient(theta, config.get_batch(step))
    # Except in Newton's method, the Hessian only scales a tolerance that matters near the optimum.
    is_slow = objective.rows_per_evaluation > MAX_SUMMED_ROWS and not optimizer.uses_hessian
    hessian = objective.compute_hessian(
        objective.optimum if is_slow and objective.optimum is not None else theta
    )
    context = StepContext(trace.get_learning_rate(step), config.beta, step + 1, hessian)

    gradient_scales = np.abs(hessian) @ np.maximum(np.abs(theta), scales)
    is_at_rest = np.abs(next_theta - theta) < _STEP_TOLERANCE * scales
    is_at_optimum = objective.compute_distance_to_optimum(theta) < _OPTIMUM_TOLERANCE
    tolerance = 100 * _OPTIMUM_TOLERANCE if is_at_optimum else 1e-14
    is_negligible = (np.abs(gradient) < tolerance * gradient_scales) & (gradient != 0)
    is_negligible &= not config.noise
    if optimizer.adaptive:  # it can turn a tiny gradient into a visible step
        is_negligible &= is_at_rest
    if is_negligible.any():
        gradient = np.where(is_negligible, 0.0, gradient)
        slots = {
            name: np.where(
                is_negligible & is_at_rest & (np.abs(row) < 1e-6 * gradient_scales), 0.0, row
            )
            for name, row in slots.items()
        }
        next_slots = optimizer.update(gradient, slots, context)[1]
    values = {"g": gradient, "theta": theta, "theta_new": next_theta, **slots}
    values |= {f"{name}_new": row for name, row in next_slots.items()}
    if config.noise:
        values["noise"] = config.draw_noise(step, 1)[0]
        gradient = config.compute_step_gradient(theta, step)
    values |= run.optimizer_spec.derive_operands(values | {"g": gradient}, context)
    if objective.l1_strengths is not None and optimizer.uses_hessian:
        values["newton"] = (theta - next_theta) / context.learning_rate
    elif objective.l1_strengths is not None:
        values["threshold"] = optimizer.compute_gain(next_slots, context) * objective.l1_strengths
    return values, is_negligible


def _format_update(
    equations: Sequence[UpdateEquation], values: dict[str, float], scale: float, relation: str
) -> tuple[list[FormattedEquation], str]:
    """Return `equations` for one parameter of magnitude `scale`, and the text of its gradient."""
    theta, next_theta = values["theta"], values["theta_new"]
    theta_digits, theta_relation = _RESULT_DIGITS, relation
    if relation == "=" and theta != next_theta:
        size = max(abs(theta), abs(next_theta))
        last_decimal = floor(log10(abs(next_theta - theta))) + 1 - _STEP_DIGITS
        required_digits = floor(log10(size)) - last_decimal + 1
        if required_digits > _MAX_RESULT_DIGITS:
            theta_relation = "≈"
        elif last_decimal < floor(log10(scale)) + 1 - _RESULT_DIGITS:
            theta_digits, scale = max(required_digits, _RESULT_DIGITS), size

    def format_variable(name: str, value: float, guard_digits: int = 0) -> str:
        if name.startswith("theta"):
            return _format_value(value, theta_digits + guard_digits, scale)
        return _format_value(value, _RESULT_DIGITS + guard_digits)

    results = [format_variable(e.target, values[e.target + "_new"]) for e in equations]
    for guard_digits in range(_MIN_GUARD_DIGITS, 13):
        texts = {name: format_variable(name, value, guard_digits) for name, value in values.items()}
        recomputed = [format_variable(e.target, _evaluate_equation(e, texts)) for e in equations]
        if all(
            parse_formatted_number(first) == parse_formatted_number(second)
            for first, second in zip(results, recomputed, strict=True)
        ):
            break
    else:
        relation = theta_relation = "≈"
    operands = {name: format_operand(text) for name, text in texts.items()} | {
        "theta": texts["theta"]
    }
    return [
        FormattedEquation(
            equation.target,
            equation.template.format(**operands),
            theta_relation if equation.target == "theta" else relation,
            result,
        )
        for equation, result in zip(equations, results, strict=True)
    ], texts["g"]


def _evaluate_equation(equation: UpdateEquation, texts: dict[str, str]) -> float:
    """Return the value of `equation` for the rounded operands in `texts`."""
    names = (name for _, name, _, _ in Formatter().parse(equation.template) if name)
    return equation.evaluate(**{name: parse_formatted_number(texts[name]) for name in names})


@lru_cache(maxsize=64)
def _format_value(value: float, digits: int, scale: float = 0.0) -> str:
    """Return `value` padded to `digits`, or without trailing zeros if it is exact in fewer."""
    padded = (
        format_fixed_width(value, scale, digits)
        if scale
        else format_number(value, digits, trim=False)
    )
    # `format_number` keeps up to 7 integer digits. A value that needs more is never exact.
    if abs(float(f"{value:.{max(digits, 7)}g}") - value) > 1e-13 * abs(value):
        return padded
    trimmed = format_number(value, digits)
    is_exact = abs(parse_formatted_number(trimmed) - value) <= 1e-13 * abs(value)
    return trimmed if is_exact and len(trimmed) <= len(padded) else padded
