"""A student's training log: the verdict on it, and its marks on other plots."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.formula import FormulaPage, make_text
from gd_visualizer.reports.log_verdict import build_check_page, format_check_report
from gd_visualizer.runs.log_check import LogCheck
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.formula_panel import FormulaPanel
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer

_POINT_SPACING_EMS = 0.7


class VerdictPanel(FormulaPanel):
    can_copy = True

    def get_title(self) -> str:
        return _("Your log")

    def get_clipboard_text(self) -> str:
        return format_check_report(self.result.log_check) if self.result.log_check else ""

    def build_page(self, step: int) -> FormulaPage:
        if (check := self.result.log_check) is not None:
            return build_check_page(check)
        is_pending = self.result.progress < 1
        return [
            [
                [
                    make_text(
                        _("Checking the log…")
                        if is_pending
                        else _("The log does not suit this data.")
                    )
                ]
            ]
        ]


def draw_log(layer: Layer, check: LogCheck, points: Array) -> None:
    """Draw `points` (k, 2), in the layout of a LogOverlay's arrays."""
    color, metrics = layer.metrics.theme.held_out_color, layer.metrics
    path = points if check.first_difference is None else points[:-1]
    path = path[np.isfinite(path).all(axis=1)]
    previous_depth, layer.depth = layer.depth, Depth.LANDMARKS
    if len(path):
        pixels = layer.transform.to_pixels(path)
        if check.verdict != "correct":  # a chord across unlogged epochs would suggest a difference
            segments = geometry.connect_points(pixels)
            layer.draw_pixel_segments(segments, color, 0.4 * metrics.line_width)
        spaced = path[geometry.decimate_polyline(pixels, _POINT_SPACING_EMS * metrics.font_size)]
        layer.draw_points(spaced, color, 0.24 * metrics.font_size, is_hollow=True)
        layer.placer.reserve_points(layer.transform.to_pixels(spaced[:80]), 0.3 * metrics.font_size)
    is_visible = check.first_difference is not None and np.isfinite(points[-1]).all()
    if is_visible and layer.draw_marker(points[-1], metrics.theme.text_color, 0.5, "diamond"):
        text = _("differs from epoch {epoch}").format(
            epoch=format_count(check.first_difference or 0)
        )
        layer.draw_label(points[-1], text, metrics.theme.text_color, size=0.85)
    layer.draw_note(_("○ your log"), color, "top right", 0.85)
    layer.draw_note(_("— a correct run"), metrics.theme.model_color, "top right", 0.85)
    layer.depth = previous_depth
