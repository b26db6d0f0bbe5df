"""The factory of each page in `PRIOR_PAGES`."""

from gd_visualizer.views.panels.prior.sample_prior import SamplePriorPlot
from gd_visualizer.views.panels.prior.weight_prior import WeightPriorFormulas, WeightPriorPlot
from gd_visualizer.views.plotting.panel import PanelFactory

PRIOR_FACTORIES: dict[str, PanelFactory] = {
    "prior": SamplePriorPlot,
    "weight-prior": WeightPriorPlot,
    "weight-prior-formulas": WeightPriorFormulas,
}
