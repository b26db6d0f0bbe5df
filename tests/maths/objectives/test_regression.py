import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from samples import get_final_parameters, make_dataset, make_noisy_dataset, run_descent
from scipy import optimize, special

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.loss_specs import LOSS_SPECS
from gd_visualizer.reports.diagnosis import diagnose_run

REFERENCE_LOSSES = {
    "squared": lambda z, y: (z - y) ** 2,
    "huber": lambda z, y: special.huber(0.7, z - y),
    "logistic": lambda z, y: -special.log_expit(np.where(y == 1, z, -z)),
}


@given(loss=st.sampled_from(list(LOSS_SPECS)), seed=st.integers(0, 999), degree=st.integers(1, 3))
def test_cost_gradient_and_optimum_agree_with_scipy(loss, seed, degree):
    data = make_noisy_dataset(60, seed=seed, loss=loss)
    problem = run_descent(
        data, RegressionModel(loss=loss, delta=0.7, degree=degree), learning_rate=0.1, epochs=0
    ).problem
    design_matrix = data.features[0].values[:, None] ** np.array([*range(1, degree + 1), 0])

    def compute_expected_cost(theta):
        return REFERENCE_LOSSES[loss](design_matrix @ theta, data.target.values).mean()

    theta = np.random.default_rng(seed).normal(size=degree + 1)
    assert problem.objective.compute_cost(theta) == pytest.approx(compute_expected_cost(theta))
    expected_gradient = optimize.approx_fprime(theta, compute_expected_cost, 1e-7)
    assert problem.objective.compute_gradient(theta) == pytest.approx(expected_gradient, abs=1e-4)
    assert (
        compute_expected_cost(problem.exact_solution)
        <= optimize.minimize(compute_expected_cost, theta).fun + 1e-12
    )


@pytest.mark.parametrize(
    "x, y, expected_parameters", [([1, 2], [300, 500], (200, 100)), ([1, 2, 3], [2, 4, 6], (2, 0))]
)
def test_points_on_a_line_are_fitted_exactly(x, y, expected_parameters):
    run = run_descent(make_dataset(x, y))
    assert run.problem.exact_solution == pytest.approx(expected_parameters, rel=1e-13, abs=0)
    assert run.problem.min_cost == 0
    assert get_final_parameters(run) == pytest.approx(expected_parameters, abs=1e-6)


def test_unscaled_data_diverges_above_the_stability_limit():
    run = run_descent(make_dataset(range(100), range(100)), learning_rate=0.01)
    assert run.stability_limit == pytest.approx(0.00030448, abs=5e-9)
    assert run.trace.outcome == "diverged"


@pytest.mark.parametrize(
    "loss, expected_parameters", [("squared", (4.127273, -6.8)), ("huber", (2.083333, 0.694444))]
)
def test_fit_with_an_outlier_matches_the_reference(loss, expected_parameters):
    run = run_descent(
        make_dataset(range(1, 11), [*range(3, 20, 2), 60]), RegressionModel(loss=loss)
    )
    assert run.trace.outcome == "converged"
    assert get_final_parameters(run) == pytest.approx(expected_parameters, abs=1e-6)


def test_cubic_fit_converges_on_calendar_years():
    years = np.arange(1990.0, 2025)
    y = (years - 2001) ** 3 / 90 + np.random.default_rng(0).normal(size=35)
    run = run_descent(make_dataset(years, y), RegressionModel(degree=3))
    predicted = run.problem.objective.predict_output(run.trace.thetas[-1], years[:, None])
    assert run.trace.outcome == "converged"
    assert predicted == pytest.approx(np.polynomial.Polynomial.fit(years, y, 3)(years), abs=1e-6)


@pytest.mark.parametrize("learning_rate", [None, 0.001])
@pytest.mark.parametrize(
    "x, y, expected_message",
    [
        ([2], [5], "One point"),
        ([3, 3, 3], [1, 2, 6], "constant"),
        ([[1, 2], [2, 4], [3, 6], [4, 8]], [1, 3, 2, 5], "collinear"),
        ([[1, 2, 0], [2, 1, 4]], [1, 3], "more parameters"),
    ],
)
def test_rank_deficient_data_gives_a_valid_fit_and_a_diagnosis(
    x, y, expected_message, learning_rate
):
    data = make_dataset(x, y)
    run = run_descent(data, learning_rate=learning_rate)
    design_matrix = np.column_stack([data.to_matrix()[:, :-1], np.ones(len(y))])
    expected_predictions = design_matrix @ np.linalg.lstsq(design_matrix, y, rcond=None)[0]
    assert run.trace.outcome == "converged"
    assert design_matrix @ get_final_parameters(run) == pytest.approx(
        expected_predictions, abs=1e-6
    )
    assert design_matrix @ run.problem.exact_solution == pytest.approx(expected_predictions)
    assert expected_message in diagnose_run(run).message


