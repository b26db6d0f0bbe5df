"""Intervals and repeated samples, through the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import make_dataset, make_sample, run_command

from gd_visualizer.data.generators import create_empty_dataset
from gd_visualizer.documents import edits, library
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.problems.page_specs import get_current_page, with_page
from gd_visualizer.problems.uncertainty_pages import UNCERTAINTY_PAGES


def list_page_names(driver):
    return [get_current_page(driver.scene, card).name for card in driver.scene.view.cards]


def test_the_checkbox_shows_the_band_the_profile_and_the_table(driver, get_drawn_labels):
    initial_scene = driver.scene
    driver.click_control("Intervals")
    assert "95%\xa0confidence band" in get_drawn_labels(driver.get_panel(0))
    assert "95%: [1.562, 2.005]" in get_drawn_labels(driver.get_panel(1).panels[0])
    assert driver.get_panel(3).cells[1] == ["W", "1.7832", "0.1063", "[1.5616, 2.0049]"]
    driver.click_control("Intervals")
    assert driver.scene == initial_scene
    assert "95%\xa0confidence band" not in get_drawn_labels(driver.get_panel(0))


def test_the_buttons_add_draws_and_reveal_their_pages(driver, get_drawn_labels):
    driver.click_control("3D")
    run = driver.run
    driver.click_control("Draw again")
    assert list_page_names(driver) == ["fit", "coverage", "estimates", "variances"]
    assert driver.get_card(2).readout.text == "1 sample of 22"
    assert "··· truth: this data's fit" in get_drawn_labels(driver.get_panel(0))
    driver.click_control("Formulas")
    driver.click_control("+100")
    assert driver.scene.view.draw_count == 101 and list_page_names(driver)[3] == "formulas"
    driver.click_control("1,000")
    share = driver.get_panel(1).draws.compute_coverage(0).mean()
    expected = f"{1000 * share:.0f} of 1,000 cover the truth: {share:.1%}"
    assert expected in get_drawn_labels(driver.get_panel(1))
    assert not driver.find_control("Draw again").isEnabled() and driver.run is run
    driver.click_control("Clear")
    assert list_page_names(driver) == ["fit", "contour", "curve", "formulas"]
    driver.press_keys("Ctrl+Z")
    assert driver.scene.view.draw_count == 1000


def test_a_small_gaussian_sample_shows_its_bias_and_low_coverage(launch, get_drawn_labels):
    driver = launch("exam-scores", "--draws", 1000)
    assert "expected (m − 1)/m = 0.667" in get_drawn_labels(driver.get_panel(3))
    assert "Too few rows for these intervals to reach 95%" in get_drawn_labels(driver.get_panel(1))


def test_a_draw_leaves_an_enlarged_card_that_would_not_show_it(launch, get_drawn_labels):
    driver = launch("coin-flips")
    driver.get_card(0).toggle_enlarged()
    driver.click_control("Draw again")
    assert list_page_names(driver)[1:3] == ["coverage", "estimates"]
    assert "truth 0.650" in get_drawn_labels(driver.get_panel(2))


def test_a_scene_without_a_likelihood_has_no_controls_or_pages(launch):
    driver = launch("outlier", "--intervals", "--draws", 5)
    assert list_page_names(driver)[1:3] == ["contour", "curve"]
    for _button in driver.iterate_groups():
        assert not driver.find_visible_controls("Draw again")


def iterate_edge_case_scenes():
    examples = library.load_examples()
    yield from (examples[name] for name in ("six-points", "overfitting", "penguins-features"))
    yield edits.to_line_likelihood(examples["noisy-line"], DisplaySettings())
    yield examples["noisy-line"].with_method(learning_rate=5.0)
    yield Scene(create_empty_dataset())
    for x, y in ([1], [2]), ([1, 2], [2, 5]), ([1, 2, 4], [1e90, 5e90, 2e90]):
        yield Scene(make_dataset(x, y))
    for y in [0, 0, 1, 1], [0, 1, 0, 1]:
        yield Scene(make_dataset([[1], [2], [3], [4]], y), RegressionModel(loss="logistic"))
    for name, values in (
        ("bernoulli", [1, 1, 1]),
        ("poisson", [0]),
        ("gaussian", [1e9, 1e9 + 1]),
        ("uniform", [2]),
        ("gamma", [1, 2]),
    ):
        yield edits.create_default_scene(make_sample(values), SampleModel(name))


def test_every_page_shows_finite_numbers_or_a_sentence(driver, get_drawn_labels):
    for scene in iterate_edge_case_scenes():
        scene = scene.with_view(show_intervals=True, draw_count=30)
        for page in (page for page in UNCERTAINTY_PAGES if page.applies_to(scene)):
            assert driver.session.replace_scene(with_page(scene, page)), driver.session.message
            driver.wait_until_idle()
            driver.window.grab()
            panel = driver.get_panel(page.card)
            if hasattr(panel, "cells"):
                texts = [text for row in panel.cells for text in row]
            else:
                plot = getattr(panel, "panels", [panel])[0]
                texts = [*get_drawn_labels(plot), plot.empty_state_text]
            words = " ".join(texts).split()
            assert words and not {"nan", "inf", "nan%"} & set(words), (scene.model, page.name)


def test_the_page_buttons_become_a_menu_when_they_do_not_fit(launch):
    driver = launch("noisy-line", "--intervals", "--draws", 5)
    card = driver.get_card(3)
    assert card.page_buttons["standard-errors"].isVisible() and card.menu_button.isHidden()
    card.resize(card.width() // 2, card.height())
    assert card.menu_button.isVisible()
    assert not any(button.isVisible() for button in card.page_buttons.values())
    card.menu.popup(card.mapToGlobal(card.rect().center()))
    (action,) = (action for action in card.menu.actions() if action.text() == "SE")
    position = card.menu.actionGeometry(action).center()
    QTest.mouseClick(card.menu, Qt.MouseButton.LeftButton, pos=position)
    assert list_page_names(driver)[3] == "standard-errors"


@pytest.mark.parametrize("options", [("--intervals",), ("--draws", 50)])
def test_an_exported_drawing_has_the_pages(qtbot, tmp_path, options):
    path = tmp_path / "figure.svg"
    assert run_command("export", "noisy-line", *options, "--out", path)[0] == 0
    assert "95%" in path.read_text(encoding="utf-8")
