"""Sets a group of pyqtgraph items from data points. Widths and radii are in pixels."""

import textwrap
from collections.abc import Sequence
from math import hypot

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.item_pool import Depth, ItemPool, PoolEntry
from gd_visualizer.views.plotting.items import (
    NO_PEN,
    BarItem,
    CurveItem,
    DotsItem,
    LabelItem,
    MarkerItem,
    Symbol,
    compute_symbol_size,
    create_polygon_path,
    get_plot_pen,
    get_symbol_path,
)
from gd_visualizer.views.plotting.label_placement import ALL_SIDES, LabelPlacer
from gd_visualizer.views.plotting.plot_view import PlotView
from gd_visualizer.views.theme.metrics import with_opacity

type Dashes = tuple[float, ...]  # dash and gap lengths, in line widths

OPTIMUM_DASHES, DOTS = (4.0, 1.8), (1.5, 2.0)
OPTIMUM_STAR_SIZE = 1.3  # in ems; large enough to show around a marker that has reached it
_BARB_OFFSETS = np.array([[0.0, 0.0], [-0.9, 0.435], [-0.9, -0.435]])  # along, then across


class Layer:
    """Use as a context manager: the items that a pass does not draw again are hidden.

    Labels keep clear of the marks and labels of `base`.
    """

    def __init__(
        self, view: PlotView, is_cached: bool, depth: Depth, base: Layer | None = None
    ) -> None:
        self._view, self._pool, self._initial_depth = (
            view,
            ItemPool(view, is_cached, z_offset=depth / (len(Depth) + 1)),
            depth,
        )
        self.depth = depth  # of the items that are drawn next
        self._base = base
        self._update_view_state()
        self.placer: LabelPlacer = self._create_placer()

    def __enter__(self) -> Layer:
        self._pool.begin_pass()
        if self.transform is not self._view.view_transform:
            self._update_view_state()
        self.depth, self.placer = self._initial_depth, self._create_placer()
        return self

    def __exit__(self, *_exception_info: object) -> None:
        self._pool.end_pass()

    def acquire_entry(self, item_type: type) -> PoolEntry:
        return self._pool.acquire_entry(item_type, self.depth)

    def create_pen(self, color: str, width: float, dashes: Dashes = ()) -> QPen:
        return get_plot_pen(color, width, self._pixel_ratio, dashes)

    def draw_curve(self, points: Array, color: str, width: float, dashes: Dashes = ()) -> None:
        """Draw a smooth polyline. A jagged one is much quicker as segments."""
        pixels, rect = self.transform.to_pixels(points), self.transform.rect
        pen = self.create_pen(color, width, dashes)
        if np.abs(pixels).max(initial=0) < 2 * (rect.right() + rect.bottom()):
            self._set_curve(pixels, pen, "pairs" if len(pixels) == 2 else "all")
        else:
            self.draw_pixel_segments(geometry.connect_points(pixels), color, width, dashes)

    def draw_graph(self, points: Array, color: str, width: float) -> None:
        """Draw y as a function of x, with gaps where it is not finite and across poles."""
        pixels, rect = self.transform.to_pixels(points), self.transform.rect
        is_finite, y = np.isfinite(points[:, 1]), pixels[:, 1]
        is_pole = (np.minimum(y[:-1], y[1:]) < rect.top()) & (
            np.maximum(y[:-1], y[1:]) > rect.bottom()
        )
        is_connected = is_finite[:-1] & is_finite[1:] & ~is_pole
        if is_connected.all():
            self.draw_curve(points, color, width)
        else:
            self.draw_pixel_segments(geometry.connect_points(pixels)[is_connected], color, width)

    def draw_segments(self, starts: Array, ends: Array, color: str, width: float) -> None:
        segments = self.transform.to_pixels(np.stack([starts, ends], axis=-2)).reshape(-1, 4)
        self._set_segments(segments, color, width)

    def draw_stems(self, points: Array, end_y: Array, color: str, width: float) -> None:
        """Draw crisp vertical lines from `points` to `end_y`."""
        ends = np.repeat(points, 2, axis=0)
        ends[1::2, 1] = end_y
        pen = self.create_pen(color, max(round(width), 1))
        self._set_curve(self._to_clamped_pixels(ends), pen, "pairs", antialias=False)

    def draw_pixel_segments(
        self, segments: Array, color: str, width: float, dashes: Dashes = (), dash_offset: float = 0
    ) -> None:
        """Draw the consecutive `segments` (n, 4) of a path that was prepared in pixels."""
        if not len(segments):
            return
        segments = geometry.clip_segments(segments, self.transform.rect)[0]
        if dashes and len(segments):
            pattern = np.array(dashes) * width
            segments = geometry.split_into_dashes(segments, pattern, dash_offset)[0]
        pen = get_plot_pen(color, width, self._pixel_ratio, is_round=not dashes)
        self._set_curve(segments.reshape(-1, 2), pen, "pairs")

    def draw_rule(
        self, axis: int, value: float, color: str, width: float, dashes: Dashes = ()
    ) -> bool:
        """Draw the line where coordinate `axis` is `value`; return whether it is in view."""
        point = np.array([axis_range.limits[0] for axis_range in self.transform.view_range])
        point[axis] = value
        if not self.transform.contains_pixel(pixel := self.transform.to_pixels(point)):
            return False
        entry = self.acquire_entry(pg.InfiniteLine)
        if entry.update_style((axis, color, width, dashes)):
            entry.item.setAngle(0 if axis else 90)
            entry.item.setPen(self.create_pen(color, width, dashes))
        if entry.update_pixels(pixel):
            entry.item.setPos(self.transform.pixels_to_view(pixel).tolist())
        return True

    def draw_points(
        self,
        points: Array,
        color: str,
        radius: float,
        is_hollow: bool = False,
        symbol: Symbol = "circle",
    ) -> None:
        self._set_dots(points, radius, symbol, *self._create_symbol_style(color, radius, is_hollow))

    def draw_rings(self, points: Array, color: str, radius: float, width: float) -> None:
        """Draw an unfilled circle around each of `points`."""
        self._set_dots(points, radius, "circle", self.create_pen(color, width), QBrush())

    def draw_marker(
        self,
        point: Array,
        color: str,
        size: float = 0.45,
        symbol: Symbol = "circle",
        is_hollow: bool = False,
    ) -> bool:
        """Draw a symbol whose radius is `size` ems, and return whether `point` is in view."""
        x, y = self.transform.to_pixels(point).tolist()
        return self.draw_pixel_marker(x, y, color, size, symbol, is_hollow)

    def draw_pixel_marker(
        self,
        x: float,
        y: float,
        color: str,
        size: float,
        symbol: Symbol = "circle",
        is_hollow: bool = False,
    ) -> bool:
        """`draw_marker` at the pixel (`x`, `y`), without numpy, which is slow for one point."""
        if not self.transform.outer_rect.contains(x, y):
            return False
        entry, radius = self.acquire_entry(MarkerItem), size * self.metrics.font_size
        if entry.update_style((color, radius, symbol, is_hollow)):
            outline_radius = {"circle": radius, "ring": 3}.get(symbol, 5)
            pen, brush = self._create_symbol_style(color, outline_radius, is_hollow)
            entry.item.setPen(pen)
            entry.item.setBrush(brush)
            entry.item.set_symbol(symbol, radius, self.transform.pixel_size)
        entry.item.setPos(self.transform.pixel_to_view.map(QPointF(x, y)))
        self.placer.obstacles.append(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
        return True

    def draw_current_point(self, point: Array, color: str, size: float = 0.45) -> None:
        """Draw a marker, or an arrow at the edge if `point` is out of view."""
        if not self.draw_marker(point, color, size):
            self.draw_edge_arrow(point, color)

    def draw_edge_arrow(self, point: Array, color: str) -> Array:
        """Draw an arrow at the edge toward the out-of-view `point`, and return its midpoint."""
        rect, em = self.transform.rect, self.metrics.font_size
        center, half_size = np.array(rect.center().toTuple()), np.array(rect.size().toTuple()) / 2
        half_size, offset = np.maximum(half_size - 3, 1), self.transform.to_pixels(point) - center
        tip = offset.clip(-half_size, half_size)
        if (np.abs(offset) > half_size).all():
            tip = offset / (np.abs(offset) / half_size).max()
        tail = tip - 1.7 * em * (offset - tip) / (hypot(*(offset - tip)) or 1)
        tail_point, tip_point = self.transform.to_data(center + np.array([[tail], [tip]]))
        self.draw_arrows(tail_point, tip_point, color, 1.2 * self.metrics.line_width)
        self.placer.reserve_points(center + (tail + tip) / 2, 0.8 * em)
        return self.transform.to_data(center + (tail + tip) / 2)

    def draw_arrows(self, tails: Array, tips: Array, color: str, width: float) -> None:
        """`tails` and `tips` have shape (n, 2)."""
        tails, tips = self.transform.to_pixels(np.array([tails, tips]))
        lengths = np.maximum(np.hypot(*(tips - tails).T), 1e-9)[:, None]
        heads = (tips - tails) / lengths * np.minimum(4.2 * width, lengths)
        self._set_segments(np.concatenate([tails, tips - 0.85 * heads], axis=1), color, width)
        bases = np.stack([heads, heads[:, ::-1] * (-1, 1)], axis=1)
        self._set_polygons(tips[:, None] + _BARB_OFFSETS @ bases, QColor(color))

    def draw_polygons(self, polygons: Array, color: QColor) -> None:
        """Fill `polygons`, of shape (polygon_count, vertex_count, 2)."""
        self._set_polygons(self.transform.to_pixels(polygons), color)

    def draw_bars(
        self, corners: Array, opposite_corners: Array, color: QColor, outline_color: str = ""
    ) -> None:
        """Fill axis-aligned rectangles between corresponding points."""
        pixels = self._to_clamped_pixels(np.array([corners, opposite_corners])).reshape(2, -1, 2)
        if not pixels.size:
            return
        entry = self.acquire_entry(BarItem)
        if entry.update_style((color.rgba(), outline_color)):
            pen = self.create_pen(outline_color, 1) if outline_color else NO_PEN
            entry.item.setOpts(pen=pen, brush=QBrush(color))
        if entry.update_pixels(pixels):
            (x0, y0), (x1, y1) = self.transform.pixels_to_view(pixels).transpose(0, 2, 1)
            entry.item.setOpts(x0=x0, y0=y0, x1=x1, y1=y1)

    def fill_pixel_rect(self, rect: QRectF, color: str) -> None:
        corners = [rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft()]
        self._set_polygons(np.array([[corner.toTuple() for corner in corners]]), QColor(color))

    def draw_image(self, rgba: np.ndarray) -> None:
        """Cover the view with `rgba`, of shape (height, width, 4), lowest row first."""
        item = self.acquire_entry(pg.ImageItem).item
        item.setImage(rgba, axisOrder="row-major", autoLevels=False)
        item.setRect(self.transform.view_rect)

    def draw_label(
        self,
        anchors: Array,
        text: str,
        color: str,
        sides: Sequence[str] = ALL_SIDES,
        size: float = 0.95,
        is_optional: bool = False,
    ) -> None:
        """Draw plain `text` of `size` ems beside the first of `anchors` where it covers nothing."""
        self._draw_pixel_label(
            self.transform.to_pixels(anchors), text, color, sides, size, is_optional
        )

    def draw_note(self, text: str, color: str, corner: str = "top left", size: float = 0.9) -> None:
        """Draw `text` in `corner`, or on the nearest free line."""
        rect, is_top, is_left = self.transform.rect, "top" in corner, "left" in corner
        offsets = np.arange(9) * (self.metrics.get_font_metrics(size).height() + 1)
        anchors = geometry.stack_points(
            rect.left() if is_left else rect.right(),
            rect.top() + offsets if is_top else rect.bottom() - offsets,
        )
        side = ("below" if is_top else "above") + (" right" if is_left else " left")
        self._draw_pixel_label(anchors, text, color, [side], size, is_optional=False)

    def draw_footnote(self, text: str, color: str) -> None:
        """Draw the sentence `text` at the top left, on two lines if it is too wide for one."""
        width = self.metrics.get_font_metrics(0.8).horizontalAdvance(text)
        is_too_wide = width > self.transform.rect.width() - self.metrics.font_size
        for line in textwrap.wrap(text, int(0.6 * len(text))) if is_too_wide else [text]:
            self.draw_note(line, color, size=0.8)

    def draw_text(
        self,
        box: QRectF,
        text: str,
        color: str,
        size: float,
        background: QColor | None = None,
        angle: float = 0,
        depth: Depth = Depth.LABELS,
    ) -> None:
        """Draw `text` centered in the pixels of `box`, rotated by `angle` degrees."""
        entry = self._pool.acquire_entry(LabelItem, depth)
        item, center = entry.item, np.array([box.center().x(), box.center().y()])
        if entry.update_pixels(center):
            item.setPos(*self.transform.pixels_to_view(center).tolist())
        item.set_label(box.size(), text, self.metrics.get_font(size), color, background)
        if angle != item.rotation():
            item.setRotation(angle)

    def _create_placer(self) -> LabelPlacer:
        if self._base is not None:
            return self._base.placer.copy()
        return LabelPlacer(self.transform.rect, self.metrics.font_size)

    def _update_view_state(self) -> None:
        view = self._view
        self.transform, self.metrics = view.view_transform, view.metrics
        self._pixel_ratio = view.pixel_ratio

    def _create_symbol_style(
        self, color: str, radius: float, is_hollow: bool
    ) -> tuple[QPen, QBrush]:
        card_color = self.metrics.theme.card_color
        if is_hollow:
            return self.create_pen(color, 0.45 * radius), QBrush(QColor(card_color))
        return self.create_pen(card_color, 0.25 * radius), QBrush(QColor(color))

    def _to_clamped_pixels(self, points: Array) -> Array:
        """Clamping preserves the visible part of axis-aligned shapes only."""
        rect = self.transform.rect
        return self.transform.to_pixels(points).clip(-20, max(rect.right(), rect.bottom()) + 20)

    def _set_dots(
        self, points: Array, radius: float, symbol: Symbol, pen: QPen, brush: QBrush
    ) -> None:
        if not len(points):
            return
        pixels, rect = self.transform.to_pixels(points), self.transform.rect
        center, size = rect.center().toTuple(), rect.size().toTuple()
        pixels = pixels[(np.abs(pixels - center) < size).all(axis=1)]
        if not len(pixels):
            return
        entry = self.acquire_entry(DotsItem)
        if entry.update_style((radius, symbol, pen, brush)):
            diameter, path = compute_symbol_size(symbol, radius), get_symbol_path(symbol)
            if self._view.style_provider.is_figure:
                # Some SVG viewers ignore cosmetic pens, and the symbol is scaled by its diameter.
                pen = QPen(pen.color(), pen.widthF() / diameter)
            entry.item.setData(pen=pen, brush=brush, size=diameter, symbol=path, antialias=True)
        if entry.update_pixels(pixels):
            padding = self.transform.pixel_size * (1.5 * radius + 2)
            entry.item.set_points(self.transform.pixels_to_view(pixels), padding)

    def _set_segments(self, segments: Array, color: str, width: float) -> None:
        segments = geometry.clip_segments(segments, self.transform.rect)[0]
        self._set_curve(segments.reshape(-1, 2), self.create_pen(color, width), "pairs")

    def _set_curve(self, pixels: Array, pen: QPen, connect: str, antialias: bool = True) -> None:
        if len(pixels) < 2:
            return
        entry = self.acquire_entry(CurveItem)
        if entry.update_style((pen, connect, antialias)):
            entry.item.setPen(pen)
            entry.item.setSegmentedLineMode("on" if connect == "pairs" else "off")
        if entry.update_pixels(pixels):
            padding = self.transform.pixel_size * (pen.widthF() + 1)
            entry.item.set_points(
                self.transform.pixels_to_view(pixels), padding, connect, antialias
            )

    def _set_polygons(self, pixels: Array, color: QColor) -> None:
        if not pixels.size:
            return
        entry, pixels = self.acquire_entry(QGraphicsPathItem), pixels.clip(-1e4, 1e4)
        if entry.update_style(color.rgba()):
            entry.item.setPen(NO_PEN)
            entry.item.setBrush(color)
        if entry.update_pixels(pixels):
            entry.item.setPath(create_polygon_path(list(self.transform.pixels_to_view(pixels))))

    def _draw_pixel_label(
        self,
        anchors: Array,
        text: str,
        color: str,
        sides: Sequence[str],
        size: float,
        is_optional: bool,
    ) -> None:
        font_metrics, em = self.metrics.get_font_metrics(size), self.metrics.font_size
        width, max_width = (
            font_metrics.horizontalAdvance(text),
            self.transform.rect.width() - em / 2,
        )
        if width > max_width:
            text = font_metrics.elidedText(text, Qt.TextElideMode.ElideRight, max_width)
        box_size = QSizeF(min(width, max_width) + 0.4 * em, font_metrics.height())
        if (
            box := self.placer.reserve_label_box(anchors, box_size, sides, is_optional)
        ) is not None:
            self.draw_text(
                box, text, color, size, with_opacity(self.metrics.theme.card_color, 0.85)
            )
