"""The dataset and the learning rate, above the tabbed groups of the other settings.

Every group fits a 1366×768 window. The scroll bar is for an enlarged font or a long caption.
"""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QScrollArea

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import edits
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.data_form import DataForm
from gd_visualizer.views.sidebar.dataset_form import DatasetForm
from gd_visualizer.views.sidebar.display_form import DisplayForm
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.sidebar.function_form import FunctionForm
from gd_visualizer.views.sidebar.group_tabs import Group, GroupTabs
from gd_visualizer.views.sidebar.learning_rate_form import LearningRateForm
from gd_visualizer.views.sidebar.logistic_offer import LogisticOffer
from gd_visualizer.views.sidebar.model_form import ModelForm, has_model_settings
from gd_visualizer.views.sidebar.optimizer_form import OptimizerForm
from gd_visualizer.views.theme.metrics import StyleProvider


class Sidebar(QScrollArea):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
        can_choose_columns: Callable[[Scene], bool],
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._style_provider = style_provider
        self.form = Form(session, style_provider)
        self.group_tabs = GroupTabs(
            session,
            style_provider,
            (
                Group(
                    _("Data"),
                    DataForm(session, style_provider, callbacks, can_choose_columns),
                    lambda scene: not is_function_scene(scene),
                ),
                Group(_("Model"), ModelForm(session, style_provider), has_model_settings),
                Group(_("Optimizer"), OptimizerForm(session, style_provider)),
                Group(_("Display"), DisplayForm(session, style_provider, callbacks["pin"])),
            ),
        )
        self.form.add_row(DatasetForm(session, style_provider))
        self.form.add_row(FunctionForm(session, style_provider), visible_when=is_function_scene)
        self.form.add_row(LearningRateForm(session, style_provider))
        self.form.add_row(self.group_tabs)
        self.form.column_layout.addStretch(1)
        # At the bottom, so that no other control moves when it appears.
        self.form.add_row(
            LogisticOffer(session, style_provider), visible_when=edits.can_offer_classification
        )
        self.setWidget(self.form)
        session.scene_committed.connect(self._refresh_form)
        session.result_changed.connect(self._refresh_form)
        style_provider.changed.connect(self._apply_style)
        self._apply_style()

    @Slot()
    def _refresh_form(self) -> None:
        self.form.refresh()

    @Slot()
    def _apply_style(self) -> None:
        metrics = self._style_provider.metrics
        self.setFixedWidth(metrics.to_pixels(15.8))
        self.form.setFixedWidth(metrics.to_pixels(15.2))
        self.form.column_layout.setContentsMargins(
            metrics.to_pixels(0.9), metrics.to_pixels(0.6), 0, metrics.to_pixels(0.5)
        )
        self.form.refresh()
