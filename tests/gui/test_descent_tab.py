import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication
from samples import execute_script, get_final_parameters, run_json_command
from window_driver import RIGHT, process_events

from gd_visualizer.runs import run as run_module


def test_step_keys_update_all_panels(driver):
    driver.choose_option("Data", "Six points")
    driver.press_keys("Right", "Right", "Right", "Left")
    assert driver.session.step == 2
    assert driver.window.central_widget.playback_bar.position.text == "epoch 2 / 10,000"
    driver.press_keys("End")
    assert driver.get_card(0).readout.text == "ŷ = 2.993 x + 0.030"
    assert driver.get_card(2).readout.text == "cost = 0.00017410"
    driver.press_keys("Home")
    assert driver.get_card(2).readout.text == "cost = 79.680"


def test_space_plays_to_the_end_and_stops(driver):
    driver.choose_option("Speed", "4×")
    driver.press_keys("Space")
    assert driver.session.playback.is_playing
    assert driver.wait_until(lambda: not driver.session.playback.is_playing)
    assert driver.session.step == 300


def test_demand_file_with_default_settings_matches_the_cli(driver, shared_data, get_drawn_labels):
    path = shared_data / "published/pittsburgh_demand.csv"
    driver.open_file(path)
    driver.type_text("Predict at", "72")
    driver.choose_option("Speed", "4×")
    driver.press_keys("Space")
    assert driver.wait_until(lambda: not driver.session.playback.is_playing)
    assert "72 → 1.821" in get_drawn_labels(driver.get_panel(0))
    cli_report = run_json_command("fit", path)
    assert get_final_parameters(driver.run).tolist() == [*cli_report["weights"], cli_report["bias"]]


def test_dragging_the_prediction_marker_sets_its_input(driver, get_drawn_labels):
    driver.choose_option("Data", "Peak demand")
    driver.press_keys("End")
    fit_plot = driver.get_panel(0)
    assert "72 °F → 1.821 GW" in get_drawn_labels(fit_plot)
    driver.drag_mouse(
        fit_plot, driver.map_to_pixel(fit_plot, 72, 3), driver.map_to_pixel(fit_plot, 90, 3)
    )
    assert driver.scene.view.prediction_input == pytest.approx((90,), abs=0.2)


