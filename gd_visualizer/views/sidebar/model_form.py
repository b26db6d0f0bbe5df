"""The Model group: a sample's distribution, or a regression's loss, hypothesis and penalties."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_percent
from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.loss_specs import LOSS_SPECS, format_convention
from gd_visualizer.problems.regression_validation import MAX_DEGREE, MAX_POLYNOMIAL_FEATURES
from gd_visualizer.problems.sample_problem import is_sample_scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.distribution_form import DistributionForm
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_number
from gd_visualizer.views.sidebar.penalty_form import PenaltyForm
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import ChoiceBox, Options


class ModelForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_row(DistributionForm(session, style_provider), visible_when=is_sample_scene)
        self.add_row(_RegressionForm(session, style_provider), visible_when=_is_regression)


def has_model_settings(scene: Scene) -> bool:
    return _is_regression(scene) or is_sample_scene(scene)


class _RegressionForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_row(
            self._create_choice(
                _("Loss"),
                _("How one row's error is scored"),
                lambda model: [(name, _(spec.name)) for name, spec in LOSS_SPECS.items()],
                lambda model: model.loss,
                lambda model, name: replace(model, loss=name),
            )
        )
        delta_entry = self._create_number_entry(
            "δ",
            _("Where Huber loss turns from a parabola into a straight line"),
            lambda model: model.delta,
            lambda model, value: replace(model, delta=1.0 if value is None else value),
        )
        self.add_labeled_row(
            delta_entry, visible_when=lambda scene: LOSS_SPECS[_get_model(scene).loss].uses_delta
        )
        self.add_labeled_row(
            self._create_choice(
                _("Degree"),
                _("Fit a polynomial of this degree"),
                lambda model: [(degree, str(degree)) for degree in range(1, MAX_DEGREE + 1)],
                lambda model: model.degree,
                lambda model, degree: replace(model, degree=degree),
            ),
            visible_when=lambda scene: len(scene.data.features) <= MAX_POLYNOMIAL_FEATURES,
        )
        self.add_row(PenaltyForm(session, style_provider))
        self.add_labeled_row(
            self._create_choice(
                _("Held out"),
                _("A share of the rows that the fit does not see, to reveal overfitting"),
                lambda model: [
                    (fraction, format_percent(fraction))
                    for fraction in sorted({0, 0.2, 0.3, 0.4, 0.5, model.holdout})
                ],
                lambda model: model.holdout,
                lambda model, fraction: replace(model, holdout=float(fraction)),
            )
        )
        self.add_labeled_row(
            self._create_choice(
                _("Cost"),
                _("The factor before the sum"),
                lambda model: [
                    (name, format_convention(model.loss, name)) for name in COST_CONVENTIONS
                ],
                lambda model: model.cost,
                lambda model, name: replace(model, cost=name),
            )
        )
        self.add_row(
            self.create_checkbox(
                _("Intercept"),
                _("Without it, the line passes through the origin"),
                lambda scene: _get_model(scene).intercept,
                lambda scene, is_on: edits.with_model(
                    scene, replace(_get_model(scene), intercept=is_on)
                ),
            )
        )

    def _create_choice(
        self,
        name: str,
        tooltip: str,
        list_options: Callable[[RegressionModel], Options],
        get_value: Callable[[RegressionModel], object],
        set_value: Callable[[RegressionModel, Any], RegressionModel],
    ) -> ChoiceBox:
        return self.create_choice(
            name,
            tooltip,
            lambda scene: list_options(_get_model(scene)),
            lambda scene: get_value(_get_model(scene)),
            lambda scene, value: edits.with_model(scene, set_value(_get_model(scene), value)),
        )

    def _create_number_entry(
        self,
        name: str,
        tooltip: str,
        get_value: Callable[[RegressionModel], float],
        set_value: Callable[[RegressionModel, float | None], RegressionModel],
    ) -> QLineEdit:
        return self.create_entry(
            name,
            tooltip,
            lambda scene: format_editable_number(get_value(_get_model(scene))),
            lambda scene, text: edits.with_model(
                scene, set_value(_get_model(scene), parse_optional_number(text))
            ),
        )


def _is_regression(scene: Scene) -> bool:
    return type(scene.model) is RegressionModel


def _get_model(scene: Scene) -> RegressionModel:
    """Return `scene.model`, or a default RegressionModel if it has another type."""
    return scene.model if isinstance(scene.model, RegressionModel) else RegressionModel()
