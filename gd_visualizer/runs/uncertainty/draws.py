"""Repeated samples from known parameters. Fewer draws are a prefix of more, for the same seed."""

from functools import cached_property, lru_cache
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.inference.critical_values import CONFIDENCE_LEVEL
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.uncertainty.inference import DrawBlock, Inference
from gd_visualizer.runs.uncertainty.regression import RegressionBlock

_BLOCK_COUNT = 10  # `max_draw_count` draws are computed in this many parts, each on first use
_RANDOM_STREAM = 2  # differs from the streams of the mini-batches and of the simulated data
_SIGNIFICANT_Z_SCORE = 3.0


class Draws:
    """The first `draw_count` repeated samples. Arrays omit the samples that have no estimate."""

    def __init__(self, inference: Inference, seed: int, draw_count: int) -> None:
        self.inference = inference
        self.draw_count = min(draw_count, inference.max_draw_count)
        self.is_limited = self.draw_count < draw_count
        block_size = _get_block_size(inference)
        self._blocks = [
            _draw_block(inference, seed, index)
            for index in range(ceil(self.draw_count / block_size))
        ]
        numbers = np.concatenate(
            [
                1 + index * block_size + block.draw_offsets
                for index, block in enumerate(self._blocks)
            ]
        )
        self.draw_numbers = numbers[numbers <= self.draw_count]  # (k,), counted from 1
        self.fit_count = len(self.draw_numbers)
        # With the rest of the last block, so that an axis holds still as draws are added.
        self.lookahead_estimates = np.concatenate([block.estimates for block in self._blocks])
        self.lookahead_variances = np.concatenate([block.variances for block in self._blocks])
        self.estimates = self.lookahead_estimates[: self.fit_count]
        self.variances = self.lookahead_variances[: self.fit_count]

    def compute_coverage(self, index: int) -> NDArray[np.bool_]:
        """Return whether each interval (k,) of parameter `index` contains the true value."""
        flags = [_compute_block_coverage(block, index) for block in self._blocks]
        return np.concatenate(flags)[: self.fit_count]

    def compute_latest_intervals(self, index: int, max_count: int) -> Array:
        """Return the intervals (j, 2) of parameter `index` for the last `max_count` fits."""
        intervals = [
            block.compute_interval(position, index)
            for block, position in self._block_positions[-max_count:]
        ]
        return np.reshape(intervals, (-1, 2))

    def is_undercovering(self, index: int) -> bool:
        """Return whether approximate intervals cover less than 95%, by more than chance."""
        expected_count = CONFIDENCE_LEVEL * self.fit_count
        deviation = sqrt(expected_count * (1 - CONFIDENCE_LEVEL))
        shortfall = expected_count - int(self.compute_coverage(index).sum())
        is_significant = self.fit_count >= 50 and shortfall > _SIGNIFICANT_Z_SCORE * deviation
        return is_significant and not self.inference.is_coverage_exact

    def get_latest_thetas(self, max_count: int) -> Array:
        """Return a regression's last `max_count` fits (j, n), in its standard basis."""
        thetas = [block.thetas for block in self._blocks if isinstance(block, RegressionBlock)]
        return np.concatenate(thetas)[: self.fit_count][-max_count:]

    def get_latest_targets(self) -> Array | None:
        """Return y (m,) of a regression's last fitted sample, or None if it was not drawn."""
        for block, position in self._block_positions[-1:]:
            if isinstance(block, RegressionBlock) and block.targets is not None:
                return np.asarray(block.targets[position])
        return None

    @cached_property
    def _block_positions(self) -> list[tuple[DrawBlock, int]]:
        pairs = [(block, i) for block in self._blocks for i in range(len(block.estimates))]
        return pairs[: self.fit_count]


@lru_cache(maxsize=2)
def get_draws(inference: Inference, seed: int, draw_count: int) -> Draws:
    """`draw_count` must be positive, and `inference.describe_missing_draws()` empty."""
    return Draws(inference, seed, draw_count)


def _get_block_size(inference: Inference) -> int:
    return ceil(inference.max_draw_count / _BLOCK_COUNT)


@lru_cache(maxsize=2 * _BLOCK_COUNT)
@np.errstate(all="ignore")
def _draw_block(inference: Inference, seed: int, block_index: int) -> DrawBlock:
    generator = np.random.default_rng([seed, _RANDOM_STREAM, block_index])
    return inference.draw_block(generator, _get_block_size(inference))


@lru_cache(maxsize=2 * _BLOCK_COUNT)
def _compute_block_coverage(block: DrawBlock, index: int) -> NDArray[np.bool_]:
    return block.compute_coverage(index)
