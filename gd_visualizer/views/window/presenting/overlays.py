"""The widgets that cover the audience view: the pointer and ink, and the blank screen."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt, Slot
from PySide6.QtGui import (
    QColor,
    QCursor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QRadialGradient,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from gd_visualizer.state.presenter_tools import Point, PresenterTools, Tool
from gd_visualizer.views.theme.metrics import StyleProvider, with_opacity

ANNOTATION_COLOR = "#F5148C"  # used by no plot, and visible in every theme
_POINTER_RADIUS, _PEN_WIDTH = 1.5, 0.26  # in multiples of the font size


class _Overlay(QWidget):
    """Covers its parent, and passes no mouse event on to it."""

    def __init__(self, parent: QWidget, tools: PresenterTools) -> None:
        super().__init__(parent)
        self._tools = tools
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setGeometry(parent.rect())
        self.hide()
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.accept()


class BlankOverlay(_Overlay):
    def __init__(self, parent: QWidget, tools: PresenterTools) -> None:
        super().__init__(parent, tools)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)
        tools.changed.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        self.setVisible(self._tools.is_blank)
        if self._tools.is_blank:
            self.raise_()
            self.setFocus()  # in a text field, an input method would consume the next key

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), Qt.GlobalColor.black)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._tools.set_blank(False)


class AnnotationOverlay(_Overlay):
    """Takes the mouse while a tool is selected. Ink is cached, since playback repaints it."""

    def __init__(
        self, parent: QWidget, tools: PresenterTools, style_provider: StyleProvider
    ) -> None:
        super().__init__(parent, tools)
        self._style_provider = style_provider
        self._ink_pixmap: QPixmap | None = None
        self._ink_rect = QRect()  # the part of `_ink_pixmap` that is not transparent
        self.pointer_position: QPointF | None = None
        self._is_drawing = False
        self.setMouseTracking(True)
        tools.changed.connect(self._refresh)
        style_provider.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ink_pixmap = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._tools.tool is Tool.PEN and event.button() == Qt.MouseButton.LeftButton:
            self._tools.begin_stroke(self._to_fractions(event.position()))
            self._is_drawing = True
            self._draw_stroke(self._tools.strokes[-1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._tools.tool is Tool.POINTER:
            self._move_pointer(event.position())
        elif self._is_drawing:
            self._tools.extend_stroke(self._to_fractions(event.position()))
            self._draw_stroke(self._tools.strokes[-1][-2:])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_drawing = False

    def leaveEvent(self, event: QEvent) -> None:
        self._move_pointer(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._tools.strokes and self._ink_pixmap is None:
            self._render_ink()
        with QPainter(self) as painter:
            if self._ink_pixmap is not None:
                painter.setClipRect(self._ink_rect)
                painter.drawPixmap(0, 0, self._ink_pixmap)
                painter.setClipping(False)
            if self.pointer_position is not None:
                self._paint_pointer(painter, self.pointer_position)

    @Slot()
    def _refresh(self) -> None:
        tool, has_ink = self._tools.tool, bool(self._tools.strokes)
        self._ink_pixmap, self._is_drawing = None, False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, tool is None)
        self.setCursor(
            Qt.CursorShape.BlankCursor if tool is Tool.POINTER else Qt.CursorShape.CrossCursor
        )
        if tool is not Tool.POINTER:
            self.pointer_position = None
        elif self.pointer_position is None:
            position = self.mapFromGlobal(QCursor.pos())
            self.pointer_position = QPointF(position) if self.rect().contains(position) else None
        self.setVisible(tool is not None or has_ink)
        self.raise_()
        self.update()

    def _to_fractions(self, position: QPointF) -> Point:
        return position.x() / self.width(), position.y() / self.height()

    def _move_pointer(self, position: QPointF | None) -> None:
        radius = self._style_provider.metrics.to_pixels(_POINTER_RADIUS) + 2
        for center in (self.pointer_position, position):
            if center is not None:
                bounds = QRectF(center, center).adjusted(-radius, -radius, radius, radius)
                self.update(bounds.toAlignedRect())
        self.pointer_position = position

    def _paint_pointer(self, painter: QPainter, center: QPointF) -> None:
        radius = self._style_provider.metrics.to_pixels(_POINTER_RADIUS)
        gradient = QRadialGradient(center, radius)
        gradient.setColorAt(0, QColor("white"))
        for fraction, opacity in ((0.2, 1), (0.48, 1), (0.54, 0.4), (1, 0)):
            gradient.setColorAt(fraction, with_opacity(ANNOTATION_COLOR, opacity))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(gradient)
        painter.drawEllipse(center, radius, radius)

    def _render_ink(self) -> None:
        pixel_ratio = self.devicePixelRatioF()
        self._ink_pixmap, self._ink_rect = QPixmap(self.size() * pixel_ratio), QRect()
        self._ink_pixmap.setDevicePixelRatio(pixel_ratio)
        self._ink_pixmap.fill(Qt.GlobalColor.transparent)
        for stroke in self._tools.strokes:
            self._draw_stroke(stroke)

    def _draw_stroke(self, points: list[Point]) -> None:
        """Add `points` to the cached ink, and repaint only their bounding rectangle."""
        if self._ink_pixmap is None:
            self._render_ink()
            return
        width = self._style_provider.metrics.to_pixels(_PEN_WIDTH)
        polyline = QPolygonF([QPointF(x * self.width(), y * self.height()) for x, y in points])
        pen = QPen(
            QColor(ANNOTATION_COLOR), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin
        )
        with QPainter(self._ink_pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.drawPolyline(polyline) if len(points) > 1 else painter.drawPoints(polyline)
        bounds = polyline.boundingRect().adjusted(-width, -width, width, width).toAlignedRect()
        self._ink_rect = self._ink_rect.united(bounds)
        self.update(bounds)
