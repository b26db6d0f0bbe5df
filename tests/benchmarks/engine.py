"""Run time compared with the reference NumPy loops, whose iterates must match to 1e-9."""

from dataclasses import replace
from functools import partial

import numpy as np
import textbook
from timing import format_ratio, measure_best_time, print_header, print_row
from workloads import load_example, make_line_scene

from gd_visualizer.model.scene import OptimizerSettings
from gd_visualizer.runs.run import make_problem, run_scene


def benchmark_scene(label, scene, run_reference_loop):
    columns = scene.data.to_matrix().T.copy()
    iterates = {}

    def run_app():
        make_problem.cache_clear()
        iterates["app"] = run_scene(scene).trace.thetas

    def run_baseline():
        iterates["baseline"] = run_reference_loop(
            *columns, scene.method.learning_rate, scene.method.epochs
        )[:, -2:]

    app_seconds, baseline_seconds = (
        measure_best_time(run_app, 9),
        measure_best_time(run_baseline, 3),
    )
    np.testing.assert_allclose(iterates["app"], iterates["baseline"], rtol=1e-9, atol=1e-9)
    print_row(label, app_seconds, baseline_seconds, format_ratio(baseline_seconds / app_seconds))


def main():
    print_header("Engine", "This app", "Textbook loop", "Gain")
    six_points_scene = replace(
        load_example("six-points"), method=OptimizerSettings(learning_rate=0.001, epochs=10_000)
    )
    benchmark_scene("Six points, 10,000 epochs", six_points_scene, textbook.run_line_loop)
    large_scene = make_line_scene(1_000_000, learning_rate=0.001, epochs=1000)
    benchmark_scene("1,000,000 rows, 1,000 epochs", large_scene, textbook.run_line_loop)
    sgd_scene = make_line_scene(1000, learning_rate=0.001, epochs=100, batch_size=1)
    benchmark_scene("One row at a time, 100,000 steps", sgd_scene, textbook.run_single_row_loop)
    benchmark_scene(
        "Adam on six points, 2,000 epochs",
        six_points_scene.with_method(optimizer="adam", epochs=2000, start=(0.0, 0.0)),
        partial(textbook.compute_path, start=[0, 0], optimizer="adam"),
    )
    method = OptimizerSettings(learning_rate=0.01, epochs=2000, start=(0.0, 0.0))
    for label, name, run_reference_loop in (
        ("Huber loss", "outlier", textbook.run_huber_loop),
        ("Logistic loss", "pass-or-fail", textbook.run_logistic_loop),
    ):
        scene = replace(load_example(name), method=method, pins=())
        benchmark_scene(f"{label} on `{name}`, 2,000 epochs", scene, run_reference_loop)
    start = 60.0, 10.0
    benchmark_scene(
        "Likelihood on `exam-scores`, 2,000 epochs",
        replace(load_example("exam-scores"), method=replace(method, start=start)),
        partial(textbook.run_gaussian_loop, start=start),
    )


if __name__ == "__main__":
    main()
