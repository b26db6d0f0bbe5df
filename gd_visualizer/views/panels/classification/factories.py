"""The factory of each page in `CLASSIFICATION_PAGES`."""

from gd_visualizer.views.panels.classification.boundary import BoundaryPlot
from gd_visualizer.views.panels.classification.confusion import ConfusionPanel
from gd_visualizer.views.plotting.panel import PanelFactory

CLASSIFICATION_FACTORIES: dict[str, PanelFactory] = {
    "boundary": BoundaryPlot,
    "confusion": ConfusionPanel,
}
