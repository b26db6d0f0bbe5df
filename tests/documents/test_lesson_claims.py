"""The qualitative claims of the built-in captions. `gui/test_classroom.py` checks their numbers."""

import numpy as np
import pytest
from samples import execute_script, get_final_parameters
from scipy import stats

from gd_visualizer.documents.library import load_built_in_lesson
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.script import generate_script
from gd_visualizer.runs.result import compute_result
from gd_visualizer.runs.step_parts import split_step


def load_result(lesson_name, title_prefix):
    slides = load_built_in_lesson(lesson_name).slides
    (slide,) = (slide for slide in slides if slide.title.startswith(title_prefix))
    return compute_result(slide.scene)


def load_descent(title_prefix):
    return load_result("gradient-descent", title_prefix)


def load_likelihood(title_prefix):
    return load_result("maximum-likelihood", title_prefix)


def get_columns(result):
    return result.scene.data.to_matrix().T


def test_the_first_line_can_be_improved():
    run = load_descent("Can you draw").run
    assert run.trace.costs[0] > 2 * run.problem.min_cost


def test_the_slopes_are_twice_the_means_of_x_times_r_and_of_r():
    result = load_descent("Can you take")
    x, y = get_columns(result)
    expected = -0.01 * 2 * np.array([np.mean(x * -y), np.mean(-y)])
    assert result.run.get_parameters(1) == pytest.approx(expected)


def test_the_weight_races_ahead_of_the_bias():
    run = load_descent("What if we repeat").run
    errors = np.abs(run.get_parameters(np.array([0, 200])) - [3, 0])
    assert errors[1, 0] < 0.15 * errors[0, 0] and errors[1, 1] > errors[0, 1]


def test_the_three_rates_crawl_zigzag_and_diverge():
    result = load_descent("Too slow")
    runs = sorted((result.run, *result.pins), key=lambda run: run.config.learning_rate)
    assert [diagnose_run(run).kind for run in runs] == ["crawl", "zigzag", "diverged"]
    assert min(runs, key=lambda run: run.trace.costs[-1]) is runs[1]


def test_the_plotted_costs_are_lowest_at_the_quoted_rate():
    result = load_descent("Which rate")
    rate = result.sweep.learning_rates[result.sweep.costs.argmin()]
    assert round(rate, 4) == 0.0601 and 0.9 < rate / result.run.stability_limit < 1


def test_the_raw_cost_stalls_far_from_the_best_line():
    run = load_descent("Will it work").run
    costs = run.trace.costs
    assert costs[-1] > 0.95 * costs[100] and costs[-1] > 1.4 * run.problem.min_cost
    assert abs(get_final_parameters(run)[1]) < 0.1 * abs(run.problem.exact_solution[1])


def test_the_standardized_bowl_is_round():
    run = load_descent("What if we standardize").run
    assert run.problem.objective.compute_hessian(run.config.start) == pytest.approx(
        2 * np.eye(2), abs=1e-9
    )


def test_mini_batch_steps_are_noisy_but_reach_the_best_line():
    result = load_descent("Must each")
    assert (np.diff(result.run.trace.costs) > 0).mean() > 0.2
    assert get_final_parameters(result.run) == pytest.approx(
        np.polyfit(*get_columns(result), 1), abs=0.005
    )


def test_momentum_needs_fewer_epochs_than_plain_descent():
    result = load_descent("Can a heavy")
    assert result.run.trace.outcome == "converged"
    assert result.run.trace.epochs < result.pins[0].trace.epochs


def test_the_displayed_scripts_reproduce_their_runs():
    for result in (load_descent("Would you like"), load_likelihood("Would you like")):
        assert diagnose_run(result.run).kind == "converged"
        assert execute_script(generate_script(result.run)) == pytest.approx(
            get_final_parameters(result.run)
        )


@pytest.mark.parametrize("title_prefix", ["Can the computer", "Where does the tangent"])
def test_the_ascent_rises_to_a_flat_tangent_in_the_natural_parameters(title_prefix):
    run = load_likelihood(title_prefix).run
    assert not run.problem.is_reparameterized and np.diff(run.trace.costs).max() < 1e-12
    assert run.problem.distribution.compute_score(get_final_parameters(run)) == pytest.approx(
        [0] * len(run.config.start), abs=1e-7
    )


def test_the_product_underflows_but_the_sum_of_logs_does_not():
    result = load_likelihood("Why logs")
    densities = stats.norm(*get_final_parameters(result.run)).pdf(get_columns(result)[0])
    assert densities.max() < 0.05 and np.prod(densities) == 0
    assert -result.run.trace.costs[-1] == pytest.approx(np.log(densities).sum())


