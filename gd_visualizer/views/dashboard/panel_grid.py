"""Lays out the cards that `scene.view.cards` lists."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.state.session import Session
from gd_visualizer.views.dashboard.panel_frame import PanelFrame
from gd_visualizer.views.dashboard.run_legend import RunLegend
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.theme.metrics import StyleProvider

_ROW_SPLIT = 0.56  # the upper row's fraction of the height
# By card count, each card's (left, top, right, bottom) as fractions of the grid's size.
_CARD_RECTS: dict[int, list[tuple[float, float, float, float]]] = {
    1: [(0, 0, 1, 1)],
    2: [(0, 0, 0.5, 1), (0.5, 0, 1, 1)],
    3: [(0, 0, 0.5, _ROW_SPLIT), (0.5, 0, 1, _ROW_SPLIT), (0, _ROW_SPLIT, 1, 1)],
    4: [
        (0, 0, 0.5, _ROW_SPLIT),
        (0.5, 0, 1, _ROW_SPLIT),
        (0, _ROW_SPLIT, 0.5, 1),
        (0.5, _ROW_SPLIT, 1, 1),
    ],
}


class PanelGrid(QWidget):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self.session, self.style_provider = session, style_provider
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(_("Panels"))
        self.cards = [PanelFrame(index, session, style_provider) for index in ALL_CARDS]
        for card in self.cards:
            card.setParent(self)
        self.legend = RunLegend(session, style_provider)
        self.legend.setParent(self)
        self._result = session.result
        session.result_changed.connect(self._handle_result_change)
        session.playback.position_changed.connect(self._animate_panels)
        style_provider.changed.connect(self.refresh)
        self.refresh()

    @property
    def panels(self) -> list[Panel]:
        return [card.panel for card in self.cards if card.panel is not None]

    @property
    def plots(self) -> list[InteractivePlot]:
        """The plots on display, including those in a PanelStack."""
        panels = (p for panel in self.panels for p in (panel, *panel.findChildren(Panel)))
        return [panel for panel in panels if isinstance(panel, InteractivePlot)]

    @Slot()
    def refresh(self) -> None:
        for card in self.cards:
            is_visible = card.index in self.session.result.scene.view.cards
            card.refresh() if is_visible else card.deactivate_panel()
            card.setVisible(is_visible)
        self._lay_out_cards()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_cards()

    @Slot()
    def _handle_result_change(self) -> None:
        """A zoom or a rotation refreshes only the plots that have one, or had one until now."""
        old, new = self._result, self.session.result
        self._result, view = new, new.scene.view
        with_new_camera = old.scene.with_view(zooms=view.zooms, surface_angles=view.surface_angles)
        has_same_runs = (old.run, old.pins, old.sweep) == (new.run, new.pins, new.sweep)
        if has_same_runs and old.scene.view != view and with_new_camera == new.scene:
            for plot in self.plots:
                if plot.has_custom_view or not plot.reset_button.isHidden():
                    plot.refresh()
        else:
            self.refresh()

    @Slot()
    def _animate_panels(self) -> None:
        for panel in self.panels:
            if panel.is_animated:
                panel.update_position()

    def _lay_out_cards(self) -> None:
        card_indices = self.session.result.scene.view.cards
        rects = _CARD_RECTS[len(card_indices)]
        gap = self.style_provider.metrics.to_pixels(0.6)
        legend_height = self.legend.compute_height(self.width() - 2 * gap)
        if self.session.is_dragging:  # labels change with the rate, but the cards must not move
            legend_height = self.legend.height()
        self.legend.setGeometry(gap, gap // 2, self.width() - 2 * gap, legend_height)
        self.legend.setVisible(legend_height > 0)
        self.legend.update()
        width, height = self.width() - gap, self.height() - gap - legend_height
        for index, (left, top, right, bottom) in zip(card_indices, rects, strict=True):
            x, y = round(left * width) + gap, round(top * height) + gap
            self.cards[index].setGeometry(
                x, y + legend_height, round(right * width) - x, round(bottom * height) - y
            )
