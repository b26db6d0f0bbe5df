"""The estimates of repeated samples, as a histogram with the truth and their mean."""

import numpy as np
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _, ngettext
from gd_visualizer.common.number_format import format_count, format_number
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.reports.uncertainty_summary import format_estimate
from gd_visualizer.runs.uncertainty.histogram import Histogram, compute_histogram
from gd_visualizer.views.panels.uncertainty.draws_plot import DrawsPlot, describe_truth
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, Layer
from gd_visualizer.views.plotting.scales import AxisRange, Scale, ViewRange
from gd_visualizer.views.theme.metrics import blend_colors

_MIN_PEAK_COUNT = 4  # so that the first draws are small blocks
_NOTE_SIZE = 0.85


class EstimatesPlot(DrawsPlot):
    zoom_name = "estimates"

    def get_title(self) -> str:
        return _("Estimates of {symbol}").format(symbol=self.symbol)

    def get_values(self) -> tuple[Array, Array, float]:
        """Return the estimates, those with the lookahead, and the true value."""
        draws, index = self.draws, self.parameter_index
        truth = float(self.inference.true_parameters[index])
        return draws.estimates[:, index], draws.lookahead_estimates[:, index], truth

    def list_notes(self, values: Array, histogram: Histogram) -> list[str]:
        """Return the lines of text beside the truth and the mean."""
        if len(values) < 2:
            return []
        return [
            _("standard deviation {value}").format(
                value=format_number(values.std(ddof=1), 3, trim=False)
            )
        ]

    def compute_content_range(self) -> ViewRange:
        histogram = self._compute_histogram()
        x_range = AxisRange.from_values(histogram.edges, self.parameter_title, padding=0.04)
        peak = max(float(histogram.counts.max()), _MIN_PEAK_COUNT)
        return x_range, AxisRange(0, 1.6 * peak, _("samples"), Scale(is_integer=True))

    def draw_content(self, layer: Layer) -> None:
        (values, _lookahead, truth), histogram = self.get_values(), self._compute_histogram()
        theme, width, edges = self.theme, self.metrics.line_width, histogram.edges
        is_used = histogram.counts > 0
        corners = stack_points(edges[:-1], 0), stack_points(edges[1:], histogram.counts)
        bar_color = QColor(blend_colors(theme.card_color, theme.optimum_color, 0.4))
        layer.draw_bars(corners[0][is_used], corners[1][is_used], bar_color, theme.card_color)
        mean, top = float(values.mean()), layer.transform.view_range[1].high
        layer.draw_rule(0, mean, theme.optimum_color, 0.8 * width)
        layer.draw_rule(0, truth, theme.text_color, 0.8 * width, DOTS)
        # Each label is on the side of its line that faces away from the other line.
        sides = ["below left", "below right"][:: 1 if mean <= truth else -1]
        limits = float(edges[0]), float(edges[-1])
        labels = (
            (_("mean {value}"), mean, theme.optimum_color),
            (_("truth {value}"), truth, theme.text_color),
        )
        for (template, value, color), side in zip(labels, sides, strict=True):
            text = template.format(value=format_estimate(value, limits))
            layer.draw_label(np.array([value, top]), text, color, [side])
        notes = self.list_notes(values, histogram)
        if self.view.cards != ALL_CARDS and not self.inference.is_truth_known:
            notes.append(describe_truth(self.inference))  # otherwise other cards say so
        if histogram.outside_count:
            notes.append(
                _("{count} out of view").format(count=format_count(histogram.outside_count))
            )
        corner = "top right" if truth < np.mean(limits) + 0.1 * np.ptp(limits) else "top left"
        for note in notes:
            layer.draw_note(note, theme.muted_color, corner, _NOTE_SIZE)

    def _compute_histogram(self) -> Histogram:
        return compute_histogram(*self.get_values(), self.inference.is_discrete)


class CountedEstimatesPlot(EstimatesPlot):
    """The same, with the number of samples beside the title."""

    def get_readout(self) -> str:
        if self.describe_missing_content():
            return ""
        count = self.draws.draw_count
        return ngettext("{count} sample of {rows}", "{count} samples of {rows}", count).format(
            count=format_count(count), rows=format_count(self.inference.row_count)
        )

    def list_notes(self, values: Array, histogram: Histogram) -> list[str]:
        draws, notes = self.draws, super().list_notes(values, histogram)
        if failed_count := draws.draw_count - draws.fit_count:
            notes.append(_("{count} with no best fit").format(count=format_count(failed_count)))
        if draws.is_limited:
            notes.append(_("no more draws at this size"))
        return notes


class VariancesPlot(EstimatesPlot):
    zoom_name = "variances"

    @property
    def symbol(self) -> str:
        return "σ²"

    @property
    def parameter_title(self) -> str:
        return _("σ² (variance)")

    def describe_axes(self) -> str:
        return ""

    def get_values(self) -> tuple[Array, Array, float]:
        draws = self.draws
        return draws.variances, draws.lookahead_variances, self.inference.true_variance or 0.0

    def list_notes(self, values: Array, histogram: Histogram) -> list[str]:
        inference = self.inference
        m, n = inference.row_count, inference.mean_parameter_count
        ratio = float(values.mean()) / (inference.true_variance or 1)
        return [
            _("mean ÷ truth = {value}").format(value=f"{ratio:.3f}"),
            _("expected {formula} = {value}").format(
                formula=f"(m − {n})/m", value=f"{(m - n) / m:.3f}"
            ),
        ]
