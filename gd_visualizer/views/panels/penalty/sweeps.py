"""The exact fit against λ or the degree. A click or a drag chooses the value."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.documents import edits, penalty_edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.page_spec import SweptSetting
from gd_visualizer.problems.penalty_range import round_strength
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS, get_swept_penalty
from gd_visualizer.runs.model_sweep import ModelSweep
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.panels.shared.epoch_plot import compute_score_range
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, LogScale, Scale, ViewRange

_MAX_LABELED_WEIGHTS = 8
_SNAP_EMS = 0.6  # a click this close to the best value chooses it


class _SweepPlot(RegressionPanel, InteractivePlot):
    """The horizontal axis is λ, unless a subclass overrides it."""

    setting: SweptSetting = "strength"
    is_animated = False

    @property
    def sweep(self) -> ModelSweep:
        """The sweep, or an empty one until the worker has started it."""
        missing = np.full(2, np.nan)
        return self.result.model_sweeps.get(self.setting) or ModelSweep(
            None, np.array([1.0, 10.0]), missing, missing, np.empty((2, 0))
        )

    @property
    def current_value(self) -> float:
        return dict(self.problem.model.penalties).get(self._penalty_name, 0.0)

    @property
    def _penalty_name(self) -> str:
        return get_swept_penalty(self.problem.model)

    def format_value(self, value: float) -> str:
        return f"{PENALTY_SPECS[self._penalty_name].symbol} = {format_number(value)}"

    def compute_value_range(self) -> AxisRange:
        spec, values = PENALTY_SPECS[self._penalty_name], self.sweep.values
        values = np.append(values, self.current_value or values[0])
        return AxisRange.from_values(values, f"{spec.symbol} ({_(spec.name)})", LogScale(), 0.02)

    def choose_value(self, value: float) -> None:
        scene = self.session.scene
        self.session.update_scene(
            penalty_edits.with_penalty(scene, self._penalty_name, round_strength(value))
        )

    def get_range_subject(self) -> Hashable:
        return self.sweep.key

    def describe_axes(self) -> str:
        return self._penalty_name

    def draw_current_value(self, layer: Layer) -> None:
        if self.current_value:
            width = 0.7 * self.metrics.line_width
            layer.draw_rule(0, self.current_value, self.theme.model_color, width)

    def find_handle(self, pixel: Array) -> DragHandle | None:
        if self.sweep.key is None:
            return None
        return DragHandle(Qt.CursorShape.SplitHCursor, self._choose_pixel, drags_on_press=True)

    def _choose_pixel(self, pixel: Array) -> None:
        value, best_value = float(self.transform.to_data(pixel)[0]), self.sweep.find_best_value()
        if best_value is not None:
            distance = abs(self.transform.to_pixels(np.array([best_value, 1.0]))[0] - pixel[0])
            value = best_value if distance < _SNAP_EMS * self.metrics.font_size else value
        # A zoomed-out axis reaches values that are invalid.
        self.choose_value(float(np.clip(value, *self.sweep.values[[0, -1]])))


class WeightsPlot(_SweepPlot):
    zoom_name = "weights"

    def get_title(self) -> str:
        return _("Weights by λ")

    def compute_default_range(self) -> ViewRange:
        weights = np.append(np.nan_to_num(self.sweep.weights), 0.0)
        title = _("weight, standardized") if self.problem.is_standardized else _("weight")
        x_range = self.compute_value_range()
        if self.problem.model.degree > 1:  # room for the terms' names
            x_range = replace(x_range, low=x_range.low - 0.08 * x_range.span)
        return x_range, AxisRange.from_values(weights, title)

    def draw_static(self, layer: Layer) -> None:
        sweep, problem, width = self.sweep, self.problem, self.metrics.line_width
        layer.draw_rule(1, 0, self.theme.muted_color, 1)
        self.draw_current_value(layer)
        is_labeled = problem.weight_count <= _MAX_LABELED_WEIGHTS
        curves = [_list_finite_points(sweep.values, weights) for weights in sweep.weights.T]
        colors = [self.metrics.get_group_color(i * is_labeled) for i in range(len(curves))]
        for points, color in zip(curves, colors, strict=True):
            layer.draw_curve(points, color, width * (0.8 if is_labeled else 0.4))
        if (optimum := problem.objective.optimum) is None:
            return
        weights = optimum[: problem.weight_count]
        for weight, color in zip(
            weights[weights != 0], np.array(colors)[weights[: len(colors)] != 0], strict=False
        ):
            layer.draw_marker(np.array([self.current_value, weight]), str(color), 0.3)
        text = self.format_value(self.current_value)
        layer.draw_note(text, self.theme.model_color, "top right", 1.05)
        if problem.objective.l1_strengths is not None:
            text = _("exactly 0: {count} of {total}").format(
                count=int((weights == 0).sum()), total=len(weights)
            )
            layer.draw_note(text, self.theme.text_color, "top right")
        if is_labeled and sweep.is_complete:
            for points, color, name in zip(
                curves, colors, problem.describe_parameters(), strict=False
            ):
                sides = ["left"] * (problem.model.degree > 1) + ["above right", "below right"]
                layer.draw_label(points[:24:3], name, color, sides, 0.85, is_optional=True)


class StrengthCostPlot(_SweepPlot):
    zoom_name = "strengths"

    def get_title(self) -> str:
        return _("Cost by λ")

    def get_readout(self) -> str:
        return self.format_value(self.current_value)

    def compute_default_range(self) -> ViewRange:
        sweep = self.sweep
        costs = np.append(sweep.data_terms, sweep.held_out_costs)
        costs = costs[np.isfinite(costs)] if np.isfinite(costs).any() else np.ones(1)
        if np.isfinite(sweep.data_terms).any():
            # An interpolating fit can be many decades off, which would flatten the minimum.
            largest = np.nanmax(sweep.data_terms)
            costs = costs.clip(1e-5 * largest, max(1e3 * largest, costs.min()))
        title = self.problem.data_term_title
        return self.compute_value_range(), compute_score_range(self.result, costs, title)

    def draw_static(self, layer: Layer) -> None:
        sweep, theme = self.sweep, self.theme
        self.draw_current_value(layer)
        series = [
            (
                _list_finite_points(sweep.values, sweep.data_terms),
                theme.data_color,
                _("fitted rows"),
            ),
            (
                _list_finite_points(sweep.values, sweep.held_out_costs),
                theme.held_out_color,
                _("held-out rows"),
            ),
        ]
        for points, color, _name in series:
            layer.draw_curve(points, color, self.metrics.line_width)
            layer.placer.reserve_polyline(layer.transform.to_pixels(points))
            if self.setting == "degree":
                layer.draw_points(points, color, 0.3 * self.metrics.font_size)
        if (best_value := sweep.find_best_value()) is not None and self.view.show_optimum:
            point = np.array([best_value, np.nanmin(sweep.held_out_costs)])
            layer.draw_marker(point, theme.optimum_color, 0.8, "star")
            text = _("best: {value}").format(value=self.format_value(best_value))
            layer.draw_label(point, text, theme.optimum_color, size=0.85)
        for points, color, name in series:
            if len(points) and sweep.is_complete:
                anchors = points[(len(points) * np.array([0.2, 0.1, 0.35, 0.8])).astype(int)]
                layer.draw_label(anchors, name, color, size=0.85)
        if self.problem.held_out_risk is None:
            layer.draw_footnote(
                _("Hold out some rows to see which value predicts best."), theme.muted_color
            )
        elif sweep.is_complete and np.isnan(sweep.data_terms).any():
            layer.draw_footnote(
                _("Separable classes have no optimum, and are left out."), theme.muted_color
            )


class DegreeCostPlot(StrengthCostPlot):
    zoom_name = "degrees"
    setting = "degree"

    @property
    def current_value(self) -> float:
        return self.problem.model.degree

    def get_title(self) -> str:
        return _("Cost by degree")

    def get_range_subject(self) -> Hashable:
        return self.problem.data.title

    def describe_axes(self) -> str:
        return ""

    def format_value(self, value: float) -> str:
        return _("degree {degree}").format(degree=round(value))

    def compute_value_range(self) -> AxisRange:
        return AxisRange(0.6, self.sweep.values[-1] + 0.4, _("degree"), Scale(is_integer=True))

    def choose_value(self, value: float) -> None:
        degree = int(np.clip(round(value), 1, self.sweep.values[-1]))
        model = replace(self.problem.model, degree=degree)
        self.session.update_scene(edits.with_model(self.session.scene, model))


def _list_finite_points(x: Array, y: Array) -> Array:
    return stack_points(x, y)[np.isfinite(y)]
