"""The exact optimum of a penalized regression, by the proximal Newton method."""

import numpy as np

from gd_visualizer.maths.objectives.empirical_risk import EmpiricalRisk
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalties import PenaltyTerm

_MAX_NEWTON_STEPS = 500


def minimize_penalized_risk(
    risk: EmpiricalRisk, penalty: PenaltyTerm, start: Array | None = None
) -> Array | None:
    """Return the minimizer (n,) of `risk` + `penalty`, or None if the bias has no optimum."""
    if risk.loss.is_classification and risk.basis.intercept and len(risk.y) and not np.ptp(risk.y):
        return None
    theta = np.zeros(risk.basis.column_count) if start is None else start
    cost, previous_length = float(risk.compute_cost(theta) + penalty.compute_value(theta)), np.inf
    for _ in range(_MAX_NEWTON_STEPS):
        hessian = risk.compute_solver_hessian(theta) + np.diag(penalty.compute_curvatures(theta))
        gradient = risk.compute_gradient(theta) + penalty.compute_gradient(theta)
        target = minimize_lasso_model(hessian, gradient, theta, penalty.l1_strengths)
        for _ in range(100):
            new_cost = float(risk.compute_cost(target) + penalty.compute_value(target))
            if new_cost <= cost * (1 + 1e-13):
                break
            target = (theta + target) / 2
        length = np.abs(target - theta).max()
        is_rounding_error = new_cost >= cost * (1 - 1e-15) and length >= previous_length / 2
        theta, cost, previous_length = target, new_cost, length
        if is_rounding_error or length <= 1e-11 * np.abs(theta).max():
            break
    return theta


def minimize_lasso_model(hessian: Array, gradient: Array, theta: Array, strengths: Array) -> Array:
    """Return the x (n,) that minimizes gᵀ(x − θ) + ½(x − θ)ᵀH(x − θ) + Σ λⱼ|xⱼ|.

    For fixed signs of x this is a linear system. An entry that would change sign is set to 0, and
    an entry at 0 is released if its derivative exceeds its λⱼ in `strengths`.
    """
    diagonal = np.diag(hessian)
    hessian = hessian + np.diag(1e-13 * diagonal + (diagonal == 0))  # never singular
    x, signs = theta.copy(), np.sign(theta) * (strengths > 0)
    for _ in range(50 * len(x)):
        free = np.flatnonzero((signs != 0) | (strengths == 0))
        slopes, step = gradient + hessian @ (x - theta) + strengths * signs, np.zeros(len(x))
        step[free] = -np.linalg.solve(hessian[free][:, free], slopes[free])
        if len(crossing := np.flatnonzero(signs * (x + step) < 0)):
            index = crossing[np.argmin(-x[crossing] / step[crossing])]
            x -= x[index] / step[index] * step
            x[index] = signs[index] = 0
            continue
        x += step
        slopes = gradient + hessian @ (x - theta)
        excess = np.abs(slopes) - strengths * (1 + 1e-10)
        excess[free] = 0
        if not excess[index := np.argmax(excess)] > 0:
            break
        signs[index] = -np.sign(slopes[index])
    return x
