"""A generated script must reproduce the run's parameters."""

import re

import pytest
from samples import (
    execute_script,
    get_final_parameters,
    make_noisy_dataset,
    make_sample,
    make_sample_model,
    run_descent,
)

from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import LOSS_SPECS
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.script import generate_script

HYPOTHESES = {
    "line": (1, {}),
    "no intercept": (1, {"intercept": False}),
    "cubic": (1, {"degree": 3}),
    "features": (3, {}),
}


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("loss", LOSS_SPECS)
@pytest.mark.parametrize("hypothesis", HYPOTHESES)
def test_every_optimizer_converges_and_its_script_matches_for_every_model(
    optimizer, loss, hypothesis
):
    feature_count, model_options = HYPOTHESES[hypothesis]
    data, model = (
        make_noisy_dataset(50, feature_count, seed=2, loss=loss),
        RegressionModel(loss=loss, **model_options),
    )
    run = run_descent(data, model, optimizer=optimizer)
    assert run.trace.outcome == "converged"
    assert get_final_parameters(run) == pytest.approx(run.problem.exact_solution, abs=1e-5)
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=5e-7
    )
    mini_batch_run = run_descent(
        data, model, optimizer=optimizer, batch_size=16, epochs=3, start="random"
    )
    assert execute_script(generate_script(mini_batch_run)) == pytest.approx(
        get_final_parameters(mini_batch_run), abs=1e-9
    )


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("distribution", DISTRIBUTION_SPECS)
@pytest.mark.parametrize("batch_size", [None, 3])
@pytest.mark.parametrize("reparameterize", [False, True])
def test_the_script_matches_a_likelihood_run(optimizer, distribution, batch_size, reparameterize):
    values = [1, 0, 1, 1, 0, 1, 1] if distribution == "bernoulli" else [2, 7, 1, 8, 2, 8, 1]
    run = run_descent(
        make_sample(values),
        make_sample_model(distribution),
        optimizer=optimizer,
        epochs=6,
        reparameterize=reparameterize,
        batch_size=batch_size,
    )
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=1e-9
    )


@pytest.mark.parametrize("cost", COST_CONVENTIONS)
def test_the_script_matches_each_cost_convention_with_held_out_rows(cost):
    run = run_descent(
        make_noisy_dataset(),
        RegressionModel(cost=cost, holdout=0.3),
        learning_rate=0.004,
        epochs=20,
        standardize=True,
    )
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=1e-9
    )


@pytest.mark.parametrize("optimizer", ["rmsprop", "adam"])
@pytest.mark.parametrize("row_count, batch_size", [(30, None), (30, 7), (1500, None)])
@pytest.mark.parametrize("loss", LOSS_SPECS)
@pytest.mark.parametrize("hypothesis", HYPOTHESES)
def test_the_script_matches_where_rounding_error_is_amplified(
    optimizer, row_count, batch_size, loss, hypothesis
):
    feature_count, model_options = HYPOTHESES[hypothesis]
    run = run_descent(
        make_noisy_dataset(row_count, feature_count, loss=loss),
        RegressionModel(loss=loss, **model_options),
        optimizer=optimizer,
        learning_rate=0.31,
        epochs=100 if batch_size else 500,
        batch_size=batch_size,
        standardize=optimizer == "adam",
    )
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=1e-12
    )


@pytest.mark.parametrize("reparameterize", [False, True])
@pytest.mark.parametrize("distribution", DISTRIBUTION_SPECS)
def test_a_likelihood_script_climbs_without_the_closed_form(distribution, reparameterize):
    values = [1, 0, 1, 1, 0, 1, 1] if distribution == "bernoulli" else [2, 7, 1, 8, 2, 8, 1]
    run = run_descent(
        make_sample(values),
        make_sample_model(distribution),
        optimizer="rmsprop",
        learning_rate=0.01,
        epochs=1500,
        reparameterize=reparameterize,
    )
    script = generate_script(run)
    assert not re.search(r"mean|std|var\b", script)
    assert execute_script(script) == pytest.approx(get_final_parameters(run), abs=1e-12)


@pytest.mark.parametrize(
    "distribution, value", [("bernoulli", 1), ("bernoulli", 0), ("poisson", 0)]
)
def test_the_script_reaches_a_maximum_on_the_boundary(distribution, value):
    run = run_descent(make_sample([value] * 3), make_sample_model(distribution), epochs=3000)
    assert execute_script(generate_script(run)) == pytest.approx([value], abs=1e-12)
