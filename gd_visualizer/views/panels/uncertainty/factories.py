"""The factory of each page in `UNCERTAINTY_PAGES`."""

from functools import partial

from gd_visualizer.views.panels.uncertainty.coverage import CoveragePlot
from gd_visualizer.views.panels.uncertainty.histograms import (
    CountedEstimatesPlot,
    EstimatesPlot,
    VariancesPlot,
)
from gd_visualizer.views.panels.uncertainty.interval import IntervalPair, IntervalPlot
from gd_visualizer.views.panels.uncertainty.standard_errors import StandardErrorsTable
from gd_visualizer.views.plotting.panel import PanelFactory

UNCERTAINTY_FACTORIES: dict[str, PanelFactory] = {
    "coverage": CoveragePlot,
    "estimates": CountedEstimatesPlot,
    "variances": VariancesPlot,
    "other-estimates": partial(EstimatesPlot, fixed_index=1),
    "interval": IntervalPlot,
    "interval-pair": IntervalPair,
    "standard-errors": StandardErrorsTable,
}
