"""The base of the plots by epoch, and the range of a cost axis."""

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.result import Result
from gd_visualizer.views.panels.shared.paths import PathPlot
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.scales import AxisRange, EpochLogScale, LogScale, Scale

_MAX_LINEAR_STEPS = 80  # a longer run is clearer with logarithmic epochs


def has_log_epochs(result: Result) -> bool:
    if (setting := result.scene.view.log_epochs) is not None:
        return setting
    step_count = result.epochs * result.run.config.steps_per_epoch
    return step_count > _MAX_LINEAR_STEPS or result.progress < 1


def uses_log_costs(result: Result) -> bool:
    problem = result.run.problem
    if problem.cost_floor is None or problem.is_maximization or not result.scene.view.log_cost:
        return False
    runs = result.run, *result.pins
    return all(run.trace.costs[run.downsampled_steps].min() > -problem.cost_floor for run in runs)


def compute_score_range(result: Result, costs: Array, title: str) -> AxisRange:
    problem = result.run.problem
    cost_floor = problem.cost_floor
    if cost_floor is None or not uses_log_costs(result) or costs.min() < -cost_floor:
        scores = problem.convert_cost_to_score(costs)
        return AxisRange.from_values(np.append(scores, [0] * (not problem.is_maximization)), title)
    positive_costs = costs[costs > cost_floor]
    if not len(positive_costs):
        return AxisRange.from_values(np.array([0.0, 1.0]), title)
    if len(positive_costs) == len(costs):
        return AxisRange.from_values(costs, title, LogScale(min_value=cost_floor))
    # A cost within rounding error of 0 is drawn below all others, at a tick labeled 0.
    decades = np.ptp(np.log10(positive_costs))
    min_value = float(positive_costs.min() / 10 ** max(1, decades / 5))
    return AxisRange.from_values(costs, title, LogScale(min_value=min_value, has_zero_tick=True))


class EpochPlot(PathPlot):
    """A click or a drag moves playback to that epoch."""

    is_parameter_space = False

    def compute_epoch_range(self) -> AxisRange:
        run, last_epoch = self.run, max(self.result.epochs, 1)
        if run.trace.outcome == "running":  # the axis must not grow as results arrive
            last_epoch = max(last_epoch, run.config.epochs)
        scale = Scale(is_integer=last_epoch > 3)
        if has_log_epochs(self.result):
            steps_per_epoch = run.config.steps_per_epoch
            scale = EpochLogScale(steps_per_epoch == 1, first_value=1 / steps_per_epoch)
        end = float(scale.transform(np.array(last_epoch)))
        return AxisRange(-0.02 * end, 1.025 * end, _("epoch"), scale)

    def convert_to_epoch(self, pixel: Array) -> float:
        """Return the epoch of the step nearest to `pixel`."""
        steps_per_epoch = self.run.config.steps_per_epoch
        epoch = min(max(float(self.transform.to_data(pixel)[0]), 0), self.result.epochs)
        return round(epoch * steps_per_epoch) / steps_per_epoch

    def find_handle(self, pixel: Array) -> DragHandle:
        return DragHandle(Qt.CursorShape.PointingHandCursor, self._seek_pixel, drags_on_press=True)

    def _seek_pixel(self, pixel: Array) -> None:
        self.session.playback.pause_playing()
        self.session.playback.seek_epoch(self.convert_to_epoch(pixel))
