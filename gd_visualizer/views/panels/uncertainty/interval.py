"""ℓ along one parameter, with the drop that defines the likelihood-ratio interval."""

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from gd_visualizer.common.i18n import _
from gd_visualizer.reports.uncertainty_summary import format_interval
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.uncertainty.uncertainty_plot import UncertaintyPlot
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.panel import PanelStack
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider, with_opacity

_DEPTH, _HEADROOM = 2.2, 0.65  # of the y axis below and above the maximum, in drops
_MIN_PAIR_WIDTH = 28  # in ems


class IntervalPlot(UncertaintyPlot):
    zoom_name = "interval"
    max_range_ratio = 1.3

    def get_title(self) -> str:
        return _("Likelihood-ratio interval")

    def describe_missing_content(self) -> str:
        return super().describe_missing_content() or self.inference.describe_missing_profile()

    def compute_content_range(self) -> ViewRange:
        inference = self.inference
        values = inference.get_profile(self.parameter_index).values
        peak, drop = inference.max_log_likelihood, inference.max_drop
        is_profile = len(inference.estimates) > 1 or inference.true_variance is not None
        return (
            AxisRange.from_values(values, self.parameter_title, padding=0.03),
            AxisRange(
                peak - _DEPTH * drop, peak + _HEADROOM * drop, _("profile ℓ") if is_profile else "ℓ"
            ),
        )

    def draw_content(self, layer: Layer) -> None:
        inference, index, theme = self.inference, self.parameter_index, self.theme
        profile, width = inference.get_profile(index), self.metrics.line_width
        (low, high), color = profile.interval, theme.optimum_color
        peak = np.array([inference.estimates[index], inference.max_log_likelihood])
        level, bottom = peak[1] - inference.max_drop, layer.transform.view_range[1].low
        curve = stack_points(profile.values, profile.log_likelihoods)
        inside = curve[(low <= profile.values) & (profile.values <= high)]
        outline = np.vstack([(low, bottom), inside, (high, bottom)])
        layer.draw_polygons(outline[None], with_opacity(color, 0.14))
        layer.draw_rule(1, level, theme.muted_color, 0.5 * width, OPTIMUM_DASHES)
        layer.draw_curve(curve[np.isfinite(curve[:, 1])], theme.data_color, width)
        ends = stack_points([low, high], level)
        layer.draw_curve(ends, color, 1.5 * width)
        layer.draw_points(ends, color, 0.3 * self.metrics.font_size)
        foot = np.array([peak[0], level])
        layer.draw_arrows(peak[None], foot[None], theme.text_color, 0.6 * width)
        layer.draw_marker(peak, color, 0.55, "star")
        text = f"95%: {format_interval(profile.interval)}"
        text_width = self.metrics.get_font_metrics().horizontalAdvance(text)
        size = min(1.0, 0.95 * (layer.transform.rect.width() - self.metrics.font_size) / text_width)
        layer.draw_note(text, color, "top right", max(size, 0.6))
        side = "right" if high - peak[0] >= 0.99 * (peak[0] - low) else "left"
        text = f"{inference.max_drop:.2f}"
        layer.draw_label(0.35 * peak + 0.65 * foot, text, theme.text_color, [side], 0.9)
        if inference.drop_note and self.fixed_index != 1:
            layer.draw_note(_(inference.drop_note), theme.muted_color, "bottom right", 0.8)
        if inference.is_truth_known and self.view.show_true_parameters:
            truth = float(inference.true_parameters[index])
            if layer.draw_rule(0, truth, theme.text_color, 0.7 * width, DOTS):
                anchor, sides = (
                    np.array([truth, (bottom + level) / 2]),
                    ["above right", "above left"],
                )
                layer.draw_label(anchor, _("truth"), theme.text_color, sides, 0.9)


class IntervalPair(PanelStack):
    """The intervals of two parameters, side by side; only the first in a narrow card."""

    is_animated = False

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(*(IntervalPlot(session, style_provider, index) for index in (0, 1)))
        if isinstance(layout := self.layout(), QBoxLayout):
            layout.setDirection(QBoxLayout.Direction.LeftToRight)

    def refresh(self) -> None:
        self._update_second_plot()
        super().refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isEnabled():
            self._update_second_plot()

    def _update_second_plot(self) -> None:
        first, second = self.panels
        is_empty = isinstance(first, IntervalPlot) and bool(first.describe_missing_content())
        second.setHidden(is_empty or self.width() < _MIN_PAIR_WIDTH * self.metrics.font_size)
