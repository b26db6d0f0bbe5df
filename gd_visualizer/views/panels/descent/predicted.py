"""Predicted against actual values, for any number of features."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.reports import phrases
from gd_visualizer.views.panels.descent import scatter
from gd_visualizer.views.panels.descent.column_range import compute_column_range
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.panels.descent.threshold import draw_threshold
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import ViewRange

_MAX_DOTS = 600  # all of them move on every frame


class PredictedPlot(RegressionPanel, InteractivePlot):
    zoom_name = "predicted"

    def get_title(self) -> str:
        return _("Predicted against actual")

    def describe_axes(self) -> str:
        return self.problem.data.target.name

    def compute_default_range(self) -> ViewRange:
        x_range = compute_column_range(self.problem.data, self.problem.data.target, [])
        return x_range, replace(x_range, title=_("predicted"))

    def draw_static(self, layer: Layer) -> None:
        if self.problem.is_classification:
            draw_threshold(layer, self.view.threshold)
        else:
            limits, color = layer.transform.view_range[0].limits, self.theme.optimum_color
            diagonal = stack_points(limits, limits)
            layer.draw_curve(diagonal, color, 0.75 * self.metrics.line_width, OPTIMUM_DASHES)
            layer.draw_label(diagonal.T @ (0.12, 0.88), _("perfect"), color, ["above left"], 0.85)
        if (row_count := self.problem.data.row_count) > _MAX_DOTS:
            drawn_count = len(scatter.sample_row_indices(row_count, _MAX_DOTS))
            scatter.draw_sampling_note(layer, drawn_count, row_count)

    def draw_moving(self, layer: Layer) -> None:
        problem, theme = self.problem, self.theme
        rows = scatter.sample_row_indices(problem.data.row_count, _MAX_DOTS)
        highlighted_row = self.session.highlighted_row_index
        if highlighted_row is not None and highlighted_row < problem.data.row_count:
            rows = np.append(rows, highlighted_row)
        with np.errstate(all="ignore"):
            y = problem.objective.predict_output(self.interpolate_theta(self.run), problem.x[rows])
        clipped_y = y.clip(*layer.transform.view_range[1].limits)
        points, is_clipped = (
            stack_points(problem.data.target.values[rows], clipped_y),
            y != clipped_y,
        )
        radius, is_held_out = (
            scatter.get_dot_radius(self.metrics, len(rows)),
            problem.is_held_out[rows],
        )
        layer.draw_points(points[~is_held_out & ~is_clipped], theme.data_color, radius)
        layer.draw_points(
            points[is_held_out & ~is_clipped], theme.held_out_color, 0.85 * radius, True
        )
        layer.draw_points(points[is_clipped], theme.muted_color, 0.8 * radius, is_hollow=True)
        if highlighted_row is not None:
            layer.draw_marker(points[-1], theme.text_color, 0.5, is_hollow=True)

    def draw_readouts(self, layer: Layer) -> None:
        problem, theme = self.problem, self.theme
        quality = phrases.format_fit_metrics(
            problem, self.theta, self.cost, is_brief=True, threshold=self.view.threshold
        )
        layer.draw_note(quality, theme.model_color)
        if x := self.view.prediction_input:
            layer.draw_note(phrases.format_prediction(problem, self.theta, x), theme.text_color)

    def update_hover(self) -> None:
        self.redraw_moving_layer()
