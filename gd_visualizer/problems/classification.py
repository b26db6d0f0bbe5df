"""Which scenes are classifiers, and their confusion counts."""

import numpy as np

from gd_visualizer.maths.objectives.confusion import Confusion, classify_logits
from gd_visualizer.maths.objectives.empirical_risk import EmpiricalRisk
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.regression_problem import RegressionProblem


def is_classifier_scene(scene: Scene) -> bool:
    return type(scene.model) is RegressionModel and create_loss(scene.model).is_classification


def has_decision_plane(scene: Scene) -> bool:
    """Return whether `scene` is a classifier of exactly two numeric features."""
    categories = [column.category for column in scene.data.features]
    return categories == ["", ""] and is_classifier_scene(scene)


def count_confusion(
    problem: RegressionProblem, theta: Array, threshold: float
) -> tuple[Confusion, Confusion | None]:
    """Return the counts of the training rows, and of the held-out rows if there are any."""

    def count_rows(risk: EmpiricalRisk) -> Confusion:
        with np.errstate(all="ignore"):
            return Confusion.from_logits(risk.design_matrix @ theta, risk.y, threshold)

    held_out_risk = problem.held_out_risk
    training = count_rows(problem.objective.risk)
    return training, None if held_out_risk is None else count_rows(held_out_risk)


def find_misclassified_rows(problem: RegressionProblem, theta: Array, threshold: float) -> Indices:
    """Return the dataset indices of the misclassified rows, including held-out ones."""
    with np.errstate(all="ignore"):
        z = problem.objective.basis.build_design_matrix(problem.x) @ theta
    return np.flatnonzero(classify_logits(z, threshold) != (problem.data.target.values == 1))
