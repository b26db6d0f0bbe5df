"""The current line over the rows. Features that are not on the x axis are held at their means."""

import numpy as np
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import CURVE_CARD
from gd_visualizer.problems.groups import Groups
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports import equations, phrases
from gd_visualizer.runs.uncertainty.draws import get_draws
from gd_visualizer.runs.uncertainty.factory import get_inference
from gd_visualizer.runs.uncertainty.regression import RegressionInference
from gd_visualizer.views.panels.descent import scatter
from gd_visualizer.views.panels.descent.fit_handles import FitHandles
from gd_visualizer.views.panels.descent.fit_scatter import FitScatterPlot
from gd_visualizer.views.panels.descent.threshold import draw_threshold
from gd_visualizer.views.panels.uncertainty import fit_overlay
from gd_visualizer.views.panels.uncertainty.draws_plot import describe_truth
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.item_pool import MOVE_TOLERANCE
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.theme.metrics import blend_colors, with_opacity

_MAX_RESIDUALS = 600
_MAX_SHADED_PIXELS = 2e6
_CURVE_POINT_COUNT = 100
_FAN_POINT_COUNT = 60
# Candidate positions of a line's label, as fractions of the x axis, in order of preference.
_LABEL_FRACTIONS = np.array([0.3, 0.38, 0.22, 0.46, 0.14, 0.55, 0.65, 0.75, 0.85, 0.05])


