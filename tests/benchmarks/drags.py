"""Latency from a mouse move until every panel has drawn the new run.

A long run is first drawn from a partial result, so the time to completion is also reported.
Each `get_*_drag` function returns the widget and the drag's start and end positions in pixels.
"""

import time
from dataclasses import replace

import numpy as np
from benchmark_driver import open_window
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from timing import print_header, print_row
from window_driver import LEFT
from workloads import load_example, make_line_scene, make_pinned_sgd_scene, make_sample_scene

from gd_visualizer.documents.edits import with_race
from gd_visualizer.documents.penalty_edits import with_penalty

MOVE_COUNT = 60


def get_rate_drag(driver):
    slider = driver.find_control("Learning rate slider")
    return slider, *(QPoint(round(slider.to_pixel_x(fraction)), 9) for fraction in (0.3, 0.8))


def get_strength_drag(driver):
    slider = driver.find_control(
        "λ₁ slider" if "l1" in dict(driver.scene.model.penalties) else "λ₂ slider"
    )
    return slider, *(QPoint(round(slider.to_pixel_x(fraction)), 9) for fraction in (0.05, 0.95))


def get_diagonal_drag(panel):
    return panel, *(QPoint(panel.width() * n // 10, panel.height() * n // 14) for n in (4, 7))


def get_start_drag(driver):
    return get_diagonal_drag(driver.get_panel(1))


def get_density_drag(driver):
    return get_diagonal_drag(driver.get_panel(0))


def get_point_drag(driver):
    position = driver.map_to_pixel(
        driver.get_panel(0), *driver.scene.data.to_matrix()[driver.scene.data.row_count // 2, :2]
    )
    return driver.get_panel(0), position, position - QPoint(120, 120)


def iterate_cases():
    for name in ("noisy-line", "six-points", "peak-demand", "outlier", "pass-or-fail"):
        for label, get_drag in (
            ("Rate", get_rate_drag),
            ("Start", get_start_drag),
            ("Point", get_point_drag),
        ):
            yield f"{label}, `{name}`", load_example(name), get_drag
    yield "Rate, `overfitting`", load_example("overfitting"), get_rate_drag
    for name, label in (("l2", "Ridge"), ("l1", "Lasso")):
        scene = with_penalty(load_example("overfitting"), name, 0.01)
        yield f"{label} λ, `overfitting`", scene, get_strength_drag
        yield (
            "The same, with Weights and By λ",
            scene.with_view(pages=("strengths", "weights")),
            get_strength_drag,
        )
    rings = load_example("rings")
    scene = with_penalty(rings.with_model(replace(rings.model, degree=6)), "l2", 0.01)
    yield "Point, degree-6 boundary on `rings`", scene, get_point_drag
    yield "Start, `penguins-features`", load_example("penguins-features"), get_start_drag
    yield "Rate, 1,000,000 rows", make_line_scene(1_000_000), get_rate_drag
    yield "Start, 1,000,000 rows", make_line_scene(1_000_000), get_start_drag
    yield "Point, 2,000 rows", make_line_scene(2000), get_point_drag
    yield "Rate, six pinned noisy runs", make_pinned_sgd_scene(), get_rate_drag
    yield "Start, `rosenbrock`", load_example("rosenbrock"), get_start_drag
    yield (
        "The same, seven optimizers racing",
        with_race(load_example("rosenbrock"), True),
        get_start_drag,
    )
    yield "Turning the 3D view", load_example("six-points", "surface"), get_start_drag
    yield "Bell, `exam-scores`", load_example("exam-scores"), get_density_drag
    yield "Bell, 100,000 observations", make_sample_scene(100_000), get_density_drag
    yield "The same, with Why logs", make_sample_scene(100_000, "why-logs"), get_density_drag


def measure_drag_latencies(driver, widget, start_position, end_position):
    """Return the seconds to the first frame and to completion, with shape (2, n)."""
    latencies = []
    QTest.mousePress(widget, LEFT, pos=start_position)
    driver.wait_until_idle()
    # A race takes over a second to complete after each move, so it gets fewer moves.
    for move_index in range(5, MOVE_COUNT + 5, 4 if driver.scene.is_race else 1):
        start_time = time.perf_counter()
        driver.move_mouse(
            widget,
            start_position + (end_position - start_position) * move_index / (MOVE_COUNT + 5),
            LEFT,
        )
        driver.wait_until(lambda: driver.session.result.scene is driver.scene)
        first_frame_latency = time.perf_counter() - start_time
        if not driver.session.is_result_current:
            driver.wait_until(lambda: driver.session.is_result_current)
        latencies.append((first_frame_latency, time.perf_counter() - start_time))
    QTest.mouseRelease(widget, LEFT, pos=end_position)
    return np.array(latencies).T


def main():
    print_header("Dragging", "Median", "95% within", "Whole run, median")
    with open_window() as driver:
        for label, scene, get_drag in iterate_cases():
            driver.show_scene(scene)
            driver.session.playback.pause_at_fraction(1)
            first_frame_latencies, completion_latencies = measure_drag_latencies(
                driver, *get_drag(driver)
            )
            print_row(
                label,
                *np.quantile(first_frame_latencies, [0.5, 0.95]),
                np.median(completion_latencies),
            )


if __name__ == "__main__":
    main()
