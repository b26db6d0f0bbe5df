"""A derivation that is laid out whole, and revealed one line for each click."""

from itertools import groupby
from math import ceil
from typing import cast

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QRegion, QResizeEvent

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.problems.derivation_pages import DerivationSpec
from gd_visualizer.reports.derivations.registry import build_lines, format_variables
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.derivation.layout import (
    DerivationLayout,
    LineExtent,
    MeasuredDerivation,
)
from gd_visualizer.views.plotting.formula_layout import LayoutConstraints
from gd_visualizer.views.plotting.formula_panel import FormulaPanel
from gd_visualizer.views.plotting.formula_renderer import PositionedSpan
from gd_visualizer.views.plotting.formula_wrapping import FontSizes
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors

# Multiples of the body font size. A figure's body font is larger, and a figure cannot scroll.
_MIN_MATH_SCALE, _MIN_REASON_SCALE, _MAX_MATH_SCALE = 1.4, 1.0, 3.2
_MIN_FIGURE_SCALE = 0.4
_FOOTER_HEIGHT, _VARIABLES_SCALE, _HINT_SCALE = 1.7, 1.15, 0.92
_HIGHLIGHT_COLOR = "#F2C200"
_NEWEST_HIGHLIGHT_OPACITY, _EARLIER_HIGHLIGHT_OPACITY = 0.34, 0.12
_HIGHLIGHT_PADDING = 0.11  # in ems


