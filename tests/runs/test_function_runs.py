"""Descents on typed functions: their iterates, defaults and endings."""

from dataclasses import replace

import numpy as np
import pytest
from samples import execute_script
from scipy import optimize

from gd_visualizer.common.errors import InputError
from gd_visualizer.documents.function_edits import create_function_scene, with_expression
from gd_visualizer.documents.library import load_examples
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.problems.race import list_runs
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.script import generate_script
from gd_visualizer.runs.basins import NO_MINIMUM, compute_basins
from gd_visualizer.runs.function_ending import classify_ending, list_critical_points
from gd_visualizer.runs.run import run_scene
from gd_visualizer.runs.step_parts import split_step

HIMMELBLAU_MINIMA = [(-3.779310, -3.283186), (-2.805118, 3.131313), (3, 2), (3.584428, -1.848127)]


def run_function(expression, **method):
    return run_scene(create_function_scene(expression).with_method(**method))


def run_example(name, **method):
    return run_scene(load_examples()[name].with_method(**method))


def iterate_rosenbrock(optimizer, alpha, step_count):
    """Yield the iterates of PyTorch's update rules, with scipy's derivatives."""
    theta, v, s = np.array([-1.2, 1.0]), 0, 0
    for t in range(1, step_count + 1):
        g = optimize.rosen_der(theta)
        v = 0.9 * v + g * (0.1 if optimizer == "adam" else 1)
        decay = {"adagrad": 1, "rmsprop": 0.99}.get(optimizer, 0.999)
        s = decay * s + (1 - decay or 1) * g**2
        directions = {
            "gd": g,
            "momentum": v,
            "nesterov": g + 0.9 * v,
            "adagrad": g / (np.sqrt(s) + 1e-10),
            "rmsprop": g / (np.sqrt(s) + 1e-8),
            "adam": v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8),
            "newton": np.linalg.solve(optimize.rosen_hess(theta), g),
        }
        theta = theta - alpha * directions[optimizer]
        yield theta


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
def test_iterates_equal_an_independent_loop_and_the_script(optimizer):
    run = run_example("rosenbrock", optimizer=optimizer, learning_rate=3e-4, epochs=600)
    expected = np.array(list(iterate_rosenbrock(optimizer, 3e-4, 600)))
    assert run.trace.thetas[1:] == pytest.approx(expected, abs=1e-9)
    assert execute_script(generate_script(run)) == pytest.approx(expected[-1], abs=1e-9)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("parabola", [0]),
        ("double-well", [0.96015]),
        ("ravine", [0, 0]),
        ("plateau", [0, 0]),
        ("rosenbrock", [1, 1]),
        ("himmelblau", [3, 2]),
        ("beale", [3, 0.5]),
    ],
)
def test_by_default_each_landscape_reaches_its_minimum(name, expected):
    run = run_example(name)
    assert (run.optimizer_name, classify_ending(run, run.problem).point_type) == ("gd", "minimum")
    assert run.trace.thetas[-1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["double-well", "ravine", "plateau", "himmelblau", "beale"])
def test_every_optimizer_of_a_race_reaches_a_minimum_from_the_same_start(name):
    scene = replace(load_examples()[name], is_race=True)
    runs = [run_scene(replace(scene, method=settings.method)) for settings in list_runs(scene)]
    assert [run.optimizer_name for run in runs] == list(OPTIMIZER_SPECS)
    assert {tuple(run.trace.thetas[0]) for run in runs} == {scene.method.start}
    assert {classify_ending(run, run.problem).kind for run in runs} == {"minimum"}


@pytest.mark.parametrize("seed", range(12))
def test_with_no_rate_a_random_coercive_function_reaches_a_local_minimum(seed):
    generator = np.random.default_rng(seed)
    a, b, c, d = np.round(generator.uniform(0.2, 3, 4), 2)
    scale = 10.0 ** generator.integers(-6, 7)
    expression = f"{scale:e}({a}x^4 + {b}y^2 + {c}sin({d}x + y) + xy)"
    run = run_function(expression, start="random", seed=seed)

    def evaluate(point):
        x, y = point
        return a * x**4 + b * y**2 + c * np.sin(d * x + y) + x * y

    assert classify_ending(run, run.problem).kind == "minimum"
    end = run.trace.thetas[-1]
    assert optimize.minimize(evaluate, end + 1e-3).x == pytest.approx(end, abs=1e-4)


