"""What all plots share: zooming, gliding, and pictures that stay readable."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from samples import REGRESSION_DIRECTORY
from window_driver import LEFT, process_events

import gd_visualizer
from gd_visualizer.documents import library
from gd_visualizer.documents.edits import to_line_likelihood, with_sample
from gd_visualizer.documents.lesson_file import open_lesson
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.views.export.figure import Figure, RenderOptions
from gd_visualizer.views.panels.likelihood.bells import select_spaced_values
from gd_visualizer.views.plotting.items import MarkerItem


def show_example(driver, name, *pages, **method):
    scene = library.load_examples()[name].with_view(pages=pages).with_method(**method)
    assert driver.session.replace_scene(scene)
    driver.wait_until_idle()


def list_plots(driver):
    return driver.window.central_widget.panel_grid.plots


def list_marker_pixels(plot):
    items = plot.plot_view.view_box.allChildren()
    markers = [item for item in items if isinstance(item, MarkerItem) and item.isVisible()]
    return [item.scenePos().toTuple() for item in sorted(markers, key=MarkerItem.zValue)]


@pytest.mark.parametrize(
    "example, pages",
    [
        ("six-points", ()),
        ("six-points", ("loss", "surface", "parameters")),
        ("six-points", ("slices", "rates")),
        ("penguins-features", ("predicted",)),
        ("exam-scores", ("peak", "why-logs")),
    ],
)
def test_every_plot_zooms_pans_and_resets_alike(driver, example, pages):
    show_example(driver, example, *pages)
    for plot in list_plots(driver):
        default_range, center = plot.transform.view_range, plot.transform.rect.center().toPoint()
        driver.scroll_wheel(plot, center, 3)
        driver.wait_until_idle()
        spans = [axis.span for axis in plot.transform.view_range]
        assert spans == pytest.approx([axis.span * 0.8**3 for axis in default_range], rel=0.03)

        point, end = plot.transform.to_data(np.array(center.toTuple())), center + QPoint(30, -20)
        driver.drag_mouse(plot, center, end, Qt.MouseButton.MiddleButton)
        assert plot.transform.to_pixels(point) == pytest.approx(end.toTuple(), abs=12)

        QTest.mouseClick(plot.reset_button, LEFT)
        driver.wait_until_idle()
        assert plot.transform.view_range == default_range
        assert not plot.reset_button.isVisible()
    assert driver.scene.view.zooms == ()


def test_the_zoom_and_the_3d_angle_are_saved_exported_and_undone(launch, tmp_path):
    driver = launch()
    show_example(driver, "six-points", "surface")
    fit_plot, surface_plot, _curve_plot = list_plots(driver)
    default_camera = surface_plot.camera
    for _ in range(3):
        driver.scroll_wheel(fit_plot, QPoint(200, 100), 1)
    driver.drag_mouse(surface_plot, QPoint(100, 100), QPoint(160, 120))
    limits, camera = [axis.limits for axis in fit_plot.transform.view_range], surface_plot.camera
    assert camera != default_camera
    driver.press_keys("Ctrl+S")
    driver.choose_file(tmp_path / "zoomed.gdv")
    assert open_lesson(tmp_path / "zoomed.gdv").slides[0].scene.view == driver.scene.view

    figure = Figure(driver.session.result, RenderOptions((900, 700)))
    for plots in (figure.panel_grid.plots, list_plots(launch(tmp_path / "zoomed.gdv"))):
        assert [axis.limits for axis in plots[0].transform.view_range] == limits
        assert plots[1].camera == camera
    figure.deleteLater()

    driver.press_keys("Ctrl+Z", "Ctrl+Z")
    assert (driver.scene.view.zooms, surface_plot.camera) == ((), default_camera)


def test_a_zoom_does_not_apply_to_other_axes(driver):
    contour_plot = driver.get_panel(1)
    driver.scroll_wheel(contour_plot, QPoint(200, 100), 8)
    driver.click_control("Standardize x")
    assert contour_plot.zoom is None
    assert contour_plot.transform.contains_pixel(
        contour_plot.transform.to_pixels(driver.run.optimum)
    )


def test_marks_glide_while_numbers_and_pausing_show_real_iterates(driver):
    show_example(driver, "six-points", learning_rate=0.01, epochs=2)
    contour_plot, playback, pixels, readouts = (
        driver.get_panel(1),
        driver.session.playback,
        [],
        set(),
    )
    iterates = contour_plot.transform.to_pixels(driver.run.trace.thetas)

    def record_frame():
        pixels.append(list_marker_pixels(contour_plot)[-1])
        readouts.add(driver.get_card(2).readout.text)
        if len(pixels) == 5:
            playback.pause_playing()

    playback.position_changed.connect(record_frame)
    driver.press_keys("Space", wait_for_idle=False)
    assert driver.wait_until(lambda: not playback.is_playing)
    fractions = (np.array(pixels[:5]) - iterates[0]) / (iterates[1] - iterates[0])
    assert (np.diff(fractions[:, 0]) > 0).all()
    assert fractions[:, 0] == pytest.approx(fractions[:, 1], abs=1e-6)  # on the step's segment
    assert readouts == {f"cost = {driver.run.problem.format_score(driver.run.trace.costs[0])}"}
    assert playback.epoch == 0
    assert pixels[-1] == pytest.approx(iterates[0])


def test_an_exported_animation_moves_between_iterates(driver, tmp_path):
    show_example(driver, "six-points", learning_rate=0.01, epochs=2)
    driver.window.exporter.export_file(tmp_path / "a.gif", RenderOptions((480, 300)))
    driver.wait_until_idle()
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames > 25  # Pillow merges identical frames


def test_a_round_bowl_is_drawn_round(launch):
    transform = launch(REGRESSION_DIRECTORY / "weak_correlation.csv").get_panel(1).transform
    width, height = np.abs(np.diff(transform.to_pixels(np.array([[0.0, 0], [1, 1]])), axis=0))[0]
    assert width == pytest.approx(height, rel=0.02)


def test_a_log_axis_draws_0_only_at_a_tick_labeled_0(driver, get_drawn_labels):
    show_example(driver, "six-points")
    assert "↓ minimum 0, below any log axis" in get_drawn_labels(driver.get_panel(2))
    show_example(driver, "six-points", optimizer="newton", learning_rate=1.0, epochs=3)
    assert "minimum 0" in get_drawn_labels(driver.get_panel(2))
    assert driver.get_panel(2).plot_view.axis_items["left"].list_ticks(200)[0][1] == "0"


@pytest.mark.parametrize("learning_rate", [0.07, 5.0])
def test_slices_keep_a_diverging_point_in_view(driver, learning_rate):
    show_example(driver, "six-points", "slices", learning_rate=learning_rate)
    for step in (0, 1, 3, driver.run.trace.last_step):
        driver.session.playback.seek_epoch(step)
        process_events()
        assert [len(list_marker_pixels(plot)) for plot in list_plots(driver)[1:3]] == [1, 1]


def test_bells_are_spaced_and_their_number_is_stated(driver, get_drawn_labels):
    values = np.array([5, 0.2, 0.1, 1.0, 1.2, 3, 9.5])
    assert values[select_spaced_values(values, 0, 9, 1)].tolist() == [0.1, 1.2, 3, 5]
    driver.session.replace_scene(to_line_likelihood(driver.scene, DisplaySettings()))
    driver.wait_until_idle()
    assert "Every row has a bell; 6 of 22 are drawn." in get_drawn_labels(driver.get_panel(0))


def test_the_first_screen_invites_play_without_revealing_the_outcome(driver, get_drawn_labels):
    assert driver.status_text == "Press Space to see what happens."
    labels = " ".join(text for plot in list_plots(driver) for text in get_drawn_labels(plot))
    assert not re.search("R²|best fit|minimum", labels)
    driver.press_keys("End")
    assert driver.status_text.startswith("The run reaches the best fit")


def test_no_private_pyqtgraph_name_is_used():
    for path in Path(gd_visualizer.__file__).parent.rglob("*.py"):
        assert not re.search(r"\b(pg|pyqtgraph)(\.\w+)*\.(_|internals)", path.read_text("utf-8")), (
            path
        )


@pytest.mark.parametrize("reparameterize", [False, True])
def test_why_logs_shows_the_row_at_which_the_product_underflows(driver, reparameterize):
    scene = with_sample(library.load_examples()["exam-scores"], 3000)
    scene = scene.with_method(reparameterize=reparameterize)
    driver.session.replace_scene(scene.with_view(pages=("why-logs",), epoch=1e6))
    driver.wait_until_idle()
    plot = driver.get_panel(2)
    underflow_row = len(plot.problem.compute_running_product(plot.parameters))
    assert 2 * underflow_row < plot.transform.view_range[0].high < 4 * underflow_row
