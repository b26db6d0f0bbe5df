"""Standard errors, likelihood-ratio intervals and repeated samples of distributions."""

import numpy as np
import pytest
from samples import make_sample, run_json_command
from scipy import optimize, stats

from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.runs.uncertainty.draws import get_draws
from gd_visualizer.runs.uncertainty.factory import get_inference
from gd_visualizer.runs.uncertainty.histogram import compute_histogram

# For each distribution: a function from its parameters to scipy's, and the true parameters.
ORACLES = {
    "gaussian": (stats.norm, (70, 9)),
    "bernoulli": (stats.bernoulli, (0.4,)),
    "binomial": (lambda phi: stats.binom(12, phi), (0.3,)),
    "poisson": (stats.poisson, (3.5,)),
    "exponential": (lambda rate: stats.expon(scale=1 / rate), (0.2,)),
    "gamma": (lambda shape, rate: stats.gamma(shape, scale=1 / rate), (2.5, 0.8)),
    "uniform": (lambda upper: stats.uniform(0, upper), (7,)),
}
REGULAR_NAMES = [name for name in ORACLES if name != "uniform"]


def create_inference(name, values):
    model = SampleModel(name, trials=12 if name == "binomial" else None)
    return get_inference(SampleProblem(make_sample(values), model, False))


def draw_values(name, row_count, seed=0):
    create_oracle, parameters = ORACLES[name]
    return create_oracle(*parameters).rvs(row_count, random_state=seed).astype(float)


def compute_log_likelihood(name, values, parameters):
    oracle = ORACLES[name][0](*parameters)
    return (oracle.logpmf if hasattr(oracle.dist, "pmf") else oracle.logpdf)(values).sum()


def run_mle(family, values, *options):
    report = run_json_command("mle", family, "--values", values, *options)
    return report["standard_errors"], report["intervals"]


@pytest.mark.parametrize("options", [(), ("--prior", "5,5")])
def test_seven_heads_in_ten_have_the_published_values_under_any_prior(options):
    assert run_mle("bernoulli", "1,1,1,1,1,1,1,0,0,0", *options) == (
        {"phi": pytest.approx(0.1449138, abs=5e-8)},
        {"phi": pytest.approx([0.393461, 0.915441], abs=5e-7)},
    )


def test_an_estimate_at_an_edge_has_an_interval_but_no_standard_error():
    drop = stats.chi2.ppf(0.95, 1) / 2
    for family, values, name, expected in (
        ("bernoulli", "1,1,1", "phi", [np.exp(-drop / 3), 1]),
        ("poisson", "0,0", "rate", [0, drop / 2]),
        ("uniform", "1,4,2", "upper", [4, 4 / 0.05 ** (1 / 3)]),
    ):
        assert run_mle(family, values) == ({name: None}, {name: pytest.approx(expected)})


@pytest.mark.parametrize("name", REGULAR_NAMES)
def test_the_standard_errors_match_a_numerical_hessian(name):
    values = draw_values(name, 25)
    inference = create_inference(name, values)
    steps = np.diag(1e-4 * inference.estimates)

    def differentiate_twice(u, v):
        total = sum(
            i * j * compute_log_likelihood(name, values, inference.estimates + i * u + j * v)
            for i in (-1, 1)
            for j in (-1, 1)
        )
        return total / (4 * u.sum() * v.sum())

    hessian = np.array([[differentiate_twice(u, v) for v in steps] for u in steps])
    expected = np.sqrt(np.linalg.inv(-hessian).diagonal())
    assert inference.standard_errors == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", REGULAR_NAMES)
@pytest.mark.parametrize("row_count", [4, 200])
def test_the_profile_drops_by_1_92_at_the_ends_of_each_interval(name, row_count):
    values = draw_values(name, row_count)
    inference = create_inference(name, values)
    estimates = inference.estimates

    def compute_profile(index, value):
        if len(estimates) == 1:
            return compute_log_likelihood(name, values, [value])
        return -optimize.minimize_scalar(
            lambda t: -compute_log_likelihood(name, values, np.insert([np.exp(t)], index, value)),
            np.log(estimates[1 - index]) + np.array([0, 0.01]),
        ).fun

    for index, estimate in enumerate(estimates):
        low, high = inference.compute_interval(index)
        assert low < estimate < high
        for value in (low, high):
            drop = compute_log_likelihood(name, values, estimates) - compute_profile(index, value)
            assert drop == pytest.approx(1.920729, abs=1e-5)


@pytest.mark.parametrize("name", ORACLES)
def test_about_95_percent_of_the_drawn_intervals_contain_the_truth(name):
    inference = create_inference(name, draw_values(name, 60))
    draws = get_draws(inference, 0, 1000)
    is_covered, truth = draws.compute_coverage(0), inference.true_parameters[0]
    assert is_covered.mean() == pytest.approx(0.95, abs=0.025)
    low, high = draws.compute_latest_intervals(0, 100).T
    assert np.array_equal((low <= truth) & (truth <= high), is_covered[-100:])
    assert np.array_equal(get_draws(inference, 0, 7).estimates, draws.estimates[:7])


def test_three_gaussian_values_underestimate_the_variance_and_undercover():
    inference = create_inference("gaussian", [75, 80, 90])
    draws = get_draws(inference, 0, 1000)
    assert draws.variances.mean() / inference.true_variance == pytest.approx(2 / 3, abs=0.06)
    expected_coverage = 2 * stats.t.cdf(np.sqrt(2 * np.expm1(3.841459 / 3)), 2) - 1
    assert draws.compute_coverage(0).mean() == pytest.approx(expected_coverage, abs=0.035)
    assert draws.is_undercovering(0)


def test_a_large_sample_limits_the_draws():
    draws = get_draws(create_inference("gaussian", draw_values("gaussian", 100_000)), 0, 1000)
    assert (draws.draw_count, draws.fit_count, draws.is_limited) == (20, 20, True)


def test_a_histogram_accounts_for_every_value_and_separates_discrete_ones():
    values = np.append(np.random.default_rng(0).normal(size=500), 1e6)
    histogram = compute_histogram(values, values, 0.0, is_discrete=False)
    assert (histogram.counts.sum(), histogram.outside_count) == (500, 1)
    assert np.array_equal(histogram.counts, np.histogram(values, histogram.edges)[0])
    values = np.array([3, 4, 4, 5, 7]) / 10
    histogram = compute_histogram(values, values, 0.45, is_discrete=True)
    assert histogram.counts.tolist() == [1, 2, 1, 0, 1]
    assert compute_histogram(np.ones(9), np.ones(9), 1.0, True).counts.tolist() == [9]


def test_the_uniform_profile_is_impossible_below_the_largest_value():
    profile = create_inference("uniform", [1, 4, 2]).get_profile(0)
    assert profile.values[0] < 4
    assert np.array_equal(np.isneginf(profile.log_likelihoods), profile.values < 4)
