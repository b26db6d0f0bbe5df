"""A pyqtgraph view with one ViewBox, its axes and their titles."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmapCache, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.axis_items import (
    TICK_FONT_SIZE,
    StyledAxisItem,
    get_axis_item_type,
)
from gd_visualizer.views.plotting.items import LabelItem
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.plotting.view_transform import ViewTransform
from gd_visualizer.views.theme.metrics import StyleMetrics, StyleProvider

_TITLE_FONT_SIZES = 0.95, 0.85, 0.75  # in ems; the first that fits is used
_PIXMAP_CACHE_KILOBYTES = 256 * 1024  # Qt's default of 10 MB is less than one 4K frame
_ORIENTATIONS = "bottom", "left"


class PlotView(pg.GraphicsView):  # type: ignore[misc]
    """Scene coordinates are the parent's pixels. The parent handles all input."""

    def __init__(self, parent: QWidget, style_provider: StyleProvider) -> None:
        super().__init__(parent, background=None)
        QPixmapCache.setCacheLimit(_PIXMAP_CACHE_KILOBYTES)
        self.style_provider = style_provider
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setInteractive(False)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.SmartViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.view_box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.view_box.disableAutoRange()
        self.view_box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)  # it has no border
        self.addItem(self.view_box)
        self.view_transform = ViewTransform(QRectF(0, 0, 1, 1), (AxisRange(0, 1), AxisRange(0, 1)))
        self.axis_items: dict[str, StyledAxisItem] = {}
        self._title_items = {orientation: LabelItem() for orientation in _ORIENTATIONS}
        self._title_items["left"].setRotation(-90)
        for item in self._title_items.values():
            self.addItem(item)
        self._layout_key: object = None
        self._suspended_items: list[QGraphicsItem] | None = None  # None unless dragging

    @property
    def metrics(self) -> StyleMetrics:
        return self.style_provider.metrics

    @property
    def pixel_ratio(self) -> float:
        """Device pixels per logical pixel; an export has its own size, whatever the screen's."""
        return 1.0 if self.style_provider.is_figure else float(self.devicePixelRatioF())

    def set_cached(self, item: QGraphicsItem, is_cached: bool) -> None:
        mode, is_cached = QGraphicsItem.CacheMode, is_cached and not self.style_provider.is_figure
        cache_mode = mode.DeviceCoordinateCache if is_cached else mode.NoCache
        if item.cacheMode() != cache_mode:
            item.setCacheMode(cache_mode)

    def restore_caches(self, is_dragging: bool) -> None:
        """Undo `suspend_cache`, which from now on has an effect only if `is_dragging`."""
        for item in self._suspended_items or ():
            self.set_cached(item, True)
        self._suspended_items = [] if is_dragging else None

    def suspend_cache(self, item: QGraphicsItem) -> None:
        """Stop caching `item`, which has changed: the next move would discard its bitmap."""
        if self._suspended_items is not None:
            self._suspended_items.append(item)
            self.set_cached(item, False)

    def compute_plot_rect(self, view_range: ViewRange, size: QSize, min_left_ems: float) -> QRectF:
        """Return the part of `size` that is left for the ViewBox by the axes of `view_range`."""
        em, (x_range, y_range) = self.metrics.font_size, view_range
        top, bottom = 0.5 * em, (2.75 if x_range.title else 1.6) * em
        height = max(size.height() - top - bottom, 10)
        font_metrics = self.metrics.get_font_metrics(TICK_FONT_SIZE)
        ticks = self._configure_axis("left", y_range).list_ticks(round(height) + 2)
        label_width = max([1.5 * em, *(font_metrics.horizontalAdvance(text) for _, text in ticks)])
        left = max(2.1 * em + label_width, min_left_ems * em)
        width = max(size.width() - left - 0.8 * em, 10)
        return QRectF(round(left), round(top), round(width), round(height))

    def set_layout(self, size: QSize, rect: QRectF, view_range: ViewRange, has_axes: bool) -> None:
        """Show `view_range` in `rect`. `view_transform` is a new object only after a change."""
        transform = ViewTransform(rect, view_range, self.style_provider.is_vector)
        if has_axes:
            self._configure_axis("left", view_range[1])  # `compute_plot_rect` may have changed it
        if (key := (size, transform, self.metrics, self.pixel_ratio)) == self._layout_key:
            return
        self._layout_key, self.view_transform = key, transform
        self.resize(size)
        if self.backgroundBrush().color() != (color := QColor(self.metrics.theme.card_color)):
            self.setBackgroundBrush(color)  # repaints at once, and again with the items
        self.view_box.setGeometry(rect)
        self._apply_range()
        if has_axes:
            self._lay_out_axes(size, rect, view_range)

    def paint_items(self, painter: QPainter) -> None:
        """Paint for an export. Unlike `render`, it sets each clip anew, as QSvgGenerator needs."""
        base_transform, option = painter.transform(), QStyleOptionGraphicsItem()
        inner_items = sorted(self.view_box.childGroup.childItems(), key=QGraphicsItem.zValue)
        for item in (*inner_items, *self.axis_items.values(), *self._title_items.values()):
            if not item.isVisible():
                continue
            is_in_view_box = item.parentItem() is not None
            item.boundingRect()  # an InfiniteLine computes its ends here
            painter.setTransform(base_transform)
            painter.setClipRect(self.view_transform.rect if is_in_view_box else QRectF(self.rect()))
            painter.setTransform(QGraphicsItem.deviceTransform(item, QTransform()) * base_transform)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            item.paint(painter, option, None)

    def zoom_range(self, factor: float, center: Array) -> ViewRange:
        """Return the range after scaling it by `factor` about the pixel `center`."""
        view_center = QPointF(*self.view_transform.pixels_to_view(center))
        self.view_box.scaleBy((factor, factor), view_center)
        return self._pop_range()

    def pan_range(self, offset: Array) -> ViewRange:
        """Return the range after moving the content by `offset` pixels."""
        start, end = self.view_transform.pixels_to_view(np.array([offset, (0, 0)]))
        self.view_box.translateBy(tuple(end - start))
        return self._pop_range()

    def _pop_range(self) -> ViewRange:
        """Return the ViewBox's range, and restore it: only the Scene decides what is shown."""
        transform, corners = self.view_transform, np.array(self.view_box.viewRange()).T
        self._apply_range()
        x_limits, y_limits = transform.to_data(transform.view_to_pixels(corners)).T.tolist()
        x_range, y_range = transform.view_range
        return x_range.with_limits(x_limits), y_range.with_limits(y_limits)

    def _apply_range(self) -> None:
        self.view_box.setRange(self.view_transform.view_rect, padding=0)
        self.view_box.updateMatrix()

    def _configure_axis(self, orientation: str, axis_range: AxisRange) -> StyledAxisItem:
        item_type, item = get_axis_item_type(axis_range), self.axis_items.get(orientation)
        if item is None or type(item) is not item_type:
            if item is not None:
                self.removeItem(item)
            item = self.axis_items[orientation] = item_type(orientation)
            self.addItem(item)
        if (item.axis_range, item.metrics) != (axis_range, self.metrics) or not item.label_bounds:
            item.configure(axis_range, self.metrics)
        return item

    def _lay_out_axes(self, size: QSize, rect: QRectF, view_range: ViewRange) -> None:
        width, height = size.width(), size.height()
        geometries = (
            QRectF(rect.left(), rect.bottom(), rect.width(), height - rect.bottom()),
            QRectF(0, rect.top(), rect.left(), rect.height()),
        )
        label_bounds = (
            QRectF(0, rect.bottom() - 1, width, height - rect.bottom() + 1),
            QRectF(0, -1, rect.left() + 1, height),
        )
        for orientation, axis_range, geometry, bounds in zip(
            _ORIENTATIONS, view_range, geometries, label_bounds, strict=True
        ):
            item = self._configure_axis(orientation, axis_range)
            item.prepareGeometryChange()
            item.label_bounds = bounds
            item.setWidth(geometry.width())
            item.setHeight(geometry.height())
            item.setGeometry(geometry)
            self.set_cached(item, True)
            item.update()
            self._set_title(orientation, axis_range.title, size, rect)

    def _set_title(self, orientation: str, text: str, size: QSize, rect: QRectF) -> None:
        """Center `text` on its axis, shifting, shrinking and then eliding it to fit `size`."""
        metrics, is_vertical = self.metrics, orientation == "left"
        length = size.height() if is_vertical else size.width()
        for font_size in _TITLE_FONT_SIZES:
            font_metrics = metrics.get_font_metrics(font_size)
            if font_metrics.horizontalAdvance(text) < length:
                break
        text = font_metrics.elidedText(text, Qt.TextElideMode.ElideRight, length)
        line_height = metrics.get_font_metrics(_TITLE_FONT_SIZES[0]).height()
        box = QSizeF(font_metrics.horizontalAdvance(text), line_height)
        center = rect.center().y() if is_vertical else rect.center().x()
        center = max(box.width() / 2, min(center, length - box.width() / 2))
        inset = line_height / 2 + 1
        self._title_items[orientation].setPos(
            QPointF(inset, center) if is_vertical else QPointF(center, size.height() - inset)
        )
        self._title_items[orientation].set_label(
            box, text, metrics.get_font(font_size), metrics.theme.text_color
        )
