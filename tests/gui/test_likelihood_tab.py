import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from samples import get_final_parameters
from window_driver import LEFT, RIGHT

from gd_visualizer.model.formula import list_spans


@pytest.fixture
def driver(driver):
    driver.click_control("Maximum likelihood")
    return driver


def get_sample_values(driver):
    return driver.scene.data.target.values.tolist()


def get_footer(driver):
    return driver.get_panel(3).format_footer(driver.session.step)


def list_page_texts(panel):
    return [span.text for span in list_spans(panel.build_page(panel.session.step))]


def test_final_estimate_and_closed_form_toggle(driver):
    driver.press_keys("End")
    assert driver.get_card(0).readout.text == "μ = 81.67,  σ = 6.236"
    assert get_footer(driver)[3:] == ["L = 5.842×10⁻⁵", "", "ℓ = −9.7479"]
    driver.click_control("Formulas")
    assert "7.638" not in list_page_texts(driver.get_panel(3))
    driver.click_control("Answer")
    assert {"81.67", "6.236", "7.638"} <= set(list_page_texts(driver.get_panel(3)))


def test_dragging_the_density_curve_sets_the_start(driver):
    density_plot, (mu, sigma) = driver.get_panel(0), driver.run.get_axis_point(0)
    driver.drag_mouse(
        density_plot,
        driver.map_to_pixel(density_plot, mu, 0.04),
        driver.map_to_pixel(density_plot, mu + 10, 0.08),
    )
    assert driver.run.get_axis_point(0) == pytest.approx([mu + 10, sigma / 2], rel=0.02)


def test_observations_are_dragged_added_and_removed(driver):
    density_plot = driver.get_panel(0)
    driver.drag_mouse(
        density_plot,
        driver.map_to_pixel(density_plot, 90, 0),
        driver.map_to_pixel(density_plot, 95, 0),
    )
    driver.click_plot(density_plot, 70, 0)
    driver.click_plot(density_plot, 80, 0, RIGHT)
    assert get_sample_values(driver) == pytest.approx([75, 95, 70], abs=0.3)
    assert get_final_parameters(driver.run) == pytest.approx(
        [np.mean(get_sample_values(driver)), np.std(get_sample_values(driver))]
    )


@pytest.mark.parametrize(
    "input_text, expected_fragment", [("5, 5, 5", "identical"), ("5", "single"), ("a", "“a”")]
)
def test_invalid_values_report_the_cause(driver, input_text, expected_fragment):
    driver.type_text("Values", input_text)
    assert (expected_fragment in driver.status_text, get_sample_values(driver)) == (
        True,
        [75, 80, 90],
    )


def test_coin_flips_are_edited_and_fitted(driver, get_drawn_labels):
    driver.choose_option("Data", "Coin flips")
    driver.type_text("Values", "HHTHT")
    coin_plot = driver.get_panel(0)
    QTest.mouseClick(coin_plot, LEFT, pos=QPointF(*coin_plot.compute_layout()[0][2]).toPoint())
    driver.press_keys("End")
    assert (get_sample_values(driver), driver.get_card(0).title.text) == (
        [1, 1, 1, 1, 0],
        "Heads: 4 of 5",
    )
    likelihood_plot = driver.get_panel(1).panels[1]
    assert "dℓ/dφ = 0.000" in get_drawn_labels(likelihood_plot)
    driver.click_plot(likelihood_plot, 0.5, likelihood_plot.transform.view_range[1].high - 0.1)
    assert driver.run.get_axis_point(0) == pytest.approx([0.5], abs=0.01)
    driver.type_text("Values", "1 2 0")
    assert "is 2" in driver.status_text
    driver.click_control("Toss 100")
    assert (get_sample_values(driver)[:5], len(get_sample_values(driver))) == ([1, 1, 1, 1, 0], 105)


def test_likelihood_underflows_for_a_large_sample(driver, get_drawn_labels):
    driver.type_text("Draw a sample", "20")
    assert get_footer(driver)[3] != "L = 0"
    initial_values = get_sample_values(driver)
    slider = driver.find_control("Sample size")
    driver.drag_mouse(slider, QPoint(slider.width() // 2, 5), QPoint(slider.width(), 5))
    assert (len(get_sample_values(driver)), get_sample_values(driver)[:20]) == (
        100_000,
        initial_values,
    )
    driver.session.update_scene(driver.scene.with_view(pages=("why-logs",)))
    driver.press_keys("End")
    assert get_footer(driver)[3] == "L = 0"
    assert "the sum of logs carries on" in get_drawn_labels(driver.get_panel(2))
    assert get_final_parameters(driver.run) == pytest.approx([70, 10], abs=0.1)


def test_line_likelihood_uses_the_descent_tab_data(driver):
    driver.choose_option("Data", "The first tab's line")
    driver.press_keys("End")
    assert "0.10594" in list_page_texts(driver.get_panel(3))
    driver.press_keys("Ctrl+1")
    driver.choose_option("Data", "Six points")
    driver.press_keys("Ctrl+2")
    assert driver.run.problem.exact_solution == pytest.approx([3, 0])


def test_a_file_column_loads_as_a_sample(driver, tmp_path):
    (tmp_path / "a.csv").write_text("id,goals\n1,2\n2,0\n3,4\n")
    driver.choose_option("Distribution", "Poisson")
    driver.open_file(tmp_path / "a.csv")
    assert (driver.scene.model.distribution, get_final_parameters(driver.run)) == (
        "poisson",
        pytest.approx([2]),
    )


def test_poisson_peak_is_in_range_for_overdispersed_counts(driver):
    driver.trigger_command("likelihood")
    driver.choose_option("Data", "Goals")
    driver.type_text("Values", "3, 900000000, 17")
    assert driver.get_panel(0).transform.view_range[1].high > 2e-5  # the peak, 1/√(2πλ)


def test_no_density_is_previewed_where_sigma_is_negative(driver):
    driver.trigger_command("likelihood")
    driver.press_keys("X", "X", "X")
    contour_plot = driver.get_panel(1)
    driver.move_mouse(contour_plot, driver.map_to_pixel(contour_plot, 80, 9))
    assert driver.session.hovered_point is not None
    driver.move_mouse(contour_plot, driver.map_to_pixel(contour_plot, 80, -5))
    assert driver.session.hovered_point is None
