"""The flips as coins. A click turns one over."""

from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QRectF, Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.reports import phrases
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import blend_colors

_MAX_COINS = 300


class CoinsPlot(SamplePanel, InteractivePlot):
    zoom_name = "coins"
    has_axes = can_zoom = is_animated = False

    def get_title(self) -> str:
        row_count = self.problem.data.row_count
        heads = format_count(round(self.problem.distribution.mean * row_count))
        return _("Heads: {heads} of {rows}").format(heads=heads, rows=format_count(row_count))

    def get_readout(self) -> str:
        return (
            phrases.format_parameters(self.problem, self.parameters) if self.view.show_line else ""
        )

    def compute_default_range(self) -> ViewRange:
        return AxisRange(0, 1), AxisRange(0, 1)

    def compute_layout(self) -> tuple[Array, float]:
        """Return the coins' centers and their radius, in pixels."""
        coin_count, em = min(self.problem.data.row_count, _MAX_COINS), self.metrics.font_size
        width, height = max(self.width() - em, 1), max(self.height() - 2.4 * em, 1)
        column_count = min(coin_count, ceil(sqrt(coin_count * width / height)))
        if column_count > 2:  # multiples of 5 are easy to count
            column_count = min(coin_count, 5 * ceil(column_count / 5 - 0.3))
        row_count = ceil(coin_count / column_count)
        pitch = max(min(width / column_count, height / row_count, 6.5 * em), 1)
        rows, columns = np.divmod(np.arange(coin_count), column_count)
        offsets = geometry.stack_points(
            columns - (column_count - 1) / 2, rows - (row_count - 1) / 2
        )
        return offsets * pitch + np.array([self.width() / 2, height / 2 + 4]), 0.41 * pitch

    def draw_static(self, layer: Layer) -> None:
        theme, data, em = self.theme, self.problem.data, self.metrics.font_size
        centers, radius = self.compute_layout()
        points, is_head = layer.transform.to_data(centers), data.target.values[: len(centers)] == 1
        tail_color = blend_colors(theme.card_color, theme.muted_color, 0.25)
        layer.draw_points(points[is_head], theme.data_color, 1.15 * radius)
        layer.draw_points(points[~is_head], tail_color, 1.15 * radius)
        for (x, y), head in zip(centers.tolist(), is_head, strict=True):
            text, color = (_("H"), theme.card_color) if head else (_("T"), theme.text_color)
            box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
            layer.draw_text(box, text, color, radius / em)
        notes = [] if self.style_provider.is_figure else [_("Click a coin to turn it.")]
        if data.target.levels not in ((), ("T", "H")):
            notes.insert(0, phrases.format_axis_title(data, data.target))
        if data.row_count > len(centers):
            notes.insert(0, _("The first {count} are shown.").format(count=len(centers)))
        anchor = layer.transform.to_data(np.array([self.width() / 2, self.height() - em]))
        layer.draw_label(anchor, "  ".join(notes), theme.muted_color, ["center"], 0.85)

    def find_handle(self, pixel: Array) -> DragHandle | None:
        centers, radius = self.compute_layout()
        row_index = geometry.find_nearest_point(centers, pixel, 1.1 * radius)
        if row_index is None:
            return None
        flips = self.session.scene.data.to_matrix()
        toggled_flips = flips.copy()
        toggled_flips[row_index] = 1 - flips[row_index]
        return DragHandle(
            Qt.CursorShape.PointingHandCursor,
            on_click=lambda _pixel: self._set_flips(toggled_flips),
            on_remove=lambda: self._set_flips(np.delete(flips, row_index, 0)),
        )

    def _set_flips(self, flips: Array) -> None:
        self.session.update_scene(edits.with_rows(self.session.scene, flips))
