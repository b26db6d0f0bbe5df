"""Fast paths that compute the same iterates as `descent.compute_steps`, in vectorized blocks.

On a quadratic cost, a step of gradient descent, momentum or Nesterov is affine: δ ← Mδ + c, where
δ is the state's change since the start of the block. M and c are obtained by applying the
optimizer's update to probe states. Each block starts from the exact gradient, so rounding error
does not accumulate across blocks.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalties import soft_threshold
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.optimizers import StepContext

# The signature of `descent.compute_steps`, which documents the arguments and shapes.
type StepFunction = Callable[[DescentConfig, Array, int, int], Array]


def select_fast_path(config: DescentConfig) -> StepFunction | None:
    """Return the fast path that applies to `config`, or None if there is none."""
    if config.objective.is_piecewise_quadratic and config.is_linear_in_gradient:
        is_constant_map = config.batch_size is None and config.has_constant_rate
        return advance_with_fixed_signs if is_constant_map else None
    if not config.is_affine:
        return None
    if config.batch_size is None:
        return advance_by_matrix_powers if config.has_constant_rate else None
    # A scan multiplies matrices where a loop multiplies vectors, so it is faster only if n and
    # the batch size are small.
    return (
        advance_by_parallel_scan
        if config.objective.parameter_count <= 6 and config.batch_size <= 256
        else None
    )


def advance_by_matrix_powers(
    config: DescentConfig, state: Array, first_step: int, step_count: int
) -> Array:
    """Return the states (state_size, ≤ step_count) of full-batch steps from `state`."""
    step_count = min(step_count, max(256, 65_536 // len(state)))
    return _repeat_map(*_compute_step_map(config, state), state, step_count)


def advance_with_fixed_signs(
    config: DescentConfig, state: Array, first_step: int, step_count: int
) -> Array:
    """Return the states (state_size, ≤ step_count) of full-batch lasso steps from `state`.

    A soft-threshold step is affine while no weight changes sign, reaches 0 or leaves 0. The block
    ends before the first step at which one does.
    """
    n, strengths = config.objective.parameter_count, config.objective.l1_strengths
    assert strengths is not None
    gain = config.optimizer.compute_gain({}, StepContext(config.learning_rate, config.beta))
    thresholds, is_penalized = gain * strengths, strengths > 0
    matrix, offset = _compute_step_map(config, state)

    def take_steps(states: Array) -> Array:
        """Return the state after one step from each column of `states`."""
        states = matrix @ (states - state[:, None]) + (state + offset)[:, None]
        states[:n] = soft_threshold(states[:n], thresholds[:, None])
        return np.asarray(states)

    history = [state[:, None]]
    for _ in range(min(step_count, 8)):  # the signs change most often at the start of a block
        history.append(take_steps(history[-1]))
    start, remaining_count = history[-1][:, 0], min(step_count - 8, max(256, 16_384 // len(state)))
    if remaining_count > 0:
        signs = np.sign(start[:n]) * is_penalized
        zero_indices = np.flatnonzero(is_penalized & (signs == 0))
        block_matrix, block_offset = _compute_step_map(config, start)
        block_offset[:n] -= thresholds * signs
        block_matrix[zero_indices], block_offset[zero_indices] = 0, 0
        block = _repeat_map(block_matrix, block_offset, start, remaining_count)
        expected_signs = np.sign(take_steps(np.hstack([history[-1], block[:, :-1]]))[:n].T)
        is_valid = (expected_signs * is_penalized == signs).all(axis=1)
        history.append(block if is_valid.all() else block[:, : is_valid.argmin()])
    return np.hstack(history[1:])


def _compute_step_map(config: DescentConfig, state: Array) -> tuple[Array, Array]:
    """Return M (state_size, state_size) and c (state_size,) of a full-batch step from `state`."""
    n = config.objective.parameter_count
    probes = _build_probe_states(state, n)
    gradients = config.objective.compute_hessian(state[:n]) @ probes[:n]
    gradients[:, -1] = config.objective.compute_gradient(state[:n])
    next_states = _apply_update(config, probes, gradients, config.learning_rate)
    return next_states[:, :-1], next_states[:, -1] - probes[:, -1]


def _repeat_map(matrix: Array, offset: Array, state: Array, step_count: int) -> Array:
    """Return the states (state_size, ≤ step_count) of the steps δ ← Mδ + c from `state`.

    δₖ₊ⱼ = Mʲδₖ + δⱼ doubles the number of known steps j.
    """
    matrix_power, deltas = matrix, np.empty((len(state), step_count))
    deltas[:, 0] = offset
    known_count = 1
    while known_count < step_count and np.abs(matrix_power).max() < 1e100:
        new_count = min(known_count, step_count - known_count)
        new_deltas = deltas[:, known_count : known_count + new_count]
        np.matmul(matrix_power, deltas[:, :new_count], out=new_deltas)
        new_deltas += deltas[:, known_count - 1 : known_count]
        known_count += new_count
        matrix_power = matrix_power @ matrix_power
    deltas[:, :known_count] += state[:, None]
    return deltas[:, :known_count]


def advance_by_parallel_scan(
    config: DescentConfig, state: Array, first_step: int, step_count: int
) -> Array:
    """Return the states (state_size, ≤ step_count) of mini-batch steps from `state`.

    Each batch has its own map, so the steps are split into segments that advance in parallel. The
    first pass computes each segment's composite map. Composing those gives each segment's initial
    state, from which the second pass computes every step.
    """
    n, state_size = config.objective.parameter_count, len(state)
    step_count = min(step_count, max(64, 32_768 // (n * n * (config.batch_size or 1))))
    segment_length = max(1, isqrt(step_count) // 2)
    segment_count = step_count // segment_length
    step_count = segment_count * segment_length

    def split_into_segments(per_step: Array) -> Array:
        """Reshape (..., step_count) to (segment_length, ..., segment_count)."""
        segmented = per_step.reshape(*per_step.shape[:-1], segment_count, segment_length)
        return np.ascontiguousarray(np.moveaxis(segmented, -1, 0))

    batch_terms = config.objective.compute_batch_terms(
        state[:n], *config.get_batches(first_step, step_count)
    )
    hessians, initial_gradients = map(split_into_segments, batch_terms)
    learning_rates = split_into_segments(
        config.compute_learning_rates(np.arange(first_step, first_step + step_count))
    )

    def run_segments(states: Array) -> list[Array]:
        """Return the states after each step from `states` (state_size, probes, segment_count).

        The last probe is a state. The others are directions, to which only the linear part applies.
        """
        history = []
        for hessian, initial_gradient, learning_rate in zip(
            hessians, initial_gradients, learning_rates, strict=True
        ):
            gradients = np.einsum("ijl,jpl->ipl", hessian, states[:n])
            gradients[:, -1] += initial_gradient
            states = _apply_update(config, states, gradients, learning_rate)
            history.append(states)
        return history

    probes = _build_probe_states(state, n)
    final_probes = run_segments(np.repeat(probes[:, :, None], segment_count, axis=2))[-1]
    segment_maps = final_probes.transpose(2, 0, 1)  # (segment_count, state_size, state_size + 1)
    origin = probes[:, -1]
    segment_starts = [origin]
    for matrix, offset in zip(segment_maps[:-1, :, :-1], segment_maps[:-1, :, -1], strict=True):
        segment_starts.append(matrix @ (segment_starts[-1] - origin) + offset)
    segment_states = np.array(run_segments(np.array(segment_starts).T[:, None, :]))[:, :, 0]
    states = segment_states.transpose(1, 2, 0).reshape(state_size, step_count)
    states[:n] += state[:n, None]
    return states


def _build_probe_states(state: Array, parameter_count: int) -> Array:
    """Return (state_size, state_size + 1): the unit vectors, then `state` with θ set to 0."""
    probes = np.eye(len(state), len(state) + 1)
    probes[parameter_count:, -1] = state[parameter_count:]
    return probes


def _apply_update(
    config: DescentConfig, states: Array, gradients: Array, learning_rate: float | Array
) -> Array:
    """Return `states` (state_size, ...) after one update with `gradients` (n, ...)."""
    theta, state = config.optimizer.unpack_state(states)
    step, state = config.optimizer.update(gradients, state, StepContext(learning_rate, config.beta))
    return np.concatenate(config.optimizer.list_slots(theta - step, state))
