"""Maps each page name in `PAGE_SPECS` to the factory of its panel."""

from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.classification.factories import CLASSIFICATION_FACTORIES
from gd_visualizer.views.panels.derivation.factories import DERIVATION_FACTORIES
from gd_visualizer.views.panels.descent.fit import FitPlot
from gd_visualizer.views.panels.descent.loss import LossPlot
from gd_visualizer.views.panels.descent.predicted import PredictedPlot
from gd_visualizer.views.panels.descent.step import RowsTable, StepFormulas
from gd_visualizer.views.panels.function.contour import FunctionContourPlot
from gd_visualizer.views.panels.function.formulas import FunctionFormulas
from gd_visualizer.views.panels.function.graph import DerivativePlot, GraphPlot
from gd_visualizer.views.panels.likelihood.bells import BellsPlot
from gd_visualizer.views.panels.likelihood.coins import CoinsPlot
from gd_visualizer.views.panels.likelihood.density import DensityPlot
from gd_visualizer.views.panels.likelihood.formulas import LineFormulas, SampleFormulas
from gd_visualizer.views.panels.likelihood.peak import LikelihoodPeak, LogLikelihoodPeak
from gd_visualizer.views.panels.likelihood.terms import TermsTable
from gd_visualizer.views.panels.likelihood.why_logs import WhyLogsPlot
from gd_visualizer.views.panels.penalty.factories import PENALTY_FACTORIES
from gd_visualizer.views.panels.prior.factories import PRIOR_FACTORIES
from gd_visualizer.views.panels.shared.code import CodePanel
from gd_visualizer.views.panels.shared.contour import ContourPlot
from gd_visualizer.views.panels.shared.curve import CurvePlot
from gd_visualizer.views.panels.shared.log import LogTable
from gd_visualizer.views.panels.shared.parameters import ParametersPlot
from gd_visualizer.views.panels.shared.race import RaceTable
from gd_visualizer.views.panels.shared.rates import RatesPlot
from gd_visualizer.views.panels.shared.schedule import SchedulePlot
from gd_visualizer.views.panels.shared.slices import SlicePlot
from gd_visualizer.views.panels.shared.surface import SurfacePlot
from gd_visualizer.views.panels.shared.training_log import VerdictPanel
from gd_visualizer.views.panels.uncertainty.factories import UNCERTAINTY_FACTORIES
from gd_visualizer.views.plotting.panel import Panel, PanelFactory, PanelStack
from gd_visualizer.views.theme.metrics import StyleProvider


def _create_slice_stack(session: Session, style_provider: StyleProvider) -> Panel:
    return PanelStack(SlicePlot(session, style_provider, 0), SlicePlot(session, style_provider, 1))


def _create_peak_stack(session: Session, style_provider: StyleProvider) -> Panel:
    return PanelStack(
        LikelihoodPeak(session, style_provider), LogLikelihoodPeak(session, style_provider)
    )


PANEL_FACTORIES: dict[str, PanelFactory] = {
    "predicted": PredictedPlot,
    "fit": FitPlot,
    "loss": LossPlot,
    "bells": BellsPlot,
    "coins": CoinsPlot,
    "density": DensityPlot,
    "graph": GraphPlot,
    "function-surface": SurfacePlot,
    "function-slices": _create_slice_stack,
    "derivative": DerivativePlot,
    "map": FunctionContourPlot,
    "function-formulas": FunctionFormulas,
    "race": RaceTable,
    "contour": ContourPlot,
    "surface": SurfacePlot,
    "slices": _create_slice_stack,
    "peak": _create_peak_stack,
    "parabola": SlicePlot,
    "curve": CurvePlot,
    "rates": RatesPlot,
    "parameters": ParametersPlot,
    "schedule": SchedulePlot,
    "why-logs": WhyLogsPlot,
    "formulas": StepFormulas,
    "line-calculus": LineFormulas,
    "terms": TermsTable,
    "calculus": SampleFormulas,
    "rows": RowsTable,
    "check": VerdictPanel,
    "log": LogTable,
    "code": CodePanel,
    **DERIVATION_FACTORIES,
    **PENALTY_FACTORIES,
    **UNCERTAINTY_FACTORIES,
    **PRIOR_FACTORIES,
    **CLASSIFICATION_FACTORIES,
}
