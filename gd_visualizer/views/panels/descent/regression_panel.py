"""For panels that are shown only for a regression."""

from typing import cast

from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.views.plotting.panel import Panel


class RegressionPanel(Panel):
    @property
    def problem(self) -> RegressionProblem:
        return cast(RegressionProblem, self.run.problem)
