"""A function of one variable with the point, its tangent and the step; and its derivative."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.reports import phrases
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.function.basin_map import BasinMap
from gd_visualizer.views.panels.function.function_panel import FunctionPanel
from gd_visualizer.views.panels.function.landmarks import draw_critical_points
from gd_visualizer.views.panels.shared.slices import SlicePlot
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors

_SAMPLE_COUNT = 481
_MAX_SHOWN_ITERATES = 40  # the first iterates, which stay on the curve as connected dots


class GraphPlot(FunctionPanel, SlicePlot):
    min_left_margin = 0.0

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider, zoom_name="graph")
        self._basin_map = BasinMap(self)

    def get_title(self) -> str:
        return self.problem.score_title

    def get_readout(self) -> str:
        return phrases.format_parameters(self.problem, self.theta)

    def sample_x(self, x_range: AxisRange) -> Array:
        return np.linspace(*x_range.limits, _SAMPLE_COUNT)

    def compute_default_range(self) -> ViewRange:
        (x_range,) = self.compute_slice_ranges()
        values = self.problem.function.compute_values(self.sample_x(x_range)[:, None])
        return x_range, _compute_value_range(
            values, self.run.trace.costs[:1], self.problem.score_title
        )

    def draw_static(self, layer: Layer) -> None:
        points = self.list_critical_points([layer.transform.view_range[0].limits])
        if self.view.show_basins:
            self._basin_map.draw(layer, points)
        super().draw_static(layer)
        if self.view.show_optimum:
            draw_critical_points(layer, points, lambda point: np.append(point.point, point.value))

    def draw_moving(self, layer: Layer) -> None:
        trace, step, theme, em = self.run.trace, self.mark_step, self.theme, self.metrics.font_size
        count = min(step + 1, _MAX_SHOWN_ITERATES)
        color = blend_colors(theme.model_color, theme.card_color, 0.3)
        iterates = stack_points(trace.thetas[:count, 0], trace.costs[:count])
        layer.draw_segments(iterates[:-1], iterates[1:], color, 0.45 * self.metrics.line_width)
        layer.draw_points(iterates, color, 0.26 * em)
        if self.view.show_next_step and step < trace.last_step:
            (x, next_x), (y, next_y) = (
                trace.thetas[step : step + 2, 0],
                trace.costs[step : step + 2],
            )
            corners = np.array([(x, y), (next_x, y), (next_x, next_y)])
            pixels = layer.transform.to_pixels(corners)
            if abs(pixels[1, 0] - pixels[0, 0]) > 0.8 * em and layer.transform.contains_pixel(
                pixels[0]
            ):
                width = self.metrics.line_width
                layer.draw_arrows(corners[:1], corners[1:2], theme.model_color, 0.8 * width)
                layer.draw_curve(corners[1:], theme.model_color, 0.5 * width, DOTS)
                layer.placer.reserve_polyline(pixels)
        super().draw_moving(layer)


class DerivativePlot(FunctionPanel, SlicePlot):
    min_left_margin = 0.0

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider, zoom_name="derivative")

    def get_title(self) -> str:
        return _("The slope, {name}").format(name=self._name)

    def compute_default_range(self) -> ViewRange:
        (x_range,) = self.compute_slice_ranges()
        slopes = self._compute_points(np.linspace(*x_range.limits, _SAMPLE_COUNT))[:, 1]
        start_slope = self._compute_points(self.run.config.start)[:, 1]
        return x_range, _compute_value_range(slopes, np.append(start_slope, 0), self._name)

    def follow_run(self, view_range: ViewRange) -> ViewRange:
        x, y = self._compute_points(self.run.trace.thetas[self.mark_step])[0].tolist()
        return view_range[0].expand_to(x, True), view_range[1].expand_to(y, False)

    def get_zoom_center(self) -> Array:
        return self._compute_points(self.theta).ravel()

    def draw_static(self, layer: Layer) -> None:
        limits, theme = layer.transform.view_range[0].limits, self.theme
        layer.draw_rule(1, 0, theme.muted_color, 1)
        points = self._compute_points(np.linspace(*limits, _SAMPLE_COUNT))
        layer.draw_graph(points, theme.data_color, self.metrics.line_width)
        if self.view.show_optimum:
            critical_points = self.list_critical_points([limits])
            draw_critical_points(layer, critical_points, lambda point: np.append(point.point, 0))

    def draw_moving(self, layer: Layer) -> None:
        for compared_run in reversed(self.result.compared_runs):
            (point,) = self._compute_points(self.interpolate_point(compared_run.run))
            color = self.metrics.get_run_color(compared_run.color_index)
            if not compared_run.color_index:
                layer.draw_stems(point[None], np.zeros(1), color, 0.6 * self.metrics.line_width)
            layer.draw_current_point(point, color, 0.36 if compared_run.color_index else 0.45)

    @property
    def _name(self) -> str:
        return f"f′({self.problem.list_symbols()[0]})"

    def _compute_points(self, x: Array) -> Array:
        function, column = self.problem.function, x[:, None]
        is_defined = np.isfinite(function.compute_values(column))
        return stack_points(
            x, np.where(is_defined, function.compute_gradients(column)[:, 0], np.nan)
        )


def _compute_value_range(values: Array, required_values: Array, title: str) -> AxisRange:
    """Return a range for most `values`; a steep wall or a pole must not flatten the rest."""
    values = np.append(values[np.isfinite(values)], required_values)
    low, high = np.quantile(values, [0.15, 0.7])
    values = (
        values.clip(low - 1.5 * (high - low), high + 1.5 * (high - low)) if high > low else values
    )
    return AxisRange.from_values(np.append(values, required_values), title, padding=0.12)
