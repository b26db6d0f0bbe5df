"""A line's penalty as a prior on its weight: the plot and the formulas."""

from functools import partial

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.documents.penalty_edits import with_penalty
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.problems.prior_specs import WEIGHT_PRIOR_SPECS
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.weight_prior_formulas import build_weight_prior_page
from gd_visualizer.runs.prior_curves import WeightPriorCurves
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.panels.prior.prior_plot import PriorHandle, PriorPlot
from gd_visualizer.views.plotting.formula_panel import FormulaPanel


class WeightPriorPlot(RegressionPanel, PriorPlot[WeightPriorCurves]):
    def get_title(self) -> str:
        return _format_title(self.problem)

    def create_curves(self) -> WeightPriorCurves:
        return WeightPriorCurves(self.problem)

    def describe_prior(self) -> str:
        widths = ", ".join(
            f"{WEIGHT_PRIOR_SPECS[name].width_symbol} = {format_number(width, 3)}"
            for name, width in self.curves.prior_widths.items()
        )
        return _("prior, {widths}").format(widths=widths)

    def format_estimates(self) -> tuple[str, str]:
        curves, penalty_name = self.curves, _format_penalty_names(self.problem)
        return (
            _("Least squares: MLE = {value}").format(
                value=format_number(curves.mle or 0, trim=False)
            ),
            f"{penalty_name}: MAP = {format_number(curves.map, trim=False)}",
        )

    def list_handles(self) -> list[PriorHandle]:
        curves, session = self.curves, self.session

        def set_width(name: str, width: float) -> None:
            strength = curves.compute_strength(name, width)
            session.update_scene(with_penalty(session.scene, name, strength))

        return [
            PriorHandle("width", width, partial(set_width, name))
            for name, width in curves.prior_widths.items()
        ]


class WeightPriorFormulas(RegressionPanel, FormulaPanel):
    def get_title(self) -> str:
        return _format_title(self.problem)

    def build_page(self, step: int) -> FormulaPage:
        return build_weight_prior_page(self.problem, self.view.theta_notation)


def _format_penalty_names(problem: RegressionProblem) -> str:
    return " + ".join(_(spec.name) for spec, _strength in problem.penalties)


def _format_title(problem: RegressionProblem) -> str:
    names = (_(WEIGHT_PRIOR_SPECS[name].name) for name, _strength in problem.model.penalties)
    return f"{_format_penalty_names(problem)} = {' × '.join(names)}"
