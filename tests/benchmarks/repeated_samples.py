"""Wall time from a click on "1,000" until every panel is painted, with nothing cached."""

import time

import numpy as np
from benchmark_driver import open_window
from PySide6.QtTest import QTest
from timing import print_header, print_row
from window_driver import LEFT, process_events
from workloads import make_line_scene, make_logistic_scene, make_sample_scene

from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS

REPEAT_COUNT = 5


def iterate_cases():
    yield "Line, 30 rows", make_line_scene(30)
    yield "Logistic, 30 rows", make_logistic_scene(30)
    for name in ("gaussian", "bernoulli", "poisson", "uniform", "gamma"):
        spec = DISTRIBUTION_SPECS[name]
        yield (
            f"{spec.name}, 30 values",
            make_sample_scene(30, distribution=name, true_parameters=spec.default_true_parameters),
        )
    yield "Line, 1,000,000 rows", make_line_scene(1_000_000)
    yield "Logistic, 300 rows", make_logistic_scene(300)
    yield "Gaussian, 2,000 values", make_sample_scene(2000)


def measure_click(driver, name):
    button = driver.find_control(name)
    start_time = time.perf_counter()
    QTest.mouseClick(button, LEFT)
    process_events()
    driver.window.repaint()
    return time.perf_counter() - start_time


def main():
    print_header("Repeated samples, median", "The first draw", "The other 999", "Playback frame")
    with open_window() as driver:
        for label, scene in iterate_cases():
            durations = []
            for seed in range(REPEAT_COUNT):
                driver.show_scene(scene.with_method(seed=seed))
                durations.append([measure_click(driver, name) for name in ("Draw again", "1,000")])
                assert driver.session.result.scene.view.draw_count == 1000
            frame_times = driver.measure_frame_times(100)[0]
            print_row(label, *np.median(durations, axis=0), np.median(frame_times))


if __name__ == "__main__":
    main()
