"""The color and symbol of each class, the probability shading, and their legend."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.decision_grid import DecisionGrid
from gd_visualizer.views.plotting.filled_contours import FilledContourItem
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.items import NO_PEN, Symbol
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import StyleMetrics, blend_colors

CLASS_SYMBOLS: tuple[Symbol, Symbol] = "circle", "triangle"

# The shade deepens wherever the probability of a class passes one of these.
_SHADE_PROBABILITIES = 0.6, 0.7, 0.8, 0.9
_SHADE_STEP = 0.05  # the fraction of the class's color that each level adds
# In ems.
_LEGEND_TEXT_SIZE, _LEGEND_LINE_HEIGHT, _LEGEND_SYMBOL_WIDTH, _LEGEND_GAP = 0.85, 1.35, 1.3, 0.75


def draw_shading(layer: Layer, grid: DecisionGrid, theta: Array) -> None:
    """Cover the view with nested bands in the color of the more probable class."""
    entry, transform, theme = (
        layer.acquire_entry(FilledContourItem),
        layer.transform,
        layer.metrics.theme,
    )
    if not entry.update_style((grid, theta.tobytes())):
        return
    colors = {
        probability_range: blend_colors(theme.card_color, color, _SHADE_STEP * rank)
        for rank, probability in enumerate(_SHADE_PROBABILITIES, 1)
        for probability_range, color in zip(
            ((0.0, 1 - probability), (probability, 1.0)), theme.class_colors, strict=True
        )
    }
    bands = [
        ([transform.pixels_to_view(transform.to_pixels(outline)) for outline in outlines], color)
        for outlines, color in zip(
            grid.trace_regions(theta, list(colors)), colors.values(), strict=True
        )
    ]
    entry.item.set_contours(transform.view_rect, None, bands, [], NO_PEN)


@dataclass(frozen=True)
class LegendEntry:
    text: str
    color: str
    symbol: Symbol = "circle"
    is_hollow: bool = False
    size: float = 0.37  # the symbol's radius, in ems


class Legend:
    """A strip across the top of `rect`, on as many lines as `entries` need."""

    def __init__(self, entries: list[LegendEntry], metrics: StyleMetrics, rect: QRectF) -> None:
        em, font_metrics = metrics.font_size, metrics.get_font_metrics(_LEGEND_TEXT_SIZE)
        symbol_width, gap = _LEGEND_SYMBOL_WIDTH * em, _LEGEND_GAP * em
        max_text_width = max(rect.width() / 2 - symbol_width - gap, em)
        self._items: list[tuple[LegendEntry, str, QRectF]] = []
        x, y, line_height = rect.left(), rect.top(), _LEGEND_LINE_HEIGHT * em
        for entry in entries:
            text = font_metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, max_text_width)
            width = font_metrics.horizontalAdvance(text)
            if x > rect.left() and x + symbol_width + width > rect.right():
                x, y = rect.left(), y + line_height
            self._items.append((entry, text, QRectF(x + symbol_width, y, width, line_height)))
            x += symbol_width + width + gap
        self.rect = QRectF(rect.left() + 1, rect.top(), rect.width(), y + line_height - rect.top())

    def draw(self, layer: Layer) -> None:
        theme, em = layer.metrics.theme, layer.metrics.font_size
        previous_depth, layer.depth = layer.depth, Depth.LABELS
        layer.fill_pixel_rect(self.rect, theme.card_color)
        layer.placer.labels.append(self.rect)
        for entry, text, box in self._items:
            x, y = box.left() - 0.62 * em, box.center().y()
            layer.draw_pixel_marker(x, y, entry.color, entry.size, entry.symbol, entry.is_hollow)
            layer.draw_text(box, text, theme.text_color, _LEGEND_TEXT_SIZE)
        layer.depth = previous_depth