def test_dragging_the_learning_rate_during_playback_keeps_the_view_ranges(driver):
    driver.press_keys("Space")
    slider, view_ranges = driver.find_control("Learning rate slider"), set()

    def record_view_ranges():
        driver.wait_until_idle()
        if driver.session.is_dragging:
            view_ranges.add(
                tuple(driver.get_panel(card_index).transform.view_range for card_index in (0, 1, 2))
            )

    driver.drag_mouse(
        slider,
        QPoint(slider.width() // 2, 5),
        QPoint(slider.width(), 5),
        after_move=record_view_ranges,
    )
    assert len(view_ranges) == 1
    assert driver.run.config.learning_rate > driver.run.stability_limit
    assert "diverges" in driver.status_text
    driver.click_control("Use a safe rate")
    assert driver.run.trace.outcome == "converged"


def test_a_drag_is_one_undo_step(driver):
    initial_scene, contour_plot = driver.scene, driver.get_panel(1)
    driver.drag_mouse(
        contour_plot,
        driver.map_to_pixel(contour_plot, 0, 2),
        driver.map_to_pixel(contour_plot, 2.5, 1.5),
    )
    assert driver.scene.method.start == pytest.approx((2.5, 1.5), abs=0.03)
    assert driver.session.step == 0
    dragged_scene = driver.scene
    driver.press_keys("Ctrl+Z")
    assert driver.scene == driver.session.result.scene == initial_scene
    driver.press_keys("Ctrl+Y")
    assert driver.scene == dragged_scene


def test_a_drag_releases_intermediate_workspaces(driver):
    contour_plot, workspace_refs = driver.get_panel(1), []

    def record_workspace():
        driver.wait_until_idle()
        workspace_refs.append(weakref.ref(driver.session.workspace))

    driver.drag_mouse(
        contour_plot,
        driver.map_to_pixel(contour_plot, 0, 2),
        driver.map_to_pixel(contour_plot, 1, 1),
        after_move=record_workspace,
        move_count=6,
    )
    gc.collect()
    assert [reference() for reference in workspace_refs[:4]] == [None] * 4


@pytest.mark.parametrize("standardized", [False, True])
def test_dragging_the_line_moves_the_start(driver, standardized):
    if standardized:
        driver.click_control("Standardize x")
    fit_plot = driver.get_panel(0)
    driver.drag_mouse(
        fit_plot, driver.map_to_pixel(fit_plot, 1.1, 1.92), driver.map_to_pixel(fit_plot, 1.1, 3.92)
    )
    assert driver.run.get_parameters(0) == pytest.approx([-0.8, 4.8], abs=0.06)


def test_hovering_the_contour_previews_that_line(driver):
    contour_plot, initial_image = driver.get_panel(1), driver.get_panel(0).grab().toImage()
    driver.move_mouse(contour_plot, driver.map_to_pixel(contour_plot, 1, 1))
    assert driver.session.hovered_point == pytest.approx([1, 1], abs=0.03)
    assert driver.get_panel(0).grab().toImage() != initial_image


def test_zoom_pan_and_reset(driver):
    contour_plot = driver.get_panel(1)
    initial_range, position = (
        contour_plot.transform.view_range,
        driver.map_to_pixel(contour_plot, 1, 1),
    )
    driver.scroll_wheel(contour_plot, position, 5)
    assert contour_plot.transform.view_range[0].span == pytest.approx(
        initial_range[0].span * 0.8**5
    )
    assert (driver.map_to_pixel(contour_plot, 1, 1) - position).manhattanLength() <= 3
    driver.drag_mouse(contour_plot, position, position + QPoint(40, 20), RIGHT)
    assert (
        driver.map_to_pixel(contour_plot, 1, 1) - position - QPoint(40, 20)
    ).manhattanLength() <= 3
    driver.click_control("Reset view")
    assert contour_plot.transform.view_range == initial_range


def test_the_cost_curve_labels_an_epoch_on_hover_and_seeks_on_click(driver, get_drawn_labels):
    curve_plot = driver.get_panel(2)
    driver.move_mouse(curve_plot, driver.map_to_pixel(curve_plot, 10, 1))
    assert any(text.startswith("epoch 10:") for text in get_drawn_labels(curve_plot))
    driver.click_plot(curve_plot, 10, 1)
    assert driver.session.step == 10


def test_a_perfect_fit_stays_visible_on_the_log_axis(driver, tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n2,4\n3,6\n")
    driver.open_file(tmp_path / "a.csv")
    driver.choose_option("Optimizer", "Newton")
    driver.press_keys("End")
    assert (driver.get_card(0).readout.text, driver.get_card(2).readout.text) == (
        "ŷ = 2.000 x + 0.000",
        "cost = 0",
    )
    curve_plot = driver.get_panel(2)
    assert curve_plot.grab().toImage().pixelColor(driver.map_to_pixel(curve_plot, 1, 0)) == QColor(
        curve_plot.theme.model_color
    )


def test_an_invalid_setting_leaves_the_scene_unchanged(driver):
    initial_scene = driver.scene
    driver.type_text("Learning rate", "fast")
    assert (driver.scene, driver.status_text) == (initial_scene, "“fast” is not a number.")
    assert driver.find_control("Learning rate").text() == "0.2"
    driver.type_text("Learning rate", "1e30")
    assert "above the limit" in driver.status_text


def test_advanced_settings_apply(driver):
    driver.type_text("Epochs", "7")
    driver.type_text("Start", "-1, 2")
    driver.choose_option("Cost", "1/2 ")
    driver.type_text("Learning rate", "0.001")
    x, y = driver.scene.data.to_matrix().T
    assert driver.run.trace.last_step == 7
    assert driver.run.trace.costs[0] == pytest.approx(((2 - x - y) ** 2).sum() / 2)
    driver.click_control("Random")
    assert driver.run.get_axis_point(0) == pytest.approx(
        np.random.default_rng(0).standard_normal(2)
    )
    driver.click_control("Zeros")
    assert driver.run.get_axis_point(0).tolist() == [0, 0]


def test_pinned_runs_are_labeled_limited_and_removable(driver, get_drawn_labels):
    driver.choose_option("Data", "Six points")
    for learning_rate in ("0.06", "0.063"):
        driver.press_keys("P")
        driver.type_text("Learning rate", learning_rate)
    legend = driver.window.central_widget.panel_grid.legend
    assert legend.list_labels() == ["α = 0.063 (current)", "α = 0.001", "α = 0.06"]
    assert legend.geometry().bottom() < driver.get_card(0).geometry().top()
    assert {"α = 0.001", "α = 0.06", "α = 0.063"} <= set(get_drawn_labels(driver.get_panel(2)))
    for digit in range(1, 6):
        driver.type_text("Learning rate", f"0.00{digit}5")
        driver.press_keys("P")
    assert (len(driver.scene.pins), "Six runs" in driver.status_text) == (6, True)
    driver.click_control("Remove this pinned run")
    assert driver.scene.pins[0].method.learning_rate == 0.06


def test_a_click_on_the_sweep_sets_the_learning_rate(driver):
    driver.get_card(2).menu.aboutToShow.emit()
    driver.get_card(2).menu.actions()[1].trigger()
    driver.wait_until_idle()
    driver.click_plot(driver.get_panel(2), 0.02, 1)
    assert driver.scene.method.learning_rate == pytest.approx(0.02, rel=0.06)


def test_rows_log_and_code_pages(driver):
    driver.press_keys("End")
    driver.click_control("Rows")
    rows_panel = driver.get_panel(3)
    layout = rows_panel.table_layout
    driver.move_mouse(rows_panel, QPoint(50, int(layout.top + layout.row_height * 3.5)))
    assert driver.session.highlighted_row_index == 2
    driver.click_control("Log")
    driver.click_control("Copy as text")
    last_row_cells = QApplication.clipboard().text().splitlines()[-1].split("\t")
    assert list(map(float, last_row_cells)) == [
        300,
        driver.run.trace.costs[-1],
        *get_final_parameters(driver.run),
    ]
    driver.click_control("Code")
    assert execute_script(driver.get_panel(3).editor.toPlainText()) == pytest.approx(
        get_final_parameters(driver.run)
    )


def test_batches_step_one_at_a_time(driver):
    driver.choose_option("Batch size", "8 rows")
    driver.press_keys("Right", "Right", "Right", "Right")
    assert driver.window.central_widget.playback_bar.position.text.endswith("batch 2")
    fit_plot, row_index = driver.get_panel(0), driver.run.config.get_batch(4)[0]
    pixel_color = (
        fit_plot.grab()
        .toImage()
        .pixelColor(driver.map_to_pixel(fit_plot, *driver.scene.data.to_matrix()[row_index]))
    )
    assert pixel_color == QColor(fit_plot.theme.model_color)


def test_the_surface_rotates_and_maximizes(driver):
    driver.click_control("3D")
    driver.press_keys("2")
    surface = driver.get_panel(1)
    assert surface.width() > 0.9 * driver.window.central_widget.panel_grid.width()
    initial_image = surface.grab().toImage()
    driver.drag_mouse(surface, QPoint(300, 200), QPoint(400, 220))
    assert surface.grab().toImage() != initial_image
    driver.press_keys("Esc")
    assert driver.get_card(0).isVisible()


def test_several_features(driver, get_drawn_labels):
    driver.choose_option("Data", "Penguins: three")
    driver.type_text("Predict at", "200, 45, 17")
    driver.press_keys("End")
    assert "200 mm, 45 mm, 17 mm → 4157 g" in get_drawn_labels(driver.get_panel(0))
    assert any("projection" in text for text in get_drawn_labels(driver.get_panel(1)))
    driver.choose_option("Up", "W₂")
    assert driver.get_card(1).title.text == "Cost over (W₁′, W₂′)"


def test_a_long_run_shows_progress_and_a_new_request_cancels_it(driver, tmp_path):
    driver.choose_option("Optimizer", "Adam")
    driver.session.update_scene(driver.scene.with_method(epochs=5_000_000))
    assert driver.wait_until(lambda: driver.run.trace.last_step > 1000)
    assert driver.window.central_widget.status.progress.isVisible()
    driver.type_text("Epochs", "12")
    assert (
        driver.run.trace.last_step,
        driver.window.central_widget.status.progress.isVisible(),
    ) == (12, False)


def test_closing_during_a_run(driver):
    driver.session.update_scene(driver.scene.with_method(optimizer="adam", epochs=5_000_000))
    assert driver.wait_until(lambda: driver.run.trace.outcome == "running")
    assert driver.window.close()  # the launch fixture asserts that no thread is still running
    process_events()


def test_an_error_in_the_worker_reaches_the_status_line(driver, monkeypatch, caplog):
    def raise_error(config):
        raise ArithmeticError("injected failure")

    monkeypatch.setattr(run_module, "iterate_descent", raise_error)
    driver.type_text("Learning rate", "0.1")
    assert "injected failure" in driver.status_text
    monkeypatch.undo()
    caplog.clear()
    driver.type_text("Learning rate", "0.2")
    assert driver.run.config.learning_rate == 0.2


def test_changing_tab_ends_a_drag(driver):
    fit_plot = driver.get_panel(0)
    center = fit_plot.rect().center()
    driver.drag_mouse(
        fit_plot, center, center * 1.2, after_move=lambda: driver.press_keys("Ctrl+2")
    )
    assert driver.scene.tab == "likelihood" and not driver.session.is_dragging


def test_a_start_near_the_optimum_stays_under_the_mouse(driver):
    initial_range = driver.get_panel(1).transform.view_range
    driver.click_plot(driver.get_panel(1), 1.5, 1.0)
    assert driver.scene.method.start == pytest.approx((1.5, 1.0), abs=0.03)
    assert driver.get_panel(1).transform.view_range == initial_range
