"""The derivation of the maximum likelihood estimate, for a sample or for a line."""

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.reports.likelihood_formulas import build_line_page, build_sample_page
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.plotting.formula_panel import FormulaPanel


class SampleFormulas(SamplePanel, FormulaPanel):
    def get_title(self) -> str:
        return _("By calculus")

    def build_page(self, step: int) -> FormulaPage:
        return build_sample_page(self.run, self.problem, step, self.view.show_optimum)


class LineFormulas(RegressionPanel, FormulaPanel):
    def get_title(self) -> str:
        return _("By calculus")

    def build_page(self, step: int) -> FormulaPage:
        view = self.view
        return build_line_page(self.run, self.problem, step, view.show_optimum, view.theta_notation)
