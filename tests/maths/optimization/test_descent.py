import numpy as np
import pytest
import textbook
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SIX_POINTS, get_final_parameters, make_dataset, make_noisy_dataset, run_descent

from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.optimization.downsampling import downsample_step_indices
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS

COST_FACTORS = {"mse": 1 / 30, "half-mse": 1 / 60, "sse": 1, "half-sse": 0.5}


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("batch_size", [None, 1, 7])
@pytest.mark.parametrize("half_life", [None, 9.0])
@settings(max_examples=4)
@given(
    seed=st.integers(0, 999),
    cost=st.sampled_from(list(COST_CONVENTIONS)),
    feature_count=st.integers(1, 7),
)
def test_iterates_match_the_reference_loop(
    optimizer, batch_size, half_life, seed, cost, feature_count
):
    data, start = make_noisy_dataset(30, feature_count, seed), np.linspace(-1, 1, feature_count + 1)
    learning_rate = (
        0.002 / (COST_FACTORS[cost] * 30)
        if OPTIMIZER_SPECS[optimizer].optimizer.stability_bound
        else 0.004
    )
    run = run_descent(
        data,
        RegressionModel(cost=cost),
        learning_rate=learning_rate,
        epochs=25,
        start=tuple(start),
        optimizer=optimizer,
        batch_size=batch_size,
        seed=seed,
        half_life=half_life,
    )
    x, y = data.to_matrix()[:, :-1], data.target.values
    expected_thetas = textbook.compute_path(
        x, y, learning_rate, 25, start, optimizer, COST_FACTORS[cost], batch_size, seed, half_life
    )
    np.testing.assert_allclose(run.trace.thetas, expected_thetas, rtol=1e-9, atol=1e-9)
    expected_costs = COST_FACTORS[cost] * (
        (expected_thetas[:, :-1] @ x.T + expected_thetas[:, -1:] - y) ** 2
    ).sum(axis=1)
    np.testing.assert_allclose(run.trace.costs, expected_costs, rtol=1e-9)


def test_iterates_stay_exact_across_blocks():
    x, y = np.linspace(60, 95, 12), np.linspace(1, 3, 12) ** 1.1
    run = run_descent(make_dataset(x, y), learning_rate=1e-4, epochs=70_000)
    np.testing.assert_allclose(
        run.trace.thetas, textbook.run_line_loop(x, y, 1e-4, 70_000)[:, 1:], 1e-9
    )


def test_single_row_batches_stay_exact_across_blocks():
    data = make_noisy_dataset(1000)
    run = run_descent(data, learning_rate=0.01, epochs=20, batch_size=1)
    expected_thetas = textbook.run_single_row_loop(
        data.features[0].values, data.target.values, 0.01, 20
    )
    np.testing.assert_allclose(run.trace.thetas, expected_thetas, atol=1e-9)


def test_first_step_on_six_points_matches_known_values():
    run = run_descent(SIX_POINTS, learning_rate=0.01, epochs=1)
    objective, start = run.problem.objective, run.config.start
    assert run.trace.costs[0] == pytest.approx(136.5)
    assert objective.compute_gradient(start) == pytest.approx([-91, -21])
    assert get_final_parameters(run) == pytest.approx([0.91, 0.21])
    assert run.stability_limit == pytest.approx(0.0625618, abs=5e-8)
    lambda_max = objective.compute_max_curvature(start)
    lambda_min = objective.compute_min_curvature(start)
    assert lambda_max / lambda_min == pytest.approx(87.598, abs=5e-4)
    hessian_trace = 2 * 91 / 6 + 2
    assert run.best_learning_rate < 2 / hessian_trace


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "newton"])
@pytest.mark.parametrize("limit_fraction, outcome", [(0.99, "converged"), (1.01, "diverged")])
def test_stability_limit_is_exact(optimizer, limit_fraction, outcome):
    stability_limit = run_descent(
        SIX_POINTS, learning_rate=1e-3, epochs=1, optimizer=optimizer
    ).stability_limit
    run = run_descent(
        SIX_POINTS, learning_rate=limit_fraction * stability_limit, optimizer=optimizer
    )
    assert run.trace.outcome == outcome
    assert (run.trace.costs[-1] > 1e9) == (outcome == "diverged")


