"""The contours and the surface of a function of two variables, with its minima and saddles."""

from gd_visualizer.maths.objectives.critical_points import CriticalPoint
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.function.basin_map import BasinMap
from gd_visualizer.views.panels.function.function_panel import FunctionPanel
from gd_visualizer.views.panels.function.landmarks import draw_critical_points
from gd_visualizer.views.panels.shared.contour import ContourPlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import StyleProvider


class FunctionContourPlot(FunctionPanel, ContourPlot):
    max_range_ratio = 1.5

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self._basin_map = BasinMap(self)

    def draw_overlays(self, layer: Layer) -> None:
        points: list[CriticalPoint] = []
        if self.view.show_optimum or self.view.show_basins:
            points = self.list_critical_points([a.limits for a in layer.transform.view_range])
        if self.view.show_basins:
            self._basin_map.draw(layer, points)
        super().draw_overlays(layer)
        if self.view.show_optimum:
            draw_critical_points(
                layer, points, lambda point: self.cost_slice.project_points(point.point)
            )
