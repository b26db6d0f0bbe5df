"""The interval of each repeated sample, and the share of them that contain the truth."""

from collections.abc import Hashable

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_percent
from gd_visualizer.runs.uncertainty.histogram import compute_display_limits
from gd_visualizer.views.panels.uncertainty.draws_plot import DrawsPlot, describe_truth
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, Layer
from gd_visualizer.views.plotting.scales import AxisRange, Scale, ViewRange
from gd_visualizer.views.theme.metrics import blend_colors

_MIN_SLOT_COUNT, _MAX_INTERVALS = 20, 60
_TOP_MARGIN, _BOTTOM_MARGIN = 0.3, 0.2  # for the notes, as fractions of the intervals' range


class CoveragePlot(DrawsPlot):
    zoom_name = "coverage"

    def get_title(self) -> str:
        return _("95%\xa0intervals")

    def compute_content_range(self) -> ViewRange:
        draws, index = self.draws, self.parameter_index
        truth = float(self.inference.true_parameters[index])
        low, high = compute_display_limits(draws.lookahead_estimates[:, index], truth)
        intervals = draws.compute_latest_intervals(index, _MAX_INTERVALS)
        offsets = np.median(intervals - draws.estimates[-len(intervals) :, index, None], axis=0)
        limits = np.clip(np.add([low, high], offsets), *self.inference.get_bounds(index))
        y_range = AxisRange.from_values(limits, self.parameter_title, padding=0)
        low, span = y_range.low - _BOTTOM_MARGIN * y_range.span, y_range.span
        first = int(draws.draw_numbers[-len(intervals)])
        last = max(draws.draw_count, _MIN_SLOT_COUNT)
        return (
            AxisRange(first - 1, last + 1, _("sample number"), Scale(is_integer=True)),
            AxisRange(low, y_range.high + _TOP_MARGIN * span, y_range.title),
        )

    def get_range_subject(self) -> Hashable:
        return super().get_range_subject(), self.view.draw_count // _MIN_SLOT_COUNT

    def draw_content(self, layer: Layer) -> None:
        draws, index, theme = self.draws, self.parameter_index, self.theme
        intervals = draws.compute_latest_intervals(index, _MAX_INTERVALS)
        is_covered, latest = draws.compute_coverage(index), slice(-len(intervals), None)
        numbers, estimates = draws.draw_numbers[latest], draws.estimates[latest, index]
        slot_width = layer.transform.rect.width() / layer.transform.view_range[0].span
        width = min(0.4 * slot_width, 1.2 * self.metrics.line_width)
        # A miss differs in width and in marker as well as in color.
        miss_color, covered_color = theme.pin_colors[0], theme.optimum_color
        for is_miss, color in ((False, covered_color), (True, miss_color)):
            rows = is_covered[latest] != is_miss
            line_color = color if is_miss else blend_colors(theme.card_color, color, 0.55)
            starts = stack_points(numbers[rows], intervals[rows, 0])
            layer.draw_stems(starts, intervals[rows, 1], line_color, width * (1 + 0.4 * is_miss))
            points = stack_points(numbers[rows], estimates[rows])
            layer.draw_points(points, color, (1.2 + 0.3 * is_miss) * max(width, 2), is_miss)
        truth = float(self.inference.true_parameters[index])
        layer.draw_rule(1, truth, theme.text_color, 0.8 * self.metrics.line_width, DOTS)
        text = _("{covered} of {count} cover the truth: {share}").format(
            covered=format_count(int(is_covered.sum())),
            count=format_count(draws.fit_count),
            share=format_percent(float(is_covered.mean()), trim=False),
        )
        layer.draw_note(text, covered_color, "top left", 1.05)
        if draws.is_undercovering(index):
            text = _("Too few rows for these intervals to reach 95%")
            layer.draw_note(text, miss_color, "top left", 0.85)
        layer.draw_note(
            f"··· {describe_truth(self.inference)}", theme.text_color, "bottom left", 0.85
        )
        if not is_covered[latest].all():
            layer.draw_note(_("○ misses"), miss_color, "bottom right", 0.85)