class DerivationPanel(FormulaPanel):
    """If the revealed lines do not fit, the first ones are hidden; the wheel brings them back."""

    def __init__(
        self, spec: DerivationSpec, session: Session, style_provider: StyleProvider
    ) -> None:
        super().__init__(session, style_provider)
        self._spec = spec
        self.shrinks_to_fit = style_provider.is_figure  # a figure cannot scroll
        self._scrolled_line_count = 0  # revealed lines that are scrolled below the bottom edge
        session.revealed_lines_changed.connect(self._show_newest_line)

    def get_title(self) -> str:
        return _(self._spec.label)

    def build_page(self, step: int) -> FormulaPage:
        return build_lines(self._spec.name, self.run, step, self.view)

    def measure_page(self, samples: list[FormulaPage]) -> MeasuredDerivation:
        return MeasuredDerivation(samples, self._renderer.measure_span)

    @property
    def has_more_content(self) -> bool:
        return False

    @property
    def visible_line_indices(self) -> range:
        extents = self._line_extents
        stop = max(self._revealed_line_count - self._scrolled_line_count, 1)
        if not extents:
            return range(0)
        min_top = extents[stop - 1].bottom - self._get_footer_rect().top() - 1
        return range(next((i for i in range(stop) if extents[i].top >= min_top), stop - 1), stop)

    @property
    def visible_spans(self) -> list[PositionedSpan]:
        return [
            positioned_span
            for line_index in self.visible_line_indices
            for segment in self._list_segments(line_index)
            for positioned_span in segment
        ]

    def refresh(self) -> None:
        self._scrolled_line_count = 0
        super().refresh()

    def update_position(self) -> None:
        old_spans = self._list_highlighted_spans()
        super().update_position()
        # A highlight exceeds the bounds of its spans, which move if their line is condensed.
        is_unchanged = self._list_highlighted_spans() == old_spans
        self.update(self._get_footer_rect() if is_unchanged else self.rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scrolled_line_count = 0
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        change = {Qt.MouseButton.LeftButton: 1, Qt.MouseButton.RightButton: -1}.get(event.button())
        if change is None:
            super().mousePressEvent(event)
        else:
            self.session.set_revealed_line_count(self.session.revealed_line_count + change)

    def draw_background(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for line_index in self.visible_line_indices:
            is_newest = line_index == self._revealed_line_count - 1
            opacity = _NEWEST_HIGHLIGHT_OPACITY if is_newest else _EARLIER_HIGHLIGHT_OPACITY
            painter.setBrush(QColor(blend_colors(self.theme.card_color, _HIGHLIGHT_COLOR, opacity)))
            for segment in self._list_segments(line_index):
                padding = _HIGHLIGHT_PADDING * segment[0].font_size
                for is_highlighted, spans in groupby(segment, lambda s: s.span.is_highlighted):
                    if is_highlighted:
                        rect = QRectF()
                        for positioned_span in spans:
                            rect |= self._get_span_rect(positioned_span)
                        rect.adjust(-padding, -padding, padding, padding)
                        painter.drawRoundedRect(rect, 2 * padding, 2 * padding)
        painter.restore()

    @property
    def _line_extents(self) -> tuple[LineExtent, ...]:
        return cast(DerivationLayout, self.page_layout).line_extents if self.page_layout else ()

    @property
    def _revealed_line_count(self) -> int:
        return min(self.session.revealed_line_count, len(self._line_extents))

    def _list_segments(self, line_index: int) -> list[list[PositionedSpan]]:
        extents = self._line_extents
        start = extents[line_index - 1].segment_stop if line_index else 0
        return self._segment_spans[start : extents[line_index].segment_stop]

    def _list_highlighted_spans(self) -> list[PositionedSpan]:
        return [item for item in self.visible_spans if item.span.is_highlighted]

    def _get_span_rect(self, positioned_span: PositionedSpan) -> QRectF:
        span, left, baseline, size, x_scale, _bounds = positioned_span
        width, ascent, descent = self._renderer.measure_span(span)
        ascent, descent = max(ascent, 0.75), max(descent, 0.25)
        return QRectF(
            left, baseline - ascent * size, width * size * x_scale, (ascent + descent) * size
        )

    def _show_newest_line(self) -> None:
        self._scrolled_line_count = 0
        self.update()

    def _scroll_by(self, step_count: float) -> None:
        if step_count > 0:
            self._scrolled_line_count = max(self._scrolled_line_count - 1, 0)
        elif step_count < 0 and self.visible_line_indices.start:
            self._scrolled_line_count += 1
        self.update()

    def _get_footer_rect(self) -> QRect:
        margin, height = super()._get_origin()[0], self.metrics.to_pixels(_FOOTER_HEIGHT)
        return QRect(margin, self.height() - height, self.width() - 2 * margin, height)

    def _get_constraints(self) -> LayoutConstraints:
        to_pixels, footer = self.metrics.to_pixels, self._get_footer_rect()
        min_sizes = FontSizes(to_pixels(_MIN_MATH_SCALE), to_pixels(_MIN_REASON_SCALE))
        if self.shrinks_to_fit:
            min_sizes = FontSizes(to_pixels(_MIN_FIGURE_SCALE), to_pixels(_MIN_FIGURE_SCALE))
        return LayoutConstraints(
            footer.width(), footer.top(), min_sizes, to_pixels(_MAX_MATH_SCALE)
        )

    def _get_origin(self) -> tuple[int, int]:
        indices = self.visible_line_indices
        top = ceil(self._line_extents[indices.start].top) if indices else 0
        return self._get_footer_rect().left(), -top

    def _get_max_scroll_offset(self) -> int:
        return 0

    def _paint_region(self, painter: QPainter, region: QRegion) -> None:
        super()._paint_region(painter, region)
        if self._line_extents and region.intersects(self._get_footer_rect()):
            self._draw_footer(painter)

    def _draw_footer(self, painter: QPainter) -> None:
        """Draw the current variables, the progress and, if there is space, the hint."""
        rect, metrics = self._get_footer_rect(), self.metrics
        painter.fillRect(rect, QColor(self.theme.card_color))
        baseline = rect.bottom() - metrics.to_pixels(0.35)
        count, total = self._revealed_line_count, len(self._line_extents)
        variables = format_variables(self.run, self.session.step, self.view)
        variable_metrics = metrics.get_font_metrics(_VARIABLES_SCALE)
        measure_hint = metrics.get_font_metrics(_HINT_SCALE).horizontalAdvance
        free_width = float(rect.width() - metrics.font_size)
        progress = "" if self.style_provider.is_figure else f"{count} / {total}"
        if progress:
            hint = _("Click for the next line") if count < total else _("Right-click to go back")
            full_text = f"{hint}   ·   {progress}"
            if variable_metrics.horizontalAdvance(variables) + measure_hint(full_text) < free_width:
                progress = full_text
            painter.setFont(metrics.get_font(_HINT_SCALE))
            painter.setPen(QColor(self.theme.muted_color))
            painter.drawText(QPointF(rect.right() - measure_hint(progress), baseline), progress)
        free_width -= measure_hint(progress)
        scale = _VARIABLES_SCALE
        if variable_metrics.horizontalAdvance(variables) > free_width:
            scale = _HINT_SCALE
        painter.setFont(metrics.get_font(scale))
        painter.setPen(QColor(self.theme.model_color))
        painter.drawText(
            QPointF(rect.left(), baseline),
            metrics.get_font_metrics(scale).elidedText(
                variables, Qt.TextElideMode.ElideRight, free_width
            ),
        )