@pytest.mark.parametrize(
    "optimizer_settings",
    [{"optimizer": "adam"}, {"batch_size": 2}, {"decay": True}, {"optimizer": "adagrad"}],
)
def test_stability_limit_is_none_where_it_is_not_exact(optimizer_settings):
    assert (
        run_descent(SIX_POINTS, learning_rate=0.01, epochs=2, **optimizer_settings).stability_limit
        is None
    )


@pytest.mark.parametrize("learning_rate", [0.063, 1e30, 1e300])
@pytest.mark.parametrize("batch_size", [None, 1])
def test_a_diverging_trace_stays_finite(learning_rate, batch_size):
    run = run_descent(
        SIX_POINTS,
        learning_rate=learning_rate * (5 if batch_size and learning_rate < 1 else 1),
        batch_size=batch_size,
    )
    assert run.trace.outcome == "diverged"
    assert np.isfinite(run.trace.states).all() and np.isfinite(run.trace.costs).all()


def test_short_run_above_the_stability_limit_is_classified_as_diverged():
    assert run_descent(SIX_POINTS, learning_rate=0.063, epochs=5).trace.outcome == "diverged"


def test_a_stalled_cost_is_not_convergence():
    x = np.linspace(60, 95, 50)
    run = run_descent(make_dataset(x, 0.046 * x - 1.5), learning_rate=1e-4, epochs=2000)
    assert run.trace.costs[-1] == pytest.approx(run.trace.costs[-2], rel=1e-4)
    assert run.trace.outcome == "unfinished"


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@settings(max_examples=12)
@given(
    offset=st.sampled_from([0, 2000, 1.7e9]),
    x_scale=st.sampled_from([1e-9, 1, 1e5]),
    y_scale=st.sampled_from([1e-9, 1, 1e7]),
    seed=st.integers(0, 99),
)
def test_defaults_converge_at_any_scale(optimizer, offset, x_scale, y_scale, seed):
    base_data = make_noisy_dataset(25, seed=seed)
    x, y = (offset + 20 * base_data.features[0].values) * x_scale, base_data.target.values * y_scale
    run = run_descent(make_dataset(x, y), optimizer=optimizer)
    expected_slope = np.cov(x - x[0], y)[0, 1] / np.var(x - x[0], ddof=1)
    assert run.trace.outcome == "converged"
    assert get_final_parameters(run)[0] == pytest.approx(expected_slope, rel=1e-5, abs=0)
    assert get_final_parameters(run) @ [x.mean(), 1] == pytest.approx(y.mean(), abs=1e-5 * y_scale)


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("batch_size", [1, 8])
def test_defaults_converge_with_mini_batches(optimizer, batch_size):
    data = make_noisy_dataset(24)
    run = run_descent(data, optimizer=optimizer, batch_size=batch_size)
    assert run.trace.outcome == "converged"
    expected_parameters = np.polyfit(data.features[0].values, data.target.values, 1)
    assert get_final_parameters(run) == pytest.approx(expected_parameters, abs=5e-3)


def test_seed_determines_the_trace():
    trace, same_seed_trace, other_seed_trace = (
        run_descent(make_noisy_dataset(), batch_size=4, epochs=5, start="random", seed=seed).trace
        for seed in (3, 3, 4)
    )
    assert np.array_equal(trace.states, same_seed_trace.states)
    assert not np.array_equal(trace.states, other_seed_trace.states)


def test_each_epoch_visits_each_row_once():
    config = run_descent(make_noisy_dataset(10), batch_size=4, epochs=3).config
    rows_by_epoch = [
        np.concatenate([config.get_batch(3 * epoch + k) for k in range(3)]) for epoch in range(3)
    ]
    assert all(sorted(row_indices) == list(range(10)) for row_indices in rows_by_epoch)
    assert not np.array_equal(rows_by_epoch[0], rows_by_epoch[1])


def test_downsampling_preserves_extrema_and_oscillations():
    values = np.linspace(1, 0, 200_000) + 1e-9 * (-1) ** np.arange(200_000)
    values[123_457] = 5
    step_indices = downsample_step_indices([values])
    assert len(step_indices) < 1500
    assert {0, 123_457, 199_999} <= set(step_indices)
    assert (np.diff(step_indices[step_indices > 100_000]) == 1).sum() > 10
