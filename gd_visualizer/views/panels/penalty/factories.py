"""The factory of each page in `PENALTY_PAGES`."""

from gd_visualizer.views.panels.penalty.contour import PenaltyContourPlot
from gd_visualizer.views.panels.penalty.sweeps import DegreeCostPlot, StrengthCostPlot, WeightsPlot
from gd_visualizer.views.plotting.panel import PanelFactory

PENALTY_FACTORIES: dict[str, PanelFactory] = {
    "penalty-contour": PenaltyContourPlot,
    "weights": WeightsPlot,
    "strengths": StrengthCostPlot,
    "degrees": DegreeCostPlot,
}
