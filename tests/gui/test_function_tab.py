import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.problems.page_specs import list_pages, with_page


def type_function(driver, text):
    driver.type_text("Function", text, press_enter=False)


def list_formula_texts(driver):
    return [positioned.span.text for positioned in driver.get_panel(3).visible_spans]


@pytest.fixture
def driver(launch):
    driver = launch()
    driver.press_keys("Ctrl+3")
    return driver


def test_the_picture_follows_the_typing_and_an_error_keeps_the_last_one(driver):
    type_function(driver, "x^2 + 10y^2")
    assert driver.run.problem.list_symbols() == ["x", "y"]
    assert "20 y" in " ".join(list_formula_texts(driver))
    field = driver.find_control("Function")
    QTest.keyClicks(field, " + )")
    driver.wait_until_idle()
    assert driver.run.problem.model.expression.strip() == "x^2 + 10y^2"
    assert "15" in driver.status_text
    labels = [label.text() for label in driver.window.findChildren(QLabel) if label.isVisible()]
    assert any(text.endswith("+ ▸)") for text in labels)
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert field.selectedText() == ")"

    QTest.keyClicks(field, "x")
    QTest.keyClick(field, Qt.Key.Key_Return)
    driver.wait_until_idle()
    assert driver.run.trace.thetas[-1] == pytest.approx([-0.5, 0], abs=1e-7)
    driver.press_keys("Ctrl+Z")
    assert field.text() == "x^4 - 2x^2 + 0.3x"


def test_a_click_on_the_graph_moves_the_start_into_the_other_well(driver):
    assert "a lower one" in driver.status_text
    driver.click_plot(driver.get_panel(0), -0.4, 0)
    assert driver.run.trace.thetas[-1] == pytest.approx([-1.0356], abs=1e-4)
    assert "a lower one" not in driver.status_text


def test_a_click_outside_the_domain_changes_nothing(driver):
    type_function(driver, "x ln x")
    scene = driver.scene
    driver.click_plot(driver.get_panel(0), -1, 0.5)
    assert driver.scene == scene


@pytest.mark.parametrize("source", ["ravine", "noisy-line", "exam-scores"])
def test_a_race_runs_every_optimizer_from_the_dragged_start(launch, source):
    driver = launch(source)
    driver.press_keys("O")
    contour_plot = driver.get_panel(1)
    center = contour_plot.transform.rect.center()
    driver.click_plot(
        contour_plot, *contour_plot.transform.to_data(np.array([center.x() - 40, center.y() - 30]))
    )
    runs = [compared_run.run for compared_run in driver.session.result.compared_runs]
    assert np.array([run.get_parameters(0) for run in runs]) == pytest.approx(
        np.tile(driver.scene.method.start, (7, 1))
    )
    assert len(set(driver.window.central_widget.panel_grid.legend.list_labels())) == 7
    rows = driver.get_panel(3).format_rows(0, np.arange(7))
    assert [row[2] for row in rows] == [f"{run.trace.last_step:,}" for run in runs]
    outcomes = [row[-1].replace("minimum", "converged") for row in rows]
    assert outcomes == [run.trace.outcome for run in runs]
    driver.click_control("Race all")
    assert driver.session.result.pins == ()


def test_basins_are_computed_in_the_background_and_color_each_minimum(launch, get_drawn_labels):
    driver = launch("himmelblau")
    contour_plot = driver.get_panel(1)
    driver.click_control("Basins")
    assert "Computing the basins…" not in get_drawn_labels(contour_plot)
    image = contour_plot.grab().toImage()
    points = (3.9, 2.8), (-3.6, 3.9), (-4.5, -4), (4.4, -2.7)
    hues = {
        image.pixelColor(driver.map_to_pixel(contour_plot, *point)).hue() // 15 for point in points
    }
    assert len(hues) == 4


def test_the_parts_of_a_step_are_labeled(launch, get_drawn_labels):
    driver = launch("ravine", "--optimizer", "momentum", "--at", 3)
    driver.click_control("Step parts")
    assert {"−gradient", "momentum"} <= set(get_drawn_labels(driver.get_panel(1)))


@pytest.mark.parametrize(
    "expression",
    ["1/x", "tan(x)", "x - x", "sqrt(x y)", "exp(x^2 + y^2)^9", "sign(x) + |y|", "sin(50x y)"],
)
def test_every_page_draws_an_awkward_function(driver, expression):
    QApplication.clipboard().setText(expression)
    field = driver.find_control("Function")
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    driver.wait_until_idle()
    scene = driver.scene.with_view(epoch=3, show_gradient_field=True, show_step_parts=True)
    assert driver.run.problem.model.expression == expression
    for page in (page for card in ALL_CARDS for page in list_pages(scene, card)):
        driver.session.update_scene(with_page(scene, page))
        driver.wait_until_idle()
        driver.session.playback.pause_at_fraction(1)
        assert not driver.window.grab().isNull()
    assert not driver.session.message_is_error or not driver.session.message


def test_pasted_data_opens_on_the_first_tab(driver):
    QApplication.clipboard().setText("x,y\n1,2\n2,4\n3,7\n")
    driver.trigger_command("paste")
    assert (driver.scene.tab, driver.scene.data.row_count) == ("descent", 3)
