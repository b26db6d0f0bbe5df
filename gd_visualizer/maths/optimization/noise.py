"""Seeded gradient noise, with random access by step."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

NOISE_STREAM = 1  # `default_rng([seed, NOISE_STREAM])` is independent of the batch shuffle
_BLOCK_STEPS = 1024


def draw_standard_noise(seed: int, parameter_count: int, first_step: int, step_count: int) -> Array:
    """Return (step_count, n): the results of calling `rng.standard_normal(n)` once per step."""
    first_block, offset = divmod(first_step, _BLOCK_STEPS)
    block_indices = range(first_block, first_block + (offset + step_count - 1) // _BLOCK_STEPS + 1)
    blocks = [_draw_block(seed, parameter_count, index) for index in block_indices]
    return np.concatenate(blocks)[offset : offset + step_count]


@lru_cache(maxsize=8)
def _draw_block(seed: int, parameter_count: int, block_index: int) -> Array:
    # A normal draw consumes a variable number of bits, so the generator cannot seek to a step.
    checkpoints = _get_checkpoints(seed, parameter_count)
    first_index = min(block_index, len(checkpoints) - 1)
    generator = np.random.default_rng(0)
    generator.bit_generator.state = checkpoints[first_index]
    for index in range(first_index, block_index + 1):
        block = generator.standard_normal((_BLOCK_STEPS, parameter_count))
        checkpoints[index + 1] = generator.bit_generator.state
    return block


@lru_cache(maxsize=8)
def _get_checkpoints(seed: int, parameter_count: int) -> dict[int, Mapping[str, Any]]:
    """Return the generator's state at the start of each block so far. The caller extends it."""
    return {0: np.random.default_rng([seed, NOISE_STREAM]).bit_generator.state}
