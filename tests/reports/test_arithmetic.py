"""The displayed arithmetic must match the step that was computed."""

import pytest
from displayed_text import compute_last_digit_unit, evaluate_expression
from samples import (
    AWKWARD_KINDS,
    SIX_POINTS,
    make_awkward_problem,
    make_dataset,
    make_noisy_dataset,
    run_descent,
)

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.arithmetic import format_step


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("batch_size", [None, 4])
def test_displayed_operands_reproduce_the_displayed_result(optimizer, batch_size):
    run = run_descent(
        make_noisy_dataset(),
        optimizer=optimizer,
        batch_size=batch_size,
        epochs=120,
        start=(-2.0, 3.0),
    )
    for step in range(0, 120):
        for index, equations in format_step(run, step, (0, 1)).equations.items():
            for equation in equations:
                displayed_result, last_digit_unit = (
                    evaluate_expression(equation.result),
                    abs(compute_last_digit_unit(equation.result)),
                )
                assert evaluate_expression(equation.expression) == pytest.approx(
                    displayed_result, abs=0.5001 * last_digit_unit
                )
            assert run.trace.thetas[step + 1, index] == pytest.approx(
                displayed_result, abs=0.5001 * last_digit_unit
            )


def test_converged_momentum_displays_zeros_instead_of_rounding_error():
    run = run_descent(make_noisy_dataset(), optimizer="momentum", epochs=3000)
    velocity_update, theta_update = format_step(run, 2999, (1,)).equations[1]
    assert (velocity_update.expression, velocity_update.result) == ("0.9 × 0 + 0", "0")
    assert theta_update.expression.endswith("× 0")


def test_exact_values_have_no_trailing_zeros():
    formatted_step = format_step(run_descent(SIX_POINTS, learning_rate=0.01, epochs=1), 0, (0, 1))
    assert formatted_step.gradient == ["−91", "−21"]
    assert [(equation.expression, equation.result) for equation in formatted_step.equations[0]] == [
        ("0 − 0.01 × (−91)", "0.91")
    ]


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("loss", ["squared", "huber", "logistic"])
def test_an_equality_holds_and_shows_the_step_on_awkward_problems(optimizer, loss):
    equality_count = 0
    for seed, kind in enumerate(AWKWARD_KINDS):
        run = run_descent(*make_awkward_problem(kind, loss, seed), optimizer=optimizer, epochs=300)
        for step in (0, 1, 2, 5, 20, 80, 299):
            equations = format_step(run, step, (0,)).equations[0]
            for equation in equations:
                if equation.relation == "=":
                    unit = abs(compute_last_digit_unit(equation.result))
                    expected = pytest.approx(
                        evaluate_expression(equation.result), rel=1e-12, abs=0.5001 * unit
                    )
                    assert evaluate_expression(equation.expression) == expected, equation
            before, after = run.trace.thetas[step : step + 2, 0]
            if equations[-1].relation == "=":
                equality_count += 1
                displayed_step = evaluate_expression(equations[-1].result) - before
                assert displayed_step == pytest.approx(
                    after - before, rel=0.06, abs=5e-4 * abs(before) * (before == after)
                )
    assert equality_count >= 7


def test_a_small_step_is_visible_in_the_result():
    run = run_descent(make_dataset([60, 70, 90], [1.3, 2.0, 2.79318]), learning_rate=1e-4, epochs=1)
    (equation,) = format_step(run, 0, (1,)).equations[1]
    assert (equation.expression, equation.result) == ("0 − 0.0001 × (−4.06212)", "0.0004062")


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("loss", ["squared", "huber", "logistic"])
def test_the_gradient_at_the_end_of_a_converged_run_is_displayed_as_zero(optimizer, loss):
    run = run_descent(
        make_noisy_dataset(loss=loss), RegressionModel(loss=loss), optimizer=optimizer
    )
    assert format_step(run, run.trace.last_step, (0, 1)).gradient == ["0", "0"]
