"""A panel that lays out a formula page once per run, and repaints only the numbers that change."""

from collections.abc import Callable, Hashable
from math import ceil
from weakref import ref

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)

from gd_visualizer.common.i18n import _
from gd_visualizer.model.formula import FormulaPage, Span, list_spans
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.runs.run import Run
from gd_visualizer.state.session import Session
from gd_visualizer.views.plotting.formula_layout import (
    LayoutConstraints,
    MeasuredPage,
    PageLayout,
    get_page_structure,
)
from gd_visualizer.views.plotting.formula_renderer import FormulaRenderer, PositionedSpan
from gd_visualizer.views.plotting.formula_wrapping import FontSizes
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.plotting.text_metrics import (
    MAX_TEXT_SCALE,
    MIN_TEXT_SCALE,
    measure_text_width,
    select_sample_steps,
)
from gd_visualizer.views.plotting.typesetter import Typesetter
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.icons import create_icon

_FORMULA_CARD = ALL_CARDS[-1]
_SAMPLE_STEP_COUNT = 20
_MARGIN, _SCROLL_STEP = 0.35, 3  # multiples of the body font size
# Numbers that are wider than in any sample are condensed. Below this scale, the page is refitted.
_MIN_X_SCALE = 0.6


class FormulaPanel(Panel):
    """Shows the most important cells that fit. Scrolling down switches to the complete page."""

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.setMouseTracking(True)
        self._typesetter = Typesetter(self)
        self._typesetter.ready.connect(self.refresh)
        self._typesetter.failed.connect(session.show_error)
        self._renderer = FormulaRenderer()
        self.page_layout: PageLayout | None = None
        self._measured_page: MeasuredPage | None = None
        self._measured_run: Callable[[], Run | None] = lambda: None  # a weak reference
        self._structure: Hashable = None
        self._constraints: LayoutConstraints | None = None
        self._segment_spans: list[list[PositionedSpan]] = []
        self._min_x_scale = 1.0  # of the page that `page_layout` was computed for
        self._scroll_offset: int | None = None  # in pixels; None shows the fitted layout
        self._scene_generation = session.scene_generation
        self._is_stale = True

    def build_page(self, step: int) -> FormulaPage:
        raise NotImplementedError

    def measure_page(self, samples: list[FormulaPage]) -> MeasuredPage:
        return MeasuredPage(samples, self._renderer.measure_span)

    def draw_background(self, painter: QPainter) -> None:
        """Draw beneath the spans, in the coordinates of `page_layout`."""

    @property
    def visible_spans(self) -> list[PositionedSpan]:
        return [positioned_span for segment in self._segment_spans for positioned_span in segment]

    @property
    def has_more_content(self) -> bool:
        """Whether cells are omitted, or are below the bottom edge."""
        layout = self.page_layout
        return layout is not None and (
            not layout.is_complete or (self._scroll_offset or 0) < self._get_max_scroll_offset()
        )

    def refresh(self) -> None:
        # A drag or a computation in progress sends many results, which share one layout.
        is_new_scene = self._scene_generation != self.session.scene_generation
        is_final = self.result.progress == 1 and not self.session.is_dragging
        if is_new_scene or (is_final and self._measured_run() is not self.run):
            self._measured_page = None
        if is_new_scene:
            self._scene_generation, self._scroll_offset = self.session.scene_generation, None
        self._invalidate_content()

    def update_position(self) -> None:
        if self._is_stale:
            return
        old_layout, old_segments = self.page_layout, self._segment_spans
        self._update_content()
        if self.page_layout is not old_layout:
            self.update()
            return
        x_offset, y_offset = self._get_origin()
        for old_spans, new_spans in zip(old_segments, self._segment_spans, strict=True):
            if old_spans is not new_spans:
                dirty_rect = QRect()
                for old, new in zip(old_spans, new_spans, strict=True):
                    if old != new:
                        dirty_rect |= old.bounds | new.bounds
                self.update(dirty_rect.translated(x_offset, y_offset))

    def paint(self, painter: QPainter) -> None:
        self._paint_region(painter, QRegion(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_region(painter, event.region())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll_offset = None
        self._invalidate_content()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_by(-event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._scroll_by(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over_indicator = self._is_over_indicator(event)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if is_over_indicator else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._is_over_indicator(event):
            super().mousePressEvent(event)
        elif self._can_enlarge():
            self.session.update_scene(self.session.scene.with_view(cards=(_FORMULA_CARD,)))
        else:
            self._scroll_by(1)

    def get_indicator_rect(self) -> QRect:
        """Return the area of the "More" label, or in an exported figure of an ellipsis."""
        size = self.metrics.to_pixels(MIN_TEXT_SCALE)
        width_in_ems = 1.6 if self.style_provider.is_figure else measure_text_width(_("More")) + 2
        width, height = ceil(width_in_ems * size), ceil(1.2 * size)
        return QRect(self.width() - width, self.height() - height, width, height)

    def _invalidate_content(self) -> None:
        self._is_stale = True
        self.update()

    def _update_content(self) -> None:
        """Position the current step's spans, reusing the last layout if it still fits."""
        page = self.build_page(self.session.step)
        spans, structure = list_spans(page), get_page_structure(page)
        if structure != self._structure:
            sources = (span.text for span in spans if span.kind == "tex")
            outlines = self._typesetter.request_outlines(sources, self.style_provider.is_figure)
            if outlines is None:
                if not self.session.is_dragging:
                    self.page_layout, self._segment_spans, self._structure = None, [], None
                return
            self._renderer.outlines, self._structure = outlines, structure
            self._measured_page = self._scroll_offset = None
        if self._measured_page is not None and self.page_layout is not None:
            is_reusable = not self._is_stale or self._constraints == self._get_constraints()
            if is_reusable:
                if (
                    self._position_spans(spans, self.page_layout)
                    >= _MIN_X_SCALE * self._min_x_scale
                ):
                    return
                self._measured_page = None
        if self._measured_page is None:
            self._measured_page, self._measured_run = self._measure_run(page), ref(self.run)
        self._constraints = self._get_constraints()
        if self._scroll_offset is not None:
            self.page_layout = self._measured_page.build_scrolling_layout(self._constraints)
            if not self._get_max_scroll_offset():
                self._scroll_offset = None
        if self._scroll_offset is None:
            self.page_layout = self._measured_page.fit_layout(self._constraints)
        assert self.page_layout is not None
        self._segment_spans = []
        self._min_x_scale = self._position_spans(spans, self.page_layout)

    def _measure_run(self, current_page: FormulaPage) -> MeasuredPage:
        steps = select_sample_steps(self.run.trace.last_step, _SAMPLE_STEP_COUNT)
        samples = [
            page
            for page in map(self.build_page, steps)
            if get_page_structure(page) == self._structure
        ]
        return self.measure_page([current_page, *samples])

    def _position_spans(self, spans: list[Span], layout: PageLayout) -> float:
        """Update `_segment_spans`, keeping unchanged lists, and return the smallest `x_scale`."""
        old_segments, self._segment_spans = self._segment_spans, []
        for index, segment in enumerate(layout.segments):
            contents = [fragment.extract_span(spans) for fragment in segment.fragments]
            if old_segments and contents == [item.span for item in old_segments[index]]:
                self._segment_spans.append(old_segments[index])
            else:
                positioned_spans = self._renderer.position_spans(segment, contents, layout.sizes)
                self._segment_spans.append(positioned_spans)
        return min(positioned_spans[-1].x_scale for positioned_spans in self._segment_spans)

    def _get_constraints(self) -> LayoutConstraints:
        metrics, indicator_rect = self.metrics, self.get_indicator_rect()
        return LayoutConstraints(
            self.width() - 2 * metrics.to_pixels(_MARGIN),
            self.height(),
            FontSizes(metrics.font_size, metrics.to_pixels(MIN_TEXT_SCALE)),
            metrics.to_pixels(MAX_TEXT_SCALE),
            indicator_rect.width(),
            indicator_rect.height(),
        )

    def _get_origin(self) -> tuple[int, int]:
        scroll_offset = min(self._scroll_offset or 0, self._get_max_scroll_offset())
        return self.metrics.to_pixels(_MARGIN), -scroll_offset

    def _get_max_scroll_offset(self) -> int:
        return max(ceil(self.page_layout.height) - self.height(), 0) if self.page_layout else 0

    def _scroll_by(self, step_count: float) -> None:
        distance = round(step_count * _SCROLL_STEP * self.metrics.font_size)
        if self._scroll_offset is None:
            if distance <= 0 or not self.has_more_content:
                return
            self._scroll_offset, self._constraints = 0, None
        elif self._scroll_offset == 0 and distance < 0:
            self._scroll_offset = self._constraints = None
        else:
            max_offset = self._get_max_scroll_offset()
            self._scroll_offset = min(max(self._scroll_offset + distance, 0), max_offset)
        self._invalidate_content()

    def _can_enlarge(self) -> bool:
        return len(self.view.cards) > 1

    def _is_over_indicator(self, event: QMouseEvent) -> bool:
        position = event.position().toPoint()
        return self.has_more_content and self.get_indicator_rect().contains(position)

    def _paint_region(self, painter: QPainter, region: QRegion) -> None:
        if self._is_stale:
            self._update_content()
            self._is_stale = False
        theme, is_vector = self.theme, self.style_provider.is_vector
        painter.fillRect(self.rect(), QColor(theme.card_color))
        x_offset, y_offset = self._get_origin()
        content_region = region.translated(-x_offset, -y_offset)
        painter.save()
        if is_vector and self._get_max_scroll_offset():
            painter.setClipRect(self.rect())
        painter.translate(x_offset, y_offset)
        self.draw_background(painter)
        for positioned_span in self.visible_spans:
            if content_region.intersects(positioned_span.bounds):
                self._renderer.draw_span(painter, positioned_span, theme, is_vector)
        painter.restore()
        if self.has_more_content:
            self._draw_indicator(painter, region)

    def _draw_indicator(self, painter: QPainter, region: QRegion) -> None:
        rect, size = self.get_indicator_rect(), self.metrics.to_pixels(MIN_TEXT_SCALE)
        if self._get_max_scroll_offset():
            painter.fillRect(rect.adjusted(-rect.left(), 0, 0, 0), QColor(self.theme.card_color))
        if not region.intersects(rect):
            return
        painter.setFont(self.metrics.get_font(MIN_TEXT_SCALE))
        painter.setPen(QColor(self.theme.muted_color))
        origin = QPointF(rect.left() + 0.4 * size, rect.top() + round(0.95 * size))
        if self.style_provider.is_figure:
            painter.drawText(origin, "…")
            return
        painter.drawText(origin, _("More"))
        icon = create_icon("enlarge" if self._can_enlarge() else "chevron", self.theme.muted_color)
        icon.paint(painter, rect.adjusted(rect.width() - round(1.5 * size), 0, 0, 0))
