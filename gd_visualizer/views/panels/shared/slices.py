"""The cost along one parameter, with its tangent, whose slope is the partial derivative."""

from math import hypot

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_fixed_width
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.shared.landscape import LandscapePlot
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.plotting.trajectory import Trajectory
from gd_visualizer.views.theme.metrics import StyleProvider


class SlicePlot(LandscapePlot):
    """A slice through the current point, along axis `slice_index` (0 or 1) of `cost_slice`."""

    min_left_margin = 5.0

    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        slice_index: int = 0,
        zoom_name: str = "",
    ) -> None:
        super().__init__(session, style_provider)
        self.slice_index, self.zoom_name = slice_index, zoom_name or f"slice-{slice_index}"

    @property
    def parameter_index(self) -> int:
        return self.cost_slice.axes[self.slice_index]

    @property
    def is_curve_fixed(self) -> bool:
        return self.run.problem.objective.parameter_count == 1

    def get_title(self) -> str:
        return super().get_title() if self.is_curve_fixed else _("Slices through this point")

    def convert_costs(self, costs: Array) -> Array:
        """Return the y values of `costs`."""
        return self.run.problem.convert_cost_to_score(costs)

    def create_slice(self, point: Array) -> CostSlice:
        return CostSlice(self.run.problem, (self.parameter_index,), tuple(point.tolist()))

    def project_onto_slice(self, point: Array) -> Array:
        return point

    def compute_step_cost(self) -> float:
        """Return the cost on the slice at the current step."""
        return self.cost

    def sample_x(self, x_range: AxisRange) -> Array:
        return np.linspace(
            *x_range.limits, 241 if self.run.problem.objective.has_local_optima else 81
        )

    def compute_default_range(self) -> ViewRange:
        run, x_range = self.run, self.compute_slice_ranges()[self.slice_index]
        if run.problem.is_linear_model:
            x_range = x_range.widen(1.5)
        last_slice = self.create_slice(run.get_axis_point(0 if run.is_diverging else -1))
        costs = last_slice.compute_costs(self.sample_x(x_range)[:, None])
        costs, start_cost = costs[np.isfinite(costs)], float(run.trace.costs[0])
        min_cost = float(costs.min(initial=start_cost))
        typical_cost = float(np.quantile(costs, 0.75)) if len(costs) else start_cost
        max_cost = max(start_cost + 0.25 * (start_cost - min_cost), typical_cost)
        y_values = self.convert_costs(np.array([min_cost, max_cost]))
        return x_range, AxisRange.from_values(y_values, run.problem.score_symbol, padding=0.12)

    def follow_run(self, view_range: ViewRange) -> ViewRange:
        step, fraction = self.session.playback.get_step_position(self.run.trace)
        step += fraction > 0  # the range expands before the point moves out of it
        x = float(self.run.get_axis_point(step)[self.parameter_index])
        y = float(self.convert_costs(self.run.trace.costs[step]))
        return view_range[0].expand_to(x, True), view_range[1].expand_to(y, False)

    def get_zoom_center(self) -> Array:
        return self._locate_point(self.run.get_axis_point(self.session.step))

    def create_trajectories(self, layer: Layer) -> list[Trajectory]:
        return []

    def draw_static(self, layer: Layer) -> None:
        run, theme, width = self.run, self.theme, self.metrics.line_width
        y_low = layer.transform.view_range[1].low
        if self.is_curve_fixed:
            self._draw_slice(layer, run.get_axis_point(0))
        if self.view.show_true_parameters and run.problem.data.true_parameters:
            x = run.problem.data.true_parameters[self.parameter_index]
            if layer.draw_rule(0, x, theme.text_color, 0.5 * width, DOTS):
                sides = ["above right", "above left"]
                layer.draw_label(np.array([x, y_low]), _("truth"), theme.text_color, sides, 0.85)
        if self.is_curve_fixed and self.view.show_optimum and run.optimum is not None:
            y = float(self.convert_costs(np.array(run.problem.min_cost)))
            points = stack_points(run.optimum[self.parameter_index], (y, y_low))
            layer.draw_curve(points, theme.optimum_color, 0.6 * width, OPTIMUM_DASHES)
            layer.draw_marker(points[0], theme.optimum_color, 0.7, "star")

    def draw_moving(self, layer: Layer) -> None:
        point = self.interpolate_point(self.run)
        if not self.is_curve_fixed:
            self._draw_slice(layer, point)
        if self.run.problem.objective.parameter_count == 1:
            for pinned in self.result.compared_runs[1:]:
                if pinned.is_comparable:
                    position = self._locate_point(
                        self.interpolate_steps(pinned.run, pinned.compute_points)
                    )
                    color = self.metrics.get_run_color(pinned.color_index)
                    layer.draw_current_point(position, color, 0.36)
        self.draw_current_point(layer, point, self._locate_point(point))

    def draw_current_point(self, layer: Layer, point: Array, position: Array) -> None:
        """`point` holds the parameters, and `position` is where they are in this plot."""
        problem, transform, em = self.run.problem, layer.transform, self.metrics.font_size
        x_range, y_range = transform.view_range
        pixel, rect = transform.to_pixels(position), transform.rect
        if transform.contains_pixel(pixel):
            slope = self._compute_slope(point) * x_range.span / y_range.span
            direction = np.array([rect.width(), -np.clip(slope, -1e6, 1e6) * rect.height()])
            tangent = pixel + np.outer(
                np.linspace(-4.5, 4.5, 7), direction * em / hypot(*direction)
            )
            width = 0.7 * self.metrics.line_width
            layer.draw_curve(transform.to_data(tangent[[0, -1]]), self.theme.text_color, width)
            layer.placer.reserve_polyline(tangent)
        layer.draw_current_point(position, self.theme.model_color)

        slope = self._compute_slope(self.run.get_axis_point(self.session.step))
        symbol = problem.list_axis_symbols(self.view.theta_notation)[self.parameter_index]
        d = "∂" if problem.objective.parameter_count > 1 else "d"
        value = format_fixed_width(slope, self.default_range[1].span / self.default_range[0].span)
        side, offset = ("below", 0.4 * em) if problem.is_maximization else ("above", -0.4 * em)
        layer.draw_label(
            transform.to_data(pixel + np.array([0, offset])),
            f"{d}{problem.score_symbol}/{d}{symbol} = {value}",
            self.theme.text_color,
            [side, f"{side} right", f"{side} left"],
        )

    def find_handle(self, pixel: Array) -> DragHandle:
        return DragHandle(Qt.CursorShape.SplitHCursor, self._set_start, drags_on_press=True)

    def _locate_point(self, point: Array) -> Array:
        x = point[[self.parameter_index]]
        with np.errstate(all="ignore"):
            return np.append(x, self.convert_costs(self._compute_cost(point)))

    def _compute_cost(self, point: Array) -> Array:
        return self.create_slice(point).compute_costs(point[[self.parameter_index]])

    def _compute_slope(self, point: Array) -> float:
        problem = self.run.problem
        theta = problem.objective.from_axes(self.project_onto_slice(point))
        cost = float(self._compute_cost(point))
        return problem.compute_score_slope(theta, cost, self.parameter_index)

    def _draw_slice(self, layer: Layer, point: Array) -> None:
        x = self.sample_x(layer.transform.view_range[0])
        y = self.convert_costs(self.create_slice(point).compute_costs(x[:, None]))
        points = stack_points(x, y)
        layer.draw_graph(points, self.theme.data_color, self.metrics.line_width)
        layer.placer.reserve_polyline(
            layer.transform.to_pixels(points[np.isfinite(y)][:: len(x) // 24 + 1])
        )

    def _set_start(self, pixel: Array) -> None:
        point = self.run.get_axis_point(self.session.step).copy()
        point[self.parameter_index] = self.transform.to_rounded_data(pixel)[0]
        self.session.update_scene(edits.with_start(self.session.scene, point), rewinds=True)
