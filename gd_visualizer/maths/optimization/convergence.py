"""When a descent has converged or diverged."""

from math import inf

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.config import DescentConfig

# Tolerances on the distance to the optimum, relative to the data's scale: for stopping a run with
# `until_converged`, and for the outcome "converged". Mini-batch noise decays too slowly for the
# full-batch tolerances.
STOP_TOLERANCE, CONVERGENCE_TOLERANCE = 1e-10, 1e-6
MINI_BATCH_STOP_TOLERANCE, MINI_BATCH_CONVERGENCE_TOLERANCE = 1e-4, 2e-3
# Tolerances on the cost above its minimum: relative to the minimum, and to `Objective.cost_scale`.
COST_TOLERANCES, MINI_BATCH_COST_TOLERANCES = (1e-6, 1e-12), (1e-3, 1e-9)
_ROUNDING_TOLERANCE = 1e-14
# A linear iteration whose cost has grown by this factor is unstable, and is stopped.
DIVERGENCE_FACTOR = 1e12
MAX_COST = 1e290


def has_converged(config: DescentConfig, theta: Array, cost: float) -> bool:
    """Return whether `theta` (n,), whose cost is `cost`, counts as the optimum."""
    tolerance = MINI_BATCH_CONVERGENCE_TOLERANCE if config.batch_size else CONVERGENCE_TOLERANCE
    is_near = config.objective.compute_distance_to_optimum(theta) <= tolerance
    return bool(is_near and cost <= _compute_max_converged_cost(config)) or (
        not config.objective.has_unique_optimum and _is_cost_minimal(config, cost)
    )


def find_stop_index(
    config: DescentConfig, thetas: Array, costs: Array, first_step: int
) -> int | None:
    """Return the first index in `thetas` (k, n) and `costs` (k,) at which an open-ended run stops.

    `thetas[0]` is step `first_step`. Return None if there is none or `until_converged` is false.
    A noisy run never stops, since the noise moves it off any critical point.
    """
    if not config.until_converged or config.noise:
        return None
    objective, period = config.objective, config.steps_per_epoch
    tolerance = MINI_BATCH_STOP_TOLERANCE if config.batch_size else STOP_TOLERANCE
    is_long = len(thetas) > 1000 and not config.batch_size
    if is_long and objective.compute_distance_to_optimum(thetas[-1]) > tolerance:
        return None
    offset = -first_step % period  # only the end of an epoch can stop a run
    is_converged = objective.compute_distance_to_optimum(thetas[offset::period]) <= tolerance
    is_converged &= costs[offset::period] <= _compute_max_converged_cost(config)
    if is_converged.any():
        return offset + int(is_converged.argmax()) * period
    # At another of several equally good optima, the iterates stop moving.
    if len(thetas) > 1 and period == 1 and not objective.has_unique_optimum:
        is_at_rest = np.abs(thetas[-1] - thetas[-2]).max() <= 1e-13 * np.abs(thetas[-1]).max()
        if is_at_rest and _is_cost_minimal(config, float(costs[-1])):
            return len(thetas) - 1
    return None


def compute_max_cost(config: DescentConfig, start_cost: float) -> float:
    """Return the magnitude of the cost above which a run is stopped as diverged.

    Growth proves divergence only for a linear iteration at a constant rate. An adaptive step, a
    bounded gradient or a decaying rate can recover from any finite cost.
    """
    if config.objective.has_local_optima:
        return min(DIVERGENCE_FACTOR * max(abs(start_cost), config.objective.cost_scale), MAX_COST)
    if not _is_linear_iteration(config) or not config.has_constant_rate:
        return MAX_COST
    return min(DIVERGENCE_FACTOR * _compute_cost_scale(config, start_cost), MAX_COST)


def is_growing(config: DescentConfig, costs: Array) -> bool:
    """Return whether a linear iteration with `costs` (k,) ended while growing exponentially."""
    if not _is_linear_iteration(config) or len(costs) < 2:
        return False
    threshold = DIVERGENCE_FACTOR * _compute_cost_scale(config, float(costs[0]))
    return bool(costs[-1] > max(threshold, costs[-2]))


def _is_linear_iteration(config: DescentConfig) -> bool:
    is_quadratic = config.objective.is_quadratic or config.objective.is_piecewise_quadratic
    return is_quadratic and not (config.optimizer.adaptive or config.noise)


def _compute_cost_scale(config: DescentConfig, start_cost: float) -> float:
    with np.errstate(all="ignore"):
        return max(start_cost, float(config.objective.compute_cost(0 * config.start))) or 1.0


def _compute_max_converged_cost(config: DescentConfig) -> float:
    objective = config.objective
    if objective.min_cost is None:
        return inf
    relative, absolute = MINI_BATCH_COST_TOLERANCES if config.batch_size else COST_TOLERANCES
    return objective.min_cost + relative * abs(objective.min_cost) + absolute * objective.cost_scale


def _is_cost_minimal(config: DescentConfig, cost: float) -> bool:
    min_cost = config.objective.min_cost
    return min_cost is not None and cost <= min_cost + _ROUNDING_TOLERANCE * abs(min_cost)
