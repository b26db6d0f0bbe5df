"""What the built-in lessons show, and how a new user reaches them."""

import re

import numpy as np
import pytest
from formula_text import join_formulas
from PySide6.QtGui import QColor, QImage

from gd_visualizer.documents.library import LESSONS


def present_scene(driver, lesson_name, title_prefix):
    driver.trigger_command(lesson_name)
    while not driver.session.workspace.slide.title.startswith(title_prefix):
        index = driver.session.workspace.index
        driver.press_keys("PgDown")
        assert driver.session.workspace.index > index, f"no title starts with {title_prefix!r}"
    driver.press_keys("Shift+F5")


def test_the_log_derivation_shows_the_estimate_only_with_the_answer(driver):
    present_scene(driver, "maximum-likelihood", "Must we work")
    driver.press_keys(*["PgDown"] * 4)
    panel = driver.get_panel(3)
    assert driver.wait_until(lambda: panel.visible_line_indices == range(5))
    assert "81.67" not in repr(panel.visible_spans)
    driver.press_keys("A")
    assert driver.wait_until(lambda: "81.67" in repr(panel.visible_spans), 10)


def test_the_map_estimate_is_the_slope_of_the_line(driver, get_drawn_labels):
    present_scene(driver, "overfitting-and-priors", "Is a penalty")
    assert "1.470 x" in driver.get_card(0).readout.text
    assert "Ridge: MAP = 1.470" in get_drawn_labels(driver.get_panel(1))
    driver.press_keys("C")
    driver.click_control("Standardize x")
    assert "1.621 x" in driver.get_card(0).readout.text
    assert "Ridge: MAP = 1.110" in get_drawn_labels(driver.get_panel(1))
    assert re.search(
        r"= 1\.11\d* / 0\.68\d* = 1\.621", join_formulas(driver.get_panel(3).build_page(0))
    )


def test_the_scene_on_the_divisor_shows_the_variances(driver):
    present_scene(driver, "overfitting-and-priors", "Why divide")
    (card_index,) = driver.scene.view.cards
    assert driver.get_card(card_index).title.text == "Estimates of σ²"


@pytest.mark.parametrize("width", [1366, 1024, 700])
def test_the_first_run_banner_offers_every_lesson(driver, width):
    driver.window.resize(width, 768)
    driver.wait_until_idle()
    banner = driver.window.central_widget.banner
    buttons = [driver.find_control(title, banner) for title in LESSONS.values()]
    assert driver.window.width() == width
    for button in buttons:
        assert button.width() >= button.sizeHint().width()
        assert button.visibleRegion().boundingRect() == button.rect()
        assert sum(button.geometry().intersects(other.geometry()) for other in buttons) == 1
    driver.click_control("Classification", banner)
    assert banner.title.text().startswith("Why not fit") and not buttons[0].isVisible()


@pytest.mark.parametrize(
    "lesson_name, title_prefix, expected_prefix",
    [
        ("gradient-descent", "What was the recipe", "Newton's method reaches the optimum"),
        ("optimizers", "Noise escapes", "The noise keeps the run moving"),
        ("optimizers", "How does a noisy", "The schedule shrinks the noisy steps"),
    ],
)
def test_the_status_line_agrees_with_the_scene(driver, lesson_name, title_prefix, expected_prefix):
    present_scene(driver, lesson_name, title_prefix)
    driver.press_keys("End")
    assert driver.status_text.startswith(expected_prefix)


def test_each_velocity_is_named_after_its_variable(driver):
    present_scene(driver, "optimizers", "What does momentum")
    text = join_formulas(driver.get_panel(3).build_page(driver.session.step))
    assert "v_{x}" in text and "v_{y}" in text


def count_pixels(widget, color):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(color).rgb()).sum())


def test_the_star_is_visible_around_the_markers_of_a_finished_race(driver):
    present_scene(driver, "optimizers", "Which optimizer")
    plot, pixel_counts = driver.get_panel(1), []
    for key in ("Home", "End"):
        driver.press_keys(key)
        pixel_counts.append(count_pixels(plot, plot.theme.optimum_color))
    assert pixel_counts[0] > pixel_counts[1] > 0.25 * pixel_counts[0]


def test_no_starting_guess_stands_beside_the_coin_question(driver):
    present_scene(driver, "maximum-likelihood", "Is this coin fair")
    assert driver.get_card(0).readout.text == ""
    driver.press_keys("PgDown")
    assert driver.get_card(0).readout.text.startswith("φ = ")
