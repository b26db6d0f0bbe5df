"""The tab buttons, and the Lessons, Export and Present buttons."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QToolButton

from gd_visualizer.common.i18n import _
from gd_visualizer.model.tabs import TAB_SPECS
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button, create_toggle_button


class TopBar(QFrame):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
        lessons_menu: QMenu,
    ) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._session, self._style_provider = session, style_provider
        self._layout = QHBoxLayout(self)
        self.tab_buttons: dict[str, QToolButton] = {}
        for name, spec in TAB_SPECS.items():
            tab_button = self.tab_buttons[name] = create_toggle_button(
                _(spec.title), _("Switch to this tab"), "tab"
            )
            tab_button.clicked.connect(lambda checked=False, name=name: callbacks[name]())
            tab_button.clicked.connect(self._refresh_tabs)
            self._layout.addWidget(tab_button)
        self._layout.addStretch(1)
        lessons_button = create_button(
            _("Lessons"), _("Open a lesson, or build your own"), lambda: None
        )
        lessons_button.setMenu(lessons_menu)
        self._layout.addWidget(lessons_button)
        self._layout.addWidget(
            create_button(
                _("Export"), _("Save a picture, GIF, table or script"), callbacks["export"]
            )
        )
        self._layout.addWidget(
            create_button(
                _("Present") + "  F5", _("Full screen, with large type"), callbacks["present"]
            )
        )
        session.scene_committed.connect(self._refresh_tabs)
        style_provider.changed.connect(self._refresh_tabs)
        self._refresh_tabs()

    @Slot()
    def _refresh_tabs(self) -> None:
        metrics = self._style_provider.metrics
        self._layout.setContentsMargins(metrics.to_pixels(0.6), 0, metrics.to_pixels(0.8), 0)
        self._layout.setSpacing(metrics.to_pixels(0.5))
        for name, tab_button in self.tab_buttons.items():
            tab_button.setChecked(name == self._session.scene.tab)
