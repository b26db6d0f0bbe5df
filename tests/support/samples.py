"""Dataset, lesson and command-line helpers shared by the tests."""

import contextlib
import io
import json
from pathlib import Path

import numpy as np

from gd_visualizer.cli import main
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.runs.run import run_scene


def make_dataset(x, y):
    x = np.array(x, dtype=float).reshape(len(y), -1)
    features = tuple(Column(f"x{i + 1}", column.copy()) for i, column in enumerate(x.T))
    return Dataset("test", features, Column("y", np.array(y, dtype=float)))


def make_sample(values):
    return Dataset("test", (), Column("x", np.array(values, dtype=float)))


def make_sample_model(distribution, prior=None):
    return SampleModel(distribution, DISTRIBUTION_SPECS[distribution].default_trials, prior)


def run_descent(data, model=None, **method):
    return run_scene(Scene(data, model or RegressionModel(), OptimizerSettings(**method)))


def get_final_parameters(finished):
    return finished.get_parameters(finished.trace.last_step)


SIX_POINTS = make_dataset(range(1, 7), range(3, 19, 3))


def write_lesson(path, rates, has_titles=True):
    """Write a lesson with a scene on `SIX_POINTS` for each learning rate, and return `path`."""
    slides = (
        Slide(
            Scene(SIX_POINTS, method=OptimizerSettings(rate, 20, standardize=False)),
            f"Scene {scene_number}" * has_titles,
        )
        for scene_number, rate in enumerate(rates, 1)
    )
    save_lesson(Lesson(tuple(slides)), path)
    return path


def list_learning_rates(lesson):
    return [slide.scene.method.learning_rate for slide in lesson.slides]


def make_noisy_dataset(rows=30, features=1, seed=0, loss="squared"):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 2, (rows, features))
    z = x @ np.linspace(1.5, -1, features) - 0.5
    if loss == "logistic":
        return make_dataset(x, generator.random(rows) < 1 / (1 + np.exp(-z)))
    return make_dataset(x, z + generator.normal(0, 0.8, rows))


def run_command(*arguments):
    """Run the CLI in this process, and return its exit status, stdout and stderr."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        exit_status = main([str(argument) for argument in arguments])
    return exit_status, stdout.getvalue(), stderr.getvalue()


def run_json_command(*arguments):
    def reject_constant(constant):
        raise AssertionError(f"{constant} is not strict JSON")

    exit_status, stdout, stderr = run_command(*arguments, "--json")
    assert (exit_status, stderr) == (0, "")
    return json.loads(stdout, parse_constant=reject_constant)


def execute_script(script):
    """Execute a generated script, and return the values of its `name = value` output lines."""
    stdout = io.StringIO()
    with contextlib.redirect_stdout(stdout):
        exec(script, {})
    return [float(line.split("=")[1]) for line in stdout.getvalue().splitlines()]


REGRESSION_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "regressions"
AWKWARD_KINDS = ("plain", "offset", "collinear", "duplicate", "skewed", "polynomial", "few rows")


def make_awkward_problem(kind, loss, seed):
    """Return a (Dataset, RegressionModel) with extreme scales, of one of AWKWARD_KINDS."""
    generator = np.random.default_rng([seed, AWKWARD_KINDS.index(kind)])
    row_count = int(generator.integers(4, 9) if kind == "few rows" else generator.integers(15, 120))
    feature_count = {"collinear": 3, "duplicate": 2, "polynomial": 1}.get(kind, seed % 3 + 1)
    x = generator.normal(size=(row_count, feature_count))
    if kind == "collinear":
        x[:, 1] = x[:, 0] + 10 ** generator.uniform(-5, -1) * x[:, 1]
    elif kind == "duplicate":
        x[:, 1] = 2 * x[:, 0]
    elif kind == "skewed":
        x = np.exp(2 * x)
    z = x @ generator.normal(size=feature_count)
    z = (z - z.mean()) / z.std() + 10 ** generator.uniform(-1.5, 0.3) * generator.standard_t(
        3, row_count
    )
    y = (
        z > np.median(z)
        if loss == "logistic"
        else (z + generator.normal()) * 10 ** generator.uniform(-5, 6)
    )
    x = (x + 2000 * (kind == "offset")) * 10 ** generator.uniform(-3, 4, feature_count)
    degree = int(generator.integers(2, 9)) if kind == "polynomial" else 1
    return make_dataset(x, y), RegressionModel(loss=loss, degree=degree)
