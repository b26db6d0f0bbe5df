"""A fast path on Python floats. For a few parameters, numpy's overhead exceeds the work.

It calls the same update rules as `descent.compute_steps`, on one parameter at a time.
"""

from operator import add
from typing import Any

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.optimizers import StepContext

_BLOCK_STEPS = 256
_MAX_PARAMETERS, _MAX_ROWS = 3, 500


def can_use_scalars(config: DescentConfig) -> bool:
    objective = config.objective
    return (
        not config.optimizer.uses_hessian
        and objective.parameter_count <= _MAX_PARAMETERS
        and objective.rows_per_evaluation <= _MAX_ROWS
        and objective.l1_strengths is None
        and not config.batch_size
    )


def advance_by_scalars(
    config: DescentConfig, state: Array, first_step: int, step_count: int
) -> Array:
    """Return the states (state_size, ≤ step_count) after each step from `state`."""
    optimizer, n = config.optimizer, config.objective.parameter_count
    compute_gradient, context = config.objective.get_scalar_gradient(), StepContext(0, config.beta)
    update: Any = optimizer.update
    theta_array, slots = optimizer.unpack_state(state)
    theta, indices = theta_array.tolist(), range(n)
    states = [{name: float(row[index]) for name, row in slots.items()} for index in indices]
    steps = np.arange(first_step, first_step + min(step_count, _BLOCK_STEPS))
    noise = config.draw_noise(first_step, len(steps)).tolist() if config.noise else None
    thetas: list[float] = []
    history: list[dict[str, float]] = []
    try:
        for context.t, context.learning_rate in enumerate(
            config.compute_learning_rates(steps).tolist(), first_step + 1
        ):
            gradient = compute_gradient(*theta)
            if noise:
                gradient = list(map(add, gradient, noise[context.t - first_step - 1], strict=True))
            for index in indices:
                step, states[index] = update(gradient[index], states[index], context)
                theta[index] -= step
            thetas += theta
            history += states
    except OverflowError:  # a float's ** raises where numpy's gives infinity
        thetas += [np.inf] * n
        history += states
    rows = [thetas, *([state[name] for state in history] for name in optimizer.state_names)]
    return np.array(rows).reshape(len(rows), -1, n).transpose(0, 2, 1).reshape(len(state), -1)
