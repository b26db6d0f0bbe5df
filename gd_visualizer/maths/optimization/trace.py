"""The record of a descent."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.optimization.config import DescentConfig

type Outcome = Literal["running", "converged", "unfinished", "diverged"]


@dataclass(frozen=True, eq=False)
class Trace:
    """Step k is the state after k updates, with the cost at that state. All values are finite."""

    config: DescentConfig
    states: Array  # (state_size, last_step + 1); each column is θ, then the optimizer state
    costs: Array  # (last_step + 1,)
    outcome: Outcome
    searched_rates: Array | None = None  # (last_step + 1,); None without a line search

    @property
    def thetas(self) -> Array:
        """θ at every step (last_step + 1, n)."""
        return self.states[: self.config.objective.parameter_count].T

    @property
    def last_step(self) -> int:
        return len(self.costs) - 1

    @property
    def epochs(self) -> float:
        return self.last_step / self.config.steps_per_epoch

    def get_learning_rates(self, steps: Indices) -> Array:
        """Return the α (k,) of the update that follows each of `steps` (k,)."""
        if self.searched_rates is None:
            return self.config.compute_learning_rates(steps)
        return self.searched_rates[steps]

    def get_learning_rate(self, step: int) -> float:
        return float(self.get_learning_rates(np.array([step]))[0])

    def get_step_at_epoch(self, epoch: float) -> int:
        return int(min(epoch * self.config.steps_per_epoch + 1e-6, self.last_step))
