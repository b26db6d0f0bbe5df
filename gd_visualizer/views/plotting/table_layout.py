"""Chooses the columns, font size and row height with which a table fills a panel. Uses no Qt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

# In ems.
MIN_COLUMN_GAP, _PREFERRED_COLUMN_GAP, _MIN_MARGIN = 1.0, 1.15, 0.35
_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT = 1.5, 4.0
# A longer table scrolls, so its font is sized for this many rows.
_MAX_FITTED_ROW_COUNT = 12


class Column(NamedTuple):
    """Columns of low `priority` are omitted first. An ellipsis column is shown only if any is."""

    heading: str
    priority: int
    is_ellipsis: bool = False


class ColumnWidth(NamedTuple):
    """In ems. A footer may extend under the columns to its left that have none."""

    body: float
    footer: float = 0.0


@dataclass(frozen=True)
class TableLayout:
    """Positions are in pixels. The header starts at `top`; the rows and the footer follow it."""

    font_size: int
    right_edges: dict[int, float]  # by the index of each visible column
    column_gap: float
    top: int
    row_height: int
    visible_row_count: int


def compute_table_layout(
    columns: Sequence[Column],
    widths: Sequence[ColumnWidth],
    row_count: int,
    panel_size: tuple[float, float],
    font_size_range: tuple[int, int],
) -> TableLayout:
    """Return the layout of `row_count` rows, for a panel and (min, max) font size in pixels."""
    (width, height), (min_font_size, max_font_size) = panel_size, font_size_range
    indices = _select_columns(columns, widths, width / min_font_size)
    visible_widths = [widths[index] for index in indices]
    fixed_row_count = 1 + any(column_width.footer for column_width in widths)

    size_for_width = width / _compute_total_width(visible_widths, _PREFERRED_COLUMN_GAP)
    fitted_row_count = min(row_count, _MAX_FITTED_ROW_COUNT) + fixed_row_count
    size_for_height = height // fitted_row_count / _MIN_ROW_HEIGHT
    font_size = max(int(min(size_for_width, size_for_height, max_font_size)), min_font_size)

    row_capacity = int(height / (_MIN_ROW_HEIGHT * font_size)) - fixed_row_count
    visible_row_count = max(min(row_count, row_capacity), 1)
    total_row_count = visible_row_count + fixed_row_count
    row_height = int(max(min(height / total_row_count, _MAX_ROW_HEIGHT * font_size), font_size))
    top = max(int(height - row_height * total_row_count) // 2, 0)

    # Each column gets an equal part of the unused width, half on either side.
    unused_width = width - _compute_total_width(visible_widths, MIN_COLUMN_GAP) * font_size
    padding = max(unused_width, 0) / len(indices)
    right_edges = {
        index: (_MIN_MARGIN + edge) * font_size + (position + 0.5) * padding
        for position, (index, edge) in enumerate(
            zip(indices, _compute_right_edges(visible_widths, MIN_COLUMN_GAP), strict=True)
        )
    }
    column_gap = MIN_COLUMN_GAP * font_size + padding
    return TableLayout(font_size, right_edges, column_gap, top, row_height, visible_row_count)


def _select_columns(
    columns: Sequence[Column], widths: Sequence[ColumnWidth], max_width: float
) -> list[int]:
    """Return the indices of the most important columns that fit in `max_width` ems; at least 1."""
    ellipsis_indices = [index for index, column in enumerate(columns) if column.is_ellipsis]
    ranked_indices = sorted(
        (index for index, column in enumerate(columns) if not column.is_ellipsis),
        key=lambda index: -columns[index].priority,
    )
    for count in range(len(ranked_indices), 1, -1):
        is_complete = count == len(ranked_indices)
        indices = sorted(ranked_indices[:count] + ([] if is_complete else ellipsis_indices))
        if _compute_total_width([widths[index] for index in indices], MIN_COLUMN_GAP) <= max_width:
            return indices
    return ranked_indices[:1]


def _compute_right_edges(widths: Sequence[ColumnWidth], gap: float) -> list[float]:
    edges, body_left, footer_left = [], 0.0, 0.0
    for width in widths:
        edges.append(max(body_left + width.body, footer_left + width.footer))
        body_left = edges[-1] + gap
        if width.footer:
            footer_left = body_left
    return edges


def _compute_total_width(widths: Sequence[ColumnWidth], gap: float) -> float:
    return _compute_right_edges(widths, gap)[-1] + 2 * _MIN_MARGIN
