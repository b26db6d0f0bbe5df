"""A classifier's rows in the plane of its two features, its probability and its boundary."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import CURVE_CARD, DisplaySettings
from gd_visualizer.problems.classification import count_confusion, find_misclassified_rows
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports import classification_summary, phrases
from gd_visualizer.runs.decision_grid import DecisionGrid
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.classification.boundary_handles import BoundaryHandles
from gd_visualizer.views.panels.classification.class_marks import (
    CLASS_SYMBOLS,
    Legend,
    LegendEntry,
    draw_shading,
)
from gd_visualizer.views.panels.descent import scatter
from gd_visualizer.views.panels.descent.column_range import compute_column_range
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider

_MAX_SPARSE_ROWS = 600  # more rows are drawn under the boundary, and without rings
_LABEL_FRACTIONS = np.array([0.12, 0.88, 0.25, 0.75, 0.05, 0.95, 0.4, 0.6])  # along the boundary
_OBSTACLE_FRACTIONS = np.linspace(0, 1, 60)


class BoundaryPlot(RegressionPanel, InteractivePlot):
    zoom_name = "boundary"
    max_range_ratio = 1.7

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self._grids: dict[tuple[RegressionProblem, ViewRange], DecisionGrid] = {}
        self._hint = "", ""  # the text and its corner

    def get_title(self) -> str:
        return _("Decision boundary")

    def get_readout(self) -> str:
        problem = self.problem
        if not (self.view.show_line and problem.objective.row_count):
            return ""
        training = count_confusion(problem, self.theta, self.view.threshold)[0]
        name = _("accuracy") if problem.held_out_risk is None else _("training accuracy")
        text = f"{name} {classification_summary.format_ratio(training.accuracy)}"
        if CURVE_CARD in self.view.cards:
            return text
        return f"{problem.score_symbol} = {problem.format_score(self.cost)},  {text}"

    def describe_axes(self) -> str:
        return ", ".join(column.name for column in self.problem.data.features)

    def get_range_subject(self) -> Hashable:
        return self.problem.data.title, self.describe_axes()

    def compute_default_range(self) -> ViewRange:
        data, x = self.problem.data, self.view.prediction_input or ()
        x_range, y_range = (
            compute_column_range(data, column, list(x[index : index + 1]))
            for index, column in enumerate(data.features)
        )
        return x_range, y_range

    def fit_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        """Extend the range under the legend, so that it covers no row."""
        x_range, y_range = view_range
        fraction = min(self._create_legend(rect).rect.height() / rect.height(), 0.5)
        return x_range, replace(y_range, high=y_range.low + y_range.span / (1 - fraction))

    def draw_static(self, layer: Layer) -> None:
        problem, transform = self.problem, layer.transform
        displayed_problems = [compared.run.problem for compared in self.result.compared_runs]
        self._grids = {
            key: grid
            for key, grid in self._grids.items()
            if key[0] in displayed_problems and key[1] == transform.view_range
        }
        self._create_legend(transform.rect).draw(layer)
        if not problem.data.row_count:
            layer.draw_text(transform.rect, _("Click to add points"), self.theme.muted_color, 1.2)
            return
        self._draw_rows(layer)
        if self.view.threshold != DisplaySettings.threshold:
            text = classification_summary.format_threshold(self.view.threshold)
            layer.draw_note(text, self.theme.model_color, "top right", 0.85)
        if self.view.show_optimum and self.run.optimum is not None:
            self._draw_best_fit(layer, self.run.optimum)

    def draw_moving(self, layer: Layer) -> None:
        problem, view = self.problem, self.view
        if view.show_line and problem.data.row_count:
            theta = self.interpolate_theta(self.run)
            layer.depth = Depth.UNDERLAY
            draw_shading(layer, self._get_grid(layer, problem), theta)
            layer.depth = Depth.MOVING
            self._draw_boundaries(layer)
            if self._marks_misclassified_rows:
                points = problem.x[find_misclassified_rows(problem, theta, view.threshold)]
                layer.draw_rings(points, self.theme.text_color, 1.65 * self._dot_radius, 1.3)
        self._draw_highlighted_rows(layer)
        if view.prediction_input and problem.data.row_count:
            self._draw_prediction(layer, view.prediction_input)
        hint, corner = self._hint
        if hint and self.hover_pixel is not None:
            layer.placer.obstacles.clear()  # the hint stays in its corner
            layer.draw_note(hint, self.theme.text_color, corner, 0.8)

    def find_handle(self, pixel: Array) -> DragHandle | None:
        handles = BoundaryHandles(self.session, self.transform)
        return handles.find_handle(pixel, max(1.3 * self._dot_radius, 0.4 * self.metrics.font_size))

    def handle_hover(self) -> None:
        handle, hint = None if self.session.is_presenting else self.find_hovered_handle(), ""
        if handle and handle.on_remove:
            hint = _("Click to change its class, or right-click to remove it")
        elif handle and handle.on_click:
            hint = _("Click to add a point, and again to change its class")
        near_bottom_y = self.transform.rect.bottom() - 3 * self.metrics.font_size
        is_near_bottom = self.hover_pixel is not None and self.hover_pixel[1] > near_bottom_y
        corner = "top left" if is_near_bottom else "bottom left"
        if (hint, corner) != self._hint:
            self._hint = hint, corner
            self.redraw_moving_layer()

    def update_hover(self) -> None:
        self.redraw_moving_layer()

    @property
    def _dot_radius(self) -> float:
        """Larger than in other scatter plots, so that the shapes can be told apart."""
        radius = 1.2 * scatter.get_dot_radius(self.metrics, self.problem.data.row_count)
        return min(radius, scatter.get_dot_radius(self.metrics, 1))

    @property
    def _marks_misclassified_rows(self) -> bool:
        return self.view.show_line and self.problem.data.row_count <= _MAX_SPARSE_ROWS

    def _get_grid(self, layer: Layer, problem: RegressionProblem) -> DecisionGrid:
        if (key := (problem, layer.transform.view_range)) not in self._grids:
            limits = tuple(axis.limits for axis in layer.transform.view_range)
            self._grids[key] = DecisionGrid(problem, limits)
        return self._grids[key]

    def _create_legend(self, rect: QRectF) -> Legend:
        theme, names = self.theme, classification_summary.list_class_names(self.problem.data)
        entries = list(map(LegendEntry, names, theme.class_colors, CLASS_SYMBOLS, strict=True))
        if self._marks_misclassified_rows:
            entries.append(LegendEntry(_("misclassified"), theme.text_color, "ring", True, 0.45))
        if self.problem.held_out_risk is not None:
            entries.append(LegendEntry(_("held out"), theme.muted_color, "circle", True, 0.27))
        return Legend(entries, self.metrics, rect)

    def _draw_rows(self, layer: Layer) -> None:
        problem, radius, row_count = self.problem, self._dot_radius, self.problem.data.row_count
        rows = np.arange(min(row_count, scatter.MAX_DOTS))
        if row_count > len(rows):
            # A stride would drop a whole class from a file whose classes alternate.
            rows = np.random.default_rng(0).choice(row_count, len(rows), replace=False)
            scatter.draw_sampling_note(layer, len(rows), row_count)
        points, is_held_out = problem.x[rows], problem.is_held_out[rows]
        if row_count <= _MAX_SPARSE_ROWS:
            layer.depth = Depth.FOREGROUND
            obstacles = points[scatter.sample_row_indices(row_count, 120)]
            layer.placer.reserve_points(layer.transform.to_pixels(obstacles), radius)
        for label, symbol in enumerate(CLASS_SYMBOLS):
            color, is_member = (
                self.theme.class_colors[label],
                problem.data.target.values[rows] == label,
            )
            layer.draw_points(points[is_member & ~is_held_out], color, radius, False, symbol)
            layer.draw_points(points[is_member & is_held_out], color, 0.85 * radius, True, symbol)
        layer.depth = Depth.BACKGROUND

    def _trace_segments(self, layer: Layer, problem: RegressionProblem, theta: Array) -> Array:
        """Return the boundary of `theta` as segments (n, 4) in pixels."""
        lines = self._get_grid(layer, problem).trace_boundary(theta, self.view.threshold)
        segments = (geometry.connect_points(layer.transform.to_pixels(line)) for line in lines)
        return np.concatenate([np.empty((0, 4)), *segments])

    def _draw_best_fit(self, layer: Layer, optimum: Array) -> None:
        segments, color = (
            self._trace_segments(layer, self.problem, optimum),
            self.theme.optimum_color,
        )
        if len(segments):
            layer.draw_pixel_segments(
                segments, color, 0.75 * self.metrics.line_width, OPTIMUM_DASHES
            )
            # A converged run's boundary is here too, so the label must not cover it.
            layer.placer.reserve_points(geometry.sample_segments(segments, _OBSTACLE_FRACTIONS), 1)
            anchors = layer.transform.to_data(geometry.sample_segments(segments, _LABEL_FRACTIONS))
            layer.draw_label(anchors, _("best fit"), color, size=0.85, is_optional=True)

    def _draw_boundaries(self, layer: Layer) -> None:
        metrics, width = self.metrics, self.metrics.line_width
        for compared_run in reversed(self.result.compared_runs):
            run, index = compared_run.run, compared_run.color_index
            if isinstance(run.problem, RegressionProblem):
                segments = self._trace_segments(layer, run.problem, self.interpolate_theta(run))
                color, dashes = metrics.get_run_color(index), metrics.get_run_dashes(index)
                layer.draw_pixel_segments(segments, color, width * (0.9 if index else 1.3), dashes)
                if run is self.run and not len(segments):
                    layer.draw_note(_("no boundary in view"), color, "top right", 0.85)
        if (hovered_theta := self.session.hovered_point) is not None:
            segments = self._trace_segments(layer, self.problem, hovered_theta)
            layer.draw_pixel_segments(segments, self.theme.text_color, 0.6 * width, DOTS)

    def _draw_highlighted_rows(self, layer: Layer) -> None:
        """Draw the current batch, and the row that is hovered in a table."""
        problem, theme, radius = self.problem, self.theme, self._dot_radius
        layer.depth = Depth.HIGHLIGHTS
        if problem.data.row_count <= scatter.MAX_DOTS:
            points = problem.x[scatter.list_batch_rows(self.run, problem, self.mark_step)]
            layer.draw_rings(points, theme.model_color, 1.4 * radius, self.metrics.line_width)
        row_index = self.session.highlighted_row_index
        if row_index is not None and row_index < problem.data.row_count:
            point, label = problem.x[row_index], int(problem.data.target.values[row_index])
            layer.draw_marker(point, theme.text_color, 0.65, is_hollow=True)
            layer.draw_marker(point, theme.class_colors[label], 0.37, CLASS_SYMBOLS[label])

    def _draw_prediction(self, layer: Layer, x: tuple[float, ...]) -> None:
        text = phrases.format_prediction(self.problem, self.theta, x)
        if not self.view.show_line:
            text = text.partition("→")[0] + "→ ?"
        if layer.draw_marker(np.array(x), self.theme.text_color, 0.55, "diamond"):
            layer.draw_label(np.array(x), text, self.theme.text_color)
