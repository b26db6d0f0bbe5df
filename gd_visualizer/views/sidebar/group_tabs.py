"""A row of tab buttons, and the form of the selected group below it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, ScenePredicate
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button


@dataclass(frozen=True)
class Group:
    """A titled form. Its tab is hidden in a scene for which `applies_to` returns False."""

    title: str
    form: Form
    applies_to: ScenePredicate = lambda scene: True


class GroupTabs(Form):
    """If the selected group does not apply to the scene, the first one that does is shown."""

    def __init__(
        self, session: Session, style_provider: StyleProvider, groups: Sequence[Group]
    ) -> None:
        super().__init__(session, style_provider)
        self._groups, self._selected_group = groups, groups[0]
        self.buttons = [self._create_tab_button(group) for group in groups]
        tab_bar = QWidget()
        layout = QHBoxLayout(tab_bar)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for button in self.buttons:
            layout.addWidget(button, button.fontMetrics().horizontalAdvance(f" {button.text()} "))
        self.add_row(tab_bar)
        self.add_refresh_callback(self._refresh_tabs)
        for group in groups:
            self.add_row(group.form)
        # Takes any surplus height while nested layouts settle, so that the tabs do not move.
        self.column_layout.addStretch(1)

    def _create_tab_button(self, group: Group) -> QPushButton:
        button = create_button(
            group.title, _("Show this group of settings"), partial(self._select_group, group)
        )
        button.setObjectName("group-tab")
        button.setCheckable(True)
        # The titles alone are also the accessible names of controls, such as "Optimizer".
        button.setAccessibleName(_("{group} settings").format(group=group.title))
        return button

    def _select_group(self, group: Group) -> None:
        self._selected_group = group
        self.refresh()

    def _refresh_tabs(self, scene: Scene) -> None:
        candidates = (self._selected_group, *self._groups)
        visible_group = next(group for group in candidates if group.applies_to(scene))
        # Hidden first, so that the layout never has to fit two groups.
        for group, button in zip(self._groups, self.buttons, strict=True):
            button.setVisible(group.applies_to(scene))
            button.setChecked(group is visible_group)
            if group is not visible_group:
                group.form.hide()
        visible_group.form.show()
