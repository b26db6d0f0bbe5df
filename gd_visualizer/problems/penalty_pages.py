"""The dashboard pages for a penalized regression, and for choosing λ or the degree."""

from gd_visualizer.common.i18n import N_
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.regression_validation import MAX_POLYNOMIAL_FEATURES


def is_penalized(scene: Scene) -> bool:
    return isinstance(scene.model, RegressionModel) and bool(scene.model.penalties)


def _can_choose_strength(scene: Scene) -> bool:
    model = scene.model
    return isinstance(model, RegressionModel) and bool(model.penalties or model.holdout)


def _can_choose_degree(scene: Scene) -> bool:
    model = scene.model
    return (
        isinstance(model, RegressionModel)
        and len(scene.data.features) <= MAX_POLYNOMIAL_FEATURES
        and (model.degree > 1 or model.holdout > 0)
    )


STRENGTH_PAGE = PageSpec("strengths", 2, N_("By λ"), _can_choose_strength, swept_setting="strength")
PENALTY_PAGES = (
    PageSpec("weights", 1, N_("Weights"), is_penalized, swept_setting="strength"),
    STRENGTH_PAGE,
    PageSpec("degrees", 2, N_("By degree"), _can_choose_degree, swept_setting="degree"),
)
