"""Trial runs, which are abandoned as soon as it is clear that they cannot converge."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.descent import iterate_descent
from gd_visualizer.maths.optimization.trace import Trace

# Step limits of a short trial, which runs before anything is displayed.
_MAX_PLAIN_STEPS, _MAX_OTHER_STEPS = 2_000, 20_000


def iterate_trial(config: DescentConfig) -> Iterator[Trace]:
    """Yield partial Traces of a run with `until_converged`, and the last only if it converges."""
    for trace in iterate_descent(config):
        if trace.outcome == "converged" or (trace.outcome == "running" and _can_finish(trace)):
            yield trace
        else:
            return


def run_short_trial(config: DescentConfig) -> Trace | None:
    """Return the Trace of a run with `until_converged` if it converges quickly, or else None."""
    max_steps = _MAX_PLAIN_STEPS if _is_plain_descent(config) else _MAX_OTHER_STEPS
    epochs = min(config.epochs, max(max_steps // config.steps_per_epoch, 1))
    traces = iterate_trial(replace(config, epochs=epochs))
    return next((trace for trace in traces if trace.outcome == "converged"), None)


def _can_finish(trace: Trace) -> bool:
    """Return False if plain descent cannot reach the optimum in the remaining steps."""
    config, theta = trace.config, trace.thetas[-1]
    objective, optimum = config.objective, config.objective.find_nearest_optimum(theta)
    if optimum is None or not _is_plain_descent(config):
        return True
    distance = float(objective.compute_distance_to_optimum(theta))
    if distance < 1e-3:
        return True
    remaining_steps = config.step_count - trace.last_step
    # On a convex cost, a step is never longer than the previous one.
    max_length = remaining_steps * np.linalg.norm(theta - trace.thetas[-2])
    if max_length < 0.5 * np.linalg.norm(theta - optimum):
        return False
    # Near the optimum, each step reduces the slowest component of the error by α·λmin.
    time_constant_count = (
        remaining_steps * config.learning_rate * objective.compute_min_curvature(theta)
    )
    return config.is_affine or time_constant_count > 3


def _is_plain_descent(config: DescentConfig) -> bool:
    optimizer = config.optimizer
    return config.has_constant_rate and not (
        optimizer.state_names or optimizer.uses_hessian or config.batch_size
    )
