"""A graphics item for filled contours, which pyqtgraph lacks."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsRectItem

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.items import NO_PEN, create_polygon_path


class FilledContourItem(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.setPen(NO_PEN)
        self._background: str | None = None
        self._bands: list[tuple[QPainterPath, str]] = []
        self._lines: list[QPolygonF] = []
        self._line_pen = NO_PEN

    def set_contours(
        self,
        bounds: QRectF,
        background: str | None,
        bands: list[tuple[list[Array], str]],
        lines: list[Array],
        line_pen: QPen,
    ) -> None:
        """`bands` holds the outlines and the color of each region, the outermost first."""
        self._background, self._line_pen = background, line_pen
        self._bands = [(create_polygon_path(outlines), color) for outlines, color in bands]
        self._lines = [pg.functions.arrayToQPolygonF(*line.T) for line in lines]
        self.setRect(bounds)
        self.update()

    def paint(self, painter: QPainter, *_arguments: Any) -> None:
        # The lines cover the edges of the bands, which therefore need no antialiasing.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self._background:
            painter.fillRect(self.rect(), QColor(self._background))
        for path, color in self._bands:
            painter.fillPath(path, QColor(color))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._line_pen)
        for line in self._lines:
            painter.drawPolyline(line)
