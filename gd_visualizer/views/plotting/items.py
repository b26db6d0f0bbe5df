"""Small graphics items, and the pens and symbols that they share."""

from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from gd_visualizer.maths.objectives.objective import Array

type Symbol = Literal["circle", "ring", "triangle", "star", "diamond"]

NO_PEN = QPen(Qt.PenStyle.NoPen)
_TEXT_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class LabelItem(QGraphicsRectItem):
    """One line of plain text, centered on its position. pyqtgraph's labels parse HTML."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(NO_PEN)
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.text = ""
        self._style: tuple[QFont, str, QColor | None] = QFont(), "", None

    def set_label(
        self, size: QSizeF, text: str, font: QFont, color: str, background: QColor | None = None
    ) -> None:
        if (text, (font, color, background)) != (self.text, self._style):
            self.text, self._style = text, (font, color, background)
            self.update()
        self.setRect(-size.width() / 2, -size.height() / 2, size.width(), size.height())

    def paint(self, painter: QPainter, *_arguments: Any) -> None:
        (font, color, background), rect = self._style, self.rect()
        if background is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(background)
            painter.drawRoundedRect(rect, rect.height() / 5, rect.height() / 5)
        painter.setFont(font)
        painter.setPen(QColor(color))
        painter.drawText(rect, _TEXT_FLAGS, self.text)


class _FixedBounds:
    """For items that are told their bounds: pyqtgraph recomputes them, several times a frame."""

    _bounds = QRectF()

    def set_bounds(self: Any, points: Array, padding: Array) -> None:
        """Cover `points` (n, 2) plus `padding` (2,), in item coordinates."""
        x, y = points.T
        if len(points) > 40:  # for fewer, numpy's overhead exceeds the work
            points = np.array([(x.min(), y.min()), (x.max(), y.max())])
        (x, y), (x_padding, y_padding) = points.T.tolist(), padding.tolist()
        left, top = min(x) - x_padding, min(y) - y_padding
        self.prepareGeometryChange()
        self._bounds = QRectF(left, top, max(x) + x_padding - left, max(y) + y_padding - top)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def informViewBoundsChanged(self) -> None:
        """Do nothing, since no view has an automatic range."""


class MarkerItem(_FixedBounds, pg.TargetItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(movable=False)
        self.setFlag(self.GraphicsItemFlag.ItemSendsGeometryChanges, False)
        self.setFlag(self.GraphicsItemFlag.ItemSendsScenePositionChanges, False)

    def set_symbol(self, symbol: Symbol, radius: float, pixel_size: Array) -> None:
        """`radius` is in pixels, and `pixel_size` (2,) in the ViewBox's coordinates."""
        self.set_bounds(np.zeros((1, 2)), pixel_size * (1.5 * radius + 2))
        self.scale = compute_symbol_size(symbol, radius)
        self.setPath(get_symbol_path(symbol))
        self.viewTransformChanged()  # discards the cached shape

    def setPos(self, position: QPointF) -> None:
        """Skip the inherited conversions and signal, which take longer than the move."""
        QGraphicsItem.setPos(self, position)


class CurveItem(_FixedBounds, pg.PlotCurveItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(skipFiniteCheck=True)

    def set_points(self, points: Array, padding: Array, connect: str, antialias: bool) -> None:
        self.set_bounds(points, padding)
        self.setData(x=points[:, 0], y=points[:, 1], connect=connect, antialias=antialias)


class DotsItem(_FixedBounds, pg.ScatterPlotItem):  # type: ignore[misc]
    def set_points(self, points: Array, padding: Array) -> None:
        self.set_bounds(points, padding)
        self.setData(pos=points)


@lru_cache(maxsize=256)
def get_plot_pen(
    color: str,
    width: float,
    pixel_ratio: float,
    dashes: tuple[float, ...] = (),
    is_round: bool = False,
) -> QPen:
    """Return a cosmetic pen `width` logical pixels wide. `dashes` are multiples of `width`."""
    cap = Qt.PenCapStyle.RoundCap if is_round and width > 2 else Qt.PenCapStyle.FlatCap
    pen = QPen(QColor(color), width * pixel_ratio, c=cap, j=Qt.PenJoinStyle.BevelJoin)
    pen.setCosmetic(True)
    if dashes:
        pen.setDashPattern(dashes)
    return pen


def compute_symbol_size(symbol: Symbol, radius: float) -> float:
    """Return the diameter of `symbol`. A triangle is enlarged, to look as heavy as a circle."""
    return 2 * radius * (1.3 if symbol == "triangle" else 1)


@cache
def get_symbol_path(symbol: Symbol) -> QPainterPath:
    """Return the outline of `symbol`, with diameter 1. A ring is a circle with a thin outline."""
    path = QPainterPath()
    if symbol in ("circle", "ring"):
        path.addEllipse(QRectF(-0.5, -0.5, 1, 1))
        return path
    if symbol == "triangle":
        return create_polygon_path([np.array([(0, -0.5), (0.46, 0.3), (-0.46, 0.3)])])
    tip_count, inner_radius = (5, 0.225) if symbol == "star" else (2, 0.35)
    angles = np.arange(2 * tip_count) * np.pi / tip_count
    radii = np.tile([0.5, inner_radius], tip_count)
    return create_polygon_path([np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])])


def create_polygon_path(polygons: list[Array]) -> QPainterPath:
    """Return a path with a closed subpath for each of `polygons`, whose shapes are (n, 2)."""
    path = QPainterPath()
    for points in polygons:
        path.addPolygon(pg.functions.arrayToQPolygonF(points[:, 0], points[:, 1]))
        path.closeSubpath()
    return path


class BarItem(pg.BarGraphItem):  # type: ignore[misc]
    """Axis-aligned rectangles without antialiasing, which would blur and slow them."""

    def __init__(self) -> None:
        super().__init__(x0=[0], y0=[0], x1=[0], y1=[0])

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        super().paint(painter, *arguments)
