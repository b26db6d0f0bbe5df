"""Solvers for the reference optimum, against which a descent's convergence is measured."""

import numpy as np

from gd_visualizer.maths.objectives.empirical_risk import EmpiricalRisk
from gd_visualizer.maths.objectives.objective import Array

_MAX_NEWTON_STEPS = 200


def minimize_risk(
    risk: EmpiricalRisk, start: Array, subspace: Array, target_scale: float
) -> Array | None:
    """Return the minimizer (n,) of `risk`, or None if the classes are separable.

    Uses Newton's method with a backtracking line search from `start` (n,), along the columns of
    `subspace` (n, rank). The step tolerances are relative to `target_scale`.
    """
    theta, cost = start, float(risk.compute_cost(start))
    for _ in range(_MAX_NEWTON_STEPS):
        gradient = subspace.T @ risk.compute_gradient(theta)
        hessian = subspace.T @ risk.compute_solver_hessian(theta) @ subspace
        if _has_vanishing_curvature(subspace.T @ risk.compute_hessian(theta) @ subspace, risk):
            return None
        step = subspace @ np.linalg.lstsq(hessian, gradient, rcond=None)[0]
        while (new_cost := float(risk.compute_cost(theta - step))) > cost * (1 + 1e-14):
            step = step / 2
            if not np.abs(step).max() > 1e-15 * target_scale:
                return theta
        theta, cost = theta - step, new_cost
        if not np.abs(step).max(initial=0) > 1e-11 * (target_scale + np.abs(theta).max()):
            break
    return theta


def _has_vanishing_curvature(hessian: Array, risk: EmpiricalRisk) -> bool:
    """Return whether some direction changes only rows whose predicted probability is 0 or 1.

    That indicates separable classes. `hessian` (rank, rank) is in the coordinates of `subspace`, in
    which XᵀX is the identity, so one threshold applies to every direction.
    """
    if not risk.loss.is_classification:
        return False
    return bool(np.linalg.eigvalsh(hessian).min(initial=1) < 1e-11 * risk.factor)
