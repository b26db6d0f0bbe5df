"""A table that is laid out once per run, and repaints only the visible cells that change."""

from collections.abc import Hashable
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Slot
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QHBoxLayout, QScrollBar

from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.state.session import Session
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.plotting.table_layout import (
    Column,
    ColumnWidth,
    TableLayout,
    compute_table_layout,
)
from gd_visualizer.views.plotting.text_metrics import (
    MAX_TEXT_SCALE,
    MIN_TEXT_SCALE,
    measure_text_width,
    select_sample_steps,
)
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors

_SAMPLE_STEP_COUNT, _SAMPLE_ROW_COUNT = 8, 24
_BASELINE_OFFSET = 0.36  # in ems below the center of a row, which centers the digits
# Text that is wider than in any sample may use this fraction of the gap before columns move.
_MAX_GAP_OVERLAP = 0.7


class TablePanel(Panel):
    """Subclasses supply the columns, and the text of any rows at any step."""

    follows_last_row = False  # whether to scroll to the newest row as playback reaches it

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(self._handle_scroll)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.scroll_bar, 0, Qt.AlignmentFlag.AlignRight)
        self.table_layout: TableLayout | None = None
        self.cells: list[list[str]] = []  # the header, the visible rows, then the footer if any
        self._columns: list[Column] = []
        self._widths: list[ColumnWidth] = []
        self._hovered_row_index: int | None = None
        self._reached_row_count = 0
        self._content_key: Hashable = None
        self._has_footer = self._is_updating = False
        self._is_stale = True

    def list_columns(self) -> list[Column]:
        raise NotImplementedError

    def count_rows(self) -> int:
        """Return the row count at the end of the run."""
        raise NotImplementedError

    def count_reached_rows(self) -> int:
        """Return the row count at the playback position."""
        return self.count_rows()

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        """Return one text per column for each of `row_indices`, which are ascending."""
        raise NotImplementedError

    def format_footer(self, step: int) -> list[str]:
        """Return one text per column, or an empty list if the table has no footer."""
        return []

    def get_content_key(self) -> Hashable:
        """Return a value that changes whenever playback changes the text of the table."""
        return self.session.step

    def list_sample_steps(self) -> list[int]:
        """Return the steps at which the column widths are measured."""
        return select_sample_steps(self.run.trace.last_step, _SAMPLE_STEP_COUNT)

    def handle_row_hover(self, row_index: int | None) -> None:
        """Called when the cursor enters the row at `row_index`, or with None when it leaves."""

    def refresh(self) -> None:
        if not self.session.is_dragging:
            self._columns = []
        self._invalidate_layout()

    def update_position(self) -> None:
        if self._is_stale or self.get_content_key() == self._content_key:
            return
        old_layout, old_cells = self.table_layout, self.cells
        old_first_row = self.scroll_bar.value()
        layout = self._update_cells()
        if layout is not old_layout or self.scroll_bar.value() != old_first_row:
            self.update()
        else:
            self.update(self._find_dirty_rect(layout, old_cells))

    def paint(self, painter: QPainter) -> None:
        self._paint_rect(painter, self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_rect(painter, event.rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._invalidate_layout()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroll_bar, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            offset = 1 if event.key() == Qt.Key.Key_Down else -1
            self.scroll_bar.setValue(self.scroll_bar.value() + offset)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_stale:
            self._update_cells()
        if (layout := self.table_layout) is not None:
            position = floor((event.position().y() - layout.top) / layout.row_height) - 1
            row_index = self.scroll_bar.value() + position
            is_row = 0 <= position < layout.visible_row_count and (
                row_index < self._reached_row_count
            )
            self._set_hovered_row(row_index if is_row else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hovered_row(None)

    def _set_hovered_row(self, row_index: int | None) -> None:
        if row_index != self._hovered_row_index:
            self._hovered_row_index = row_index
            self.handle_row_hover(row_index)
            self.update()

    @Slot()
    def _handle_scroll(self) -> None:
        if not self._is_updating:
            self._is_stale = True
            self.update()

    def _invalidate_layout(self) -> None:
        self.table_layout, self._is_stale = None, True
        self.update()

    def _update_cells(self) -> TableLayout:
        """Format the visible rows, and widen the columns if their text would otherwise collide."""
        if self.table_layout is None and (columns := self.list_columns()) != self._columns:
            self._columns = columns
            self._measure_run()
        layout, step = self.table_layout or self._compute_layout(), self.session.step
        footer = self.format_footer(step)
        while True:
            self._update_scroll_bar(layout)
            row_indices = np.arange(layout.visible_row_count) + self.scroll_bar.value()
            rows = self.format_rows(step, row_indices[row_indices < self.count_rows()])
            if not self._has_overflow(layout, rows, footer):
                break
            self._widen_columns(rows, footer)
            layout = self._compute_layout()
        headings = [column.heading for column in self._columns]
        self.cells = [headings, *rows, footer] if footer else [headings, *rows]
        self.table_layout, self._has_footer, self._is_stale = layout, bool(footer), False
        self._content_key = self.get_content_key()
        return layout

    def _measure_run(self) -> None:
        self._widths = [ColumnWidth(measure_text_width(column.heading)) for column in self._columns]
        row_count, steps = self.count_rows(), self.list_sample_steps()
        for step in steps:
            row_indices = np.arange(min(row_count, _SAMPLE_ROW_COUNT))
            if step == steps[-1]:
                spread_indices = np.linspace(0, row_count - 1, len(row_indices)).astype(np.intp)
                row_indices = np.union1d(row_indices, spread_indices)
            self._widen_columns(self.format_rows(step, row_indices), self.format_footer(step))

    def _widen_columns(self, rows: list[list[str]], footer: list[str]) -> None:
        self._widths = [
            ColumnWidth(
                max([width.body, *(measure_text_width(row[index]) for row in rows)]),
                max(width.footer, measure_text_width(footer[index]) if footer else 0),
            )
            for index, width in enumerate(self._widths)
        ]

    def _has_overflow(self, layout: TableLayout, rows: list[list[str]], footer: list[str]) -> bool:
        tolerance = _MAX_GAP_OVERLAP * layout.column_gap / layout.font_size
        for index in layout.right_edges:
            width = self._widths[index]
            longest_text = max((row[index] for row in rows), key=len, default="")
            if measure_text_width(longest_text) > width.body + tolerance or (
                footer and measure_text_width(footer[index]) > max(width) + tolerance
            ):
                return True
        return False

    def _compute_layout(self) -> TableLayout:
        row_count, metrics = self.count_rows(), self.metrics
        size_range = metrics.to_pixels(MIN_TEXT_SCALE), metrics.to_pixels(MAX_TEXT_SCALE)
        scroll_bar_width = (
            0 if self.style_provider.is_figure else self.scroll_bar.sizeHint().width()
        )
        for width in (self.width(), self.width() - scroll_bar_width):
            layout = compute_table_layout(
                self._columns, self._widths, row_count, (width, self.height()), size_range
            )
            if layout.visible_row_count >= row_count:
                break
        return layout

    def _update_scroll_bar(self, layout: TableLayout) -> None:
        row_count, scroll_bar = self.count_reached_rows(), self.scroll_bar
        maximum = max(row_count - layout.visible_row_count, 0)
        if layout is self.table_layout and row_count == self._reached_row_count:
            return
        is_at_end = scroll_bar.value() == scroll_bar.maximum()
        self._is_updating = True
        scroll_bar.setRange(0, maximum)
        scroll_bar.setPageStep(layout.visible_row_count)
        if self.follows_last_row and (is_at_end or row_count != self._reached_row_count):
            scroll_bar.setValue(maximum)
        scroll_bar.setVisible(maximum > 0 and not self.style_provider.is_figure)
        self._reached_row_count, self._is_updating = row_count, False

    def _find_dirty_rect(self, layout: TableLayout, old_cells: list[list[str]]) -> QRect:
        """Return the bounding rectangle of the cells that differ from `old_cells`."""
        row_pairs = list(zip(old_cells, self.cells, strict=True))
        changed_rows = [position for position, (old, new) in enumerate(row_pairs) if old != new]
        if not changed_rows:
            return QRect()
        left = 0.0
        if not self.follows_last_row:  # otherwise whole rows change color as they are reached
            for index, right in layout.right_edges.items():
                if any(old[index] != new[index] for old, new in row_pairs):
                    break
                left = right
            # A footer may extend under the columns to its left.
            for index, right in layout.right_edges.items():
                if self._has_footer and old_cells[-1][index] != self.cells[-1][index]:
                    footer_width = self._widths[index].footer * layout.font_size
                    left = min(left, right - footer_width - layout.column_gap)
        right = max(layout.right_edges.values()) + 2
        top = layout.top + changed_rows[0] * layout.row_height
        height = (changed_rows[-1] - changed_rows[0] + 1) * layout.row_height
        return QRect(ceil(left), top, ceil(right - left), height)

    def _paint_rect(self, painter: QPainter, rect: QRect) -> None:
        layout = self.table_layout
        if layout is None or self._is_stale:
            layout = self._update_cells()
        painter.fillRect(rect, QColor(self.theme.card_color))
        painter.setFont(self.metrics.get_font(layout.font_size / self.metrics.font_size))
        columns = [item for item in layout.right_edges.items() if item[1] > rect.left()]
        for position, texts in enumerate(self.cells):
            top = layout.top + position * layout.row_height
            if top + layout.row_height <= rect.top() or top > rect.bottom():
                continue
            self._draw_row_background(painter, position, top, layout.row_height)
            painter.setPen(QColor(self._get_text_color(position)))
            baseline = round(top + layout.row_height / 2 + _BASELINE_OFFSET * layout.font_size)
            for index, right in columns:
                if text := texts[index]:
                    left = right - measure_text_width(text) * layout.font_size
                    painter.drawText(QPointF(left, baseline), text)

    def _is_footer(self, position: int) -> bool:
        return self._has_footer and position == len(self.cells) - 1

    def _draw_row_background(self, painter: QPainter, position: int, top: int, height: int) -> None:
        theme, row_index = self.theme, self.scroll_bar.value() + position - 1
        width = self.width()
        if position and not self._is_footer(position):
            if row_index == self._hovered_row_index:
                color = blend_colors(theme.card_color, theme.model_color, 0.16)
                painter.fillRect(0, top, width, height, QColor(color))
            elif position % 2 == 0:
                color = blend_colors(theme.card_color, theme.muted_color, 0.06)
                painter.fillRect(0, top, width, height, QColor(color))
        if position == 1 or self._is_footer(position):
            painter.fillRect(0, top, width, 1, QColor(theme.border_color))

    def _get_text_color(self, position: int) -> str:
        if self._is_footer(position):
            return self.theme.model_color
        is_reached = 0 < position <= self._reached_row_count - self.scroll_bar.value()
        return self.theme.text_color if is_reached else self.theme.muted_color
