"""The base of the panels that are shown only for a typed function."""

from typing import cast

import numpy as np

from gd_visualizer.maths.objectives.critical_points import CriticalPoint
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.runs.function_ending import classify_ending, list_critical_points
from gd_visualizer.views.plotting.panel import Panel


class FunctionPanel(Panel):
    @property
    def problem(self) -> FunctionProblem:
        return cast(FunctionProblem, self.run.problem)

    def list_critical_points(self, limits: list[tuple[float, float]]) -> list[CriticalPoint]:
        """Return those within `limits`, and a minimum without a derivative if the run found one."""
        points = list_critical_points(self.problem, tuple(limits))
        if self.run.trace.outcome != "converged":
            return points
        end, tolerance = (
            classify_ending(self.run, self.problem).critical_point,
            1e-3 * self.problem.objective.scale,
        )
        if (
            end is None
            or end.kind != "minimum"
            or any(np.abs(p.point - end.point).max() < tolerance for p in points)
        ):
            return points
        return sorted([*points, end], key=lambda point: point.value)
