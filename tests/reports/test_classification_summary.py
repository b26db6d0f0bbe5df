"""Confusion counts against scikit-learn, and the boundary against the model's own predictions."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents.library import load_examples
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.classification import count_confusion, find_misclassified_rows
from gd_visualizer.problems.page_specs import get_current_page, list_pages
from gd_visualizer.reports import classification_summary as summary
from gd_visualizer.runs.decision_grid import DecisionGrid
from gd_visualizer.runs.run import run_scene


def create_scene(seed, feature_count, holdout=0.0):
    generator = np.random.default_rng(seed)
    x = generator.normal(5, 3, (90, feature_count))
    y = generator.logistic(size=90) < (x - 5) @ generator.normal(0, 0.4, feature_count)
    features = tuple(Column(f"x{index}", column) for index, column in enumerate(x.T))
    data = Dataset("random", features, Column("y", y.astype(float)))
    return Scene(data, RegressionModel(loss="logistic", holdout=holdout))


@pytest.mark.parametrize("seed", range(12))
def test_confusion_counts_match_scikit_learn(seed):
    threshold = np.random.default_rng(seed).uniform(0.2, 0.8)
    scene = create_scene(seed, 1 + seed % 4, holdout=0.3).with_view(threshold=threshold)
    run = run_scene(scene)
    problem, y = run.problem, scene.data.target.values
    model = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)
    model.fit(problem.x[~problem.is_held_out], y[~problem.is_held_out])
    predicted = model.predict_proba(problem.x)[:, 1] > threshold
    fields = summary.build_json_fields(run, scene.view)
    for key, mask in (
        ("confusion", ~problem.is_held_out),
        ("held_out_confusion", problem.is_held_out),
    ):
        pair = y[mask], predicted[mask]
        expected = [
            *metrics.confusion_matrix(*pair, labels=[0, 1]).ravel(),
            metrics.accuracy_score(*pair),
            metrics.precision_score(*pair, zero_division=np.nan),
            metrics.recall_score(*pair, zero_division=np.nan),
        ]
        values = np.array(list(fields[key].values()), dtype=float)
        assert values == pytest.approx(expected, nan_ok=True)
    rows = find_misclassified_rows(problem, run.trace.thetas[-1], threshold)
    assert rows.tolist() == np.flatnonzero(predicted != y).tolist()


def test_precision_is_undefined_when_no_row_is_predicted_positive():
    problem = run_scene(load_examples()["two-blobs"]).problem
    confusion, held_out = count_confusion(problem, np.zeros(3), 0.5)
    assert astuple(confusion) == (30, 0, 30, 0) and held_out is None
    assert summary.format_ratio(confusion.precision) == "–"


@pytest.mark.parametrize("degree", [1, 2, 6, 10])
@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.75])
def test_the_boundary_is_within_a_pixel_of_the_threshold(degree, threshold):
    scene = load_examples()["rings" if degree > 1 else "two-blobs"]
    run = run_scene(scene.with_model(replace(scene.model, degree=degree)).with_method(epochs=200))
    grid, theta = DecisionGrid(run.problem, ((-2.5, 2.5), (-2, 2))), run.trace.thetas[-1]
    pixel_offsets = 0.005 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])  # in a 1000-pixel plot

    def classify_neighbors(lines):
        points = np.concatenate(lines)
        predict_output = run.problem.objective.predict_output
        return np.array([predict_output(theta, points + d) for d in pixel_offsets]) > threshold

    is_positive = classify_neighbors(grid.trace_boundary(theta, threshold))
    assert is_positive.any(axis=0).all() and not is_positive.all(axis=0).any()
    below, above = grid.trace_regions(theta, [(0, threshold), (threshold, 1)])
    assert classify_neighbors(above).any(axis=0).all()
    assert not classify_neighbors(below).all(axis=0).any()


@pytest.mark.parametrize(("feature_count", "page"), [(1, "fit"), (2, "boundary"), (3, "predicted")])
def test_the_default_page_follows_the_feature_count(feature_count, page):
    scene = create_scene(0, feature_count)
    assert get_current_page(scene, 0).name == page
    assert "confusion" in [spec.name for spec in list_pages(scene, 3)]
    regression = scene.with_model(RegressionModel())
    names = {spec.name for card in (0, 3) for spec in list_pages(regression, card)}
    assert not names & {"boundary", "confusion"}


@pytest.mark.parametrize(
    ("levels", "expected"),
    [((), ["y = 0", "y = 1"]), (("2", "4"), ["y = 2", "y = 4"]), (("no", "yes"), ["no", "yes"])],
)
def test_a_numeric_class_is_named_with_its_column(levels, expected):
    data = create_scene(0, 2).data
    data = replace(data, target=replace(data.target, levels=levels))
    assert summary.list_class_names(data) == expected
