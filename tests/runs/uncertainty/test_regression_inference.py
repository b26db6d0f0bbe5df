"""Standard errors, bands, profiles and repeated samples of regressions, against scipy."""

import numpy as np
import pytest
from samples import make_dataset, make_noisy_dataset, run_command, run_json_command
from scipy import optimize, special, stats

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.uncertainty.draws import get_draws
from gd_visualizer.runs.uncertainty.factory import describe_missing_inference, get_inference


def create_problem(data, standardize=True, **settings):
    return RegressionProblem(data, RegressionModel(**settings), standardize)


def build_design_matrix(problem, x=None):
    x, model = problem.objective.x if x is None else x, problem.model
    columns = [x**power for power in range(1, model.degree + 1)]
    return np.hstack(columns + [np.ones((len(x), 1))] * model.intercept)


def fit_logistic(design_matrix, y, offset=0.0):
    """Return θ̂, its standard errors and ℓ."""

    def compute_score(theta):
        return (y - special.expit(offset + design_matrix @ theta)) @ design_matrix

    theta = optimize.root(compute_score, np.zeros(design_matrix.shape[1]), tol=1e-12).x
    p = special.expit(offset + design_matrix @ theta)
    covariance = np.linalg.inv((design_matrix.T * p * (1 - p)) @ design_matrix)
    return theta, np.sqrt(covariance.diagonal()), stats.bernoulli.logpmf(y, p).sum()


def test_the_standard_errors_match_the_published_values(shared_data):
    directory = shared_data / "published"
    assert run_json_command("fit", directory / "nist_norris.csv")["standard_errors"] == {
        "weights": [pytest.approx(0.429796848199937e-3, rel=1e-11)],
        "bias": pytest.approx(0.232818234301152, rel=1e-11),
    }
    options = "--x", 1, "--x", 2, "--y", 3, "--loss", "logistic"
    assert run_json_command("fit", directory / "ex2data1.txt", *options)["standard_errors"] == {
        "weights": pytest.approx([0.04800065, 0.04862504], rel=1e-6),
        "bias": pytest.approx(5.798552, rel=1e-6),
    }


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("seed", range(12))
def test_the_standard_errors_match_the_textbook_formula(loss, seed):
    feature_count, degree = [(1, 1), (3, 1), (1, 3)][seed % 3]
    problem = create_problem(
        make_noisy_dataset(120, feature_count, seed, loss),
        standardize=seed % 2 == 0,
        loss=loss,
        degree=degree,
        intercept=seed % 4 > 0,
        cost=["mse", "half-mse", "sse", "half-sse"][seed // 3],
        holdout=0.25 * (seed % 5 == 0),
    )
    x, y = build_design_matrix(problem), problem.objective.y
    if loss == "logistic":
        expected = fit_logistic(x, y)[1]
    else:
        variance = np.linalg.lstsq(x, y)[1][0] / (len(y) - x.shape[1])
        expected = np.sqrt(variance * np.linalg.inv(x.T @ x).diagonal())
    assert get_inference(problem).standard_errors == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "x, y, loss, expected_text",
    [
        ([1], [3], "squared", "more rows than parameters"),
        ([1, 2], [3, 5], "squared", "more rows than parameters"),
        ([2, 2, 2], [1, 2, 4], "squared", "equally good"),
        ([1, 2, 3, 4], [0, 0, 1, 1], "logistic", "no best fit"),
    ],
)
def test_a_fit_without_standard_errors_says_why(x, y, loss, expected_text):
    problem = create_problem(make_dataset(x, y), loss=loss)
    assert get_inference(problem) is None
    assert expected_text in describe_missing_inference(problem)


def test_the_command_omits_standard_errors_that_do_not_apply():
    for options in (["--loss", "huber"], ["--l2", 0.5]):
        assert run_json_command("fit", "noisy-line", *options)["standard_errors"] is None
        assert "Standard error" not in run_command("fit", "noisy-line", *options)[1]
    assert run_json_command("fit", "six-points")["standard_errors"] == {"weights": [0], "bias": 0}
    assert run_json_command("fit", "engel", "--no-intercept")["standard_errors"]["bias"] is None
    assert "Standard error  W: 0.1062719,  b: 0.1517254" in run_command("fit", "noisy-line")[1]


