"""The function, its derivatives and this step's update."""

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.reports.function_formulas import build_function_page
from gd_visualizer.views.panels.function.function_panel import FunctionPanel
from gd_visualizer.views.plotting.formula_panel import FormulaPanel


class FunctionFormulas(FunctionPanel, FormulaPanel):
    def get_title(self) -> str:
        return _("This step")

    def build_page(self, step: int) -> FormulaPage:
        return build_function_page(self.run, self.problem, step)
