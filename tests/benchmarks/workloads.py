"""Scenes and files used as benchmark inputs."""

from dataclasses import replace

import numpy as np
import openpyxl

from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.generators import draw_sample, generate_noisy_line
from gd_visualizer.documents.edits import create_default_scene
from gd_visualizer.documents.library import load_examples
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import OptimizerSettings, RunSettings, Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS


def load_example(name, *pages, **display_settings):
    return load_examples()[name].with_view(pages=pages, **display_settings)


def make_line_scene(row_count, **optimizer_settings):
    data = generate_noisy_line(1.5, 2, 2, row_count, seed=1)
    return Scene(data, method=OptimizerSettings(**optimizer_settings))


def make_long_run_scene(row_count=100_000, epochs=1_000_000):
    return make_line_scene(row_count, learning_rate=1e-5, epochs=epochs)


def make_pinned_sgd_scene(*pages):
    scene = make_line_scene(1000, learning_rate=0.004, epochs=50, batch_size=4, start=(-2.0, 9.0))
    pins = [
        RunSettings(RegressionModel(), replace(scene.method, learning_rate=0.002 * n, seed=n))
        for n in range(1, 7)
    ]
    return replace(scene, pins=tuple(pins)).with_view(pages=pages)


def make_logistic_scene(row_count):
    generator = np.random.default_rng(2)
    x = generator.normal(5, 2, row_count)
    y = (generator.logistic(size=row_count) < x - 5).astype(float)
    return Scene(
        Dataset("classes", (Column("x", x),), Column("y", y)), RegressionModel(loss="logistic")
    )


def make_multifeature_scene(row_count, feature_count):
    generator = np.random.default_rng(3)
    x = generator.normal(size=(feature_count, row_count))
    y = generator.normal(size=feature_count) @ x + generator.normal(size=row_count)
    columns = tuple(Column(f"x{index}", values) for index, values in enumerate(x))
    return Scene(Dataset("features", columns, Column("y", y)))


def make_sample_scene(row_count, *pages, distribution="gaussian", true_parameters=(70.0, 9.0)):
    return create_default_scene(
        draw_sample(
            DISTRIBUTION_SPECS[distribution].distribution_type(np.empty(0)),
            true_parameters,
            row_count,
        ),
        SampleModel(distribution),
    ).with_view(pages=pages)


def write_workbook(directory, row_count):
    workbook, path = openpyxl.Workbook(write_only=True), directory / f"{row_count}.xlsx"
    sheet = workbook.create_sheet()
    for row in (["x", "y"], *make_line_scene(row_count).data.to_matrix().round(4).tolist()):
        sheet.append(row)
    workbook.save(path)
    return path


def ensure_csv_file(directory, row_count):
    path = directory / f"{row_count}.csv"
    if not path.exists():
        np.savetxt(
            path,
            make_line_scene(row_count).data.to_matrix(),
            "%.4f",
            ",",
            header="x,y",
            comments="",
        )
    return path
