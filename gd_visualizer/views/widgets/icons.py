"""Icons drawn from polylines, so that they use the theme's colors and stay sharp at any size."""

from PySide6.QtCore import QPointF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QToolButton

from gd_visualizer.views.theme.color_roles import MUTED_COLOR, ColorRole
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import configure_control

# (x0, y0, x1, y1, ...) on a 16 by 16 grid. Those of `_FILLED_ICONS` are drawn as polygons.
_POLYLINES: dict[str, list[tuple[float, ...]]] = {
    "play": [(4.5, 3, 13, 8, 4.5, 13, 4.5, 3)],
    "pause": [
        (4.5, 3.5, 6, 3.5, 6, 12.5, 4.5, 12.5, 4.5, 3.5),
        (10, 3.5, 11.5, 3.5, 11.5, 12.5, 10, 12.5, 10, 3.5),
    ],
    "rewind": [(3, 3.5, 3, 12.5), (12.5, 3.5, 6, 8, 12.5, 12.5, 12.5, 3.5)],
    "end": [(13, 3.5, 13, 12.5), (3.5, 3.5, 10, 8, 3.5, 12.5, 3.5, 3.5)],
    "back": [(11, 3.5, 4, 8, 11, 12.5, 11, 3.5)],
    "forward": [(5, 3.5, 12, 8, 5, 12.5, 5, 3.5)],
    "chevron": [(4, 6.5, 8, 10.5, 12, 6.5)],
    "next": [(6, 3.5, 10.5, 8, 6, 12.5)],
    "previous": [(10, 3.5, 5.5, 8, 10, 12.5)],
    "enlarge": [
        (9.5, 3, 13, 3, 13, 6.5),
        (13, 3, 9.5, 6.5),
        (3, 9.5, 3, 13, 6.5, 13),
        (3, 13, 6.5, 9.5),
    ],
    "copy": [(6, 6, 13, 6, 13, 13.5, 6, 13.5, 6, 6), (3, 10, 3, 2.5, 10, 2.5)],
    "add": [(8, 3, 8, 13), (3, 8, 13, 8)],
    "delete": [
        (3, 4.5, 13, 4.5),
        (6, 4.5, 6, 2.5, 10, 2.5, 10, 4.5),
        (4.2, 4.5, 5, 13.5, 11, 13.5, 11.8, 4.5),
    ],
    "pointer": [
        (7, 7, 9, 7, 9, 9, 7, 9, 7, 7, 9, 9),
        *((8, 1.5, 8, 4), (8, 12, 8, 14.5), (1.5, 8, 4, 8), (12, 8, 14.5, 8)),
        *((3.6, 3.6, 5, 5), (11, 11, 12.4, 12.4), (3.6, 12.4, 5, 11), (11, 5, 12.4, 3.6)),
    ],
    "pen": [(2.5, 13.5, 3.3, 10.2, 11, 2.5, 13.5, 5, 5.8, 12.7, 2.5, 13.5), (9.3, 4.2, 11.8, 6.7)],
    "erase": [
        (13.5, 13.5, 5, 13.5, 2, 10.5, 9.5, 3, 14, 7.5, 8, 13.5),
        (5.2, 7.3, 9.7, 11.8),
    ],
    "close": [(4, 4, 12, 12), (12, 4, 4, 12)],
}
_FILLED_ICONS = ("play", "pause", "rewind", "end")


def create_icon(name: str, color: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        pen = QPen(QColor(color), 1.4, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(QColor(color))
        for polyline in _POLYLINES[name]:
            points = [QPointF(x, y) for x, y in zip(polyline[::2], polyline[1::2], strict=True)]
            painter.drawPolygon(points) if name in _FILLED_ICONS else painter.drawPolyline(points)
    return QIcon(pixmap)


class IconButton(QToolButton):
    def __init__(
        self, style_provider: StyleProvider, name: str, tooltip: str, color: ColorRole = MUTED_COLOR
    ) -> None:
        super().__init__()
        self._style_provider, self._name, self._color = style_provider, name, color
        configure_control(self, tooltip, tooltip)
        style_provider.changed.connect(self._update_style)
        self._update_style()

    @Slot()
    def _update_style(self) -> None:
        metrics = self._style_provider.metrics
        self.setIcon(create_icon(self._name, self._color(metrics.theme)))
        self.setIconSize(QSize(metrics.to_pixels(1), metrics.to_pixels(1)))
