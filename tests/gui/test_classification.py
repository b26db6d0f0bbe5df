"""The decision boundary, the threshold and the confusion counts, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from window_driver import RIGHT

from gd_visualizer.documents import edits


def open_at_end(launch, *arguments):
    driver = launch(*arguments)
    driver.press_keys("End")
    return driver, driver.get_panel(0)


def get_pixel_color(driver, plot, x, y):
    return plot.grab().toImage().pixelColor(driver.map_to_pixel(plot, x, y))


def test_a_point_is_added_relabeled_dragged_and_removed_with_undo(launch):
    driver, plot = open_at_end(launch, "two-blobs")
    original = driver.scene.data
    driver.click_plot(plot, 2.2, -1.2)
    assert driver.scene.data.to_matrix()[60] == pytest.approx([2.2, -1.2, 1], abs=0.05)
    weights = driver.run.optimum
    driver.click_plot(plot, 2.2, -1.2)
    assert driver.scene.data.target.values[60:].tolist() == [0]
    assert np.abs(driver.run.optimum - weights).max() > 0.5
    driver.drag_mouse(plot, driver.map_to_pixel(plot, 2.2, -1.2), driver.map_to_pixel(plot, -3, 2))
    assert driver.scene.data.to_matrix()[60] == pytest.approx([-3, 2, 0], abs=0.05)
    assert driver.session.step == driver.run.trace.last_step
    driver.click_plot(plot, -3, 2, RIGHT)
    assert driver.scene.data.row_count == 60
    driver.press_keys(*["Ctrl+Z"] * 4)
    assert driver.scene.data == original


def test_hovering_says_what_a_click_does(launch, get_drawn_labels):
    driver, plot = open_at_end(launch, "two-blobs")
    driver.move_mouse(plot, driver.map_to_pixel(plot, -3, 2))
    assert any(label.startswith("Click to add") for label in get_drawn_labels(plot))
    driver.move_mouse(plot, driver.map_to_pixel(plot, *driver.run.problem.x[0]))
    assert any(label.startswith("Click to change") for label in get_drawn_labels(plot))


def test_the_shading_has_the_color_of_the_more_probable_class(launch):
    driver, plot = open_at_end(launch, "rings")
    inner, outer = get_pixel_color(driver, plot, 0, 0.2), get_pixel_color(driver, plot, 2, 1.4)
    assert inner.red() > inner.blue() + 20 and outer.blue() > outer.red() + 20


def test_the_prediction_is_dragged_without_changing_the_data(launch, get_drawn_labels):
    driver, plot = open_at_end(launch, "two-blobs", "--predict", "1,-2")
    data = driver.scene.data
    driver.drag_mouse(plot, driver.map_to_pixel(plot, 1, -2), driver.map_to_pixel(plot, -3, -2))
    assert driver.scene.view.prediction_input == pytest.approx((-3, -2), abs=0.05)
    assert driver.scene.data is data
    assert any(label.endswith("p = 0.000") for label in get_drawn_labels(plot))


def test_the_threshold_changes_the_counts_and_not_the_run(launch, get_drawn_labels):
    driver, plot = open_at_end(launch, "two-blobs")
    driver.click_control("Confusion")
    run, table = driver.run, driver.get_panel(3)
    assert "false negatives\t4" in table.get_clipboard_text()
    assert driver.get_card(0).readout.text == "accuracy 90.0%"
    slider = driver.find_control("Threshold slider")
    driver.drag_mouse(slider, *(QPoint(round(slider.to_pixel_x(f)), 8) for f in (0.5, 0.1)))
    assert driver.scene.view.threshold == 0.1 and driver.run is run
    assert "false negatives\t0" in table.get_clipboard_text()
    assert "accuracy\t85.0%" in table.get_clipboard_text()
    assert driver.get_card(0).readout.text == "accuracy 85.0%"
    assert "threshold 0.1" in get_drawn_labels(plot)
    driver.type_text("Threshold", "1.5")
    assert driver.scene.view.threshold == 0.1 and "1.5" in driver.status_text
    driver.press_keys("Ctrl+Z")
    assert driver.scene.view.threshold == 0.5 and plot is driver.get_panel(0)


def test_one_feature_shows_the_threshold_and_its_accuracy(launch, get_drawn_labels):
    driver, plot = open_at_end(launch, "pass-or-fail", "--threshold", "0.9")
    driver.click_control("Confusion")
    counts = dict(
        line.split("\t") for line in driver.get_panel(3).get_clipboard_text().splitlines()[1:]
    )
    labels = get_drawn_labels(plot)
    assert "threshold 0.9" in labels
    assert any(label.startswith(f"accuracy {counts['accuracy']}") for label in labels)


def test_class_names_stay_plain_text(launch, get_drawn_labels, tmp_path):
    path = tmp_path / "classes.csv"
    path.write_text("a,b,kind\n1,2,<b>x\n2,1,y&z\n3,5,<b>x\n4,4,y&z\n2,4,y&z\n")
    _driver, plot = open_at_end(
        launch, path, "--x", "a", "--x", "b", "--y", "kind", "--loss", "logistic"
    )
    assert {"<b>x", "y&z"} <= set(get_drawn_labels(plot))


def test_degenerate_and_compared_runs_are_drawn(launch, get_drawn_labels):
    driver, plot = open_at_end(launch, "rings", "--epochs", "30")
    driver.click_control("Confusion")
    scene = driver.scene
    matrix = scene.data.to_matrix()
    for variant in (
        *(edits.with_rows(scene, matrix[:count]) for count in (0, 1, 2)),
        edits.with_rows(scene, matrix * (0, 0, 1)),
        edits.with_rows(scene, matrix * (1e40, 1e-40, 1)),
        edits.with_rows(scene, np.tile(matrix, (40, 1))),
        scene.with_method(learning_rate=1e12),
        scene.with_method(batch_size=8).with_model(replace(scene.model, holdout=0.3)),
        replace(scene, is_race=True),
        edits.pin_run(scene.with_model(replace(scene.model, loss="squared"))).with_model(
            scene.model
        ),
    ):
        assert driver.session.update_scene(variant)
        driver.wait_until_idle()
        driver.press_keys("End")
        assert not driver.window.grab().isNull() and not driver.session.message_is_error
        assert {"outer", "inner"} <= set(get_drawn_labels(plot))
