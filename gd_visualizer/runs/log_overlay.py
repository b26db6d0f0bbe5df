"""A training log in the coordinates of a run's plots."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.log_check import LogCheck
from gd_visualizer.runs.run import Run

_MAX_DRAWN_ROWS = 400


@dataclass(frozen=True, eq=False)
class LogOverlay:
    """The last row of each array is the first that differs, if the check has one."""

    cost_points: Array | None  # (k, 2): the run's epoch and cost; None if no cost is logged
    thetas: Array | None  # (k, n) in the run's axis coordinates; None unless all are logged


@lru_cache(maxsize=2)
def compute_log_overlay(check: LogCheck, run: Run) -> LogOverlay:
    log, reference, problem = check.log, check.reference, run.problem
    rows = np.unique(np.geomspace(1, len(log.epochs), _MAX_DRAWN_ROWS).round().astype(np.intp)) - 1
    rows = np.append(rows, np.flatnonzero(log.epochs == check.first_difference))
    values = np.where(log.is_usable, log.values, np.nan)[rows]
    cost_points = thetas = None
    if isinstance(problem, RegressionProblem):
        objective, model = problem.objective, problem.model
        if log.is_logged[-1] and objective.loss.is_quadratic:
            epochs = log.epochs[rows] - reference.start_epoch - reference.cost_lag
            factor = objective.risk.factor * objective.row_count / reference.cost_factor
            cost_points = np.column_stack([epochs, factor * values[:, -1]])
        if (
            log.is_logged[:-1].all()
            and model.parameter_layout == check.problem.model.parameter_layout
        ):
            parameters = check.problem.objective.convert_to_data_units(values[:, :-1])
            thetas = parameters @ objective.basis.from_data_units.T
    return LogOverlay(cost_points, thetas)
