"""The base of every panel, which draws the Session's result and holds no model state."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.runs.result import Result
from gd_visualizer.runs.run import Run
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleMetrics, StyleProvider, Theme
from gd_visualizer.views.widgets.painted import PaintedWidget


class Panel(PaintedWidget):
    can_copy = False
    is_animated = False  # whether `update_position` is also called between steps

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self.session, self.style_provider = session, style_provider
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def get_title(self) -> str:
        return ""

    def get_readout(self) -> str:
        """Return the value that is shown beside the title."""
        return ""

    def get_clipboard_text(self) -> str:
        """Return the text for the clipboard, if `can_copy`."""
        return ""

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(self.theme.card_color))

    def refresh(self) -> None:
        """The result or the style has changed."""
        self.update()

    def update_position(self) -> None:
        """Playback has moved."""
        self.update()

    def update_hover(self) -> None:
        """The hovered point or the highlighted row has changed."""

    @property
    def result(self) -> Result:
        return self.session.result

    @property
    def run(self) -> Run:
        return self.session.result.run

    @property
    def view(self) -> DisplaySettings:
        return self.session.result.scene.view

    @property
    def theta(self) -> Array:
        return self.run.trace.thetas[self.session.step, :]

    @property
    def cost(self) -> float:
        return float(self.run.trace.costs[self.session.step])

    @property
    def metrics(self) -> StyleMetrics:
        return self.style_provider.metrics

    @property
    def theme(self) -> Theme:
        return self.style_provider.metrics.theme


type PanelFactory = Callable[[Session, StyleProvider], Panel]


class PanelStack(Panel):
    """Plots one above another, under the first one's title."""

    is_animated = True

    def __init__(self, *panels: Panel) -> None:
        super().__init__(panels[0].session, panels[0].style_provider)
        self.panels = panels
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for panel in panels:
            layout.addWidget(panel, 1)

    def get_title(self) -> str:
        return self.panels[0].get_title()

    def get_readout(self) -> str:
        return self.panels[0].get_readout()

    def refresh(self) -> None:
        for panel in self.panels:
            panel.refresh()

    def update_position(self) -> None:
        for panel in self.panels:
            panel.update_position()
