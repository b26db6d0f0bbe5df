import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    SIX_POINTS,
    get_final_parameters,
    make_noisy_dataset,
    make_sample,
    make_sample_model,
    run_command,
    run_descent,
    run_json_command,
)
from scipy import optimize, stats

from gd_visualizer.model.models import LineModel, SampleModel
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS, create_distribution
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.diagnosis import diagnose_run

SCIPY_REFERENCES = {
    "gaussian": ((4.0, 2.0), lambda x, p: stats.norm.logpdf(x, *p)),
    "bernoulli": ((0.3,), lambda x, p: stats.bernoulli.logpmf(x, *p)),
    "poisson": ((2.5,), lambda x, p: stats.poisson.logpmf(x, *p)),
    "exponential": ((0.4,), lambda x, p: stats.expon.logpdf(x, scale=1 / p[0])),
    "binomial": ((0.3,), lambda x, p: stats.binom.logpmf(x, 10, *p)),
    "uniform": ((7.0,), lambda x, p: stats.uniform.logpdf(x, 0, *p)),
    "gamma": ((2.5, 0.4), lambda x, p: stats.gamma.logpdf(x, p[0], scale=1 / p[1])),
}


def draw_sample(distribution_name, seed, sample_size=40):
    return create_distribution(make_sample_model(distribution_name), np.empty(0)).draw_sample(
        np.random.default_rng(seed), np.array(SCIPY_REFERENCES[distribution_name][0]), sample_size
    )


def fit_gamma(x):
    shape, _location, scale = stats.gamma.fit(x, floc=0)
    return [shape, 1 / scale]


@given(
    distribution_name=st.sampled_from(list(DISTRIBUTION_SPECS)),
    seed=st.integers(0, 999),
    scale_factor=st.floats(0.5, 2),
    reparameterize=st.booleans(),
)
def test_densities_and_gradients_agree_with_scipy(
    distribution_name, seed, scale_factor, reparameterize
):
    x, (true_parameters, log_density) = (
        draw_sample(distribution_name, seed),
        SCIPY_REFERENCES[distribution_name],
    )
    problem = run_descent(
        make_sample(x),
        make_sample_model(distribution_name),
        epochs=0,
        reparameterize=reparameterize,
    ).problem
    objective, parameters = problem.objective, np.array(true_parameters) * scale_factor
    parameters = np.maximum(parameters, 1.01 * problem.get_bounds()[:, 0])
    theta = objective.from_axes(parameters)
    assert problem.compute_log_densities(x, parameters) == pytest.approx(log_density(x, parameters))
    assert problem.convert_cost_to_score(objective.compute_cost(theta)) == pytest.approx(
        log_density(x, parameters).sum()
    )
    expected_gradient = optimize.approx_fprime(theta, objective.compute_cost, 1e-7)
    assert objective.compute_gradient(theta) == pytest.approx(expected_gradient, rel=1e-4, abs=1e-3)
    expected_gradient = optimize.approx_fprime(
        parameters, lambda p: -log_density(x, p).sum() / (len(x) if reparameterize else 1), 1e-7
    )
    assert objective.compute_axis_gradient(theta) == pytest.approx(
        expected_gradient, rel=1e-4, abs=1e-3
    )


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("distribution_name", DISTRIBUTION_SPECS)
@settings(max_examples=3)
@given(seed=st.integers(0, 99), start=st.sampled_from([None, "random"]))
def test_every_optimizer_converges_to_the_mle(optimizer, distribution_name, seed, start):
    x = draw_sample(distribution_name, seed)
    run = run_descent(
        make_sample(x),
        make_sample_model(distribution_name),
        optimizer=optimizer,
        start=start,
        seed=seed,
    )
    expected_mle = {
        "gaussian": stats.norm.fit,
        "exponential": lambda x: [1 / x.mean()],
        "binomial": lambda x: [x.mean() / 10],
        "uniform": lambda x: [x.max()],
        "gamma": fit_gamma,
    }.get(distribution_name, lambda x: [x.mean()])(x)
    assert run.trace.outcome == "converged"
    assert get_final_parameters(run) == pytest.approx(expected_mle, rel=1e-6)


@pytest.mark.parametrize("mean, std", [(1e7, 0.1), (0, 1e-9), (-5e12, 1e11), (300, 0.08)])
def test_gaussian_ascent_converges_at_any_scale(mean, std):
    x = np.random.default_rng(1).normal(mean, std, 50)
    mu, sigma = get_final_parameters(run_descent(make_sample(x), SampleModel("gaussian")))
    assert abs(mu - x.mean()) < 1e-6 * std
    assert sigma == pytest.approx(x.std(), rel=1e-6, abs=0)


def test_sigma_stays_positive_at_a_large_learning_rate():
    run = run_descent(
        make_sample([75, 80, 90]), SampleModel("gaussian"), learning_rate=3.0, epochs=200
    )
    assert (run.get_axis_point(np.arange(run.trace.last_step + 1))[:, 1] > 0).all()


