"""Wall time of a playback frame for each page and type of scene."""

import numpy as np
from benchmark_driver import open_window
from timing import print_header, print_row
from workloads import (
    load_example,
    make_line_scene,
    make_logistic_scene,
    make_long_run_scene,
    make_multifeature_scene,
    make_pinned_sgd_scene,
    make_sample_scene,
)

from gd_visualizer.documents.edits import to_line_likelihood
from gd_visualizer.model.scene import DisplaySettings


def iterate_cases():
    yield "First launch", load_example("noisy-line")
    yield "`six-points`", load_example("six-points")
    yield (
        "200 squares, gradient field, rows",
        load_example("peak-demand", "rows", show_squares=True, show_gradient_field=True),
    )
    yield "3D, rate sweep, log", load_example("six-points", "surface", "rates", "log")
    yield "3D filling the window", load_example("six-points", "surface", cards=(1,))
    yield (
        "Loss, slices, parameters, code",
        load_example("outlier", "loss", "slices", "parameters", "code"),
    )
    yield "Six pinned noisy runs, formulas", make_pinned_sgd_scene()
    yield "The same in 3D", make_pinned_sgd_scene("surface")
    yield "Adam's formulas", load_example("penguins").with_method(optimizer="adam")
    yield "Degree 6, held-out rows", load_example("overfitting")
    yield "50 features, 10,000 rows", make_multifeature_scene(10_000, 50)
    yield "Logistic, 100,000 rows", make_logistic_scene(100_000)
    yield "Logistic, 1,000,000 rows", make_logistic_scene(1_000_000)
    yield "100,000 points, 1,000,000 epochs", make_long_run_scene()
    yield "Ten times both", make_long_run_scene(1_000_000, 10_000_000)
    yield (
        "Mini-batches, 100,000 rows, rows",
        make_line_scene(100_000, batch_size=32, epochs=3).with_view(pages=("rows",)),
    )
    yield "`exam-scores`", load_example("exam-scores")
    yield "`coin-flips`", load_example("coin-flips", "calculus")
    yield "Why logs, 100,000 observations", make_sample_scene(100_000, "why-logs")
    yield "Bells on the line", to_line_likelihood(load_example("peak-demand"), DisplaySettings())


def main():
    print_header("A frame of playback", "Median", "95% within", "Slowest")
    with open_window() as driver:
        for label, scene in iterate_cases():
            driver.show_scene(scene)
            print_row(label, *np.quantile(driver.measure_frame_times()[0], [0.5, 0.95, 1]))


if __name__ == "__main__":
    main()
