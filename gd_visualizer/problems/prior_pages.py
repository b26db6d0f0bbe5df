"""The dashboard pages for a model with a prior."""

from gd_visualizer.common.i18n import N_
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.prior_specs import WEIGHT_PRIOR_SPECS
from gd_visualizer.problems.registry import count_parameters


def has_prior(scene: Scene) -> bool:
    return isinstance(scene.model, SampleModel) and scene.model.prior is not None


def _has_weight_prior(scene: Scene) -> bool:
    """Return whether `scene` is a least-squares line whose penalties are all known priors."""
    model = scene.model
    return (
        type(model) is RegressionModel
        and bool(model.penalties and scene.data.row_count)
        and all(name in WEIGHT_PRIOR_SPECS for name, _strength in model.penalties)
        and create_loss(model).is_quadratic
        and count_parameters(scene.data, model) - model.intercept == 1
    )


PRIOR_PAGE = PageSpec("prior", 1, N_("Prior"), has_prior, is_preferred=True)
PRIOR_PAGES = (
    PRIOR_PAGE,
    PageSpec("weight-prior", 1, N_("Prior"), _has_weight_prior),
    PageSpec("weight-prior-formulas", 3, N_("Prior"), _has_weight_prior),
)
