"""Derivations and the product of the bells' heights, through the window and in figures."""

import re

import pytest
from displayed_text import evaluate_expression
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from samples import make_dataset
from scipy import stats
from window_driver import process_events

from gd_visualizer.documents.library import load_examples
from gd_visualizer.model.models import LineModel
from gd_visualizer.model.scene import ALL_CARDS, Scene
from gd_visualizer.problems.derivation_pages import DERIVATION_SPECS
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.runs.result import compute_result
from gd_visualizer.views.export.figure import Figure, RenderOptions


def open_derivation(driver, name):
    driver.trigger_command(name)
    panel = driver.get_panel(3)
    driver.wait_until(lambda: panel.visible_spans)
    return panel


def click_panel(panel, button=Qt.MouseButton.LeftButton):
    QTest.mouseClick(panel, button)
    process_events()


def test_a_click_reveals_a_line_without_moving_the_others(driver):
    assert not driver.get_card(3).page_buttons["derive-gradient"].isVisible()
    panel = open_derivation(driver, "derive-gradient")
    assert driver.scene.view.cards == (3,)
    for line_count in range(1, 7):
        assert panel.visible_line_indices == range(line_count)
        spans = panel.visible_spans
        click_panel(panel)
        assert panel.visible_spans[: len(spans)] == spans != panel.visible_spans
    click_panel(panel)
    assert panel.visible_line_indices == range(7)
    click_panel(panel, Qt.MouseButton.RightButton)
    assert panel.visible_line_indices == range(6)


def test_the_menu_enables_only_the_valid_derivations(driver):
    menu_bar = driver.window.menu_bar
    menu_bar.refresh()
    is_enabled = [menu_bar.actions_by_name[spec.name].isEnabled() for spec in DERIVATION_SPECS]
    assert is_enabled == [True] * 4 + [False] * 2


def test_the_numbers_follow_playback(driver):
    panel = open_derivation(driver, "derive-bias")
    layout = panel.page_layout
    costs = []
    for epoch in (0, 3):
        driver.type_epoch(str(epoch))
        [text] = [s.span.text for s in panel.visible_spans if s.span.kind == "current_value"]
        costs.append(evaluate_expression(text))
    assert costs == pytest.approx(driver.run.trace.costs[[0, 3]], rel=1e-4)
    assert panel.page_layout is layout


def test_a_small_card_keeps_the_newest_line_in_view(driver):
    panel = open_derivation(driver, "derive-gradient")
    panel.session.update_scene(driver.scene.with_view(cards=ALL_CARDS))
    driver.wait_until_idle()
    for _click in range(6):
        click_panel(panel)
    indices = panel.visible_line_indices
    assert indices.start > 0 and indices.stop == 7
    driver.scroll_wheel(panel, QPoint(20, 20), 1)
    assert panel.visible_line_indices.stop == 6
    assert panel.session.revealed_line_count == 7


@pytest.mark.parametrize("size", [(720, 900), (1024, 768)])
@pytest.mark.parametrize("spec", DERIVATION_SPECS, ids=lambda spec: spec.name)
def test_a_figure_shows_every_line_at_a_readable_size(qtbot, spec, size):
    scene = next(filter(spec.is_valid_for, load_examples().values()))
    scene = scene.with_view(pages=(spec.name,), cards=(3,))
    figure = Figure(compute_result(scene), RenderOptions(size))
    qtbot.addWidget(figure)
    image, panel = figure.render_image(), figure.panel_grid.cards[3].panel
    assert panel.visible_line_indices == range(count_lines(scene))
    assert panel.page_layout.sizes.math >= 22
    assert all(span.x_scale > 0.87 for span in panel.visible_spans)
    figure.session.set_revealed_line_count(2)
    assert figure.render_image() != image and panel.visible_line_indices == range(2)
    assert figure.render_vectors(".pdf").startswith(b"%PDF")


def test_the_bells_show_the_product_of_their_heights(driver, get_drawn_labels):
    x, y = [1, 2, 3, 4, 5], [1.2, 1.9, 3.4, 3.7, 5.5]
    scene = Scene(make_dataset(x, y), LineModel()).with_method(start=(0.8, 0.3), standardize=False)
    driver.get_panel(0).session.update_scene(scene)
    driver.wait_until_idle()
    driver.type_epoch("0")
    residuals = [0.8 * a + 0.3 - b for a, b in zip(x, y, strict=True)]
    heights = stats.norm.pdf(residuals, scale=(sum(r * r for r in residuals) / 5) ** 0.5)
    [label] = [text for text in get_drawn_labels(driver.get_panel(0)) if text.startswith("L")]
    numbers = [float(text) for text in re.findall(r"[\d.]+", label)]
    assert numbers == pytest.approx([*heights[:3], heights.prod()], rel=5e-3)


def test_the_general_problem_is_typeset_for_a_cost_without_a_factor(driver):
    driver.choose_option("Cost", "1 · Σ")
    panel = open_derivation(driver, "derive-general")
    for _click in range(count_lines(driver.scene)):
        click_panel(panel)
    assert driver.scene.model.cost == "sse"
    assert panel.visible_line_indices.stop == count_lines(driver.scene)
    assert not driver.session.message
