"""Scene edits that add, change or remove a sample's prior. Each returns a new Scene."""

from dataclasses import replace

from gd_visualizer.model.models import SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS, create_distribution
from gd_visualizer.problems.page_specs import with_page
from gd_visualizer.problems.prior_pages import PRIOR_PAGE


def with_prior(scene: Scene, prior: tuple[float, float] | None) -> Scene:
    if not isinstance(scene.model, SampleModel):
        return scene
    return scene.with_model(replace(scene.model, prior=prior))


def with_default_prior(scene: Scene) -> Scene:
    """Return `scene` with a prior that suits its data, and the page that shows it."""
    if not isinstance(model := scene.model, SampleModel):
        return scene
    if (spec := DISTRIBUTION_SPECS[model.distribution].prior) is None:
        return scene
    prior = spec.choose_parameters(create_distribution(model, scene.data.target.values))
    return with_page(with_prior(scene, prior), PRIOR_PAGE)
