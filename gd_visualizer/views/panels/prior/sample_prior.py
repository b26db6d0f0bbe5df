"""The prior on a distribution's first parameter."""

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.prior_edits import with_prior
from gd_visualizer.runs.prior_curves import SamplePriorCurves
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.panels.prior.prior_plot import PriorHandle, PriorPlot


class SamplePriorPlot(SamplePanel, PriorPlot[SamplePriorCurves]):
    def get_title(self) -> str:
        symbols = self.problem.list_symbols()
        if len(symbols) > 1:
            return _("Posterior, with {symbol} at its best").format(symbol=symbols[1])
        return _("Posterior ∝ prior × likelihood")

    def create_curves(self) -> SamplePriorCurves:
        return SamplePriorCurves(self.problem)

    def describe_prior(self) -> str:
        return _("prior {name}").format(name=self.problem.format_prior())

    def format_estimates(self) -> tuple[str, str]:
        mle, map_estimate = (
            self.problem.format_parameter(0, value or 0)
            for value in (self.curves.mle, self.curves.map)
        )
        return f"MLE = {mle}", f"MAP = {map_estimate}"

    def list_handles(self) -> list[PriorHandle]:
        curves, session = self.curves, self.session
        center, width = curves.prior_center, curves.prior_width

        def set_shape(center: float, width: float) -> None:
            session.update_scene(with_prior(session.scene, curves.reshape_prior(center, width)))

        return [
            PriorHandle("center", center, lambda value: set_shape(value, width)),
            PriorHandle("width", width, lambda value: set_shape(center, value)),
        ]
