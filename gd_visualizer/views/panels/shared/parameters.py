"""Every parameter by epoch."""

from functools import partial

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.views.panels.shared.epoch_plot import EpochPlot
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.plotting.trajectory import Trajectory


class ParametersPlot(EpochPlot):
    zoom_name = "parameters"

    def get_title(self) -> str:
        return _("Parameters by epoch")

    def describe_axes(self) -> str:
        return "standardized" if self.run.problem.is_standardized else ""

    def compute_default_range(self) -> ViewRange:
        run = self.run
        values = run.get_axis_point(run.downsampled_steps)
        if run.trace.outcome == "diverged":
            limit = np.abs(values[0]).max() + 3 * run.problem.compute_axis_scales().max()
            values = values[:3].clip(-limit, limit)
        values = np.append(values, [] if run.optimum is None else run.optimum)
        title = _("standardized value") if run.problem.is_standardized else _("value")
        return self.compute_epoch_range(), AxisRange.from_values(values, title)

    def create_trajectories(self, layer: Layer) -> list[Trajectory]:
        current, theme = self.result.compared_runs[0], self.theme
        count = self.run.problem.objective.parameter_count
        colors = (theme.model_color, theme.muted_color, *theme.pin_colors[::-1])
        return [
            Trajectory(
                layer,
                current,
                partial(self._compute_path, index),
                count,
                colors[index % len(colors)],
            )
            for index in range(count)
        ]

    def draw_static(self, layer: Layer) -> None:
        layer.depth = Depth.LANDMARKS
        if self.view.show_optimum and self.run.optimum is not None:
            for point in stack_points(self.result.epochs, self.run.optimum):
                layer.draw_marker(point, self.theme.optimum_color, 0.45, "star")
        symbols = self.run.problem.list_axis_symbols(self.view.theta_notation)
        for symbol, trajectory in zip(symbols, self.trajectories, strict=True):
            anchors = trajectory.sample_points(np.array([0.95, 0.85, 0.75, 0.65, 0.55]))
            sides, is_optional = ["above", "below"], len(symbols) > 6
            layer.draw_label(anchors, symbol, trajectory.color, sides, 0.85, is_optional)

    def _compute_path(self, index: int, steps: Indices) -> Array:
        epochs = steps / self.run.config.steps_per_epoch
        return stack_points(epochs, self.run.get_axis_point(steps)[:, index])
