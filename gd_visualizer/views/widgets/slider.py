"""A slider that jumps to the clicked position, and can mark a warning range and an optimum."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from gd_visualizer.views.theme.color_roles import ColorRole
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors
from gd_visualizer.views.theme.pens import get_pen

_MAX_VALUE = 2000


class Slider(QAbstractSlider):
    """User input only emits `fraction_selected`. The owner sets the value with `set_fraction`."""

    fraction_selected = Signal(float)

    def __init__(
        self, style_provider: StyleProvider, background: ColorRole, fills: bool = False
    ) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal, maximum=_MAX_VALUE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._style_provider, self._background, self._shows_fill = style_provider, background, fills
        self._markers: tuple[float | None, float | None] = None, None
        # Cached, since playback repaints the slider on every frame.
        self._pixmap_key: object = None
        self._pixmaps = QPixmap(), QPixmap()
        style_provider.changed.connect(self.updateGeometry)

    def set_fraction(
        self,
        fraction: float,
        warning_fraction: float | None = None,
        optimum_fraction: float | None = None,
    ) -> None:
        """Set the value and the markers, from 0 to 1. The warning range extends to the end."""
        self.setValue(round(min(max(fraction, 0), 1) * _MAX_VALUE))
        if (warning_fraction, optimum_fraction) != self._markers:
            self._markers = warning_fraction, optimum_fraction
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            self._style_provider.metrics.to_pixels(5), self._style_provider.metrics.to_pixels(1.7)
        )

    def to_pixel_x(self, fraction: float) -> float:
        inset = self._style_provider.metrics.font_size * 0.7
        return inset + min(max(fraction, 0), 1) * (self.width() - 2 * inset)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Fusion clears this attribute whenever it polishes a slider; without it, the parent
        # widgets are repainted on every frame.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        metrics, ratio = self._style_provider.metrics, self.devicePixelRatioF()
        if (
            key := (metrics, self.size(), ratio, self._markers, self.hasFocus())
        ) != self._pixmap_key:
            self._pixmap_key, self._pixmaps = key, (self._render_track(), self._render_handle())
        (track, handle), x = self._pixmaps, self.to_pixel_x(self.value() / _MAX_VALUE)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, track)
            if self._shows_fill:
                painter.fillRect(self._get_track_rect(0, x), metrics.theme.data_color)
            painter.drawPixmap(QPointF(x - handle.width() / ratio / 2, 0), handle)

    def _get_track_rect(self, start_fraction: float, end_x: float) -> QRectF:
        height, left = (
            0.38 * self._style_provider.metrics.font_size,
            self.to_pixel_x(start_fraction),
        )
        return QRectF(left, (self.height() - height) / 2, end_x - left, height)

    def _create_pixmap(self, width: int, color: str) -> QPixmap:
        pixmap = QPixmap(QSize(width, self.height()) * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(color)
        return pixmap

    def _render_track(self) -> QPixmap:
        metrics = self._style_provider.metrics
        theme, em, background = metrics.theme, metrics.font_size, self._background(metrics.theme)
        pixmap, end_x = self._create_pixmap(self.width(), background), self.to_pixel_x(1)
        warning_fraction, optimum_fraction = self._markers
        with QPainter(pixmap) as painter:
            color = blend_colors(background, theme.muted_color, 0.32)
            painter.fillRect(self._get_track_rect(0, end_x), color)
            if warning_fraction is not None:
                color = blend_colors(background, theme.model_color, 0.42)
                painter.fillRect(self._get_track_rect(warning_fraction, end_x), color)
            for fraction, color, top, height in (
                (optimum_fraction, theme.optimum_color, -0.8, 0.8),
                (warning_fraction, theme.model_color, -0.1, 0.9),
            ):
                if fraction is not None:
                    x, y = self.to_pixel_x(fraction) - 1.5, self.height() / 2 + top * em
                    painter.fillRect(QRectF(x, y, 3, height * em), color)
        return pixmap

    def _render_handle(self) -> QPixmap:
        metrics = self._style_provider.metrics
        theme, pixmap = metrics.theme, self._create_pixmap(self.height(), "transparent")
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            outline_color = theme.text_color if self.hasFocus() else self._background(theme)
            painter.setPen(get_pen(outline_color, 2))
            painter.setBrush(QColor(theme.data_color))
            radius = 0.58 * metrics.font_size
            painter.drawEllipse(QPointF(self.height(), self.height()) / 2, radius, radius)
        return pixmap

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            track_length = max(self.to_pixel_x(1) - self.to_pixel_x(0), 1)
            self._select_fraction((event.position().x() - self.to_pixel_x(0)) / track_length)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change the value under the cursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        key_deltas = {
            key.Key_Left: -0.02,
            key.Key_Down: -0.02,
            key.Key_Right: 0.02,
            key.Key_Up: 0.02,
        }
        key_deltas |= {key.Key_Home: -1, key.Key_End: 1}
        if event.key() in key_deltas:
            self._select_fraction(self.value() / _MAX_VALUE + key_deltas[key(event.key())])
        else:
            event.ignore()

    def _select_fraction(self, fraction: float) -> None:
        self.fraction_selected.emit(min(max(fraction, 0), 1))
