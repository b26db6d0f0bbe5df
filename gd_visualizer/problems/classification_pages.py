"""The dashboard pages for a classifier."""

from gd_visualizer.common.i18n import N_
from gd_visualizer.problems.classification import has_decision_plane, is_classifier_scene
from gd_visualizer.problems.page_spec import PageSpec

CLASSIFICATION_PAGES: tuple[PageSpec, ...] = (
    PageSpec("boundary", 0, N_("Decision boundary"), has_decision_plane, is_preferred=True),
    PageSpec("confusion", 3, N_("Confusion"), is_classifier_scene),
)