@pytest.mark.parametrize("outcome", [0, 1])
def test_constant_bernoulli_sample_converges_to_the_boundary(outcome):
    run = run_descent(make_sample([outcome] * 5), SampleModel("bernoulli"))
    assert (run.trace.outcome, run.problem.min_cost) == ("converged", 0)
    assert get_final_parameters(run) == pytest.approx([outcome], abs=1e-9)


def test_likelihood_underflows_while_log_likelihood_stays_finite():
    problem = run_descent(make_sample(np.arange(1500) % 2), SampleModel("bernoulli")).problem
    products = problem.compute_running_product(np.array([0.5]))
    assert (len(products), products[-1], products[-2]) == (1075, 0, 5e-324)
    assert problem.convert_cost_to_score(np.array(problem.min_cost)) == pytest.approx(
        1500 * np.log(0.5)
    )


def test_least_squares_is_maximum_likelihood():
    data = make_noisy_dataset(40)
    x, y = data.features[0].values, data.target.values
    run = run_descent(data, LineModel())
    reference = optimize.minimize(
        lambda p: -stats.norm.logpdf(y, p[0] * x + p[1], np.exp(p[2])).sum(), np.zeros(3)
    )
    assert get_final_parameters(run) == pytest.approx(reference.x[:2], abs=1e-5)
    assert run.problem.convert_cost_to_mse(run.trace.costs[-1]) == pytest.approx(
        np.exp(2 * reference.x[2]), rel=1e-5
    )
    assert run.problem.convert_cost_to_score(run.trace.costs[-1]) == pytest.approx(-reference.fun)


def test_diagnosis_reports_zero_sigma_for_a_perfect_fit():
    assert "σ̂ = 0" in diagnose_run(run_descent(SIX_POINTS, LineModel())).message


@pytest.mark.parametrize("distribution_name", DISTRIBUTION_SPECS)
def test_information_and_profile_agree_with_scipy(distribution_name):
    x, log_density = draw_sample(distribution_name, 3), SCIPY_REFERENCES[distribution_name][1]
    distribution = create_distribution(make_sample_model(distribution_name), x[:2]).with_sample(x)
    point = 1.2 * distribution.compute_mle()
    hessian = optimize.approx_fprime(point, lambda p: np.array(distribution.compute_score(p)), 1e-8)
    assert distribution.compute_information(point) == pytest.approx(
        -hessian.reshape(len(point), -1), rel=1e-4
    )
    for index, value in enumerate(point):
        profile_point = distribution.compute_profile_point(index, value)
        score = optimize.approx_fprime(profile_point, lambda p: log_density(x, p).sum(), 1e-8)
        assert profile_point[index] == value
        assert np.delete(score, index) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("shape", [0.05, 1, 170, 1e6])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_gamma_ascent_converges_at_any_shape_and_scale(shape, scale):
    x = np.random.default_rng(1).gamma(shape, scale, 30)
    run = run_descent(make_sample(x), SampleModel("gamma"))
    assert (run.trace.outcome, run.trace.last_step < 3000) == ("converged", True)
    assert get_final_parameters(run) == pytest.approx(fit_gamma(x), rel=1e-6, abs=0)


def test_the_gamma_report_claims_no_closed_form():
    arguments = "mle", "gamma", "--values", "1.2,0.7,3.1,2.4,5.9,1.8"
    expected = pytest.approx({"shape": 2.388300, "rate": 0.948993}, abs=5e-7)
    result = run_json_command(*arguments)
    assert (result["exact"], result["ascent"]) == (expected, expected)
    assert "Closed form" not in run_command(*arguments)[1]


def test_the_uniform_maximum_has_a_nonzero_slope():
    result = run_json_command("mle", "uniform", "--values", "1,4,2")
    assert (result["status"], result["ascent"]) == ("converged", pytest.approx({"upper": 4}))
    assert "slope is −0.75, not 0" in result["message"]
    result = run_json_command("mle", "uniform", "--values", "1,4,2", "--lr", "0.5")
    assert (result["status"], "outside its range" in result["message"]) == ("diverged", True)


@pytest.mark.parametrize(
    "arguments, expected_text",
    [
        ("binomial --values 3,11 --trials 10", "number of trials, 10, but one of the values is 11"),
        ("binomial --values 3,4", "--trials must give"),
        ("binomial --values 3,4 --trials 0", "--trials must be between"),
        ("poisson --values 3,4 --trials 10", "--trials does not apply"),
        ("uniform --values 3,-4", "between 0 and b"),
        ("uniform --values 0,0", "no maximum"),
        ("uniform --values 3,4 --start 3.5", "greater than the largest"),
        ("gamma --values 3,0", "greater than 0"),
        ("gamma --values 3,3", "keeps growing"),
    ],
)
def test_an_impossible_sample_gets_one_sentence(arguments, expected_text):
    exit_status, stdout, stderr = run_command("mle", *arguments.split())
    assert (exit_status, stdout, stderr.count("\n")) == (2, "", 1)
    assert expected_text in stderr
