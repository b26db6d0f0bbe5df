"""The data term's contours and the penalty's circle or diamond, which touch at the optimum."""

from functools import lru_cache

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.runs.data_term_slice import DataTermSlice
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.panels.shared.contour import ContourPlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import with_opacity

_get_slice = lru_cache(maxsize=1)(DataTermSlice.from_run)


class PenaltyContourPlot(RegressionPanel, ContourPlot):
    @property
    def cost_slice(self) -> DataTermSlice:
        return _get_slice(self.run, self.view.axes)

    @property
    def is_path_projected(self) -> bool:
        """False if only the bias is omitted, and the weights' steps do not depend on it."""
        problem = self.problem
        shows_weights = set(self.cost_slice.axes) == set(range(problem.weight_count))
        is_decoupled = problem.is_standardized and problem.objective.loss.is_quadratic
        return super().is_path_projected and not (shows_weights and is_decoupled)

    def get_title(self) -> str:
        return _("Data term and penalty")

    def draw_overlays(self, layer: Layer) -> None:
        super().draw_overlays(layer)
        if self.run.optimum is None or self.problem.is_empty or not self.view.show_optimum:
            return
        cost_slice, theme, width = self.cost_slice, self.theme, self.metrics.line_width
        limits = np.array([axis.limits for axis in layer.transform.view_range])
        outline = cost_slice.compute_level_set(limits)
        layer.draw_polygons(outline[None], with_opacity(theme.optimum_color, 0.22))
        layer.draw_curve(outline, theme.optimum_color, 0.7 * width)
        for contour in cost_slice.compute_contours(limits, [cost_slice.anchor_cost], self.is_draft):
            for line in contour.lines:
                layer.draw_curve(line, theme.data_color, 0.7 * width)
        is_minimum = self.problem.objective.loss.is_quadratic and self.problem.weight_count <= 2
        if is_minimum and layer.draw_marker(cost_slice.center, theme.data_color, 0.35):
            layer.draw_label(
                cost_slice.center, _("no penalty"), theme.text_color, size=0.85, is_optional=True
            )
