"""The choice of penalty, and a logarithmic slider and a text field for each λ in use."""

from math import log

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import penalty_edits
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.penalty_range import compute_strength_range, round_strength
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_number
from gd_visualizer.views.theme.color_roles import PAGE_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import Options
from gd_visualizer.views.widgets.controls import configure_control
from gd_visualizer.views.widgets.slider import Slider


class PenaltyForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_labeled_row(
            self.create_choice(
                _("Penalty"),
                _("A cost on large weights, against overfitting"),
                _list_options,
                lambda scene: " ".join(_get_strengths(scene)),
                lambda scene, names: penalty_edits.with_penalty_kinds(scene, tuple(names.split())),
            )
        )
        for name in PENALTY_SPECS:
            self._add_strength_form(name)

    def _add_strength_form(self, name: str) -> None:
        form = _StrengthForm(self.session, self.style_provider, name)
        self.add_row(form, visible_when=lambda scene: name in _get_strengths(scene))


class _StrengthForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider, name: str) -> None:
        super().__init__(session, style_provider)
        spec, self._name = PENALTY_SPECS[name], name
        self._slider_range = spec.relative_range
        entry = self.create_entry(
            spec.symbol,
            _(spec.description),
            lambda scene: format_editable_number(_get_strengths(scene).get(name)),
            lambda scene, text: penalty_edits.with_penalty(
                scene, name, parse_optional_number(text) or 0
            ),
        )
        self._slider = configure_control(
            Slider(style_provider, PAGE_COLOR),
            _("{symbol} slider").format(symbol=spec.symbol),
            _(spec.description),
        )
        self._slider.sliderPressed.connect(session.begin_drag)
        self._slider.sliderReleased.connect(session.end_drag)
        self._slider.fraction_selected.connect(self._select_strength)
        self.add_labeled_row(entry)
        self.add_row(self._slider)
        self.add_refresh_callback(self._refresh_slider)

    def _refresh_slider(self, scene: Scene) -> None:
        problem = self.session.result.run.problem
        if isinstance(problem, RegressionProblem) and not self._slider.isSliderDown():
            self._slider_range = compute_strength_range(problem, self._name)
        low, high = self._slider_range
        strength = _get_strengths(scene).get(self._name, low)
        self._slider.set_fraction((log(strength) - log(low)) / (log(high) - log(low)))

    def _select_strength(self, fraction: float) -> None:
        low, high = self._slider_range
        strength = round_strength(low * (high / low) ** fraction)
        self._apply_edit(lambda scene: penalty_edits.with_penalty(scene, self._name, strength))


def _list_options(scene: Scene) -> Options:
    """Return options whose values are the penalties' names, separated by spaces."""
    options = [(name, _(spec.name)) for name, spec in PENALTY_SPECS.items()]
    return [("", _("None")), *options, (" ".join(sorted(PENALTY_SPECS)), _("Elastic net"))]


def _get_strengths(scene: Scene) -> dict[str, float]:
    return dict(scene.model.penalties) if isinstance(scene.model, RegressionModel) else {}
