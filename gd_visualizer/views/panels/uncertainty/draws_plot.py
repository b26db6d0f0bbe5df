"""The base of the plots of repeated samples."""

from gd_visualizer.common.i18n import _
from gd_visualizer.runs.uncertainty.draws import Draws, get_draws
from gd_visualizer.runs.uncertainty.inference import Inference
from gd_visualizer.views.panels.uncertainty.uncertainty_plot import UncertaintyPlot


class DrawsPlot(UncertaintyPlot):
    max_range_ratio = 1.5

    @property
    def draws(self) -> Draws:
        return get_draws(self.inference, self.result.scene.method.seed, self.view.draw_count)

    def describe_missing_content(self) -> str:
        if message := super().describe_missing_content() or self.inference.describe_missing_draws():
            return message
        return "" if self.draws.fit_count else _("No sample so far has a best fit. Draw again.")


def describe_truth(inference: Inference) -> str:
    return _("truth") if inference.is_truth_known else _("truth: this data's fit")