@pytest.mark.parametrize(
    "expression, method, status, kind, point_type",
    [
        ("x^2 - y^2", {"start": (1, 0), "learning_rate": 0.1}, "converged", "saddle", "saddle"),
        ("x^2 - y^2", {"start": (1, 0.01), "learning_rate": 0.1}, "diverged", "unbounded", None),
        ("-x^2", {"start": (0,)}, "converged", "maximum", "maximum"),
        ("x^4", {}, "converged", "minimum", "degenerate"),
        ("1 + x^2 + y^4", {}, "converged", "minimum", "degenerate"),
        ("(x + y)^2", {}, "converged", "minimum", "degenerate"),
        ("1e6x^2 + 0.001y^2", {}, "converged", "minimum", "minimum"),
        ("|x|", {}, "converged", "minimum", "degenerate"),
        ("(x - 100)^2", {}, "converged", "minimum", "minimum"),
        ("ln(x - 10)^2", {}, "converged", "minimum", "minimum"),
        ("x", {}, "diverged", "unbounded", None),
        ("exp(x)", {}, "unfinished", "plateau", None),
        ("-exp(-x^2)", {"start": (4,), "epochs": 50}, "unfinished", "plateau", None),
        ("x - ln x", {"start": (3,), "learning_rate": 5}, "diverged", "undefined", None),
        ("sqrt(x)", {}, "diverged", "undefined", None),
        ("sqrt(x)", {"line_search": "exact"}, "converged", "minimum", "degenerate"),
        ("x^2", {"learning_rate": 1.1}, "diverged", "diverged", None),
        ("x^4", {"epochs": 2}, "unfinished", "unfinished", None),
    ],
)  # fmt: skip
def test_endings(expression, method, status, kind, point_type):
    run = run_function(expression, **method)
    ending = classify_ending(run, run.problem)
    assert (run.trace.outcome, ending.kind, ending.point_type) == (status, kind, point_type)


def test_a_lower_minimum_in_view_is_named():
    assert (
        "a lower one, −1.3054, is at x = −1.036" in diagnose_run(run_example("double-well")).message
    )
    assert "lower" not in diagnose_run(run_example("double-well", start=(-1.5,))).message
    assert "lower" not in diagnose_run(run_example("himmelblau")).message  # all four are 0


def test_with_a_rate_newtons_method_is_the_textbooks_and_finds_a_saddle():
    run = run_function("x^2 - y^2", optimizer="newton", learning_rate=1.0, start=(1, 0.5))
    assert (run.trace.last_step, classify_ending(run, run.problem).kind) == (1, "saddle")


def test_himmelblau_has_four_minima_four_saddles_and_a_maximum():
    points = list_critical_points(run_example("himmelblau").problem, ((-5, 5), (-5, 5)))
    assert [point.kind for point in points] == ["minimum"] * 4 + ["saddle"] * 4 + ["maximum"]
    minima = sorted(point.point.tolist() for point in points[:4])
    assert minima == pytest.approx(np.array(HIMMELBLAU_MINIMA), abs=1e-6)


@pytest.mark.parametrize(
    "method",
    [
        {"learning_rate": 0.008},
        {"learning_rate": 0.002, "optimizer": "momentum"},
        {"learning_rate": 1.0, "optimizer": "newton"},
        {"learning_rate": 0.3, "line_search": "backtracking"},
    ],
)
def test_basins_agree_with_a_run_from_each_start(method):
    starts, minima = np.random.default_rng(0).uniform(-7, 7, (25, 2)), np.array(HIMMELBLAU_MINIMA)
    config = run_example("himmelblau", **method).config
    basins = compute_basins(config, config.objective, starts, minima, lambda fraction: None)
    for start, basin in zip(starts.tolist(), basins, strict=True):
        end = run_example("himmelblau", start=tuple(start), epochs=1500, **method).trace.thetas[-1]
        (matches,) = (np.abs(minima - end).max(axis=1) < 1e-3).nonzero()
        assert basin == (matches[0] if len(matches) else NO_MINIMUM)


def test_the_parts_of_a_momentum_step_add_up_to_it():
    run = run_function("x^2 + 10y^2", optimizer="momentum", learning_rate=0.01, start=(1, 1))
    parts = split_step(run, 1)
    assert parts["momentum"] == pytest.approx([-0.018, -0.18])
    assert parts["gradient"] == pytest.approx([-0.0196, -0.16])
    assert parts["step"] == pytest.approx(parts["gradient"] + parts["momentum"])


def test_a_start_outside_the_domain_is_refused_or_reset_by_typing():
    with pytest.raises(InputError, match="not finite at the start"):
        run_function("ln x", start=(-1,))
    scene = create_function_scene("x^2").with_method(start=(-1,))
    assert with_expression(scene, "x^4").method.start == (-1,)
    assert with_expression(scene, "x ln x").method.start is None