def test_the_band_and_the_profile_of_a_line_are_students():
    problem = create_problem(make_noisy_dataset(9, seed=3))
    inference, x, y = get_inference(problem), problem.x[:, 0], problem.objective.y
    fit, t = stats.linregress(x, y), stats.t.ppf(0.975, 7)
    grid = np.linspace(-5, 5, 4)
    half_widths = t * fit.stderr * np.sqrt(x.var() + (grid - x.mean()) ** 2)
    expected = fit.slope * grid + fit.intercept + np.array([-half_widths, half_widths])
    assert inference.compute_band(grid[:, None]) == pytest.approx(expected)

    profile = inference.get_profile(0)
    assert profile.interval == pytest.approx(fit.slope + t * fit.stderr * np.array([-1, 1]))
    residuals = y - profile.values[:, None] * x
    expected = [stats.norm.logpdf(r, *stats.norm.fit(r)).sum() for r in residuals]
    assert profile.log_likelihoods == pytest.approx(expected)
    drops = inference.compute_drops(0, np.array(profile.interval))
    assert drops == pytest.approx([inference.max_drop] * 2)


@pytest.mark.parametrize("index", [0, 2])
def test_the_logistic_profile_drops_by_1_92_at_the_ends_of_its_interval(index):
    problem = create_problem(make_noisy_dataset(60, 2, 1, "logistic"), loss="logistic")
    x, y = build_design_matrix(problem), problem.objective.y
    for value in get_inference(problem).get_profile(index).interval:
        log_likelihood = fit_logistic(np.delete(x, index, 1), y, value * x[:, index])[2]
        assert fit_logistic(x, y)[2] - log_likelihood == pytest.approx(1.920729, abs=1e-6)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_a_repeated_sample_has_the_fit_and_interval_of_its_own_rows(loss):
    problem = create_problem(make_noisy_dataset(50, seed=2, loss=loss), loss=loss)
    for draw_count in (1, 7, 130):
        draws = get_draws(get_inference(problem), 0, draw_count)
        refit = get_inference(
            create_problem(make_dataset(problem.x, draws.get_latest_targets()), loss=loss)
        )
        assert draws.estimates[-1] == pytest.approx(refit.estimates, rel=1e-5)
        (interval,) = draws.compute_latest_intervals(0, 1)
        assert interval == pytest.approx(refit.compute_interval(0), rel=1e-5)


@pytest.mark.parametrize("row_count", [5, 30, 2000])
def test_repeated_lines_have_the_theoretical_distribution(row_count):
    inference = get_inference(create_problem(make_noisy_dataset(row_count)))
    draws = get_draws(inference, 1, 1000)
    z_scores = (draws.estimates[:, 0] - inference.estimates[0]) / inference.standard_errors[0]
    assert stats.kstest(z_scores, stats.norm.cdf).pvalue > 0.001
    scaled_variances = row_count * draws.variances / inference.true_variance
    assert stats.kstest(scaled_variances, stats.chi2(row_count - 2).cdf).pvalue > 0.001
    assert draws.compute_coverage(0).mean() == pytest.approx(0.95, abs=0.021)


def test_fewer_draws_are_a_prefix_and_the_seed_changes_them():
    inference = get_inference(create_problem(make_noisy_dataset()))
    estimates = get_draws(inference, 4, 1000).estimates
    assert np.array_equal(get_draws(inference, 4, 137).estimates, estimates[:137])
    assert not np.isin(get_draws(inference, 5, 137).estimates, estimates).any()


def test_separable_repeated_samples_are_left_out():
    x = np.arange(8.0)[:, None]
    inference = get_inference(
        create_problem(make_dataset(x, [0, 0, 1, 0, 0, 1, 1, 1]), loss="logistic")
    )
    draws = get_draws(inference, 0, 300)
    assert 100 < draws.fit_count < 280 and np.isfinite(draws.estimates).all()
    assert np.abs(draws.estimates[:, 0]).max() < 2  # the steepest fit of overlapping classes