def test_a_larger_sample_has_a_sharper_peak_nearer_the_true_mean():
    small, large = (load_likelihood(prefix).run for prefix in ("What if there", "And with"))
    errors = [abs(get_final_parameters(run)[0] - 70) for run in (small, large)]
    curvatures = [
        run.problem.objective.compute_hessian(run.trace.thetas[-1])[0, 0] for run in (small, large)
    ]
    assert errors[1] < errors[0] and curvatures[1] > 50 * curvatures[0]


def test_the_most_likely_line_is_the_least_squares_line():
    result = load_likelihood("Does the likelihood")
    assert get_final_parameters(result.run) == pytest.approx(np.polyfit(*get_columns(result), 1))


def load_landscape(title_prefix):
    return load_result("optimizers", title_prefix)


def test_descent_stops_in_the_shallow_well_and_momentum_in_the_deep_one():
    assert "a lower one" in diagnose_run(load_landscape("Will it find").run).message
    result = load_landscape("Can momentum")
    assert result.run.trace.thetas[-1, 0] < -1 < 0.9 < result.pins[0].trace.thetas[-1, 0]


def test_only_the_noisy_run_leaves_the_saddle():
    assert diagnose_run(load_landscape("Is a flat spot").run).kind == "saddle"
    result = load_landscape("Noise escapes")
    assert (result.run.trace.costs[-1] < 0.01, result.pins[0].trace.costs[-1]) == (
        True,
        pytest.approx(1),
    )


def test_the_ravine_path_zigzags_and_momentum_cancels_across_it():
    steps = np.diff(load_landscape("Why is a ravine").run.trace.thetas[:20], axis=0)
    assert (steps[1:, 1] * steps[:-1, 1] < 0).all() and (steps[:, 0] > 0).all()
    result = load_landscape("What does momentum")
    parts = split_step(result.run, int(result.scene.view.epoch))
    assert np.sign(parts["gradient"] * parts["momentum"]).tolist() == [1, -1]


def test_momentum_crosses_the_ravine_sooner_than_plain_descent():
    plain, momentum = (load_landscape(title).run for title in ("Why is a", "What does momentum"))
    assert momentum.trace.epochs < plain.trace.epochs / 2


def test_adam_crosses_the_plateau_long_before_descent():
    result = load_landscape("How does Adam")
    assert result.run.trace.costs[100] < 0.01 < 0.9 < result.pins[0].trace.costs[100]


def test_newtons_method_takes_the_fewest_steps():
    result = load_landscape("Which optimizer")
    assert (
        min((result.run, *result.pins), key=lambda r: r.trace.last_step).optimizer_name == "newton"
    )


def test_the_cosine_schedule_ends_with_less_noise():
    result = load_landscape("How does a noisy")
    assert 5 * result.run.trace.costs[-30:].mean() < result.pins[0].trace.costs[-30:].mean()


def test_exact_line_search_turns_at_right_angles():
    steps = np.diff(load_landscape("Why not take").run.trace.thetas[:12], axis=0)
    directions = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    assert (directions[1:] * directions[:-1]).sum(axis=1) == pytest.approx(0, abs=1e-6)


def load_overfitting(title_prefix):
    return load_result("overfitting-and-priors", title_prefix)


def test_only_the_held_out_cost_rises_with_the_degree():
    sweep = load_overfitting("Is a higher degree").model_sweeps["degree"]
    assert (np.diff(sweep.data_terms) < 1e-12).all()
    assert 1 < sweep.find_best_value() < 6 and sweep.held_out_costs[-1] > sweep.held_out_costs[0]


def test_ridge_cures_the_overfit_curve():
    before, after = (load_overfitting(title).run for title in ("Does a close", "What if large"))
    assert "overfits" in diagnose_run(before).message
    assert after.problem.model.degree == 6
    assert after.held_out_costs[-1] < before.held_out_costs[-1] / 10


def test_the_best_strength_is_between_the_extremes():
    sweep = load_overfitting("How large").model_sweeps["strength"]
    assert sweep.values[5] < sweep.find_best_value() < sweep.values[-5]


def test_only_lasso_zeroes_weights():
    assert load_overfitting("Where does ridge").run.optimum.all()
    assert list(load_overfitting("Why does lasso").run.optimum[:2] == 0) == [False, True]
    weights = load_overfitting("Which terms").model_sweeps["strength"].weights
    assert (weights[[0, 24, -1]] == 0).sum(axis=1).tolist() == [0, 3, 6]


def test_a_prior_tempers_three_heads():
    assert get_final_parameters(load_overfitting("Three heads").run) == pytest.approx([1])
    assert get_final_parameters(load_overfitting("What did we").run) == pytest.approx([0.8])
