"""The cost that each learning rate reaches in the same number of epochs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization import affine_steps
from gd_visualizer.maths.optimization.best_rate import find_best_learning_rate
from gd_visualizer.maths.optimization.descent import iterate_descent
from gd_visualizer.runs.run import Run

_LEARNING_RATE_COUNT = 48
_DEFAULT_EPOCHS = 50


@dataclass(frozen=True, eq=False)
class Sweep:
    epochs: int
    learning_rates: Array
    costs: Array  # for the learning rates evaluated so far


def iterate_sweep(run: Run) -> Iterator[Sweep]:
    """Yield partial Sweeps over `run.learning_rate_range`. The last one is complete."""
    config = run.config
    max_steps = (
        10_000
        if affine_steps.select_fast_path(config)
        else min(200, 2_000_000 // config.objective.rows_per_evaluation)
    )
    if config.line_search:
        max_steps //= 4  # a search evaluates the cost several times
    epochs = max(1, min(run.method.epochs or _DEFAULT_EPOCHS, max_steps // config.steps_per_epoch))
    learning_rates = np.geomspace(*run.learning_rate_range, _LEARNING_RATE_COUNT)
    if run.stability_limit is not None:
        # The cost rises sharply near the stability limit, so that interval is sampled densely.
        learning_rates = np.unique(
            [
                *learning_rates,
                *filter(None, [find_best_learning_rate(config, epochs)]),
                *run.stability_limit * np.array([0.9, 0.95, 0.98, 0.995, 1, 1.01, 1.05]),
            ]
        )
    costs: list[float] = []
    for learning_rate in learning_rates:
        for trace in iterate_descent(
            replace(
                config, learning_rate=float(learning_rate), epochs=epochs, until_converged=False
            )
        ):
            if trace.outcome != "running":
                stopped_early = trace.last_step < trace.config.step_count
                costs.append(np.inf if stopped_early else float(trace.costs[-1]))
            yield Sweep(epochs, learning_rates, np.array(costs))