class FitPlot(FitScatterPlot):
    _drawn_theta: Array
    _residual_points: Array
    _pixels_per_theta: Array | None = None  # bounds how far each parameter moves a straight line

    def get_title(self) -> str:
        return _("The line") if _is_straight(self.problem) else _("The curve")

    def get_readout(self) -> str:
        if not (self.view.show_line and self.problem.objective.row_count):
            return ""
        return equations.format_equation(self.problem, self.theta, 3)

    @property
    def note_corner(self) -> str:
        """The corner above the low end of the data."""
        solution = self.problem.exact_solution
        is_decreasing = solution is not None and solution[self.view.feature_index] < 0
        return "top right" if is_decreasing else "top left"

    def compute_curve(
        self, problem: RegressionProblem, theta: Array, group_index: int | None = None
    ) -> Array:
        """Return the points of the hypothesis `theta` across the view."""
        (y_low, y_high), is_straight = self.transform.view_range[1].limits, _is_straight(problem)
        x = self._sample_features(2 if is_straight else _CURVE_POINT_COUNT, group_index)
        with np.errstate(all="ignore"):
            y = problem.objective.predict_output(theta, x)
        if not is_straight:
            y = y.clip(2 * y_low - y_high, 2 * y_high - y_low)
        return stack_points(x[:, self.view.feature_index], y)

    def draw_static(self, layer: Layer) -> None:
        problem, theme = self.problem, self.theme
        self._pixels_per_theta = self._compute_sensitivities(layer)
        if not problem.data.row_count:
            layer.draw_text(layer.transform.rect, _("Click to add points"), theme.muted_color, 1.2)
            return
        self.draw_rows(layer)
        max_count = _MAX_RESIDUALS if problem.data.row_count <= scatter.MAX_DOTS else 60
        rows = scatter.sample_row_indices(problem.data.row_count, max_count)
        self._residual_points = self.get_points(rows[~problem.is_held_out[rows]])
        if len(problem.data.features) > (len(self.groups.names) if self.groups else 1):
            text = _("Other features are held at their means.")
            layer.draw_note(text, theme.muted_color, "bottom right", 0.8)
        has_band, has_draws = self._draw_uncertainty(layer)
        if (self.view.show_optimum or has_band) and self.run.optimum is not None and not has_draws:
            self._draw_best_fit(layer, self.run.optimum)

    def draw_readouts(self, layer: Layer) -> None:
        problem, theme, corner = self.problem, self.theme, self.note_corner
        if not (self.view.show_line and problem.data.row_count) or problem.is_maximization:
            return
        if CURVE_CARD not in self.view.cards:
            text = f"{problem.score_symbol} = {problem.format_score(self.cost)}"
            layer.draw_note(text, theme.model_color, corner, 1.25)
        text = phrases.format_fit_metrics(
            problem, self.theta, self.cost, is_brief=True, threshold=self.view.threshold
        )
        layer.draw_note(text, theme.muted_color, corner, 0.85)
        if definition := equations.format_variable(problem):
            layer.draw_note(definition, theme.model_color, corner, 0.85)

    def has_visibly_moved(self) -> bool:
        if self._pixels_per_theta is None:
            return True
        change = abs(self.interpolate_theta(self.run) - self._drawn_theta)
        return bool(change @ self._pixels_per_theta > MOVE_TOLERANCE)

    def draw_moving(self, layer: Layer) -> None:
        problem, view = self.problem, self.view
        if not problem.data.row_count:
            return
        theta = self._drawn_theta = self.interpolate_theta(self.run)
        if view.show_line:
            self.draw_errors(layer, theta)
            if problem.is_classification:
                curve = None if self.groups else self.compute_curve(problem, theta)
                draw_threshold(layer, view.threshold, curve)
            self._draw_lines(layer, theta)
        self.draw_highlighted_rows(layer)
        if view.prediction_input:
            self._draw_prediction(layer, theta, view.prediction_input)

    def draw_errors(self, layer: Layer, theta: Array) -> None:
        """Draw how far each row is from the hypothesis `theta`."""
        problem, view, theme = self.problem, self.view, self.theme
        if not (self.has_single_feature and (view.show_residuals or view.show_squares)):
            return
        points, is_sparse = self._residual_points, len(self._residual_points) < 80
        with np.errstate(all="ignore"):
            predicted = problem.objective.predict_output(theta, points[:, :1])
        if view.show_squares:
            self._draw_squares(layer, points, predicted)
        color = blend_colors(theme.card_color, theme.model_color, 0.55 if is_sparse else 0.45)
        layer.draw_stems(points, predicted, color, 0.55 * self.metrics.line_width * is_sparse)

    def update_hover(self) -> None:
        self.redraw_moving_layer()

    def find_handle(self, pixel: Array) -> DragHandle | None:
        line = self.compute_curve(self.problem, self.theta) if self.view.show_line else None
        handles = FitHandles(self.session, self.transform, self.problem.model)
        return handles.find_handle(pixel, 0.6 * self.metrics.font_size, line)

    def _sample_features(self, point_count: int, group_index: int | None = None) -> Array:
        """Return the features (`point_count`, d) at equally spaced points across the view."""
        (low, high), features = self.transform.view_range[0].limits, self.problem.feature_means
        if group_index is not None and self.groups:
            features = self.groups.get_features(group_index, features)
        x = np.empty((point_count, len(features)))
        x[:] = features
        step = (high - low) / (point_count - 1)
        x[:, self.view.feature_index] = low + np.arange(point_count) * step
        return x

    def _draw_uncertainty(self, layer: Layer) -> tuple[bool, bool]:
        """Draw the confidence band and the repeated fits, and return whether each was drawn."""
        view, theme, groups = self.view, self.theme, self.groups
        inference = get_inference(self.problem) if view.show_intervals or view.draw_count else None
        if not isinstance(inference, RegressionInference):
            return False, False
        has_draws = view.draw_count > 0 and not inference.describe_missing_draws()
        group_indices = range(len(groups.names)) if groups else [None]
        corner = "bottom right" if "left" in self.note_corner else "bottom left"
        if view.show_intervals:
            for index in group_indices:
                color = (
                    theme.optimum_color if index is None else self.metrics.get_group_color(index)
                )
                x = self._sample_features(_CURVE_POINT_COUNT, index)
                fit_overlay.draw_band(layer, inference, x, view.feature_index, color)
            layer.draw_note(_("95%\xa0confidence band"), theme.optimum_color, corner, 0.85)
        if has_draws:
            draws = get_draws(inference, self.result.scene.method.seed, view.draw_count)
            for index in group_indices:
                x = self._sample_features(
                    2 if _is_straight(self.problem) else _FAN_POINT_COUNT, index
                )
                fit_overlay.draw_fits(layer, inference, draws, x, view.feature_index)
            text = fit_overlay.describe_fits(draws)
            if self.has_single_feature and fit_overlay.draw_latest_sample(layer, inference, draws):
                text = _("○ the latest sample")
            layer.draw_note(f"··· {describe_truth(inference)}", theme.text_color, corner, 0.85)
            layer.draw_note(text, theme.optimum_color, corner, 0.85)
        return view.show_intervals, has_draws

    def _compute_sensitivities(self, layer: Layer) -> Array | None:
        """Return the most pixels that a unit of each parameter moves a lone straight line."""
        problem, transform = self.problem, layer.transform
        is_lone = self.has_single_feature and not (self.result.pins or self.run.config.batch_size)
        if not (is_lone and _is_straight(problem) and problem.data.row_count):
            return None
        units = np.eye(problem.objective.parameter_count)
        heights = np.array([abs(self.compute_curve(problem, unit)[:, 1]).max() for unit in units])
        return heights * transform.rect.height() / float(np.ptp(transform.view_range[1].limits))

    def _draw_best_fit(self, layer: Layer, optimum: Array) -> None:
        problem, width = self.problem, self.metrics.line_width
        if self.groups:
            for index in range(len(self.groups.names)):
                color = self.metrics.get_group_color(index)
                curve = self.compute_curve(problem, optimum, index)
                layer.draw_curve(curve, color, 0.5 * width, OPTIMUM_DASHES)
            return
        curve = self.compute_curve(problem, optimum)
        layer.draw_curve(curve, self.theme.optimum_color, 0.75 * width, OPTIMUM_DASHES)
        # On the side opposite the start, so that the line does not sweep across the label.
        anchors = _list_label_anchors(layer, curve)
        start_curve = self.compute_curve(problem, self.run.config.start)
        is_above = anchors[:, 1] > np.interp(anchors[:, 0], *start_curve.T)
        side = "above" if is_above[0] else "below"
        side += " left" if is_above[0] == (curve[-1, 1] > curve[0, 1]) else " right"
        anchors = anchors[is_above == is_above[0]]
        layer.draw_label(anchors, _("best fit"), self.theme.optimum_color, [side])

    def _draw_squares(self, layer: Layer, points: Array, predicted: Array) -> None:
        transform, theme, rect = layer.transform, self.theme, layer.transform.rect
        corners = transform.to_pixels(stack_points(points[:, 0], predicted))
        sides = np.abs(corners[:, 1] - transform.to_pixels(points)[:, 1])
        corners[:, 0] += np.where(corners[:, 0] < rect.center().x(), sides, -sides)
        opposite_corners = transform.to_data(corners)
        areas = (np.minimum(sides, rect.height()) ** 2).cumsum()
        overlap = areas.max(initial=0) / (rect.width() * rect.height())
        opacity = round(min(0.15, max(0.03, 0.4 / (1 + overlap))), 2)
        is_shaded = areas < _MAX_SHADED_PIXELS
        fill_color = with_opacity(theme.model_color, opacity)
        layer.draw_bars(points[is_shaded], opposite_corners[is_shaded], fill_color)
        outline_color = blend_colors(theme.card_color, theme.model_color, 0.4)
        layer.draw_bars(points, opposite_corners, QColor("transparent"), outline_color)

    def _draw_lines(self, layer: Layer, theta: Array) -> None:
        metrics, width = self.metrics, self.metrics.line_width
        if self.groups:
            self._draw_group_lines(layer, theta, self.groups)
        else:
            for compared_run in reversed(self.result.compared_runs):
                run, index = compared_run.run, compared_run.color_index
                if not isinstance(run.problem, RegressionProblem):
                    continue
                curve = self.compute_curve(
                    run.problem, self.interpolate_theta(run) if index else theta
                )
                color, dashes = metrics.get_run_color(index), metrics.get_run_dashes(index)
                layer.draw_curve(curve, color, width * (0.9 if index else 1.3), dashes)
                if 0 < len(self.result.pins) <= 3:
                    anchor = _list_label_anchors(layer, curve)[(3 * index + 7) % 10]
                    layer.draw_label(anchor, compared_run.label, color, size=0.85, is_optional=True)
            self._draw_out_of_view_indicator(layer, curve)
        if self.session.hovered_point is not None:
            curve = self.compute_curve(self.problem, self.session.hovered_point)
            layer.draw_curve(curve, self.theme.text_color, 0.6 * width, DOTS)

    def _draw_out_of_view_indicator(self, layer: Layer, curve: Array) -> None:
        (x_low, x_high), (y_low, y_high) = (axis.limits for axis in layer.transform.view_range)
        is_below, color = curve[:, 1].max() < y_low, self.theme.model_color
        if is_below or curve[:, 1].min() > y_high:
            point = np.array([(x_low + x_high) / 2, curve[len(curve) // 2, 1]])
            text = _("the line is below") if is_below else _("the line is above")
            layer.draw_label(
                layer.draw_edge_arrow(point, color), text, color, ["right", "left"], 0.85
            )

    def _draw_group_lines(self, layer: Layer, theta: Array, groups: Groups) -> None:
        for index, name in enumerate(groups.names):
            color = self.metrics.get_group_color(index)
            curve = self.compute_curve(self.problem, theta, index)
            layer.draw_curve(curve, color, self.metrics.line_width)
            # The lines are parallel and close, so a label beside one would cover the next.
            if index <= len(self.theme.pin_colors):
                layer.draw_note(f"● {name}", color, self.note_corner, 0.9)

    def _draw_prediction(self, layer: Layer, theta: Array, x: tuple[float, ...]) -> None:
        problem, color, transform = self.problem, self.theme.text_color, layer.transform
        (x_low, _x_high), (y_low, y_high) = (axis.limits for axis in transform.view_range)
        text = phrases.format_prediction(problem, self.theta, x)
        y = min(max(phrases.predict_value(problem, theta, x), y_low), y_high)
        if not self.view.show_line:
            # At the top, clear of the points, where it cannot be mistaken for an answer.
            y = y_high - (y_high - y_low) * 2.2 * self.metrics.font_size / transform.rect.height()
            text = text.partition("→")[0] + "→ ?"
        point = np.array([x[self.view.feature_index], y])
        guide = np.array([(point[0], y_low), point, (x_low, y)])[: 2 + self.view.show_line]
        layer.draw_curve(guide, color, max(1, 0.4 * self.metrics.line_width), (4, 2))
        layer.draw_marker(point, color, 0.55, "diamond")
        layer.placer.obstacles.clear()  # the prediction matters more than a covered point
        sides = ["above left", "above right"][:: -1 if "right" in self.note_corner else 1]
        layer.draw_label(point, text, color, sides, 1.1)


def _is_straight(problem: RegressionProblem) -> bool:
    return problem.model.degree == 1 and not problem.is_classification


def _list_label_anchors(layer: Layer, curve: Array) -> Array:
    """Return points on `curve` for a label, those that are in view first."""
    x = curve[0, 0] + (curve[-1, 0] - curve[0, 0]) * _LABEL_FRACTIONS
    y, (y_low, y_high) = np.interp(x, *curve.T), layer.transform.view_range[1].limits
    order = np.argsort((y < y_low) | (y > y_high), kind="stable")
    return stack_points(x[order], y[order])
