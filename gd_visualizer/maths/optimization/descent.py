"""The descent loop, and the classification of its outcome."""

from collections.abc import Iterator

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization import affine_steps, convergence, scalar_steps
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.line_search import create_search_line
from gd_visualizer.maths.optimization.optimizers import StepContext
from gd_visualizer.maths.optimization.proximal import take_proximal_step
from gd_visualizer.maths.optimization.trace import Outcome, Trace

_MAX_SEARCHED_BLOCK_STEPS = 16


def compute_steps(config: DescentConfig, state: Array, first_step: int, step_count: int) -> Array:
    """Return the states (state_size, ≤ step_count) after each step, computed one at a time.

    `state` (state_size,) is the state after `first_step` steps: θ followed by the optimizer's state
    arrays, so that state_size = n · (1 + len(state_names)).
    """
    if config.line_search:
        return compute_searched_steps(config, state, first_step, step_count)[0]
    objective, optimizer = config.objective, config.optimizer
    step_count = min(step_count, max(1, min(128, 200_000 // objective.rows_per_evaluation)))
    theta, optimizer_state = optimizer.unpack_state(state)
    row_indices, offsets = (
        config.get_batches(first_step, step_count) if config.batch_size else (None, np.empty(0))
    )
    learning_rates = config.compute_learning_rates(np.arange(first_step, first_step + step_count))
    noise = config.draw_noise(first_step, step_count) if config.noise else None
    states = []
    for k, learning_rate in enumerate(learning_rates.tolist()):
        batch = None if row_indices is None else row_indices[offsets[k] : offsets[k + 1]]
        gradient = objective.compute_gradient(theta, batch)
        if noise is not None:
            gradient = gradient + noise[k]
        hessian = objective.compute_hessian(theta) if optimizer.uses_hessian else None
        context = StepContext(learning_rate, config.beta, first_step + k + 1, hessian)
        if objective.l1_strengths is None:
            step, optimizer_state = optimizer.update(gradient, optimizer_state, context)
            theta = theta - step
        else:
            theta, optimizer_state = take_proximal_step(
                optimizer, theta, gradient, optimizer_state, context, objective.l1_strengths
            )
        states.append(optimizer.list_slots(theta, optimizer_state))
    return np.array(states).reshape(step_count, -1).T


def compute_searched_steps(
    config: DescentConfig, state: Array, first_step: int, step_count: int
) -> tuple[Array, Array]:
    """Return the states as `compute_steps` does, and the α that the line search chose for each."""
    objective, optimizer, line_search = config.objective, config.optimizer, config.line_search
    assert line_search is not None
    step_count = min(
        step_count, _MAX_SEARCHED_BLOCK_STEPS, max(1, 20_000 // objective.rows_per_evaluation)
    )
    theta, optimizer_state = optimizer.unpack_state(state)
    scheduled_rates = config.compute_learning_rates(np.arange(first_step, first_step + step_count))
    states, rates = [], []
    for t, scheduled_rate in enumerate(scheduled_rates.tolist(), first_step + 1):
        gradient = objective.compute_gradient(theta)
        hessian = objective.compute_hessian(theta) if optimizer.uses_hessian else None
        context = StepContext(1.0, config.beta, t, hessian)
        direction, optimizer_state = optimizer.update(gradient, optimizer_state, context)
        line = create_search_line(objective, theta, gradient, direction, config.cost_term_scale)
        rate = 0.0 if line is None else line_search.find_rate(line, scheduled_rate)
        theta = theta - rate * direction
        states.append(optimizer.list_slots(theta, optimizer_state))
        rates.append(rate)
    return np.array(states).reshape(step_count, -1).T, np.array(rates)


def iterate_descent(config: DescentConfig) -> Iterator[Trace]:
    """Yield the cumulative Trace after each block of steps, which takes 1 to 2 ms.

    Every Trace but the last has the outcome "running".
    """
    objective, n = config.objective, config.objective.parameter_count
    advance = affine_steps.select_fast_path(config) or (
        scalar_steps.advance_by_scalars if scalar_steps.can_use_scalars(config) else compute_steps
    )
    states = np.empty((n * (1 + len(config.optimizer.state_names)), config.step_count + 1))
    costs = np.empty(config.step_count + 1)
    rates = np.zeros(config.step_count + 1) if config.line_search else None
    states[:, 0] = 0
    states[:n, 0] = config.start
    costs[0] = objective.compute_cost(config.start)
    max_cost = convergence.compute_max_cost(config, float(costs[0]))
    last_step, has_diverged = 0, False
    is_finished = (
        config.step_count == 0
        or convergence.find_stop_index(config, config.start[None], costs[:1], 0) is not None
    )

    while not is_finished:
        requested_count = config.step_count - last_step
        if config.until_converged:
            requested_count = min(
                requested_count, max(4 * last_step, 8 if config.optimizer.uses_hessian else 256)
            )
        with np.errstate(all="ignore"):
            arguments = config, states[:, last_step], last_step, requested_count
            if rates is None:
                block = advance(*arguments)
            else:
                block, block_rates = compute_searched_steps(*arguments)
                # The last entry is a placeholder until the next block overwrites it.
                rates[last_step : last_step + len(block_rates) + 1] = *block_rates, block_rates[-1]
            block_costs = objective.compute_cost(block[:n].T)
            accepted_count = len(block_costs)
            if not np.abs(block_costs).max() <= max_cost or not np.isfinite(block[:, -1]).all():
                accepted_count = _count_steps_to_divergence(block, block_costs, max_cost)
                has_diverged = True
            elif (
                index := convergence.find_stop_index(
                    config, block[:n].T, block_costs, last_step + 1
                )
            ) is not None:
                accepted_count, is_finished = index + 1, True
            elif (
                rates is not None and (index := _find_stall_index(config, block_rates)) is not None
            ):
                accepted_count, is_finished = index, True
        states[:, last_step + 1 : last_step + 1 + accepted_count] = block[:, :accepted_count]
        costs[last_step + 1 : last_step + 1 + accepted_count] = block_costs[:accepted_count]
        last_step += accepted_count
        is_finished = is_finished or has_diverged or last_step == config.step_count
        if not is_finished:
            end = last_step + 1
            searched_rates = None if rates is None else rates[:end]
            yield Trace(config, states[:, :end], costs[:end], "running", searched_rates)

    states, costs = states[:, : last_step + 1], costs[: last_step + 1]
    if last_step < config.step_count // 2:
        states, costs = states.copy(), costs.copy()  # free the unused preallocated memory
    outcome: Outcome = (
        "diverged" if has_diverged else _classify_outcome(config, states[:n, -1], costs)
    )
    if rates is not None:
        with np.errstate(all="ignore"):
            next_rate = compute_searched_steps(config, states[:, -1], last_step, 1)[1]
        rates = np.append(rates[:last_step], np.nan_to_num(next_rate))
    yield Trace(config, states, costs, outcome, rates)


def compute_stability_limit(config: DescentConfig) -> float | None:
    """Return the α below which the run converges and above which it diverges; None if unknown."""
    if not config.objective.is_quadratic or config.batch_size or not config.has_constant_rate:
        return None
    if config.optimizer.uses_hessian:
        return 2.0
    if config.optimizer.stability_bound is None:
        return None
    lambda_max = config.objective.compute_max_curvature(config.start)
    return config.optimizer.stability_bound(config.beta) / lambda_max


def _find_stall_index(config: DescentConfig, searched_rates: Array) -> int | None:
    """Return the index of the first rate 0 that ends an open-ended run, or None.

    An optimizer without state would repeat the same failed search at every later step.
    """
    if not config.until_converged or config.optimizer.state_names or searched_rates.all():
        return None
    return int(searched_rates.argmin())


def _classify_outcome(config: DescentConfig, theta: Array, costs: Array) -> Outcome:
    """Return the outcome of a run that ended at `theta` (n,) without exceeding the cost limit."""
    if convergence.has_converged(config, theta, float(costs[-1])):
        return "converged"
    limit = compute_stability_limit(config)
    is_unstable = limit is not None and config.learning_rate > limit * (1 + 1e-12)
    is_escaping = convergence.is_growing(config, costs) or (
        len(costs) > 1 and config.until_converged and config.objective.is_unbounded_from(theta)
    )
    return "diverged" if is_unstable or is_escaping else "unfinished"


def _count_steps_to_divergence(block: Array, costs: Array, max_cost: float) -> int:
    """Return the number of steps in `block` (state_size, k) before the first that diverges.

    A step diverges if it overflows or its cost exceeds `max_cost`. It is counted too if finite.
    """
    is_finite = (np.abs(costs) < 1e300) & (np.abs(block) < 1e300).all(axis=0)
    divergence_index = int(np.argmax(~is_finite | (np.abs(costs) > max_cost)))
    return divergence_index + int(is_finite[divergence_index])
