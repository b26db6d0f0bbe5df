"""The message that replaces a panel which has nothing to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from gd_visualizer.views.plotting.panel import Panel


def paint_empty_state(panel: Panel, painter: QPainter, message: str) -> None:
    margin = panel.metrics.to_pixels(1.5)
    painter.fillRect(panel.rect(), QColor(panel.theme.card_color))
    painter.setFont(panel.metrics.get_font())
    painter.setPen(QColor(panel.theme.muted_color))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(panel.rect().adjusted(margin, 0, -margin, 0), flags, message)
