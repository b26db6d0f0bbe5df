"""Applies the StyleMetrics to standard Qt widgets."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.views.theme.metrics import THEMES, StyleMetrics, blend_colors, load_fonts

# Template variables of widgets.qss, in multiples of the font size.
_RELATIVE_SIZES = {
    "text": 0.95,
    "small": 0.85,
    "title": 1.05,
    "medium": 1.15,
    "large": 1.25,
    "line": 1.3,
    "label": 4.6,
    "tight": 0.25,
    "pad": 0.55,
    "radius": 0.35,
    "round": 0.5,
}


def apply_stylesheet(widget: QWidget, metrics: StyleMetrics) -> None:
    theme = metrics.theme
    derived_values = {
        "wash": blend_colors(theme.card_color, theme.data_color, 0.12),
        "faint": blend_colors(theme.card_color, theme.muted_color, 0.5),
        "accent": THEMES["light"].data_color if theme is THEMES["dark"] else theme.data_color,
        "icons": (RESOURCES / "icons").as_posix(),
    }
    sizes = {name: metrics.to_pixels(units) for name, units in _RELATIVE_SIZES.items()}
    template = Template((RESOURCES / "widgets.qss").read_text(encoding="utf-8"))
    load_fonts()
    widget.setStyleSheet(template.substitute(asdict(theme) | derived_values | sizes))


def build_palette(metrics: StyleMetrics) -> QPalette:
    """Return the palette for widgets outside the style sheet's scope, such as Qt's dialogs."""
    theme, role = metrics.theme, QPalette.ColorRole
    palette = QPalette(QColor(theme.card_color), QColor(theme.page_color))
    for roles, color in (
        ((role.Base, role.ToolTipBase), theme.card_color),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text_color),
        ((role.Highlight, role.Link), theme.data_color),
        ((role.PlaceholderText,), theme.muted_color),
    ):
        for color_role in roles:
            palette.setColor(color_role, QColor(color))
    return palette
