"""Renders the panels off screen at a given size, as a bitmap or as vector graphics."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget
from shiboken6 import delete, isValid

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.reports.phrases import format_playback_position
from gd_visualizer.runs.result import Result
from gd_visualizer.state.session import Session
from gd_visualizer.views.dashboard.panel_grid import PanelGrid
from gd_visualizer.views.export.vector_output import render_drawing
from gd_visualizer.views.panels.derivation.derivation_panel import DerivationPanel
from gd_visualizer.views.panels.shared.code import CodePanel
from gd_visualizer.views.plotting.formula_panel import FormulaPanel
from gd_visualizer.views.theme.color_roles import MUTED_COLOR, PAGE_COLOR
from gd_visualizer.views.theme.metrics import StyleMetrics, StyleProvider
from gd_visualizer.views.theme.stylesheet import apply_stylesheet
from gd_visualizer.views.widgets.controls import Readout
from gd_visualizer.views.widgets.painted import PaintedWidget

# Runs a function on the GUI thread, and returns its result.
type InvokeOnGuiThread = Callable[[Callable[[], Any]], Any]


@dataclass(frozen=True)
class RenderOptions:
    size: tuple[int, int] = (1920, 1080)  # width and height in pixels
    card: int | None = None  # None for every card that the scene shows
    theme: str = "light"
    font_size: int | None = None  # in pixels; None suits `size`
    shrinks_derivation: bool = True  # false if the caller makes the card higher instead
    includes_notes: bool = True  # only a PowerPoint file ever holds the speaker notes


class Figure(QFrame):
    def __init__(self, result: Result, render_options: RenderOptions) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        scene = result.scene
        if render_options.card is not None:
            scene = scene.with_view(cards=(render_options.card,))
        state = WindowState(Workspace.from_scene(scene), Document())
        # With `progress` below 1 the Session would start a thread, which aborts when deleted.
        self.session = Session(state, replace(result, scene=scene, progress=1), self)
        self.session.set_revealed_line_count(count_lines(scene))
        width, height = render_options.size
        width_in_ems = 40 if len(scene.view.cards) == 1 else 62
        font_size = render_options.font_size or max(
            6, round(min(width / width_in_ems, height / width_in_ems / 0.66))
        )
        self.style_provider = StyleProvider(
            replace(
                StyleMetrics.fit_to_window(render_options.theme, width, height), font_size=font_size
            ),
            self,
        )
        self.style_provider.is_figure = True
        apply_stylesheet(self, self.style_provider.metrics)
        self.panel_grid = PanelGrid(self.session, self.style_provider)
        for panel in self.panel_grid.findChildren(DerivationPanel):
            panel.shrinks_to_fit = render_options.shrinks_derivation
        self._caption = Readout(
            self.style_provider, 0.95, MUTED_COLOR, Qt.AlignmentFlag.AlignHCenter
        )
        self._caption.background = PAGE_COLOR
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, font_size // 3)
        layout.setSpacing(0)
        layout.addWidget(self.panel_grid, 1)
        layout.addWidget(self._caption)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.resize(width, height)
        self.show()

    def event(self, event: QEvent) -> bool:
        """Skip repaints, since only the `render_*` methods read the pixels."""
        return event.type() == QEvent.Type.UpdateRequest or super().event(event)

    def seek_epoch(self, epoch: float) -> None:
        self.session.playback.seek_epoch(epoch)
        self._caption.set_text(
            format_playback_position(self.session.result, self.session.playback.epoch)
        )

    def render_image(self) -> QImage:
        image = QImage(self.size(), QImage.Format.Format_RGB32)
        self.render(image)
        return image

    def render_vectors(self, suffix: str) -> bytes:
        """Return the content of an SVG file if `suffix` is ".svg", else of a PDF file."""
        return render_drawing(suffix, self.size(), self.paint_vectors)

    def render_widget(self, widget: QWidget) -> QImage:
        image = QImage(widget.size(), QImage.Format.Format_RGB32)
        image.fill(QColor(self.style_provider.metrics.theme.page_color))
        widget.render(image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        return image

    def render_card(self) -> QImage:
        """Return the first card, without the legend and the playback position."""
        return self.render_widget(self._get_first_card())

    def resize_card(self, height: int) -> None:
        """Resize a figure of one card, so that the card is `height` pixels high."""
        self.resize(self.width(), self.height() + height - self._get_first_card().height())

    def has_hidden_lines(self) -> bool:
        """Return whether a derivation was too long for its card when it was last painted."""
        return any(
            isinstance(panel, DerivationPanel) and panel.visible_line_indices.start > 0
            for panel in self.panel_grid.panels
        )

    def has_hidden_text(self) -> bool:
        """Return whether a derivation, formulas or a script need a higher card."""
        return self.has_hidden_lines() or any(
            (isinstance(panel, FormulaPanel) and panel.has_more_content)
            or (isinstance(panel, CodePanel) and panel.editor.verticalScrollBar().maximum() > 0)
            for panel in self.panel_grid.panels
        )

    def describe_panels(self, includes_readouts: bool = False) -> str:
        """Return alternative text: each panel's title, and optionally its current value."""
        return "; ".join(
            ": ".join(
                filter(None, (panel.get_title(), panel.get_readout() if includes_readouts else ""))
            )
            for panel in self.panel_grid.panels
        )

    def dispose(self) -> None:
        """Free the widgets now, since the command has no event loop to run `deleteLater`."""
        if isValid(self):
            delete(self)
        vars(self).clear()  # a background thread must not drop the last reference to a Qt object

    def _get_first_card(self) -> QWidget:
        return self.panel_grid.cards[self.session.scene.view.cards[0]]

    def paint_vectors(self, painter: QPainter) -> None:
        """Paint each widget directly, since `QWidget.render` offsets clip regions in an SVG."""
        self.style_provider.is_vector = True
        self.panel_grid.refresh()
        metrics = self.style_provider.metrics
        painter.fillRect(self.rect(), QColor(metrics.theme.page_color))
        painter.setPen(QColor(metrics.theme.border_color))
        painter.setBrush(QColor(metrics.theme.card_color))
        for card in filter(QWidget.isVisible, self.panel_grid.cards):
            card_rect = QRect(card.mapTo(self, QPoint()), card.size())
            painter.drawRoundedRect(card_rect, metrics.to_pixels(0.5), metrics.to_pixels(0.5))
        for widget in filter(QWidget.isVisible, self.findChildren(PaintedWidget)):
            painter.save()
            painter.translate(widget.mapTo(self, QPoint()))
            widget.paint(painter)
            painter.restore()
