"""Where a descent on a typed function ended, and what lies around it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from gd_visualizer.maths.objectives.critical_points import (
    CriticalPoint,
    classify_points,
    find_critical_points,
)
from gd_visualizer.maths.optimization.descent import compute_steps
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.runs.run import Run

type EndingKind = Literal[
    "minimum", "saddle", "maximum", "plateau", "unbounded", "undefined", "diverged", "unfinished"
]

_PLATEAU_SLOPE = 1e-3  # relative to the function's typical slope in the view


@dataclass(frozen=True, eq=False)
class Ending:
    kind: EndingKind
    critical_point: CriticalPoint | None = None  # if the run converged

    @property
    def point_type(self) -> str | None:
        """The result of the second-derivative test; None away from a critical point."""
        if self.critical_point is None:
            return None
        return "degenerate" if self.critical_point.is_degenerate else self.critical_point.kind


@lru_cache(maxsize=16)
def classify_ending(run: Run, problem: FunctionProblem) -> Ending:
    """`run` must have finished."""
    trace, objective = run.trace, problem.objective
    theta, costs = trace.thetas[-1], trace.costs
    if trace.outcome == "converged":
        (point,) = classify_points(problem.function, theta[None], objective.scale)
        return Ending("plateau" if point.kind == "flat" else point.kind, point)
    if trace.outcome == "diverged":
        with np.errstate(all="ignore"):
            next_theta = compute_steps(run.config, trace.states[:, -1], trace.last_step, 1)
            next_theta = next_theta[: len(theta), 0]
            is_nearby = np.abs(theta - run.config.start).max() < 1e6 * objective.scale
            if is_nearby and np.isnan(objective.compute_cost(next_theta)):
                return Ending("undefined")
        return Ending("unbounded" if costs[-1] < costs[0] else "diverged")
    if objective.is_unbounded_from(theta):
        return Ending("unbounded")
    if objective.trace_downhill(theta).levels_off and trace.last_step:
        return Ending("plateau")
    slope = np.abs(objective.compute_gradient(theta)).max()
    minimum = objective.estimate_optimum(theta)
    # The floor of a narrow valley is nearly level too, but unlike a plateau it is curved.
    curvature = np.abs(objective.compute_hessian(theta)).max()
    is_flat = (
        max(slope, 0.1 * curvature * objective.scale)
        < _PLATEAU_SLOPE * objective.cost_scale / objective.scale
    )
    is_far = minimum is None or np.abs(minimum - theta).max() > 0.1 * objective.scale
    return Ending("plateau" if is_flat and is_far else "unfinished")


def find_lower_minimum(run: Run, problem: FunctionProblem) -> CriticalPoint | None:
    """Return the lowest minimum in the default view, if it is below the end of `run`."""
    view_range = CostSlice.from_run(run, None).compute_view_range(run, [])
    critical_points = list_critical_points(problem, tuple(map(tuple, view_range.tolist())))
    threshold = run.trace.costs[-1] - 1e-9 * problem.objective.cost_scale
    return next((p for p in critical_points if p.kind == "minimum" and p.value < threshold), None)


@lru_cache(maxsize=8)
def list_critical_points(
    problem: FunctionProblem, view_range: tuple[tuple[float, float], ...]
) -> list[CriticalPoint]:
    return find_critical_points(problem.function, np.array(view_range))
