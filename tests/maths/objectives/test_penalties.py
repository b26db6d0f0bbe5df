import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    execute_script,
    get_final_parameters,
    make_dataset,
    make_noisy_dataset,
    run_command,
    run_descent,
    run_json_command,
)
from scipy import optimize, special
from sklearn import linear_model
from sklearn.preprocessing import PolynomialFeatures, scale

from gd_visualizer.maths.optimization.descent import compute_steps
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.script import generate_script
from gd_visualizer.runs.run import make_problem

SEEDS, STRENGTHS = st.integers(0, 10**6), st.sampled_from([1e-3, 0.03, 0.3, 2.0])
SEEDED = settings(max_examples=25)
MIXTURES = {"ridge": (0, 0.3), "lasso": (0.6, 0), "elastic-net": (0.3, 0.1)}


def make_model(l1=0, l2=0, **fields):
    return RegressionModel(**fields).with_penalty("l1", l1).with_penalty("l2", l2)


def make_correlated_data(seed, row_count=30, feature_count=4, is_binary=False):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(row_count, feature_count)) + generator.normal(size=(row_count, 1))
    y = x[:, 0] - 0.5 * x[:, -1] + generator.normal(size=row_count)
    y = 1.0 * (y > np.median(y)) if is_binary else y + 3
    x = x * 10.0 ** generator.uniform(-2, 2, feature_count) + 5
    return make_dataset(x, y), x, y


@SEEDED
@given(SEEDS, STRENGTHS, st.sampled_from([0, 0.5, 1]), st.sampled_from([5, 30]), st.booleans())
def test_squared_loss_agrees_with_scikit_learn(seed, strength, l1_ratio, row_count, intercept):
    data, x, y = make_correlated_data(seed, row_count, 6)
    model = make_model(2 * strength * l1_ratio, strength * (1 - l1_ratio), intercept=intercept)
    columns = scale(x) if intercept else x / np.sqrt((x**2).mean(axis=0))
    reference = (
        linear_model.LassoLars(strength, fit_intercept=intercept)
        if l1_ratio == 1
        else linear_model.ElasticNet(
            strength, l1_ratio=l1_ratio, fit_intercept=intercept, tol=1e-14, max_iter=10**7
        )
        if l1_ratio
        else linear_model.Ridge(row_count * strength, fit_intercept=intercept)
    ).fit(columns, y)
    optimum = make_problem(data, model, True).objective.optimum
    assert optimum[:6] == pytest.approx(reference.coef_, abs=1e-6)
    assert list(optimum[:6] == 0) == list(abs(reference.coef_) < 1e-12)


@SEEDED
@given(SEEDS, st.sampled_from([1e-3, 0.03]), st.sampled_from([0, 0.5, 1]))
def test_logistic_loss_agrees_with_scikit_learn(seed, strength, l1_ratio):
    data, x, y = make_correlated_data(seed, 60, is_binary=True)
    model = make_model(strength * l1_ratio, strength * (1 - l1_ratio) / 2, loss="logistic")
    reference = linear_model.LogisticRegression(
        alpha=60 * strength,
        l1_ratio=l1_ratio,
        solver="saga",
        tol=1e-11,
        max_iter=10**5,
        random_state=0,
    ).fit(scale(x), y)
    expected = [*reference.coef_[0], *reference.intercept_]
    assert make_problem(data, model, True).objective.optimum == pytest.approx(expected, abs=1e-5)


@SEEDED
@given(SEEDS, STRENGTHS, st.sampled_from([0, 0.5, 1]))
def test_huber_loss_reaches_the_cost_that_scipy_finds(seed, strength, l1_ratio):
    data, x, y = make_correlated_data(seed)
    l1, l2, columns = strength * l1_ratio, strength * (1 - l1_ratio), scale(x)

    def compute_cost(parts):  # w = u − v with u, v ≥ 0 makes the cost smooth
        w = parts[:4] - parts[4:8]
        data_term = special.huber(0.5, columns @ w + parts[8] - y).mean()
        return data_term + l1 * parts[:8].sum() + l2 * w @ w

    bounds, options = [(0, None)] * 8 + [(None, None)], {"ftol": 1e-15, "gtol": 1e-10}
    expected = optimize.minimize(compute_cost, np.zeros(9), bounds=bounds, options=options).fun
    problem = make_problem(data, make_model(l1, l2, loss="huber", delta=0.5), True)
    assert problem.min_cost == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize(
    "loss, mixture",
    [
        *(("squared", name) for name in MIXTURES),
        ("huber", "elastic-net"),
        ("logistic", "ridge"),
        ("logistic", "lasso"),
    ],
)
def test_every_optimizer_reaches_the_optimum_with_its_zeros(optimizer, mixture, loss):
    data = make_correlated_data(3, is_binary=loss == "logistic")[0]
    l1, l2 = np.array(MIXTURES[mixture]) / (1 if loss == "squared" else 6)
    run = run_descent(data, make_model(float(l1), float(l2), loss=loss), optimizer=optimizer)
    optimum = run.problem.objective.optimum
    assert run.trace.outcome == "converged"
    assert run.trace.thetas[-1] == pytest.approx(optimum, abs=1e-5)
    assert list(run.trace.thetas[-1][:4] == 0) == list(optimum[:4] == 0)
    assert (optimum[:4] == 0).any() == bool(l1)


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("batch_size", [None, 8])
@pytest.mark.parametrize("mixture", MIXTURES)
def test_the_script_reproduces_a_penalized_run(optimizer, batch_size, mixture):
    data, model = (
        make_correlated_data(1, feature_count=2)[0],
        make_model(*MIXTURES[mixture], degree=2),
    )
    run = run_descent(data, model, optimizer=optimizer, batch_size=batch_size, epochs=30)
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), rel=1e-7, abs=1e-9
    )


