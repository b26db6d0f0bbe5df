"""Positions and draws the spans of a laid-out formula page, at one step."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from gd_visualizer.model.formula import Span, parse_matrix
from gd_visualizer.views.plotting.formula_layout import Segment
from gd_visualizer.views.plotting.formula_wrapping import SPAN_GAP, Extent, FontSizes
from gd_visualizer.views.plotting.text_metrics import measure_text_width
from gd_visualizer.views.plotting.typesetter import Outline, get_math_font
from gd_visualizer.views.theme.metrics import StyleMetrics, Theme

_ASCENT, _DESCENT = 0.8, 0.25  # of plain text, in ems
_X_OVERHANG, _Y_OVERHANG = 0.03, 0.2  # in ems; how far a glyph, such as √, exceeds its extent
_MAX_FIXED_FRACTION = 0.8
_MAX_CACHED_PIXMAPS = 100
# In ems. A matrix is centered on the math axis, which is the height of a minus sign.
_MATH_AXIS, _MATRIX_ROW_HEIGHT, _MATRIX_COLUMN_GAP, _BRACKET_WIDTH = 0.26, 1.1, 0.8, 0.2


class PositionedSpan(NamedTuple):
    span: Span
    left: float
    baseline: int
    font_size: int
    x_scale: float  # below 1 if the segment is condensed to fit its width
    bounds: QRect


class FormulaRenderer:
    def __init__(self) -> None:
        self.outlines: dict[str, Outline] = {}  # by TeX source, for each span that is passed in
        self._pixmaps: dict[tuple[str, int, str, float], QPixmap] = {}

    def measure_span(self, span: Span) -> Extent:
        if span.kind == "tex":
            outline = self.outlines[span.text]
            return Extent(outline.width, outline.ascent, outline.descent)
        if span.kind == "matrix":
            rows = parse_matrix(span)
            width = sum(
                column_width + _MATRIX_COLUMN_GAP for column_width in _measure_columns(rows)
            )
            half_height = _MATRIX_ROW_HEIGHT * len(rows) / 2
            return Extent(width, half_height + _MATH_AXIS, half_height - _MATH_AXIS)
        return Extent(measure_text_width(span.text, span.kind != "text"), _ASCENT, _DESCENT)

    def position_spans(
        self, segment: Segment, spans: Sequence[Span], sizes: FontSizes
    ) -> list[PositionedSpan]:
        """Return the position of each of `spans`, which are the contents of `segment`."""
        extents, gap = [self.measure_span(span) for span in spans], SPAN_GAP * sizes.math
        font_sizes = [sizes.get_span_size(span) for span in spans]
        widths = [extent.width * size for extent, size in zip(extents, font_sizes, strict=True)]
        total_width = sum(widths) + gap * (len(spans) - 1)
        # Leading TeX keeps its width if it can, so that only the numbers move during playback.
        fixed_width = widths[0] + gap if spans[0].kind == "tex" and len(spans) > 1 else 0
        if fixed_width > _MAX_FIXED_FRACTION * segment.max_width:
            fixed_width = 0
        available_width = max(segment.max_width - fixed_width, 1)
        condensed_scale = available_width / max(total_width - fixed_width, available_width)
        positioned_spans: list[PositionedSpan] = []
        left = segment.left
        for span, extent, size, width in zip(spans, extents, font_sizes, widths, strict=True):
            x_scale = 1 if fixed_width and not positioned_spans else condensed_scale
            x_margin, y_margin = _X_OVERHANG * size + 1, _Y_OVERHANG * size
            bounds = QRect(
                floor(left - x_margin),
                floor(segment.baseline - extent.ascent * size - y_margin),
                ceil(width * x_scale + 2 * x_margin) + 1,
                ceil((extent.ascent + extent.descent) * size + 2 * y_margin) + 1,
            )
            positioned_spans.append(
                PositionedSpan(span, left, segment.baseline, size, x_scale, bounds)
            )
            left += (width + gap) * x_scale
        return positioned_spans

    def draw_span(
        self, painter: QPainter, positioned_span: PositionedSpan, theme: Theme, is_vector: bool
    ) -> None:
        span, left, baseline, size, x_scale, _bounds = positioned_span
        color = _get_span_color(span, theme)
        if x_scale != 1:
            painter.save()
            painter.translate(left, 0)
            painter.scale(x_scale, 1)
            left = 0
        if span.kind == "matrix":
            self._draw_matrix(painter, span, QPointF(left, baseline), size, color)
        elif span.kind != "tex":
            is_text = span.kind == "text"
            painter.setFont(
                StyleMetrics(font_size=size).get_font() if is_text else get_math_font(size)
            )
            painter.setPen(QColor(color))
            painter.drawText(QPointF(left, baseline), span.text)
        elif is_vector or x_scale != 1:
            self.outlines[span.text].draw(painter, QPointF(left, baseline), size, color)
        else:
            ascent = int(self.outlines[span.text].ascent * size) + 2
            pixel_ratio = painter.device().devicePixelRatioF()
            pixmap = self._get_pixmap(span.text, size, color, pixel_ratio, ascent)
            painter.drawPixmap(round(left), baseline - ascent, pixmap)
        if x_scale != 1:
            painter.restore()

    def _draw_matrix(
        self, painter: QPainter, span: Span, origin: QPointF, font_size: int, color: str
    ) -> None:
        def to_pixels(x: float, y: float) -> QPointF:
            return origin + QPointF(x, y) * font_size

        rows, (width, ascent, descent) = parse_matrix(span), self.measure_span(span)
        painter.setFont(get_math_font(font_size))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(color), max(1, 0.05 * font_size)))
        for edge, tip in ((0, _BRACKET_WIDTH), (width, width - _BRACKET_WIDTH)):
            corners = (tip, -ascent), (edge, -ascent), (edge, descent), (tip, descent)
            painter.drawPolyline([to_pixels(x, y) for x, y in corners])
        right = -_MATRIX_COLUMN_GAP / 2
        for column_index, column_width in enumerate(_measure_columns(rows)):
            right += column_width + _MATRIX_COLUMN_GAP
            for row_index, row in enumerate(rows):
                text = row[column_index]
                y = _MATRIX_ROW_HEIGHT * (row_index - (len(rows) - 1) / 2)
                painter.drawText(to_pixels(right - measure_text_width(text, True), y), text)
        painter.restore()

    def _get_pixmap(
        self, source: str, font_size: int, color: str, pixel_ratio: float, ascent: int
    ) -> QPixmap:
        key = source, font_size, color, pixel_ratio
        if key not in self._pixmaps:
            if len(self._pixmaps) > _MAX_CACHED_PIXMAPS:
                self._pixmaps.clear()
            outline = self.outlines[source]
            width, height = outline.width * font_size + 2, ascent + outline.descent * font_size + 2
            pixmap = QPixmap(int(width * pixel_ratio), int(height * pixel_ratio))
            pixmap.setDevicePixelRatio(pixel_ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                outline.draw(painter, QPointF(0, ascent), font_size, color)
            self._pixmaps[key] = pixmap
        return self._pixmaps[key]


def _measure_columns(rows: list[list[str]]) -> list[float]:
    """Return the width of each column of a matrix, in ems."""
    columns = zip(*rows, strict=True)
    return [max(measure_text_width(text, True) for text in column) for column in columns]


def _get_span_color(span: Span, theme: Theme) -> str:
    match span.kind:
        case "current_value":
            return theme.model_color
        case "optimal_value":
            return theme.optimum_color
        case "text":
            return theme.muted_color
        case _:
            return theme.text_color
