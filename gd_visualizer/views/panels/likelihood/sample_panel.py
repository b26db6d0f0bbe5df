"""For panels that are shown only for a sample and its distribution."""

from typing import cast

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.views.plotting.panel import Panel


class SamplePanel(Panel):
    @property
    def problem(self) -> SampleProblem:
        return cast(SampleProblem, self.run.problem)

    @property
    def parameters(self) -> Array:
        return self.run.get_axis_point(self.session.step)
