"""The optimizer and the coordinates that are chosen when none is given."""

import numpy as np
import pytest
from samples import (
    AWKWARD_KINDS,
    REGRESSION_DIRECTORY,
    get_final_parameters,
    make_awkward_problem,
    make_sample,
    run_descent,
    run_json_command,
)
from scipy import optimize, special

from gd_visualizer.model.models import SampleModel

REFERENCE_LOSSES = {
    "squared": lambda z, y: (z - y) ** 2,
    "huber": lambda z, y: special.huber(1, z - y),
    "logistic": lambda z, y: np.logaddexp(0, z) - y * z,
}


def is_separable(design, y):
    """Return whether some direction has no negative margin and at least one positive margin."""
    margins = design * (2 * y - 1)[:, None]
    program = optimize.linprog(-margins.sum(axis=0), -margins, np.zeros(len(y)), bounds=(-1, 1))
    return program.fun < -1e-6


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loss", REFERENCE_LOSSES)
@pytest.mark.parametrize("kind", AWKWARD_KINDS)
def test_a_default_run_reaches_the_optimum_if_there_is_one(kind, loss, seed):
    data, model = make_awkward_problem(kind, loss, seed)
    run = run_descent(data, model)
    x, y = data.to_matrix()[:, :-1], data.target.values
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    columns = np.column_stack(
        [*(z**power for power in range(1, model.degree + 1)), np.ones(len(y))]
    )
    u, s, _ = np.linalg.svd(columns, full_matrices=False)
    design = u[:, s > 1e-10 * s[0]]
    if loss == "logistic" and is_separable(design, y):
        assert run.problem.exact_solution is None
        return
    assert run.trace.outcome == "converged"
    predictions = run.problem.objective.basis.build_design_matrix(x) @ run.trace.thetas[-1]
    scale = 1 if loss == "logistic" else y.std()
    initial_cost = REFERENCE_LOSSES[loss](predictions, y).mean()
    improved = optimize.minimize(
        lambda offset: (
            REFERENCE_LOSSES[loss](predictions + scale * design @ offset, y).mean() / initial_cost
        ),
        np.zeros(design.shape[1]),
    )
    assert improved.fun > 1 - 1e-5 or initial_cost < 1e-10 * scale**2


def test_newton_does_not_overshoot_late_in_a_nearly_separable_problem():
    assert (
        run_descent(*make_awkward_problem("polynomial", "logistic", 24)).trace.outcome
        == "converged"
    )


def test_huber_on_large_targets_falls_back_to_newton_and_says_so():
    arguments = "fit", REGRESSION_DIRECTORY / "huber_large_y.csv", "--loss=huber"
    report = run_json_command(*arguments)
    assert (report["status"], report["optimizer"]) == ("converged", "newton")
    assert report["weights"] == pytest.approx([2845], abs=1) and "Newton" in report["message"]
    for option in ("--optimizer=gd", "--epochs=50", "--lr=0.001"):
        assert run_json_command(*arguments, option)["optimizer"] == "gd"


@pytest.mark.parametrize("name", ["peak-demand", "outlier", "overfitting", "pass-or-fail", "engel"])
def test_plain_descent_is_kept_where_it_converges(name):
    report = run_json_command("fit", name)
    assert (report["status"], report["optimizer"]) == ("converged", "gd")


def test_a_given_rate_takes_the_textbook_step():
    arguments = "mle", "bernoulli", "--values=HHHHHHHTTT", "--start=0.2", "--lr=0.01", "--epochs=1"
    assert run_json_command(*arguments)["ascent"]["phi"] == pytest.approx(0.5125)
    assert run_json_command(*arguments, "--reparameterize")["ascent"]["phi"] == pytest.approx(
        0.2204, abs=5e-5
    )


def test_a_gaussian_ascent_matches_a_textbook_loop():
    x, mu, sigma = np.array([75.0, 80, 90]), 70, 10
    run = run_descent(
        make_sample(x), SampleModel("gaussian"), learning_rate=2, epochs=30, start=(70, 10)
    )
    for _ in range(30):
        mu, sigma = (
            mu + 2 * np.sum(x - mu) / sigma**2,
            sigma + 2 * np.sum((x - mu) ** 2 / sigma**3 - 1 / sigma),
        )
    assert get_final_parameters(run) == pytest.approx([mu, sigma], rel=1e-12)


def test_a_step_out_of_the_range_diverges():
    report = run_json_command("mle", "bernoulli", "--values=HHHHHHHTTT", "--start=0.2", "--lr=0.1")
    assert report["status"] == "diverged" and "takes φ to 3.325" in report["message"]


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (("gaussian", "exam-scores"), False),
        (("bernoulli", "coin-flips"), False),
        (("poisson", "goals"), False),
        (("exponential", "bus-waits"), False),
        (("bernoulli", "--values=HHH"), True),
        (("poisson", "--values=0,0,0"), True),
        (("gaussian", "exam-scores", "--start=0,0.01"), True),
        (("gaussian", "exam-scores", "--start=-5000,1000"), True),
    ],
)
def test_an_ascent_is_reparameterized_only_if_it_would_not_converge(arguments, expected):
    report = run_json_command("mle", *arguments)
    assert (report["status"], report["reparameterized"]) == ("converged", expected)
