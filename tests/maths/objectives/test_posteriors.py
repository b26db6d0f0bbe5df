import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    SIX_POINTS,
    execute_script,
    get_final_parameters,
    make_noisy_dataset,
    make_sample,
    make_sample_model,
    run_command,
    run_descent,
    run_json_command,
)
from scipy import optimize, stats

from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.objectives.priors import BetaPrior, GammaPrior, NormalPrior
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.script import generate_script
from gd_visualizer.runs.prior_curves import SamplePriorCurves, WeightPriorCurves

COUNTS = np.array([2, 7, 1, 8, 2, 8, 1])
FLIPS = np.array([1, 0, 1, 1, 0, 1, 1])
SCIPY_REFERENCES = {
    "gaussian": lambda p, a, b: stats.norm.logpdf(COUNTS, *p).sum() + stats.norm.logpdf(p[0], a, b),
    "bernoulli": lambda p, a, b: (
        stats.bernoulli.logpmf(FLIPS, *p).sum() + stats.beta.logpdf(*p, a, b)
    ),
    "binomial": lambda p, a, b: (
        stats.binom.logpmf(COUNTS, 10, *p).sum() + stats.beta.logpdf(*p, a, b)
    ),
    "poisson": lambda p, a, b: (
        stats.poisson.logpmf(COUNTS, *p).sum() + stats.gamma.logpdf(*p, a, scale=1 / b)
    ),
    "exponential": lambda p, a, b: (
        stats.expon.logpdf(COUNTS, scale=1 / p[0]).sum() + stats.gamma.logpdf(*p, a, scale=1 / b)
    ),
}


def run_with_prior(name, prior, **method):
    sample = make_sample(FLIPS if name == "bernoulli" else COUNTS)
    return run_descent(sample, make_sample_model(name, prior), **method)


@pytest.mark.parametrize("name", SCIPY_REFERENCES)
@settings(max_examples=6)
@given(a=st.floats(0.2, 30), b=st.floats(0.2, 30), reparameterize=st.sampled_from([None, True]))
def test_the_ascent_ends_at_the_maximum_of_scipys_log_posterior(name, a, b, reparameterize):
    run = run_with_prior(name, (a, b), reparameterize=reparameterize)
    problem, estimate = run.problem, get_final_parameters(run)
    assert run.trace.outcome == "converged"
    assert problem.convert_cost_to_score(run.trace.costs[-1]) == pytest.approx(
        SCIPY_REFERENCES[name](estimate, a, b)
    )
    score = optimize.approx_fprime(estimate, SCIPY_REFERENCES[name], 1e-8, a, b)
    assert score == pytest.approx(0, abs=1e-3)
    curves = SamplePriorCurves(problem)
    values = curves.sample_values(*curves.compute_range())
    heights = curves.compute_heights(values)
    assert values[heights[1:].argmax(axis=1)] == pytest.approx([curves.mle, estimate[0]], rel=1e-5)


@pytest.mark.parametrize("name", SCIPY_REFERENCES)
@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
def test_every_optimizer_converges_and_its_script_matches(name, optimizer):
    assert run_with_prior(name, (3, 2), optimizer=optimizer).trace.outcome == "converged"
    for method in (
        {},
        {"batch_size": 3},
        {"line_search": "backtracking"},
        {"line_search": "exact"},
    ):
        for reparameterize in (False, True):
            run = run_with_prior(
                name, (3, 2), optimizer=optimizer, epochs=4, reparameterize=reparameterize, **method
            )
            assert execute_script(generate_script(run)) == pytest.approx(
                get_final_parameters(run), abs=1e-7
            )


@pytest.mark.parametrize(
    "arguments, expected_mle, expected_map",
    [
        ("bernoulli --values HHH --prior 2,2", [1], [0.8]),
        ("bernoulli --values HHH --prior 2,1", [1], [1]),
        ("poisson --values 0,0 --prior 1,2", [0], [0]),
        ("gaussian --values 75,80,90 --prior 70,10", [81.666667, 6.236096], [80.268647, 6.390880]),
    ],
)
def test_the_command_reports_the_mle_beside_the_map(arguments, expected_mle, expected_map):
    result = run_json_command("mle", *arguments.split())
    for key, expected in ("exact", expected_mle), ("map", expected_map), ("ascent", expected_map):
        assert list(result[key].values()) == pytest.approx(expected, abs=5e-7)
    likelihood_result = run_json_command("mle", *arguments.split()[:3])
    assert result["log_likelihood"] == likelihood_result["log_likelihood"]
    assert "map" not in likelihood_result


