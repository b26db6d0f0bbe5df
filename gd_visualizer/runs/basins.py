"""Which minimum the run's optimizer reaches from each start, computed for all starts at once."""

from collections.abc import Callable

import numpy as np

from gd_visualizer.maths.objectives import critical_points
from gd_visualizer.maths.objectives.function import FunctionObjective
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.line_search import ARMIJO_CONSTANT, BACKTRACKING
from gd_visualizer.maths.optimization.optimizers import StepContext

NO_MINIMUM = -1
_MAX_STEPS, _MAX_SEARCH_STEPS = 1500, 100
_CAPTURE_RADIUS = 0.02  # relative to the objective's scale
_CHECK_INTERVAL = 10  # steps


def can_compute_basins(config: DescentConfig) -> bool:
    return config.line_search in (None, BACKTRACKING)


def compute_basins(
    config: DescentConfig,
    objective: FunctionObjective,
    starts: Array,
    minima: Array,
    report_progress: Callable[[float], object],
) -> Indices:
    """Return the index into `minima` (m, n) that each of `starts` (k, n) reaches, or NO_MINIMUM.

    A run that is still slowly on its way after the step limit is followed downhill from there.
    Noise is ignored, and `config` must satisfy `can_compute_basins`.
    """
    basins, active = np.full(len(starts), NO_MINIMUM), np.arange(len(starts))
    if not len(minima):
        return basins
    theta, radius = starts, _CAPTURE_RADIUS * objective.scale
    state = {name: np.zeros_like(starts) for name in config.optimizer.state_names}
    step_count = (
        max(config.epochs, _CHECK_INTERVAL) if config.schedule.needs_epoch_count else _MAX_STEPS
    )
    step_count = min(step_count, _MAX_SEARCH_STEPS if config.line_search else _MAX_STEPS)
    step_count -= step_count % _CHECK_INTERVAL
    learning_rates = config.compute_learning_rates(np.arange(step_count)).tolist()
    with np.errstate(all="ignore"):
        for t, learning_rate in enumerate(learning_rates, 1):
            gradients = objective.function.compute_gradients(theta)
            if config.optimizer.uses_hessian:
                hessians = objective.function.compute_hessians(theta)
                descends = objective.uses_descent_hessian
                directions = critical_points.compute_newton_steps(gradients, hessians, descends)
            else:
                context = StepContext(1.0, config.beta, t)
                directions, state = config.optimizer.update(gradients, state, context)
            steps = learning_rate * directions
            if config.line_search:
                _backtrack_steps(objective, theta, gradients, steps)
            theta = theta - steps
            if t % _CHECK_INTERVAL:
                continue
            report_progress(t / step_count)
            nearest = _find_nearest_minima(theta, minima, radius)
            step_lengths = np.abs(steps).max(axis=1)
            is_captured = (nearest != NO_MINIMUM) & (step_lengths < 0.1 * radius)
            basins[active[is_captured]] = nearest[is_captured]
            is_lost = ~(np.abs(theta - starts[active]).max(axis=1) < 1e4 * objective.scale)
            is_active = ~(is_captured | is_lost | ((step_lengths == 0) & (not state)))
            active, theta, step_lengths = (
                active[is_active],
                theta[is_active],
                step_lengths[is_active],
            )
            state = {name: values[is_active] for name, values in state.items()}
            if not len(active):
                return basins
    is_slow = step_lengths < 5 * radius  # the others bounce, and never settle
    ends = critical_points.trace_downhill(objective.function, theta[is_slow], objective.scale)[-1]
    basins[active[is_slow]] = _find_nearest_minima(ends, minima, radius)
    return basins


def _backtrack_steps(
    objective: FunctionObjective, theta: Array, gradients: Array, steps: Array
) -> None:
    """Halve each of `steps` (k, n) in place until Armijo's condition holds."""
    costs, pending = objective.compute_cost(theta), np.arange(len(theta))
    for _ in range(60):
        decreases = costs[pending] - objective.compute_cost(theta[pending] - steps[pending])
        predicted_decreases = (gradients[pending] * steps[pending]).sum(axis=1)
        pending = pending[~(decreases >= ARMIJO_CONSTANT * np.abs(predicted_decreases))]
        if not len(pending):
            return
        steps[pending] /= 2
    steps[pending] = 0


def _find_nearest_minima(points: Array, minima: Array, max_distance: float) -> Indices:
    indices, best_distances = (
        np.full(len(points), NO_MINIMUM),
        np.full(len(points), max_distance**2),
    )
    columns = np.ascontiguousarray(points.T)
    for index, minimum in enumerate(minima):
        distances = ((columns - minimum[:, None]) ** 2).sum(axis=0)
        np.copyto(indices, index, where=distances < best_distances)
        np.fmin(best_distances, distances, out=best_distances)
    return indices
