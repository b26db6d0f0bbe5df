"""The observations under the current density, with a stem up to each one's height."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_number
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.reports import phrases
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import find_nearest_point, stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.label_placement import ALL_SIDES
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import AxisRange, Scale, ViewRange
from gd_visualizer.views.theme.metrics import blend_colors, with_opacity

_MAX_STEMS = 60  # a larger sample is a histogram
_MAX_LABELS = 6


class DensityPlot(SamplePanel, InteractivePlot):
    zoom_name = "density"
    max_range_ratio = 1.6

    def get_title(self) -> str:
        trials = self.problem.model.trials
        return _(self.problem.spec.name) + (f", n = {format_count(trials)}" if trials else "")

    def get_readout(self) -> str:
        return phrases.format_parameters(self.problem, self.parameters)

    def describe_axes(self) -> str:
        return self.problem.data.target.name

    def compute_default_range(self) -> ViewRange:
        problem, is_discrete = self.problem, self.problem.distribution.is_discrete
        title = phrases.format_axis_title(problem.data, problem.data.target)
        x_range = AxisRange(*problem.compute_display_range(), title, Scale(is_integer=is_discrete))
        logs = problem.compute_log_densities(self._sample_x(x_range), problem.exact_solution)
        peak = float(np.exp(logs[logs < 700].max()))  # a density can be infinite at 0
        title = _("probability") if is_discrete else _("density")
        return x_range, AxisRange(-0.09 * peak, 1.45 * peak, title)

    def draw_static(self, layer: Layer) -> None:
        problem, theme, em = self.problem, self.theme, self.metrics.font_size
        if not self._has_stems:
            edges, heights = problem.histogram
            bar_color = QColor(blend_colors(theme.card_color, theme.data_color, 0.4))
            corners = stack_points(edges[:-1], 0), stack_points(edges[1:], heights)
            layer.draw_bars(*corners, bar_color, theme.card_color)
        layer.draw_rule(1, 0, theme.muted_color, 1)
        references = []
        if self.view.show_optimum:
            name = "MAP" if problem.posterior else _("best fit")
            references += [(problem.exact_solution, theme.optimum_color, OPTIMUM_DASHES, name)]
        if self.view.show_true_parameters and problem.data.true_parameters:
            references += [
                (np.array(problem.data.true_parameters), theme.text_color, DOTS, _("truth"))
            ]
        for index, (parameters, color, dashes, name) in enumerate(references):
            curve = self._compute_curve(parameters)
            layer.draw_curve(curve, color, 0.7 * self.metrics.line_width, dashes)
            anchors = curve[curve[:, 1].argmax() :]
            anchor = anchors[min(len(curve) // (12 - 5 * index), len(anchors) - 1)]
            layer.draw_label(anchor, name, color, ["above right", "right"], 0.9)
        if self._has_stems:
            layer.depth, pixels = Depth.FOREGROUND, self._compute_observation_pixels()
            radius = em * (0.42 if len(pixels) < 15 else 0.3)
            layer.draw_points(layer.transform.to_data(pixels), theme.data_color, radius)

    def draw_moving(self, layer: Layer) -> None:
        metrics, theme, width = self.metrics, self.theme, self.metrics.line_width
        for compared_run in self.result.compared_runs[1:]:
            curve, index = (
                self._compute_curve(self.interpolate_point(compared_run.run)),
                compared_run.color_index,
            )
            layer.draw_curve(
                curve, metrics.get_run_color(index), 0.9 * width, metrics.get_run_dashes(index)
            )
        parameters = self.interpolate_point(self.run)
        curve = self._compute_curve(parameters)
        if self.problem.distribution.is_discrete and len(curve) < 60:
            layer.draw_curve(
                curve, blend_colors(theme.card_color, theme.model_color, 0.55), 0.6 * width
            )
            layer.draw_points(curve, theme.model_color, 0.3 * metrics.font_size)
        else:
            if self._has_stems:
                outline = np.vstack([(curve[0, 0], 0), curve, (curve[-1, 0], 0)])
                layer.draw_polygons(outline[None], with_opacity(theme.model_color, 0.09))
            layer.draw_curve(curve, theme.model_color, 1.2 * width)
        if self._has_stems:
            self._draw_stems(layer, parameters, peak_x=curve[curve[:, 1].argmax(), 0])
        if self.session.hovered_point is not None:
            curve = self._compute_curve(self.session.hovered_point)
            layer.draw_curve(curve, theme.text_color, 0.6 * width, DOTS)
        x, row_index = self.problem.distribution.x, self.session.highlighted_row_index
        if row_index is not None and row_index < len(x):
            layer.depth = Depth.HIGHLIGHTS
            layer.draw_marker(np.array([x[row_index], 0]), theme.text_color, 0.55, is_hollow=True)

    def update_hover(self) -> None:
        self.redraw_moving_layer()

    def find_handle(self, pixel: Array) -> DragHandle:
        session, transform, max_distance = (
            self.session,
            self.transform,
            0.6 * self.metrics.font_size,
        )
        if self._has_stems:
            row = find_nearest_point(self._compute_observation_pixels(), pixel, max_distance)
            if row is not None:
                return DragHandle(
                    Qt.CursorShape.SizeHorCursor,
                    lambda end: self._splice_values(row, [self._convert_to_value(end)]),
                    on_remove=lambda: self._splice_values(row, []),
                )
        parameters, start = self.parameters, transform.to_data(pixel)
        peak = max(self._compute_curve(parameters)[:, 1].max(), 0.05 * self.default_range[1].high)

        def move_density(end: Array) -> None:
            x_offset, y_offset = transform.to_data(end) - start
            moved = self.problem.apply_drag(parameters, x_offset, max(1 + y_offset / peak, 0.1))
            session.update_scene(edits.with_start(session.scene, moved), rewinds=True)

        axis_y = transform.to_pixels(np.zeros(2))[1]
        if self._has_stems and abs(pixel[1] - axis_y) < 1.5 * max_distance:
            row_count = self.problem.data.row_count
            return DragHandle(
                Qt.CursorShape.CrossCursor,
                move_density,
                lambda end: self._splice_values(row_count, [self._convert_to_value(end)]),
            )
        return DragHandle(Qt.CursorShape.OpenHandCursor, move_density)

    @property
    def _has_stems(self) -> bool:
        return self.problem.data.row_count <= _MAX_STEMS

    def _draw_stems(self, layer: Layer, parameters: Array, peak_x: float) -> None:
        theme, x = self.theme, self.problem.distribution.x
        tops = stack_points(x, np.exp(self.problem.compute_log_densities(x, parameters)))
        width = self.metrics.line_width * (0.7 if len(x) < 20 else 0.4)
        layer.draw_stems(tops, np.zeros(len(x)), theme.data_color, width)
        layer.draw_points(tops, theme.model_color, 0.25 * self.metrics.font_size)
        if len(x) <= _MAX_LABELS:
            densities = np.exp(self.problem.compute_log_densities(x, self.parameters))
            # A flat density gets one label.
            for row in np.unique(x if np.ptp(densities) else densities, return_index=True)[1]:
                text = format_number(float(densities[row]), 3, trim=False)
                side = "above left" if x[row] < peak_x else "above right"
                layer.draw_label(tops[row], text, theme.text_color, [side, *ALL_SIDES], 0.9)

    def _splice_values(self, row_index: int, values: list[float]) -> None:
        """Replace the observation at `row_index`, if there is one, with `values`."""
        sample = self.session.scene.data.target.values.tolist()
        sample[row_index : row_index + 1] = values
        self.session.update_scene(edits.with_rows(self.session.scene, np.array(sample)[:, None]))

    def _convert_to_value(self, pixel: Array) -> float:
        distribution, value = self.problem.distribution, self.transform.to_rounded_data(pixel, 3)[0]
        value = float(round(value)) if distribution.is_discrete else value
        value = min(value, float(distribution.max_value))
        return max(value, 0.0) if distribution.is_nonnegative else value

    def _compute_observation_pixels(self) -> Array:
        """Return the observations on the x axis, with equal values stacked."""
        x = self.problem.distribution.x
        pixels = self.transform.to_pixels(stack_points(x, 0))
        pixels[:, 1] -= np.tril(x[:, None] == x, -1).sum(axis=1) * 0.62 * self.metrics.font_size
        return pixels

    def _sample_x(self, x_range: AxisRange) -> Array:
        distribution = self.problem.distribution
        low, high = np.maximum(x_range.limits, 0 if distribution.is_nonnegative else -np.inf)
        x = np.linspace(float(low), float(high), 140).clip(max=distribution.max_value)
        if not distribution.is_discrete:
            return x
        # With widely spread counts, the peak can be narrower than the spacing of `x`.
        deviation = distribution.compute_fitted_deviation()
        near_peak = distribution.mean + deviation * np.linspace(-4, 4, 17)
        return np.unique(np.round(np.append(x, near_peak.clip(x[0], x[-1]))))

    def _compute_curve(self, parameters: Array) -> Array:
        x_range, y_range = self.transform.view_range
        x, max_density = self._sample_x(x_range), abs(y_range.high) + y_range.span
        if not self.problem.distribution.is_regular:  # the density jumps at 0 and at the parameter
            jumps = np.append(0, parameters)
            x = np.union1d(x, [jumps, np.nextafter(jumps, -np.inf), np.nextafter(jumps, np.inf)])
        log_densities = self.problem.compute_log_densities(x, parameters)
        return stack_points(x, np.exp(np.minimum(log_densities, np.log(max_density))))
