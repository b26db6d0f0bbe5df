"""Attaches a training log to a scene."""

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import DisplaySettings, LogSettings, OptimizerSettings, Scene
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.validation import MAX_START, MAX_STEPS, MAX_TRACE_ELEMENTS
from gd_visualizer.runs.log_check import LogCheck, check_training_log


def check_scene_log(scene: Scene, log: LogSettings) -> LogCheck:
    """Return the verdict on `log` for the data of `scene`. Raises InputError for other models."""
    model = scene.model
    if not (
        isinstance(model, RegressionModel)
        and create_loss(model).is_quadratic
        and (model.degree, model.holdout, model.penalties) == (1, 0, ())
    ):
        raise InputError(
            _(
                "A log can be checked only for linear regression with the squared loss, "
                "with no polynomial, penalty or held-out rows."
            )
        )
    return check_training_log(scene.data, log)


def with_log(scene: Scene, log: LogSettings) -> Scene:
    """Return the data of `scene` with `log`, and the correct run to compare it with."""
    check = check_scene_log(scene, log)
    reference, problem = check.reference, check.problem
    max_epochs = min(MAX_STEPS, MAX_TRACE_ELEMENTS // (1 + len(reference.start)))
    epochs = min(int(check.log.epochs[-1]) - reference.start_epoch, max_epochs)
    method = OptimizerSettings(
        learning_rate=check.learning_rate
        or float(f"{reference.rate / check.convention_factor:.6g}"),
        epochs=epochs,
        start=tuple(reference.start.clip(-MAX_START, MAX_START).tolist()),
        standardize=problem.is_standardized,
    )
    model = RegressionModel(
        intercept=problem.model.intercept, cost=check.cost_convention or RegressionModel.cost
    )
    view = DisplaySettings(
        show_next_step=False, theta_notation=scene.view.theta_notation, epoch=epochs
    )
    return Scene(scene.data, model, method, view, log=log)
