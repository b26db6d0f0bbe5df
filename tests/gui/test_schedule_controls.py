"""The Schedule box, the Noise entry and the plot of the rate by epoch."""

from gd_visualizer.common.number_format import format_number
from gd_visualizer.documents.function_edits import create_function_scene
from gd_visualizer.problems.page_specs import PAGE_SPECS, with_page


def list_visible_names(driver):
    names = "Half-life", "Noise", "Seed", "Batch size"
    return {
        name
        for _button in driver.iterate_groups()
        for name in names
        if driver.find_visible_controls(name)
    }


def test_the_schedule_box_selects_a_schedule_or_a_line_search(driver):
    assert list_visible_names(driver) == {"Batch size"}
    driver.choose_option("Schedule", "Step decay")
    driver.type_text("Half-life", "4")
    assert (driver.run.schedule_name, driver.run.config.half_life) == ("step", 4)
    driver.choose_option("Schedule", "Exact line search")
    assert (driver.run.schedule_name, driver.run.line_search_name) == ("constant", "exact")
    assert "Half-life" not in list_visible_names(driver)
    driver.choose_option("Batch size", "One row per step")
    assert "exact gradient" in driver.status_text and driver.run.config.batch_size is None
    driver.choose_option("Schedule", "Auto")
    assert driver.run.config.has_constant_rate


def test_the_plot_reads_out_the_rate_that_was_taken(driver):
    page = next(page for page in PAGE_SPECS if page.name == "schedule")
    driver.session.update_scene(with_page(driver.scene, page))
    driver.choose_option("Schedule", "Cosine decay")
    driver.press_keys("P")
    driver.choose_option("Schedule", "Backtracking")
    driver.type_epoch("1")
    plot, rate = driver.get_panel(2), driver.run.trace.get_learning_rate(1)
    assert plot.get_readout() == f"α = {format_number(rate, 4, trim=False)}"
    assert len(plot.trajectories) == 2


def test_a_function_has_noise_instead_of_batches(driver):
    driver.session.replace_scene(create_function_scene("x^2 + y^2"))
    driver.wait_until_idle()
    assert list_visible_names(driver) == {"Noise"}
    driver.type_text("Noise", "0.2")
    assert driver.run.config.noise == 0.2
    assert list_visible_names(driver) == {"Noise", "Seed"}
