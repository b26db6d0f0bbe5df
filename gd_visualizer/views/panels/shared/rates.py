"""The final cost by learning rate, which shows too slow, right and too fast at once."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_epoch_count, format_number
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.sweep import Sweep
from gd_visualizer.views.panels.shared.epoch_plot import compute_score_range, uses_log_costs
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, LogScale, ViewRange
from gd_visualizer.views.theme.metrics import blend_colors


class RatesPlot(InteractivePlot):
    zoom_name = "rates"
    is_animated = False

    def get_title(self) -> str:
        is_maximization = self.run.problem.is_maximization
        template = _("{score} after {length}") if is_maximization else _("Cost after {length}")
        return template.format(
            score=self.run.problem.score_symbol, length=format_epoch_count(self._sweep.epochs)
        )

    def get_readout(self) -> str:
        return f"α = {format_number(self.run.config.learning_rate)}"

    @property
    def _sweep(self) -> Sweep:
        rate = self.run.config.learning_rate
        return self.result.sweep or Sweep(0, np.array([rate / 10, rate * 10]), np.empty(0))

    def compute_default_range(self) -> ViewRange:
        problem, start_cost, sweep = self.run.problem, float(self.run.trace.costs[0]), self._sweep
        lowest_cost = float(sweep.costs.min(initial=start_cost))
        min_cost = lowest_cost if problem.min_cost is None else problem.min_cost
        is_log = uses_log_costs(self.result)
        max_cost = 30 * start_cost if is_log else start_cost + 0.4 * abs(start_cost - min_cost)
        extremes = [max_cost, (min_cost or start_cost) if is_log else min_cost]
        costs = np.append(np.minimum(sweep.costs, max_cost), extremes)
        return (
            AxisRange.from_values(sweep.learning_rates, _("learning rate α"), LogScale(), 0.01),
            compute_score_range(self.result, costs, problem.score_title),
        )

    def draw_static(self, layer: Layer) -> None:
        sweep, run, theme, width = self._sweep, self.run, self.theme, self.metrics.line_width
        if run.stability_limit is not None:
            x_range, y_range = layer.transform.view_range
            x = run.stability_limit, max(run.stability_limit, x_range.limits[1])
            corners = stack_points(x, y_range.limits)
            color = QColor(blend_colors(theme.card_color, theme.model_color, 0.13))
            layer.draw_bars(corners[:1], corners[1:], color)
        if len(sweep.costs) > 1:
            scores = run.problem.convert_cost_to_score(np.minimum(sweep.costs, 1e280))
            points = stack_points(sweep.learning_rates[: len(scores)], scores)
            layer.draw_curve(points, theme.data_color, width)
            if len(scores) == len(sweep.learning_rates):
                self._label_regions(layer, points, int(sweep.costs.argmin()))
        layer.draw_rule(0, run.config.learning_rate, theme.model_color, 0.7 * width)

    def find_handle(self, pixel: Array) -> DragHandle:
        return DragHandle(Qt.CursorShape.SplitHCursor, self._set_rate, drags_on_press=True)

    def _label_regions(self, layer: Layer, points: Array, best_index: int) -> None:
        theme, pixels = self.theme, layer.transform.to_pixels(points)
        tied_indices = np.flatnonzero(np.abs(pixels[:, 1] - pixels[best_index, 1]) < 1)
        layer.placer.reserve_polyline(pixels)
        anchor, sides = points[tied_indices[len(tied_indices) // 2]], ["above left", "below left"]
        layer.draw_label(anchor, _("about right"), theme.optimum_color, sides, 0.85)
        layer.draw_label(points[3:12:4], _("too slow"), theme.muted_color, size=0.85)
        corner = "top right" if self.run.problem.is_maximization else "bottom right"
        layer.draw_note(_("too fast"), theme.model_color, corner, 0.85)

    def _set_rate(self, pixel: Array) -> None:
        rate = float(f"{self.transform.to_data(pixel)[0]:.2g}")
        scene = edits.with_adjusted_learning_rate(self.session.scene, self.run, rate)
        self.session.update_scene(scene)
