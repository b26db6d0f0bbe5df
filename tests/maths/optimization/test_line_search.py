"""Line searches, against plain loops and closed forms."""

import numpy as np
import pytest
from samples import SIX_POINTS, make_noisy_dataset, make_sample, run_descent, run_json_command
from textbook import run_backtracking_loop

from gd_visualizer.documents.function_edits import create_function_scene
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.problems.line_search_specs import LINE_SEARCH_SPECS
from gd_visualizer.runs.run import run_scene


def run_function(expression, **method):
    return run_scene(create_function_scene(expression).with_method(**method))


def test_exact_search_on_a_quadratic_takes_orthogonal_steps():
    run = run_descent(SIX_POINTS, line_search="exact", standardize=False, epochs=4)
    assert run.trace.get_learning_rate(0) == pytest.approx(0.03128112, abs=5e-9)
    assert_steps_are_orthogonal(run)
    assert (run.stability_limit, run.best_learning_rate) == (None, None)


def test_exact_search_takes_orthogonal_steps_on_other_costs():
    assert_steps_are_orthogonal(run_function("x^4 + 3y^2 + x y", line_search="exact", epochs=5))
    model = RegressionModel(loss="logistic")
    data = make_noisy_dataset(loss="logistic")
    assert_steps_are_orthogonal(run_descent(data, model, line_search="exact", epochs=4))


def assert_steps_are_orthogonal(run):
    steps = np.diff(run.trace.thetas, axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    assert (steps[1:] * steps[:-1]).sum(axis=1) == pytest.approx(0, abs=1e-7)


def test_backtracking_halves_from_the_scheduled_rate():
    run = run_function(
        "(1-x)^2 + 100(y-x^2)^2",
        line_search="backtracking",
        schedule="inverse-time",
        half_life=10.0,
        learning_rate=1.0,
        start=(-1.2, 1.0),
        epochs=50,
    )
    path, rates = run_backtracking_loop(
        lambda p: (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2,
        lambda p: np.array([2 * p[0] - 2, 0]) + 200 * (p[1] - p[0] ** 2) * np.array([-2 * p[0], 1]),
        (-1.2, 1),
        1 / (1 + np.arange(50) / 10),
    )
    assert run.trace.get_learning_rates(np.arange(50)) == pytest.approx(rates)
    assert run.trace.thetas == pytest.approx(path, abs=1e-8)


@pytest.mark.parametrize("line_search", LINE_SEARCH_SPECS)
def test_a_search_stays_within_the_parameter_range(line_search):
    sample, model = make_sample([1, 1, 0]), SampleModel("bernoulli")
    run = run_descent(sample, model, line_search=line_search, learning_rate=100.0)
    assert run.trace.outcome == "converged"
    assert ((run.trace.thetas > 0) & (run.trace.thetas < 1)).all()


def test_the_rate_is_zero_where_momentum_points_uphill():
    run = run_function("x^2 + 10y^2", optimizer="momentum", line_search="backtracking", epochs=40)
    velocities, gradients = run.trace.states[2:, 1:].T, run.trace.thetas[:-1] * [2, 20]
    is_uphill = (velocities * gradients).sum(axis=1) <= 0
    assert is_uphill.any() and not run.trace.searched_rates[:-1][is_uphill].any()
    assert (np.diff(run.trace.costs) <= 1e-10).all()


@pytest.mark.parametrize(
    "expression", ["1000 + x^2 + 3y^2", "1 - cos(x/2)", "x^2 - 2x + 1 + y^2/3"]
)
def test_backtracking_reaches_the_stop_tolerance_below_rounding_error(expression):
    run = run_function(expression, line_search="backtracking")
    assert run.config.objective.compute_distance_to_optimum(run.trace.thetas[-1]) <= 1e-10


@pytest.mark.parametrize(
    "arguments",
    [
        "x^4",
        "x^4+1",
        "abs(x)",
        "sqrt(1+x^2) --start 50",
        "1e6x^2+1e-3y^2",
        "rosenbrock",
        "himmelblau",
        "beale",
    ],
)
def test_newton_backtracks_to_a_minimum_when_no_rate_is_given(arguments):
    result = run_json_command("minimize", *arguments.split(), "--optimizer", "newton")
    assert (result["status"], result["line_search"], result["lr"]) == (
        "converged",
        "backtracking",
        1,
    )


def test_newton_with_a_given_rate_has_no_line_search():
    assert run_function("x^4", optimizer="newton", learning_rate=1.0).line_search_name is None