@pytest.mark.parametrize("deviation", [12, 17, 22])
def test_the_default_start_reaches_the_higher_of_two_peaks(deviation):
    run = run_with_prior("gaussian", (104, deviation))
    mu = np.linspace(0, 110, 11001)
    sigma = np.sqrt(((COUNTS[:, None] - mu) ** 2).mean(axis=0))
    scores = stats.norm.logpdf(COUNTS[:, None], mu, sigma).sum(axis=0)
    scores += stats.norm.logpdf(mu, 104, deviation)
    assert get_final_parameters(run)[0] == pytest.approx(mu[scores.argmax()], abs=0.01)
    assert run.problem.describe_local_optimum(run.trace.thetas[-1]) == ""


def test_an_ascent_to_the_lower_peak_is_identified():
    run = run_with_prior("gaussian", (104, 12), start=(4, 3), optimizer="newton", epochs=50)
    assert "two peaks" in run.problem.describe_local_optimum(run.trace.thetas[-1])


@pytest.mark.parametrize(
    "arguments, expected_text",
    [
        ("bernoulli --values HHT --prior 0,2", "A Beta prior needs"),
        ("bernoulli --values HHH --prior 2,0.5", "no maximum"),
        ("poisson --values 0,0 --prior 0.5,1", "no maximum"),
        ("exponential --values 1,2 --prior 2,-1", "A Gamma prior needs"),
        ("gaussian --values 1,2 --prior 2,0", "A Normal prior needs"),
        ("gaussian --values 1,2 --prior 1e20,1", "too far"),
        ("uniform --values 1,2 --prior 2,2", "has no prior"),
    ],
)
def test_an_impossible_prior_gets_one_sentence(arguments, expected_text):
    exit_status, stdout, stderr = run_command("mle", *arguments.split())
    assert (exit_status, stdout, stderr.count("\n")) == (2, "", 1)
    assert expected_text in stderr


@pytest.mark.parametrize("prior", [BetaPrior(3, 8), GammaPrior(4, 0.5), NormalPrior(-7, 2)])
def test_a_prior_is_recovered_from_its_center_and_width(prior):
    assert prior.from_shape(prior.center, prior.width).round_parameters() == prior


@pytest.mark.parametrize("cost", COST_CONVENTIONS)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name, prior", [("l2", stats.norm), ("l1", stats.laplace)])
def test_a_penalized_line_is_the_map_estimate(cost, standardize, name, prior):
    data, model = make_noisy_dataset(), RegressionModel(cost=cost).with_penalty(name, 0.4)
    curves = WeightPriorCurves(run_descent(data, model, standardize=standardize, epochs=0).problem)
    x, y, width = data.features[0].values, data.target.values, curves.prior_widths[name]
    x = (x - x.mean()) / (x.std() if standardize else 1)

    def compute_negative_log_posterior(w):
        log_likelihood = stats.norm.logpdf(y, w * x + y.mean(), curves.sigma).sum()
        return -log_likelihood - prior.logpdf(w, 0, width)

    expected_map = optimize.minimize_scalar(compute_negative_log_posterior).x
    assert (curves.mle, curves.map) == pytest.approx([np.polyfit(x, y, 1)[0], expected_map])
    values = np.array([0.3, 0.9]) * curves.map
    expected_logs = [compute_negative_log_posterior(w) for w in (curves.map, *values)]
    assert np.log(curves.compute_heights(values)[2]) == pytest.approx(
        expected_logs[0] - np.array(expected_logs[1:])
    )
    assert curves.compute_strength(name, width) == 0.4


def test_a_perfect_fit_gets_an_assumed_noise_level():
    problem = run_descent(SIX_POINTS, RegressionModel().with_penalty("l2", 1)).problem
    curves = WeightPriorCurves(problem)
    assert curves.is_sigma_assumed and curves.sigma > 0
    assert curves.map == pytest.approx(curves.mle / 2)