@pytest.mark.parametrize("optimizer", ["gd", "newton", "adam"])
@pytest.mark.parametrize(
    "x, y", [([1, 2, 3, 4], [0, 0, 1, 1]), ([1, 2, 2, 3], [0, 0, 1, 1]), ([1, 2, 3], [1, 1, 1])]
)
def test_separable_classes_have_no_optimum(x, y, optimizer):
    run = run_descent(make_dataset(x, y), RegressionModel(loss="logistic"), optimizer=optimizer)
    assert (run.trace.outcome, run.problem.exact_solution) == ("unfinished", None)
    assert "separable" in diagnose_run(run).message


def test_nearly_separable_classes_have_an_optimum():
    run = run_descent(
        make_dataset([1, 2, 3.001, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        RegressionModel(loss="logistic"),
        optimizer="newton",
    )
    assert run.trace.outcome == "converged"


def test_held_out_rows_are_not_fitted():
    data = make_noisy_dataset(40)
    problem = run_descent(data, RegressionModel(holdout=0.25)).problem
    x, y, is_held_out = data.features[0].values, data.target.values, problem.is_held_out
    expected_parameters = np.polyfit(x[~is_held_out], y[~is_held_out], 1)
    assert is_held_out.sum() == 10
    assert problem.exact_solution == pytest.approx(expected_parameters)
    expected_mse = np.mean((np.polyval(expected_parameters, x[is_held_out]) - y[is_held_out]) ** 2)
    assert problem.held_out_risk.compute_cost(problem.objective.optimum) == pytest.approx(
        expected_mse
    )


def test_fit_metrics_agree_with_numpy():
    data = make_noisy_dataset(40)
    run = run_descent(data)
    x, y = data.features[0].values, data.target.values
    metrics = run.problem.compute_fit_metrics(run.trace.thetas[-1], run.trace.costs[-1])
    assert metrics["r_squared"] == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)
    assert metrics["rmse"] == pytest.approx(np.std(np.polyval(np.polyfit(x, y, 1), x) - y))


def test_subsampled_plot_costs_agree_near_the_optimum():
    objective = run_descent(
        make_noisy_dataset(20_000, loss="logistic"), RegressionModel(loss="logistic"), epochs=0
    ).problem.objective
    points = objective.optimum + np.array([[0, 0], [0.5, 0], [-1, 1], [0, -2]])
    assert objective.compute_plot_costs(points) == pytest.approx(
        objective.compute_cost(points), rel=0.01
    )


@pytest.mark.parametrize("row_count", [12, 30_000])
def test_scalar_and_memoized_logistic_steps_agree_with_the_textbook_loop(row_count):
    data = make_noisy_dataset(row_count, seed=1, loss="logistic")
    run = run_descent(data, RegressionModel(loss="logistic"), learning_rate=0.1, epochs=20)
    expected = textbook.run_logistic_loop(*data.to_matrix().T, 0.1, 20)
    np.testing.assert_allclose(run.trace.thetas, expected[:, 1:], rtol=1e-9, atol=1e-12)
    objective, theta = run.problem.objective, run.trace.thetas[7]
    objective.compute_gradient(theta)[:] = 0  # must not change the stored gradient
    expected_gradient = (expected[7, 1:] - expected[8, 1:]) / 0.1
    np.testing.assert_allclose(objective.compute_gradient(theta), expected_gradient, rtol=1e-7)


@pytest.mark.parametrize("loss", list(LOSS_SPECS))
def test_the_squared_risk_has_the_least_squares_gradient_under_every_loss(loss):
    data = make_noisy_dataset(20, seed=1, loss=loss)
    run = run_descent(data, RegressionModel(loss=loss), learning_rate=0.1, epochs=0)
    (x, y), theta = data.to_matrix().T, np.array([3.0, -2.0])
    residuals = theta[0] * x + theta[1] - y
    np.testing.assert_allclose(
        run.problem.objective.squared_risk.compute_gradient(theta),
        [2 * np.mean(x * residuals), 2 * np.mean(residuals)],
    )
