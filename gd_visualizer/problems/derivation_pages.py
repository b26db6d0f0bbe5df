"""The dashboard pages that show a derivation."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.objectives.distributions import Gaussian
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.sample_problem import is_sample_scene

DERIVATION_CARD = 3


@dataclass(frozen=True)
class DerivationSpec:
    """A derivation, every line of which is true of a scene for which `is_valid_for` is true."""

    name: str
    label: str
    is_valid_for: Callable[[Scene], bool]

    def is_requested_by(self, scene: Scene) -> bool:
        return self.name in scene.view.pages and self.is_valid_for(scene)


def _is_regression(scene: Scene) -> bool:
    return type(scene.model) is RegressionModel and scene.data.row_count > 0


def _is_least_squares(scene: Scene) -> bool:
    model = scene.model
    return (
        isinstance(model, RegressionModel)
        and _is_regression(scene)
        and create_loss(model).is_quadratic
        and not model.penalties
    )


def _is_least_squares_line(scene: Scene) -> bool:
    model = scene.model
    return (
        isinstance(model, RegressionModel)
        and _is_least_squares(scene)
        and len(scene.data.features) == model.degree == 1
    )


def _is_least_squares_line_with_bias(scene: Scene) -> bool:
    model = scene.model
    return isinstance(model, RegressionModel) and model.intercept and _is_least_squares_line(scene)


def _is_gaussian_sample(scene: Scene) -> bool:
    return (
        isinstance(scene.model, SampleModel)
        and DISTRIBUTION_SPECS[scene.model.distribution].distribution_type is Gaussian
    )


DERIVATION_SPECS = (
    DerivationSpec("derive-gradient", N_("Derivative for the slope"), _is_least_squares_line),
    DerivationSpec(
        "derive-bias", N_("Derivative for the intercept"), _is_least_squares_line_with_bias
    ),
    DerivationSpec("derive-general", N_("The general problem"), _is_regression),
    DerivationSpec("derive-matrix", N_("The normal equations"), _is_least_squares),
    DerivationSpec("derive-log", N_("From a product to a sum"), is_sample_scene),
    DerivationSpec("derive-gaussian", N_("The Gaussian’s maximum"), _is_gaussian_sample),
)
# A page applies only while the scene names it, so that other scenes have no button for it.
DERIVATION_PAGES = tuple(
    PageSpec(spec.name, DERIVATION_CARD, N_("Derivation"), spec.is_requested_by)
    for spec in DERIVATION_SPECS
)
