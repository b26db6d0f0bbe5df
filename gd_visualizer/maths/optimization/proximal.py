"""The step on a cost with a lasso term, which has no gradient where a weight is 0."""

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalized_solver import minimize_lasso_model
from gd_visualizer.maths.objectives.penalties import soft_threshold
from gd_visualizer.maths.optimization.optimizers import Optimizer, OptimizerState, StepContext


def take_proximal_step(
    optimizer: Optimizer,
    theta: Array,
    g: Array,
    state: OptimizerState,
    context: StepContext,
    strengths: Array,
) -> tuple[Array, OptimizerState]:
    """Return the next θ and state: θ ← soft(θ − step, gain·λ), where `g` omits the lasso term.

    Newton's method instead minimizes its quadratic model, with curvature H/α, plus the lasso term.
    """
    if (hessian := context.hessian) is not None and optimizer.uses_hessian:
        if not np.isfinite(hessian := hessian / context.learning_rate).all():
            return theta * np.nan, state
        return minimize_lasso_model(hessian, g, theta, strengths), state
    step, state = optimizer.update(g, state, context)
    return soft_threshold(theta - step, optimizer.compute_gain(state, context) * strengths), state
