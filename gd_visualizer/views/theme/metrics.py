"""Colors, fonts and sizes. Each color has the same meaning in every panel."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

from gd_visualizer.common.i18n import N_
from gd_visualizer.common.resources import RESOURCES

FONT_FAMILY = "Pretendard"


@dataclass(frozen=True)
class Theme:
    name: str
    page_color: str
    card_color: str
    border_color: str
    text_color: str
    muted_color: str
    data_color: str
    model_color: str
    optimum_color: str
    held_out_color: str
    low_cost_color: str  # the cost surface's color scale, from the optimum outward
    high_cost_color: str
    contour_color: str
    pin_colors: tuple[str, ...]
    positive_class_color: str

    @property
    def class_colors(self) -> tuple[str, str]:
        """The colors of a classifier's rows with y = 0 and y = 1."""
        return self.data_color, self.positive_class_color


THEMES = {
    "light": Theme(
        N_("Light"),
        *("#F1F3F6", "#FFFFFF", "#D5DAE1", "#1B2430", "#566170"),
        *("#0072B2", "#D05A00", "#00845F", "#8A4FB8"),
        *("#F7FAFE", "#86B8DE", "#3F6388"),
        ("#B5407F", "#1B2430", "#A67C00", "#6A3FC8", "#008B9A", "#7A4A21"),
        "#C48A00",
    ),
    "dark": Theme(
        N_("Dark"),
        *("#12161C", "#1C222B", "#39424F", "#E9EDF2", "#A5B0BF"),
        *("#56B4E9", "#FF8A3D", "#35CFA0", "#C9A0F0"),
        *("#18202A", "#2C5A80", "#8FB0D0"),
        ("#F08CC0", "#F2F4F7", "#F0E442", "#B49BFF", "#4FDCE8", "#D6A779"),
        "#F2CF4A",
    ),
    "contrast": Theme(
        N_("High contrast"),
        *("#FFFFFF", "#FFFFFF", "#000000", "#000000", "#000000"),
        *("#004A8F", "#B33C00", "#005C3E", "#5E1A96"),
        *("#FFFFFF", "#BCD8EE", "#10263C"),
        ("#99005C", "#000000", "#6B5200", "#4410B0", "#00606B", "#5A2D0C"),
        "#946C00",
    ),
}

# Dash and gap lengths in line widths, so that pinned runs differ in more than color.
_PIN_DASHES = ((4, 1.5), (1.6, 1), (6, 1.2, 1.5, 1.2), (2.6, 1.6), (9, 1.8), (4, 1, 1.3, 1, 1.3, 1))


@dataclass(frozen=True)
class StyleMetrics:
    theme: Theme = THEMES["light"]
    font_size: int = 16  # of body text, in pixels; all other sizes are multiples of it

    @classmethod
    def fit_to_window(cls, theme: str, width: int, height: int, zoom: float = 1.0) -> StyleMetrics:
        base_font_size = max(min(width / 73, height / 54), min(13, width / 60, height / 42))
        return cls(THEMES[theme], max(6, round(base_font_size * zoom)))

    def to_pixels(self, units: float) -> int:
        """Return `units` multiples of `font_size` in pixels, at least 1."""
        return max(1, round(units * self.font_size))

    @property
    def line_width(self) -> float:
        return max(1.5, self.font_size * 0.17)

    def get_font(self, size: float = 1.0, bold: bool = False) -> QFont:
        return _load_font(self.to_pixels(size), bold)

    def get_font_metrics(self, size: float = 1.0, bold: bool = False) -> QFontMetricsF:
        return _load_font_metrics(self.to_pixels(size), bold)

    def get_group_color(self, index: int) -> str:
        """Return the color of the rows in group `index`; the first has that of ungrouped data."""
        colors = self.theme.data_color, *self.theme.pin_colors
        return colors[index % len(colors)]

    def get_run_color(self, slot: int) -> str:
        """Return the color of the current run if `slot` is 0, else of pinned run `slot`."""
        return self.theme.pin_colors[slot - 1] if slot else self.theme.model_color

    def get_run_dashes(self, slot: int) -> tuple[float, ...]:
        return _PIN_DASHES[slot - 1] if slot else ()


class StyleProvider(QObject):
    changed = Signal()

    def __init__(self, metrics: StyleMetrics, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.metrics = metrics
        self.is_figure = False  # rendering for export, without buttons or hints
        self.is_vector = False  # rendering to SVG or PDF, without cached bitmaps

    def set_metrics(self, metrics: StyleMetrics) -> None:
        if metrics != self.metrics:
            self.metrics = metrics
            self.changed.emit()


@lru_cache(maxsize=512)
def blend_colors(color: str, target_color: str, fraction: float) -> str:
    """Return the RGB interpolation from `color` (`fraction` 0) to `target_color` (`fraction` 1).

    The result is opaque, which draws much faster than a translucent pen.
    """
    start, end = QColor(color), QColor(target_color)
    channels = ((c.red(), c.green(), c.blue()) for c in (start, end))
    return QColor(*(round(a + (b - a) * fraction) for a, b in zip(*channels, strict=True))).name()


def with_opacity(color: str, opacity: float) -> QColor:
    translucent_color = QColor(color)
    translucent_color.setAlphaF(opacity)
    return translucent_color


@cache
def load_fonts() -> None:
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))


@lru_cache(maxsize=48)  # a QFont keeps the glyph cache of its size alive
def _load_font(pixel_size: int, bold: bool) -> QFont:
    load_fonts()
    font = QFont(FONT_FAMILY)
    font.setPixelSize(pixel_size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setFeature(QFont.Tag("tnum"), 1)
    return font


@lru_cache(maxsize=48)
def _load_font_metrics(pixel_size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(_load_font(pixel_size, bold))
