"""The fully resolved configuration of a descent."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices, Objective
from gd_visualizer.maths.optimization.line_search import LineSearch
from gd_visualizer.maths.optimization.noise import draw_standard_noise
from gd_visualizer.maths.optimization.optimizers import Optimizer
from gd_visualizer.maths.optimization.schedules import CONSTANT, Schedule


@dataclass(frozen=True, eq=False)
class DescentConfig:
    objective: Objective
    optimizer: Optimizer
    start: Array  # the initial θ (n,)
    learning_rate: float  # α at epoch 0, before any line search
    epochs: int
    beta: float = 0.0
    until_converged: bool = False  # stop at convergence; `epochs` is then the maximum
    batch_size: int | None = None  # None for full-batch steps
    half_life: float | None = None  # of the learning rate, in epochs; None if `schedule` has none
    seed: int = 0
    schedule: Schedule = CONSTANT
    line_search: LineSearch | None = None
    noise: float = 0.0  # the standard deviation of the noise in each gradient entry

    @property
    def steps_per_epoch(self) -> int:
        return 1 if self.batch_size is None else -(-self.objective.row_count // self.batch_size)

    @property
    def step_count(self) -> int:
        return self.epochs * self.steps_per_epoch

    @property
    def has_constant_rate(self) -> bool:
        return not self.schedule.is_decaying and self.line_search is None

    @property
    def is_affine(self) -> bool:
        """Whether a step is a matrix times the state, plus a constant that is not random."""
        return self.objective.is_quadratic and self.is_linear_in_gradient

    @property
    def is_linear_in_gradient(self) -> bool:
        is_linear = self.optimizer.stability_bound is not None
        return is_linear and self.line_search is None and not self.noise

    @cached_property
    def cost_term_scale(self) -> float:
        """The estimated size of the cost's terms, which sets its rounding error if they cancel."""
        start_cost = abs(float(self.objective.compute_cost(self.start)))
        return float(min(self.objective.cost_scale, max(start_cost, 1.0)))

    def with_constant_rate(self) -> DescentConfig:
        return replace(self, schedule=CONSTANT, half_life=None, line_search=None)

    def compute_learning_rates(self, steps: Indices) -> Array:
        """Return the scheduled α (k,) at the step indices `steps` (k,).

        A line search starts from these. `Trace.get_learning_rates` returns the rates it chose.
        """
        return self.schedule.compute_rates(
            self.learning_rate, steps // self.steps_per_epoch, self.half_life or max(self.epochs, 1)
        )

    def draw_noise(self, first_step: int, step_count: int) -> Array:
        """Return the noise (step_count, n) that is added to the gradient of each step."""
        n = self.objective.parameter_count
        return self.noise * draw_standard_noise(self.seed, n, first_step, step_count)

    def compute_step_gradient(self, theta: Array, step: int) -> Array:
        """Return the gradient (n,) that `step` uses at `theta`: that of its batch, plus noise."""
        gradient = self.objective.compute_gradient(theta, self.get_batch(step))
        return gradient + self.draw_noise(step, 1)[0] if self.noise else gradient

    def get_batches(self, first_step: int, step_count: int) -> tuple[Indices, Indices]:
        """Return the concatenated row indices of `step_count` batches, and their offsets.

        Step `first_step` + j uses `row_indices[offsets[j]:offsets[j + 1]]`.
        """
        row_count = self.objective.row_count
        epochs, batch_indices = np.divmod(
            np.arange(first_step, first_step + step_count + 1), self.steps_per_epoch
        )
        offsets = (epochs - epochs[0]) * row_count + batch_indices * (self.batch_size or row_count)
        row_indices = _generate_permutations(
            self.seed, row_count, int(epochs[0]), int(epochs[-2] - epochs[0]) + 1
        )
        return row_indices[offsets[0] : offsets[-1]], offsets - offsets[0]

    def get_batch(self, step: int) -> Indices | None:
        """Return the row indices that `step` uses, or None for full-batch steps."""
        return None if self.batch_size is None else self.get_batches(step, 1)[0]


@lru_cache(maxsize=4)
def _generate_permutations(
    seed: int, row_count: int, first_epoch: int, epoch_count: int
) -> Indices:
    """Return `rng.random(row_count).argsort()` for each epoch, concatenated.

    Unlike `rng.permutation`, this draws a fixed number of values, so it can seek to `first_epoch`.
    """
    generator = np.random.Generator(np.random.PCG64(seed).advance(first_epoch * row_count))
    return generator.random((epoch_count, row_count)).argsort(axis=1).ravel()
