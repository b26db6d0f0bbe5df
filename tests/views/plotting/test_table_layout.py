from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_visualizer.views.plotting.table_layout import (
    MIN_COLUMN_GAP,
    Column,
    ColumnWidth,
    compute_table_layout,
)

COLUMNS = [Column("a", 0), Column("b", 3), Column("c", 1), Column("d", 2)]
WIDTHS = [ColumnWidth(4)] * 4
FONT_SIZE_RANGE = 10, 30


@given(st.integers(50, 2000), st.integers(40, 1200), st.integers(1, 500))
def test_layout_fits_the_panel_with_gaps_between_columns(width, height, row_count):
    layout = compute_table_layout(COLUMNS, WIDTHS, row_count, (width, height), FONT_SIZE_RANGE)
    size, edges = layout.font_size, list(layout.right_edges.values())
    assert 10 <= size <= 30
    assert edges[0] >= 4 * size and edges[-1] <= width
    assert all(b - a >= (4 + MIN_COLUMN_GAP) * size - 1e-6 for a, b in pairwise(edges))
    assert layout.top + (layout.visible_row_count + 1) * layout.row_height <= height


@pytest.mark.parametrize(
    "width, expected_indices", [(200, [0, 1, 2, 3]), (150, [1, 2, 3]), (100, [1, 3]), (20, [1])]
)
def test_columns_are_omitted_by_priority(width, expected_indices):
    layout = compute_table_layout(COLUMNS, WIDTHS, 3, (width, 100), FONT_SIZE_RANGE)
    assert list(layout.right_edges) == expected_indices


@pytest.mark.parametrize("width, expected_indices", [(200, [0, 1, 2, 3]), (170, [1, 2, 3, 4])])
def test_ellipsis_is_shown_only_if_a_column_is_omitted(width, expected_indices):
    columns, widths = [*COLUMNS, Column("…", 0, is_ellipsis=True)], [*WIDTHS, ColumnWidth(1)]
    layout = compute_table_layout(columns, widths, 3, (width, 100), FONT_SIZE_RANGE)
    assert list(layout.right_edges) == expected_indices


def test_short_table_fills_a_large_panel():
    layout = compute_table_layout(COLUMNS, WIDTHS, 6, (1100, 540), FONT_SIZE_RANGE)
    assert layout.font_size == 30 and 7 * layout.row_height > 0.95 * 540


def test_footer_extends_under_columns_that_have_none():
    widths = [ColumnWidth(4), ColumnWidth(4, footer=9), ColumnWidth(4), ColumnWidth(4, footer=9)]
    assert len(compute_table_layout(COLUMNS, widths, 3, (200, 100), (10, 10)).right_edges) == 4
