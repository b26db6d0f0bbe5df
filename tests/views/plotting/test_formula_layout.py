from itertools import pairwise

import pytest

from gd_visualizer.model.formula import (
    list_spans,
    make_cell,
    make_current_value,
    make_numbers,
    make_tex,
    make_text,
)
from gd_visualizer.views.plotting.formula_layout import (
    LayoutConstraints,
    MeasuredPage,
    get_page_structure,
)
from gd_visualizer.views.plotting.formula_wrapping import Extent, FontSizes, split_tokens


def measure_span(span):
    return Extent(0.5 * len(span.text), 0.8, 0.2)


def make_constraints(width, height, max_size=10):
    return LayoutConstraints(width, height, FontSizes(10, 9), max_size, 40, 12)


def make_update_cell(name, operand="1.5"):
    expression = make_numbers(f"= {operand} − 0.1 × (−20) =")
    return make_cell(3, make_tex(f"{name}←rule"), expression, make_current_value("3.5"))


def list_lines(page, layout):
    spans = list_spans(page)
    return [
        " ".join(fragment.extract_span(spans).text for fragment in segment.fragments)
        for segment in layout.segments
    ]


def fit_lines(page, width, height):
    layout = MeasuredPage([page], measure_span).fit_layout(make_constraints(width, height))
    return list_lines(page, layout)


PRIORITIES = {"a": 2, "b": 0, "c": 3, "d": 1}
PAGE = [[make_cell(priority, make_tex(name))] for name, priority in PRIORITIES.items()]


@pytest.mark.parametrize(
    "height, expected_lines", [(60, "abcd"), (45, "acd"), (30, "ac"), (15, "c"), (1, "c")]
)
def test_cells_are_omitted_by_priority_and_keep_their_order(height, expected_lines):
    layout = MeasuredPage([PAGE], measure_span).fit_layout(make_constraints(200, height))
    assert "".join(list_lines(PAGE, layout)) == expected_lines
    assert layout.is_complete == (height == 60)
    assert layout.sizes.math == 10


def test_font_grows_to_fill_the_panel_without_overlapping_lines():
    layout = MeasuredPage([PAGE], measure_span).fit_layout(make_constraints(500, 170, max_size=40))
    assert layout.sizes.math == 31
    baselines = [segment.baseline for segment in layout.segments]
    assert all(lower - upper >= 31 for upper, lower in pairwise(baselines))
    assert baselines[0] >= 0.8 * 31 and baselines[-1] <= 170 - 0.2 * 31


def test_scrolling_layout_has_every_cell():
    layout = MeasuredPage([PAGE], measure_span).build_scrolling_layout(make_constraints(200, 20))
    assert list_lines(PAGE, layout) == list("abcd") and layout.height > 20


def test_equation_wraps_before_its_first_relation():
    assert fit_lines([[make_update_cell("W")]], 130, 100) == ["W←rule", "= 1.5 − 0.1 × (−20) = 3.5"]


def test_parallel_equations_wrap_together():
    page = [[make_update_cell("W", "1.234567")], [make_update_cell("b")]]
    assert fit_lines(page, 160, 100)[::2] == ["W←rule", "b←rule"]


@pytest.mark.parametrize("width", range(70, 200, 10))
def test_wrapping_preserves_the_text(width):
    page = [[make_update_cell("W"), [make_text("a sentence of several short words")]]]
    assert " ".join(fit_lines(page, width, 500)) == " ".join(s.text for s in list_spans(page))


def test_line_breaks_suit_the_widest_sample():
    narrow_page, wide_page = [[make_update_cell("W")]], [[make_update_cell("W", "1.2345678")]]
    assert get_page_structure(narrow_page) == get_page_structure(wide_page)
    assert len(fit_lines(narrow_page, 160, 100)) == 1
    measured_page = MeasuredPage([narrow_page, wide_page], measure_span)
    assert len(measured_page.fit_layout(make_constraints(160, 100)).segments) == 2


def test_indicator_takes_a_line_only_if_the_last_line_reaches_it():
    page = [[make_cell(priority, make_tex("x" * 20))] for priority in (3, 2, 1)]
    assert len(fit_lines(page, 150, 30)) == 2
    assert len(fit_lines(page, 120, 30)) == 1


def test_expression_does_not_break_inside_parentheses():
    tokens = split_tokens(make_numbers("1 − 2 × (3 + 0.9 × (−4)) ="))
    assert tokens == ["1", "− 2", "× (3 + 0.9 × (−4))", "="]


def test_a_larger_font_does_not_justify_a_break_inside_an_expression():
    page = [[make_update_cell("W")]]
    layout = MeasuredPage([page], measure_span).fit_layout(make_constraints(260, 200, max_size=30))
    assert all(line.startswith("=") for line in list_lines(page, layout)[1:])
