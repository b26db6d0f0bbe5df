"""The rows of the fit plot, and its range. Of several features, one is on the x axis."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.problems.groups import Groups, find_groups
from gd_visualizer.reports import phrases
from gd_visualizer.views.panels.descent import scatter
from gd_visualizer.views.panels.descent.column_range import compute_column_range
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange

_MAX_FOREGROUND_DOTS = 250  # more are drawn under the line

_find_groups = lru_cache(maxsize=2)(find_groups)


class FitScatterPlot(RegressionPanel, InteractivePlot):
    zoom_name = "fit"
    max_range_ratio = 1.7
    _density: tuple[tuple[Dataset, int], scatter.DensityImage] | None = None

    @property
    def feature(self) -> Column:
        return self.problem.data.features[self.view.feature_index]

    @property
    def has_single_feature(self) -> bool:
        return len(self.problem.data.features) == 1

    @property
    def groups(self) -> Groups | None:
        return _find_groups(self.problem.data, self.view.feature_index)

    def describe_axes(self) -> str:
        return f"{self.feature.name}, {self.problem.data.target.name}"

    def get_range_subject(self) -> Hashable:
        return self.problem.data.title, self.describe_axes()

    def compute_default_range(self) -> ViewRange:
        problem, x = self.problem, self.view.prediction_input
        data, y_values = problem.data, [0.0, 1.0] if problem.is_classification else []
        if x and problem.objective.optimum is not None:
            y_values.append(phrases.predict_value(problem, problem.objective.optimum, x))
        x_values = [x[self.view.feature_index]] if x else []
        x_range = _include_nearby_zero(compute_column_range(data, self.feature, x_values))
        y_range = _include_nearby_zero(compute_column_range(data, data.target, y_values))
        is_hand_drawn = data.is_edited and self.has_single_feature and not data.source
        fits_empty_plot = all(-5 < axis.low < axis.high < 15 for axis in (x_range, y_range))
        if is_hand_drawn and fits_empty_plot and data.row_count < 12:
            # The empty plot's range stays while the first points are added.
            return _include_empty_range(x_range), _include_empty_range(y_range)
        low, high = y_range.low - 0.04 * y_range.span, y_range.high + 0.08 * y_range.span
        return x_range, replace(y_range, low=low, high=high)

    def get_points(self, row_indices: Indices | slice = slice(None)) -> Array:
        return stack_points(
            self.feature.values[row_indices], self.problem.data.target.values[row_indices]
        )

    def draw_rows(self, layer: Layer) -> None:
        problem, theme, row_count = self.problem, self.theme, self.problem.data.row_count
        if row_count > scatter.MAX_DOTS:
            self._get_density_image(layer).draw(layer)
            return
        points, is_held_out = self.get_points(), problem.is_held_out
        if row_count <= _MAX_FOREGROUND_DOTS:
            layer.depth = Depth.FOREGROUND
            pixels = layer.transform.to_pixels(points[scatter.sample_row_indices(row_count, 80)])
            layer.placer.reserve_points(pixels, 0.3 * self.metrics.font_size)
        radius, groups = scatter.get_dot_radius(self.metrics, row_count), self.groups
        row_groups = groups.row_groups if groups else np.zeros(row_count, np.intp)
        for index in range(len(groups.names) if groups else 1):
            color = self.metrics.get_group_color(index)
            layer.draw_points(points[~is_held_out & (row_groups == index)], color, radius)
        layer.draw_points(points[is_held_out], theme.held_out_color, 0.85 * radius, is_hollow=True)
        layer.depth = Depth.BACKGROUND
        if problem.held_out_risk is not None:
            layer.draw_note(_("○ held-out rows"), theme.held_out_color, "bottom left", 0.85)

    def draw_highlighted_rows(self, layer: Layer) -> None:
        """Draw the current batch, and the row that is hovered in a table."""
        problem, theme, row_count = self.problem, self.theme, self.problem.data.row_count
        layer.depth = Depth.HIGHLIGHTS
        if self.run.config.batch_size and row_count <= 20_000:
            radius = 1.35 * scatter.get_dot_radius(self.metrics, row_count)
            points = self.get_points(scatter.list_batch_rows(self.run, problem, self.mark_step))
            layer.draw_points(points, theme.model_color, radius)
        row_index = self.session.highlighted_row_index
        if row_index is not None and row_index < row_count:
            (point,) = self.get_points(np.array([row_index]))
            layer.draw_marker(point, theme.text_color, 0.65, is_hollow=True)
            layer.draw_marker(point, theme.data_color, 0.37)

    def _get_density_image(self, layer: Layer) -> scatter.DensityImage:
        """Return the cached image if only the run has changed, since it reads every row."""
        key, cached = (self.problem.data, self.view.feature_index), self._density
        if cached is None or cached[0] != key or cached[1].transform is not layer.transform:
            image = scatter.DensityImage(layer, self.feature.values, key[0].target.values)
            cached = self._density = key, image
        return cached[1]


def _include_nearby_zero(axis: AxisRange) -> AxisRange:
    """So that the intercept, and a line that starts at zero, can be read off the axes."""
    return replace(axis, low=0.0) if 0 < axis.low < 0.12 * axis.span else axis


def _include_empty_range(axis: AxisRange) -> AxisRange:
    return replace(axis, low=min(axis.low, -0.8), high=max(axis.high, 10.8))
