"""The learning rate by epoch, as a schedule or a line search sets it."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.views.panels.shared.epoch_plot import EpochPlot
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, LogScale, ViewRange

_MAX_LINEAR_RATIO = 50  # between the runs' largest rates; above it, the axis is logarithmic
_LOG_AXIS_DEPTH = 1e-3  # how far that axis extends below the smallest of those rates


class SchedulePlot(EpochPlot):
    zoom_name = "schedule"
    max_labeled_pins = 3

    def get_title(self) -> str:
        return _("Rate by epoch")

    def get_readout(self) -> str:
        rate = self.run.trace.get_learning_rate(self.session.step)
        return f"α = {format_number(rate, 4, trim=False)}"

    def compute_default_range(self) -> ViewRange:
        runs, title = self.result.compared_runs, _("learning rate α")
        rates = [compared.run.trace.get_learning_rates(compared.steps) for compared in runs]
        maxima = [float(values.max()) for values in rates if values.any()] or [1.0]
        if max(maxima) <= _MAX_LINEAR_RATIO * min(maxima):
            y_range = AxisRange.from_values(np.array([0, *maxima]), title)
        else:
            scale = LogScale(min_value=_LOG_AXIS_DEPTH * min(maxima))
            y_range = AxisRange.from_values(np.concatenate(rates), title, scale)
        return self.compute_epoch_range(), y_range

    def compute_path(self, compared_run: ComparedRun, steps: Indices) -> Array:
        rates = compared_run.run.trace.get_learning_rates(steps)
        return stack_points(compared_run.convert_to_epochs(steps), rates)

    def draw_static(self, layer: Layer) -> None:
        self.reserve_trajectories(layer)
        self.label_trajectories(layer, self.trajectories)
