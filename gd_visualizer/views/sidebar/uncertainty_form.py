"""The controls for intervals and repeated samples."""

from PySide6.QtWidgets import QPushButton

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.documents.uncertainty_edits import with_draw_count, with_intervals
from gd_visualizer.model.scene import MAX_DRAWS, Scene
from gd_visualizer.problems.uncertainty_pages import has_likelihood
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button


class UncertaintyForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_row(
            self.create_checkbox(
                _("Intervals"),
                _("How sure the estimate is: standard errors and 95%\xa0intervals"),
                lambda scene: scene.view.show_intervals,
                with_intervals,
            ),
            self._create_draw_button(
                _("Draw again"), _("Draw a new sample from known parameters, and fit it"), 1
            ),
            stretch=(1, 0),
        )
        clear_button = create_button(
            _("Clear"),
            _("Remove the repeated samples"),
            lambda: self._apply_edit(lambda scene: with_draw_count(scene, 0)),
        )
        self.add_row(
            self._create_draw_button("+100", _("Draw 100 more samples"), 100),
            self._create_draw_button(format_count(MAX_DRAWS), _("Draw all the samples"), MAX_DRAWS),
            clear_button,
            visible_when=lambda scene: scene.view.draw_count > 0,
        )

    def _create_draw_button(self, text: str, tooltip: str, added_count: int) -> QPushButton:
        def add_draws(scene: Scene) -> Scene:
            return with_draw_count(scene, scene.view.draw_count + added_count)

        button = create_button(text, tooltip, lambda: self._apply_edit(add_draws))
        self.add_refresh_callback(
            lambda scene: button.setEnabled(scene.view.draw_count < MAX_DRAWS)
        )
        return button


def has_uncertainty_controls(scene: Scene) -> bool:
    return has_likelihood(scene.model)
