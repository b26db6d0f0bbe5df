"""A sample's distribution and its prior."""

from functools import partial

from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.typed_values import parse_number
from gd_visualizer.documents import edits
from gd_visualizer.documents.prior_edits import with_default_prior, with_prior
from gd_visualizer.model.models import SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DEFAULT_SAMPLE_MODEL, DISTRIBUTION_SPECS
from gd_visualizer.problems.prior_pages import has_prior
from gd_visualizer.problems.prior_specs import PriorSpec
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_integer
from gd_visualizer.views.theme.metrics import StyleProvider


class DistributionForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        distribution_box = self.create_choice(
            _("Distribution"),
            _("The family of distributions to fit"),
            lambda scene: [(name, _(spec.name)) for name, spec in DISTRIBUTION_SPECS.items()],
            lambda scene: (
                scene.model.distribution if isinstance(scene.model, SampleModel) else None
            ),
            lambda scene, name: self._replace_scene(edits.with_distribution(scene, name)),
        )
        self.add_row(distribution_box)
        trials_entry = self.create_entry(
            _("Trials"),
            _("The number of trials n behind each count"),
            lambda scene: format_editable_number(_get_model(scene).trials),
            lambda scene, text: edits.with_trials(scene, parse_optional_integer(text)),
        )
        self.add_labeled_row(
            trials_entry, visible_when=lambda scene: _get_model(scene).trials is not None
        )
        prior_checkbox = self.create_checkbox(
            _("Prior"),
            _("Add a prior belief, and climb to the maximum of the posterior (MAP)"),
            has_prior,
            lambda scene, is_on: with_default_prior(scene) if is_on else with_prior(scene, None),
        )
        self.add_row(prior_checkbox, visible_when=lambda scene: _get_prior_spec(scene) is not None)
        for index, name in enumerate(("A", "B")):
            entry = self.create_entry(
                name,
                _("One of the prior's two numbers"),
                partial(_format_prior_number, index),
                partial(_with_prior_number, index),
            )
            self.add_labeled_row(entry, visible_when=has_prior)
        self.add_note(_describe_prior)


def _get_model(scene: Scene) -> SampleModel:
    return scene.model if isinstance(scene.model, SampleModel) else DEFAULT_SAMPLE_MODEL


def _get_prior_spec(scene: Scene) -> PriorSpec | None:
    return DISTRIBUTION_SPECS[_get_model(scene).distribution].prior


def _format_prior_number(index: int, scene: Scene) -> str:
    prior = _get_model(scene).prior
    return "" if prior is None else format_editable_number(prior[index])


def _with_prior_number(index: int, scene: Scene, text: str) -> Scene | None:
    if (prior := _get_model(scene).prior) is None:
        return None
    value = parse_number(text)
    return with_prior(scene, (prior[0], value) if index else (value, prior[1]))


def _describe_prior(scene: Scene) -> str:
    if not has_prior(scene) or (spec := _get_prior_spec(scene)) is None:
        return ""
    symbol = DISTRIBUTION_SPECS[_get_model(scene).distribution].symbols[0]
    a_label, b_label = map(_, spec.parameter_labels)
    return f"{symbol} ~ {spec.name}(A, B)\nA: {a_label}\nB: {b_label}"
