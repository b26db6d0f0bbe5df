"""The dashboard pages for intervals and repeated samples."""

from gd_visualizer.common.i18n import N_
from gd_visualizer.model.models import ModelSettings, RegressionModel, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.registry import count_parameters

SIGMA_NAME = "sigma"  # a parameter with this name is the deviation of Gaussian noise


def has_likelihood(model: ModelSettings) -> bool:
    """Return whether `model` defines a maximum likelihood estimate."""
    if isinstance(model, RegressionModel):
        loss = create_loss(model)
        return not model.penalties and (loss.is_quadratic or loss.is_classification)
    return isinstance(model, SampleModel)


def get_parameter_index(scene: Scene) -> int:
    """Return the parameter that the plots show: the one chosen for the landscape or the fit."""
    if not isinstance(scene.model, RegressionModel):
        return 0
    return scene.view.axes[0] if scene.view.axes else scene.view.feature_index


def _has_intervals(scene: Scene) -> bool:
    return scene.view.show_intervals and has_likelihood(scene.model)


def _has_draws(scene: Scene) -> bool:
    return scene.view.draw_count > 0 and has_likelihood(scene.model)


def _has_two_parameters(scene: Scene) -> bool:
    return count_parameters(scene.data, scene.model) == 2


def _has_sigma(scene: Scene) -> bool:
    model = scene.model
    if isinstance(model, SampleModel):
        return (
            SIGMA_NAME in DISTRIBUTION_SPECS[model.distribution].distribution_type.parameter_names
        )
    return isinstance(model, RegressionModel) and create_loss(model).is_quadratic


DRAW_PAGES = (
    PageSpec("coverage", 1, N_("Coverage"), _has_draws, is_preferred=True),
    PageSpec("estimates", 2, N_("Estimates of repeated samples"), _has_draws, is_preferred=True),
    PageSpec(
        "variances", 3, N_("Variance"), lambda s: _has_draws(s) and _has_sigma(s), is_preferred=True
    ),
    PageSpec(
        "other-estimates",
        3,
        N_("Estimates"),
        lambda s: _has_draws(s) and _has_two_parameters(s) and not _has_sigma(s),
        is_preferred=True,
    ),
)
INTERVAL_PAGES = (
    PageSpec(
        "interval",
        1,
        N_("Interval"),
        lambda s: _has_intervals(s) and not _has_two_parameters(s),
        is_preferred=True,
    ),
    PageSpec(
        "interval-pair",
        1,
        N_("Interval"),
        lambda s: _has_intervals(s) and _has_two_parameters(s),
        is_preferred=True,
    ),
    PageSpec("standard-errors", 3, N_("SE"), _has_intervals, is_preferred=True),
)
UNCERTAINTY_PAGES = (*DRAW_PAGES, *INTERVAL_PAGES)