@pytest.mark.parametrize("mixture", MIXTURES)
def test_mini_batches_settle_at_the_optimum(mixture):
    run = run_descent(make_noisy_dataset(40, 2), make_model(*MIXTURES[mixture]), batch_size=10)
    assert run.trace.outcome == "converged"


@SEEDED
@given(SEEDS, STRENGTHS, st.sampled_from(["gd", "momentum", "nesterov"]))
def test_the_lasso_fast_path_gives_the_iterates_of_the_loop(seed, strength, optimizer):
    data, model = make_correlated_data(seed)[0], make_model(strength)
    run = run_descent(data, model, optimizer=optimizer, epochs=128, start="random", seed=seed)
    expected = compute_steps(run.config, run.trace.states[:, 0], 0, 128)
    assert run.trace.states[:, 1:] == pytest.approx(expected, abs=1e-10)
    assert np.array_equal(run.trace.states[:4, 1:] == 0, expected[:4] == 0)


def test_a_lasso_step_by_hand():
    # From W = b = 0 on (1, 3) and (2, 6), g = (−15, −9); the threshold is αλ = 0.04.
    data, model = make_dataset([1, 2], [3, 6]), make_model(l1=4)
    run = run_descent(data, model, learning_rate=0.01, epochs=1, standardize=False)
    assert get_final_parameters(run) == pytest.approx([0.15 - 0.04, 0.09])


@SEEDED
@given(SEEDS, st.integers(2, 4), st.booleans())
def test_polynomial_terms_in_two_features_agree_with_scikit_learn(seed, degree, standardize):
    generator = np.random.default_rng(seed)
    x, y = generator.normal(1, 2, size=(40, 2)), generator.normal(size=40)
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    expected = np.linalg.lstsq(np.column_stack([terms, np.ones(40)]), y)[0]
    problem = make_problem(make_dataset(x, y), RegressionModel(degree=degree), standardize)
    assert problem.exact_solution == pytest.approx(expected, abs=1e-8)
    assert problem.list_terms()[:5] == ["x₁", "x₂", "x₁²", "x₁x₂", "x₂²"]


@pytest.mark.parametrize(
    "options, weights, bias",
    [
        (["--l2", 0.5], [0.03079152, 0.12438395, 0.01186062], 6.238780),
        (["--l1", 0.5], [0.04298728, 0.17199048, 0], 3.700356),
        (["--l1", 0.5, "--lr", 0.1, "--start", "1,1,1,1"], [0.04298728, 0.17199048, 0], 3.700356),
        (["--l1", 8.142013], [0, 0, 0], 14.0225),
    ],
)
def test_advertising(shared_data, options, weights, bias):
    columns = "--x", "TV", "--x", "Radio", "--x", "Newspaper", "--y", "Sales"
    report = run_json_command("fit", shared_data / "as-saved/Advertising.csv", *columns, *options)
    assert (report["status"], report["standardized"]) == ("converged", True)
    for fit in (report, report["exact"]):
        assert fit["weights"] == pytest.approx(weights, abs=1e-8)
        assert [weight == 0 for weight in fit["weights"]] == [weight == 0 for weight in weights]
        assert fit["bias"] == pytest.approx(bias, abs=1e-6)
    assert report["cost"] == pytest.approx(report["data_term"] + report["penalty"])
    assert report["rmse"] ** 2 == pytest.approx(report["data_term"])


@pytest.mark.parametrize(
    "options, message",
    [
        (["--l2", -1], "--l2 cannot be negative; got -1."),
        (["--l1", 1, "--line-search", "exact"], "--line-search needs a smooth cost"),
    ],
)
def test_unusable_settings_are_refused(options, message):
    status, _output, error = run_command("fit", "six-points", *options)
    assert status == 2 and message in error
