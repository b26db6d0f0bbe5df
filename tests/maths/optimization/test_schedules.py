"""Schedules and gradient noise, against plain loops."""

import numpy as np
import pytest
from samples import SIX_POINTS, make_noisy_dataset, make_sample, run_descent, run_json_command
from textbook import compute_scheduled_rate, run_momentum_loop

from gd_visualizer.documents.function_edits import create_function_scene
from gd_visualizer.maths.optimization.noise import draw_standard_noise
from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS
from gd_visualizer.runs.run import run_scene
from gd_visualizer.runs.step_parts import split_step

DESIGN = np.column_stack([np.arange(1.0, 7), np.ones(6)])


def compute_line_gradient(theta):
    return 2 / 6 * DESIGN.T @ (DESIGN @ theta - SIX_POINTS.target.values)


@pytest.mark.parametrize("schedule", SCHEDULE_SPECS)
@pytest.mark.parametrize("noise", [0.0, 0.3])
def test_regression_and_function_runs_match_a_plain_loop(schedule, noise):
    method = {
        "learning_rate": 0.01,
        "epochs": 300,
        "start": (1.0, 2.0),
        "optimizer": "momentum",
        "schedule": schedule,
        "half_life": 70.0 if SCHEDULE_SPECS[schedule].schedule.uses_half_life else None,
        "noise": noise,
        "seed": 5,
    }
    rates = [compute_scheduled_rate(schedule, 0.01, epoch, 70, 300) for epoch in range(300)]
    function_run = run_scene(create_function_scene("x^2 + 5y^2").with_method(**method))
    for run, compute_gradient in (
        (run_descent(SIX_POINTS, **method), compute_line_gradient),
        (function_run, lambda theta: theta * [2, 10]),
    ):
        expected = run_momentum_loop(compute_gradient, (1, 2), rates, 0.9, noise, seed=5)
        assert run.trace.thetas == pytest.approx(expected, abs=1e-9)
        assert run.trace.get_learning_rates(np.arange(300)) == pytest.approx(rates)


@pytest.mark.parametrize("schedule", ["step", "exponential", "cosine"])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
def test_a_schedule_converges_with_automatic_settings(schedule, optimizer):
    run = run_descent(make_noisy_dataset(), schedule=schedule, optimizer=optimizer)
    assert (run.trace.outcome, run.schedule_name) == ("converged", schedule)


def test_noise_can_be_read_from_any_step():
    expected = np.random.default_rng([77, 1]).standard_normal((5000, 3))
    for first_step, count in ((4000, 1000), (1023, 2), (0, 1), (2048, 1024)):
        actual = draw_standard_noise(77, 3, first_step, count)
        assert np.array_equal(actual, expected[first_step : first_step + count])


def test_noise_escapes_a_saddle_at_which_plain_descent_stops():
    arguments = "minimize", "x^2 + y^4 - 2y^2", "--start", "0,0"
    assert run_json_command(*arguments)["point_type"] == "saddle"
    result = run_json_command(*arguments, "--noise", "0.01")
    assert (result["noise"], result["epochs"]) == (0.01, 2000)
    assert np.abs(result["point"]) == pytest.approx([0, 1], abs=0.02)


def test_the_step_gradient_includes_the_batch_and_the_noise():
    run = run_descent(SIX_POINTS, learning_rate=0.01, epochs=5, batch_size=2, noise=2.0)
    for step, theta in enumerate(run.trace.thetas[:-1]):
        gradient = run.config.compute_step_gradient(theta, step)
        assert split_step(run, step)["step"] == pytest.approx(-0.01 * gradient)


def test_a_likelihood_run_with_an_automatic_rate_keeps_its_noise():
    run = run_descent(make_sample([2, 7, 1, 8]), SampleModel("poisson"), noise=0.05)
    assert (run.config.noise, run.trace.outcome) == (0.05, "unfinished")
