"""Many logistic regressions with one design matrix, solved together by Newton's method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.objectives.losses import Logistic
from gd_visualizer.maths.objectives.objective import Array

_MAX_NEWTON_STEPS, _MAX_HALVINGS = 25, 30
_STEP_TOLERANCE = 1e-7
_MIN_CURVATURE = 1e-9  # below this, the classes are separable along that direction
_LOSS = Logistic()


@dataclass(frozen=True, eq=False)
class LogisticFits:
    thetas: Array  # (k, n)
    log_likelihoods: Array  # (k,)
    informations: Array  # −∂²ℓ/∂θ² (k, n, n)
    has_optimum: NDArray[np.bool_]  # (k,)


def fit_logistic_batch(design_matrix: Array, y: Array, offsets: Array) -> LogisticFits:
    """Maximize the likelihood of each row of `y` (k, m), with z = `offsets` (k, m) + Xθ.

    `design_matrix` (m, n) should be scaled so that the information at θ = 0 is near the identity.
    """
    (row_count, n), fit_count = design_matrix.shape, len(y)
    products = (design_matrix[:, :, None] * design_matrix[:, None]).reshape(row_count, n * n)
    thetas, informations = np.zeros((fit_count, n)), np.zeros((fit_count, n, n))
    costs, active = _LOSS.compute_value(offsets, y).sum(axis=1), np.arange(fit_count)
    for _ in range(_MAX_NEWTON_STEPS):
        z, targets = offsets[active] + thetas[active] @ design_matrix.T, y[active]
        gradients = _LOSS.compute_derivative(z, targets) @ design_matrix
        hessians = (_LOSS.compute_second_derivative(z, targets) @ products).reshape(len(z), n, n)
        informations[active] = hessians = hessians + 1e-12 * np.eye(n)
        steps = np.linalg.solve(hessians, gradients[..., None])[..., 0]
        is_moving = np.abs(steps).max(axis=1, initial=0) > _STEP_TOLERANCE
        if not len(active := active[is_moving]):
            break
        z, targets, steps = z[is_moving], targets[is_moving], steps[is_moving]
        pending = np.arange(len(active))
        for _ in range(_MAX_HALVINGS):
            new_z = z[pending] - steps[pending] @ design_matrix.T
            new_costs = _LOSS.compute_value(new_z, targets[pending]).sum(axis=1)
            is_accepted = new_costs <= costs[active[pending]] * (1 + 1e-12)
            accepted = pending[is_accepted]
            thetas[active[accepted]] -= steps[accepted]
            costs[active[accepted]] = new_costs[is_accepted]
            if not len(pending := pending[~is_accepted]):
                break
            steps[pending] /= 2
    has_optimum = np.linalg.eigvalsh(informations).min(axis=1, initial=1) > _MIN_CURVATURE
    has_optimum[active] = False
    return LogisticFits(thetas, -costs, informations, has_optimum)
