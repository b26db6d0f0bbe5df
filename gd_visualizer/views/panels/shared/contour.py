"""The cost over two parameters as filled contours, with each run's path."""

from bisect import bisect_right
from collections.abc import Hashable
from math import hypot

import numpy as np
from PySide6.QtCore import QRectF, Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.objectives.regression import MAX_PLOT_ROWS
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.runs.cost_slice import Contour, CostSlice
from gd_visualizer.views.panels.shared import contour_map
from gd_visualizer.views.panels.shared.landscape import LandscapePlot
from gd_visualizer.views.panels.shared.step_arrows import draw_step_parts
from gd_visualizer.views.panels.shared.training_log import draw_log
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import OPTIMUM_STAR_SIZE, Layer
from gd_visualizer.views.plotting.scales import ViewRange

_MAX_DOTTED_STEPS = 12
_MIN_ARROW_EMS = 1.2


class ContourPlot(LandscapePlot):
    zoom_name = "contour"
    max_range_ratio = 12.0  # a start that is dropped near the optimum stays under the cursor
    _contours: list[Contour]
    _level_labels: list[contour_map.LevelLabel]
    _drawn_slice: CostSlice | None = None
    is_draft = False  # the contours have changed during the current drag
    _dotted_steps: list[int]
    _last_arrow_step: int  # no later step is long enough for an arrow
    _dotted_points: Array

    @property
    def _full_cost_slice(self) -> CostSlice:
        """The whole cost, even if a subclass draws the contours of one term."""
        return super().cost_slice

    @property
    def is_path_projected(self) -> bool:
        return self.run.problem.objective.parameter_count > 2

    def compute_default_range(self) -> ViewRange:
        x_range, y_range = self.compute_slice_ranges()
        return x_range, y_range

    def fit_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        """Widen one axis, so that the bowl is not stretched into stripes."""
        x_range, y_range = view_range
        unit_ratio = (y_range.span / rect.height()) / (x_range.span / rect.width())
        factor = self.cost_slice.choose_unit_ratio(unit_ratio) / unit_ratio
        return x_range.widen(max(1 / factor, 1)), y_range.widen(max(factor, 1))

    def fit_zoomed_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        return self.fit_range(view_range, rect)

    def compute_path(self, compared_run: ComparedRun, steps: Indices) -> Array:
        return self.cost_slice.project_points(compared_run.compute_points(steps))

    def get_zoom_center(self) -> Array:
        return self._get_slice_point(self.session.step)

    def get_underlay_key(self) -> Hashable:
        cost_slice, has_drawn = self.cost_slice, self._drawn_slice is not None
        has_changed = self.is_draft or (has_drawn and cost_slice != self._drawn_slice)
        self._drawn_slice, self.is_draft = cost_slice, self.session.is_dragging and has_changed
        return cost_slice, self.is_draft

    def draw_underlay(self, layer: Layer) -> None:
        limits = np.array([axis.limits for axis in layer.transform.view_range])
        self._contours = self.cost_slice.compute_contours(limits, is_draft=self.is_draft)
        self._level_labels = []
        contour_map.draw_contours(
            layer, self._contours, self.run.problem.objective.has_local_optima
        )

    def draw_overlays(self, layer: Layer) -> None:
        """Draw what lies directly on the contours."""
        if self.view.show_gradient_field:
            contour_map.draw_gradient_field(layer, self._full_cost_slice)

    def draw_static(self, layer: Layer) -> None:
        self.reserve_trajectories(layer)
        self.draw_overlays(layer)
        check, overlay = self.result.log_check, self.result.log_overlay
        if check and overlay and overlay.thetas is not None:
            draw_log(layer, check, self.cost_slice.project_points(overlay.thetas))
        self._draw_landmarks(layer)
        self._draw_notes(layer)
        self.label_trajectories(layer, self.trajectories)
        layer.depth = Depth.BACKGROUND
        if not self.session.is_dragging:  # during a drag, they would flicker
            self._level_labels = contour_map.lay_out_level_labels(layer, self._contours)
        contour_map.draw_level_labels(layer, self._level_labels)
        self._find_long_steps(layer)

    def draw_moving(self, layer: Layer) -> None:
        run, theme, step, em = self.run, self.theme, self.mark_step, self.metrics.font_size
        if self.view.show_step_parts and step < run.trace.last_step:
            draw_step_parts(layer, run, self.cost_slice, step)
        elif self.view.show_next_step and step <= self._last_arrow_step:
            self._draw_next_step(layer, step)
        if self._dotted_steps:
            points = self._dotted_points[: bisect_right(self._dotted_steps, step)]
            layer.draw_points(points, theme.model_color, 0.26 * em)
        if self.hover_pixel is not None and self.session.hovered_point is not None:
            point = self.cost_slice.project_points(self.session.hovered_point)
            score = run.problem.format_score(float(self._full_cost_slice.compute_costs(point)), 4)
            coordinates = ", ".join(format_number(value, 8) for value in point)
            text = f"({coordinates})  {run.problem.score_symbol} = {score}"
            layer.draw_label(point, text, theme.text_color, ["above right", "above left"], 0.85)

    def handle_hover(self) -> None:
        hovered_point = None
        if self.hover_pixel is not None:
            point = np.array(self.transform.to_rounded_data(self.hover_pixel))
            if np.isfinite(self.cost_slice.compute_costs(point)):  # unlike at σ < 0
                hovered_point = self.cost_slice.expand_points(point)
        self.session.set_hover(hovered_point)

    def update_hover(self) -> None:
        self.redraw_moving_layer()

    def find_handle(self, pixel: Array) -> DragHandle:
        return DragHandle(Qt.CursorShape.CrossCursor, self._set_start, drags_on_press=True)

    def _draw_landmarks(self, layer: Layer) -> None:
        run, theme, project_points = self.run, self.theme, self.cost_slice.project_points
        layer.depth = Depth.LANDMARKS
        if self.view.show_optimum and run.optimum is not None and not run.problem.is_empty:
            layer.draw_marker(
                project_points(run.optimum), theme.optimum_color, OPTIMUM_STAR_SIZE, "star"
            )
        if self.view.show_true_parameters and run.problem.data.true_parameters:
            point = project_points(np.array(run.problem.data.true_parameters))
            if layer.draw_marker(point, theme.text_color, 0.5, "diamond"):
                layer.draw_label(point, _("truth"), theme.text_color, size=0.85)
        start = self._get_slice_point(0)
        if layer.draw_marker(start, theme.model_color, 0.5, is_hollow=True):
            sides = ["below", "above", "left", "right"]
            layer.draw_label(start, _("start"), theme.text_color, sides)

    def _draw_next_step(self, layer: Layer, step: int) -> None:
        """Draw an arrow to the next iterate, if it is long enough to have a shaft."""
        transform, points = layer.transform, self._get_slice_point(np.array([step, step + 1]))
        tail, tip = transform.to_pixels(points)
        is_in_view = transform.contains_pixel(tail) or transform.contains_pixel(tip)
        if hypot(*(tip - tail)) > _MIN_ARROW_EMS * self.metrics.font_size and is_in_view:
            layer.depth, width = Depth.HIGHLIGHTS, 0.8 * self.metrics.line_width
            layer.draw_arrows(points[:1], points[1:], self.theme.text_color, width)
            layer.depth = Depth.MOVING

    def _draw_notes(self, layer: Layer) -> None:
        problem, notes = self.run.problem, []
        if self.is_path_projected:
            notes.append(
                _("Others are held at the start; the path is a projection.")
                if self.run.optimum is None
                else _("Others are held at their best values; the path is a projection.")
            )
        if problem.is_plot_subsampled:
            notes.append(_("Contours are estimated from {count} rows.").format(count=MAX_PLOT_ROWS))
        for note in notes:
            layer.draw_footnote(note, self.theme.text_color)

    def _find_long_steps(self, layer: Layer) -> None:
        """Select the steps that are long enough to have a dot or an arrow."""
        steps, em = self.run.downsampled_steps, self.metrics.font_size
        points = self._get_slice_point(steps)
        lengths = np.hypot(*np.diff(layer.transform.to_pixels(points), axis=0).T)
        is_dotted = (lengths > 0.7 * em) & (steps[1:] <= _MAX_DOTTED_STEPS) & (not self.result.pins)
        self._dotted_steps, self._dotted_points = (
            steps[1:][is_dotted].tolist(),
            points[1:][is_dotted],
        )
        last_end = steps[1:][(lengths > 0.5 * _MIN_ARROW_EMS * em) & (np.diff(steps) == 1)].max(
            initial=0
        )
        # Downsampling omits steps, so the bound extends past the next sample.
        self._last_arrow_step = min(int(1.2 * last_end), self.run.trace.last_step) - 1

    def _get_slice_point(self, step: int | Indices) -> Array:
        return self.cost_slice.project_points(self.run.get_axis_point(step))

    def _set_start(self, pixel: Array) -> None:
        slice_point = np.array(self.transform.to_rounded_data(pixel))
        point = self.cost_slice.expand_points(slice_point, self.run.get_axis_point(0))
        self.session.update_scene(edits.with_start(self.session.scene, point), rewinds=True)
