"""The claims in the captions of the lesson on classification."""

from dataclasses import replace

import numpy as np
import pytest

from gd_visualizer.documents import edits
from gd_visualizer.documents.library import load_built_in_lesson, load_examples
from gd_visualizer.problems.classification import count_confusion
from gd_visualizer.runs.decision_grid import DecisionGrid
from gd_visualizer.runs.run import run_scene

RING_LIMITS = (-2.5, 2.3), (-2.2, 2.3)


def load_scene(title_prefix):
    slides = load_built_in_lesson("classification").slides
    (scene,) = (slide.scene for slide in slides if slide.title.startswith(title_prefix))
    return scene


def load_run(title_prefix):
    return run_scene(load_scene(title_prefix))


def predict_rows(run, x, step=-1):
    return run.problem.objective.predict_output(run.trace.thetas[step], np.array(x))


def count_rows(run, threshold=0.5, step=-1):
    return count_confusion(run.problem, run.trace.thetas[step], threshold)


def trace_ring_boundary(run):
    return DecisionGrid(run.problem, RING_LIMITS).trace_boundary(run.trace.thetas[-1], 0.5)


def is_convex_loop(line):
    x, y = np.diff(line, axis=0).T
    turns = x[:-1] * y[1:] - y[:-1] * x[1:]
    return np.array_equal(line[0], line[-1]) and (turns.min() > -1e-9 or turns.max() < 1e-9)


@pytest.mark.parametrize("name", ["two-blobs", "rings"])
def test_the_examples_converge_to_a_finite_optimum(name):
    run = run_scene(load_examples()[name])
    assert run.trace.outcome == "converged" and run.optimum is not None


def test_the_line_leaves_the_unit_interval_at_both_ends():
    run = load_run("Why not fit")
    predictions = predict_rows(run, run.problem.x)
    assert predictions.min() < 0 and predictions.max() > 1


def test_the_sigmoid_moves_and_steepens():
    run = load_run("The sigmoid")
    weights, biases = run.get_parameters(np.arange(1, run.trace.last_step + 1)).T
    assert weights[-1] > 1.5 * weights[0] > 0 and np.ptp(biases / weights) > 0.05
    predictions = predict_rows(run, run.problem.x)
    assert 0 < predictions.min() < predictions.max() < 1


def test_the_largest_loss_is_that_of_the_most_confident_mistake():
    run = load_run("What should a wrong")
    y, p = run.problem.data.target.values, predict_rows(run, run.problem.x)
    true_class_probabilities = np.where(y == 1, p, 1 - p)
    losses = run.problem.compute_row_losses(run.trace.thetas[-1], np.arange(len(y)))[1]
    assert losses == pytest.approx(-np.log(true_class_probabilities))
    assert true_class_probabilities[losses.argmax()] < 0.1


def test_the_boundary_starts_far_from_where_it_ends():
    scene = load_scene("With two features")
    run = run_scene(scene)
    assert scene.view.threshold == 0.5 and not scene.view.show_optimum
    assert count_rows(run, step=0)[0].accuracy[0] < 35 < 50 < count_rows(run)[0].accuracy[0]


def test_the_prediction_is_the_probability_of_class_b():
    scene = load_scene("How sure")
    assert scene.data.target.levels[1] == "B"
    assert 0.6 < predict_rows(run_scene(scene), [scene.view.prediction_input])[0] < 0.9


def test_a_deep_point_matters_only_on_the_wrong_side():
    scene = load_scene("Which points")
    run, matrix = run_scene(scene), scene.data.to_matrix()
    row_index = predict_rows(run, run.problem.x).argmax()
    removed = run_scene(edits.with_rows(scene, np.delete(matrix, row_index, 0)))
    matrix[row_index, 2] = 0
    relabeled = run_scene(edits.with_rows(scene, matrix))
    assert np.abs(removed.optimum - run.optimum).max() < 0.01
    assert np.abs(relabeled.optimum - run.optimum).max() > 1


def test_separable_classes_have_weights_that_keep_growing():
    run = load_run("What if a line separates")
    assert run.optimum is None and count_rows(run, step=100)[0].accuracy == (60, 60)
    assert (np.diff(np.linalg.norm(run.trace.thetas[100:, :2], axis=1)) > 0).all()
    assert (np.diff(run.trace.costs) < 0).all()


def test_a_lower_threshold_trades_precision_for_recall_on_the_same_run():
    scenes = load_scene("Which mistakes"), load_scene("What if a miss")
    assert replace(scenes[0], view=scenes[1].view) == scenes[1]
    default, lowered = (count_rows(run_scene(s), s.view.threshold)[0] for s in scenes)
    assert default.false_positives and default.false_negatives
    assert scenes[1].view.threshold < scenes[0].view.threshold
    assert np.divide(*lowered.recall) > np.divide(*default.recall)
    assert np.divide(*lowered.precision) < np.divide(*default.precision)


def test_a_line_calls_every_point_of_the_rings_outer():
    run = load_run("Can a line separate")
    assert run.trace.outcome == "converged" and run.problem.data.target.levels[0] == "outer"
    assert count_rows(run)[0].precision == (0, 0) and not trace_ring_boundary(run)


def test_quadratic_terms_give_an_ellipse():
    run = load_run("Polynomial terms")
    (line,) = trace_ring_boundary(run)
    assert run.problem.model.degree == 2 and is_convex_loop(line)
    assert not run.problem.penalties
    assert np.divide(*count_rows(run)[0].accuracy) > 0.9


def test_degree_six_fits_every_training_row_while_the_held_out_cost_climbs():
    run = load_run("Are more terms")
    assert run.problem.model.degree == 6 and count_rows(run)[0].accuracy == (48, 48)
    assert not any(map(is_convex_loop, trace_ring_boundary(run)))
    assert run.held_out_costs[-1] > 2 * run.held_out_costs.min()


def test_the_penalty_trades_training_rows_for_held_out_rows():
    penalized, unpenalized = load_run("A penalty"), load_run("Are more terms")
    assert replace(penalized.problem.model, penalties=()) == unpenalized.problem.model
    (training, held_out), (_, unpenalized_held_out) = count_rows(penalized), count_rows(unpenalized)
    assert 2 <= training.false_positives + training.false_negatives <= 5
    assert held_out.accuracy > unpenalized_held_out.accuracy
    (line,) = trace_ring_boundary(penalized)
    assert np.ptp(np.hypot(*line.T)) < 0.4
