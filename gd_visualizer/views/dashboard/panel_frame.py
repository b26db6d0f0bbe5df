"""One of the four cards: a header, and the panel of the page that the scene selects."""

from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
)

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.page_specs import (
    PAGE_SPECS,
    get_current_page,
    list_pages,
    with_page,
)
from gd_visualizer.state.session import Session
from gd_visualizer.views.dashboard.panel_factories import PANEL_FACTORIES
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.theme.color_roles import MODEL_COLOR, MUTED_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import Readout, create_toggle_button
from gd_visualizer.views.widgets.icons import IconButton

_MIN_TITLE_FRACTION = 0.8  # of its preferred width; a Readout elides text soon below this


class PanelFrame(QFrame):
    """Left cards have a readout, so they list their pages in a menu.

    Right cards use buttons while those fit beside the title, and otherwise the menu too.
    """

    def __init__(self, index: int, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self.setObjectName("card")
        self.index, self.session, self.style_provider = index, session, style_provider
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.panels: dict[str, Panel] = {}
        self.panel: Panel | None = None
        self._displayed_step = 0
        self._has_menu = index % 2 == 0
        self._page_names: list[str] = []  # empty if there is no choice of page

        self.title = Readout(
            style_provider, 1.05, MUTED_COLOR, Qt.AlignmentFlag.AlignLeft, fits_text=True
        )
        self.readout = Readout(style_provider, 1.3, MODEL_COLOR, Qt.AlignmentFlag.AlignRight)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._populate_menu)
        self.menu_button = IconButton(style_provider, "chevron", _("Show another panel here"))
        self.menu_button.setMenu(self.menu)
        self.menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.copy_button = IconButton(style_provider, "copy", _("Copy as text"))
        self.copy_button.clicked.connect(self._copy_panel_text)
        self.enlarge_button = IconButton(
            style_provider, "enlarge", _("Fill the window with this panel, or go back")
        )
        self.enlarge_button.clicked.connect(self.toggle_enlarged)
        self.page_buttons: dict[str, QToolButton] = {}

        self._header = QHBoxLayout()
        self._header.setSpacing(2)
        self._header.addWidget(self.title)
        self._header.addWidget(self.menu_button)
        self._header.addWidget(self.copy_button)
        self._header.addWidget(self.readout, 1)
        for page in PAGE_SPECS:
            if page.card == index and not self._has_menu:
                button = create_toggle_button(_(page.label), _("Show this page"), "switch")
                button.clicked.connect(partial(self._select_page, page))
                self._header.addWidget(button)
                self.page_buttons[page.name] = button
        self._header.addWidget(self.enlarge_button)
        self._layout = QVBoxLayout(self)
        self._layout.addLayout(self._header)
        self._layout.setSpacing(0)

        session.playback.readout_changed.connect(self._handle_readout_change)
        session.hover_changed.connect(self._handle_hover_change)

    def refresh(self) -> None:
        page = get_current_page(self.session.result.scene, self.index)
        has_same_page = self.panel is not None and self.panel is self.panels.get(page.name)
        panel = self._activate_panel(page)
        panel.refresh()
        self.title.set_text(panel.get_title())
        self._displayed_step = self.session.step
        self.readout.set_text(panel.get_readout())
        if not (has_same_page and self.session.is_dragging):
            self._refresh_header(page, panel)

    def _refresh_header(self, page: PageSpec, panel: Panel) -> None:
        scene, metrics = self.session.result.scene, self.style_provider.metrics
        self._layout.setContentsMargins(
            metrics.to_pixels(0.45),
            metrics.to_pixels(0.3),
            metrics.to_pixels(0.45),
            metrics.to_pixels(0.3),
        )
        self._header.setContentsMargins(metrics.to_pixels(0.35), 0, 0, 0)
        pages = list_pages(scene, self.index)
        can_switch_page = len(pages) > 1 and not self.style_provider.is_figure
        self._page_names = [other.name for other in pages] if can_switch_page else []
        self.copy_button.setVisible(panel.can_copy and not self.style_provider.is_figure)
        self.enlarge_button.setVisible(not self.style_provider.is_figure)
        for name, button in self.page_buttons.items():
            button.setChecked(name == page.name)
        panel.setAccessibleName(panel.get_title())
        self._update_page_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_page_controls()

    def deactivate_panel(self) -> None:
        """Hide the panel and stop calling it, since it may be incompatible with the next scene."""
        panel, self.panel = self.panel, None
        if panel is not None:
            panel.setEnabled(False)  # otherwise a drag in progress still sends it mouse events
            panel.hide()

    @Slot()
    def toggle_enlarged(self) -> None:
        scene = self.session.scene
        cards = ALL_CARDS if scene.view.cards == (self.index,) else (self.index,)
        self.session.update_scene(scene.with_view(cards=cards))

    def _update_page_controls(self) -> None:
        has_buttons = not self._has_menu and self._compute_header_width() <= self.width()
        self.menu_button.setVisible(bool(self._page_names) and not has_buttons)
        for name, button in self.page_buttons.items():
            button.setVisible(has_buttons and name in self._page_names)

    def _compute_header_width(self) -> float:
        """Return the card width that the page buttons need, with the title at its smallest."""
        buttons = [self.page_buttons[name] for name in self._page_names]
        buttons += (icon for icon in (self.copy_button, self.enlarge_button) if not icon.isHidden())
        margins = self._layout.contentsMargins() + self._header.contentsMargins()
        return (
            _MIN_TITLE_FRACTION * self.title.sizeHint().width()
            + sum(button.sizeHint().width() + self._header.spacing() for button in buttons)
            + margins.left()
            + margins.right()
        )

    def _activate_panel(self, page: PageSpec) -> Panel:
        if page.name not in self.panels:
            self.panels[page.name] = PANEL_FACTORIES[page.name](self.session, self.style_provider)
            self._layout.addWidget(self.panels[page.name], 1)
        panel = self.panels[page.name]
        if panel is not self.panel:
            self.deactivate_panel()
            self.panel = panel
            panel.setEnabled(True)
            panel.show()
        return panel

    @Slot()
    def _handle_readout_change(self) -> None:
        if self.panel is not None and self.session.step != self._displayed_step:
            self._displayed_step = self.session.step
            self.readout.set_text(self.panel.get_readout())
            if not self.panel.is_animated:
                self.panel.update_position()

    @Slot()
    def _handle_hover_change(self) -> None:
        if self.panel is not None:
            self.panel.update_hover()

    def _select_page(self, page: PageSpec) -> None:
        self.session.update_scene(with_page(self.session.scene, page))
        self.refresh()  # clicking the current page must not leave its button unchecked

    @Slot()
    def _populate_menu(self) -> None:
        scene = self.session.result.scene
        self.menu.clear()
        for page in list_pages(scene, self.index):
            action = self.menu.addAction(_(page.label), partial(self._select_page, page))
            action.setCheckable(True)
            action.setChecked(page is get_current_page(scene, self.index))

    @Slot()
    def _copy_panel_text(self) -> None:
        if self.panel is not None:
            QApplication.clipboard().setText(self.panel.get_clipboard_text())
            self.session.show_message(_("Copied to the clipboard."))
