"""A button that switches a regression with a two-valued outcome to logistic loss."""

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import edits
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button


class LogisticOffer(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_note(lambda scene: _("The outcome has only two values."))
        button = create_button(
            _("Use logistic regression"),
            _("Fit the probability of the outcome; it can be undone"),
            lambda: self._apply_edit(edits.with_classification_loss),
        )
        button.setObjectName("primary")
        self.add_row(button)
