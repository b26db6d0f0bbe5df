"""Gives a version-1 scene the settings with which it takes the same path as in release 1.0.0."""

from dataclasses import replace

from gd_visualizer.common.i18n import N_
from gd_visualizer.model.lesson import Slide
from gd_visualizer.model.models import SampleModel
from gd_visualizer.model.scene import RunSettings, Scene

# Built-in text that only version-1 files contain. Listing it keeps its translation in the catalog.
VERSION_1_TEXTS = (N_("Just under the limit: 0.0619. Click anywhere on the curve to try a rate."),)


def migrate_version_1_slide(slide: Slide) -> Slide:
    """Return `slide` with its scene migrated. Dollar signs in its caption stay plain text."""
    scene = migrate_version_1_scene(slide.scene)
    return replace(slide, scene=scene, has_formulas="$" not in slide.caption)


def migrate_version_1_scene(scene: Scene) -> Scene:
    """Return `scene` with no automatic optimizer, and with every ascent reparameterized."""
    run, *pins = map(_migrate_run, scene.runs)
    return replace(scene, method=run.method, pins=tuple(pins))


def _migrate_run(run: RunSettings) -> RunSettings:
    method = replace(
        run.method,
        optimizer="gd" if run.method.optimizer is None else run.method.optimizer,
        reparameterize=isinstance(run.model, SampleModel) or None,
    )
    return replace(run, method=method)
