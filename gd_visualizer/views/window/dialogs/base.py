"""The base class and helpers of the modeless dialogs."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleMetrics
from gd_visualizer.views.widgets.controls import create_button, initialize_control


@dataclass(frozen=True)
class DialogHost:
    """A dialog's dependencies on the main window. `actions` is keyed by command name."""

    parent: QWidget
    panel_grid: QWidget
    session: Session
    metrics: StyleMetrics
    actions: Mapping[str, QAction]


class ToolDialog(QDialog):
    def __init__(self, host: DialogHost, title: str, width: float, height: float) -> None:
        """`width` and `height` are in multiples of the font size."""
        super().__init__(host.parent)
        self.setWindowTitle(title)
        self.host, self.session, self.metrics = host, host.session, host.metrics
        self.column_layout = QVBoxLayout(self)
        self.column_layout.setSpacing(self.metrics.to_pixels(0.5))
        self.resize(
            min(self.metrics.to_pixels(width), host.parent.width()),
            min(self.metrics.to_pixels(height), host.parent.height()),
        )

    def add_buttons(self, *buttons: QWidget, has_close_button: bool = True) -> None:
        button_layout = QHBoxLayout()
        for button in buttons:
            button_layout.addWidget(button)
        if has_close_button:
            button_layout.addStretch(1)
            button_layout.addWidget(create_button(_("Close"), _("Close this window"), self.close))
        self.column_layout.addLayout(button_layout)

    def move_to_bottom_right(self) -> None:
        """Move to the panel grid's bottom right, so that the plots being edited stay visible."""
        panel_grid = self.host.panel_grid
        corner = panel_grid.mapToGlobal(panel_grid.rect().bottomRight())
        top = max(corner.y() - self.height() - self.metrics.to_pixels(1.5), self.host.parent.y())
        self.move(corner.x() - self.width() - self.metrics.to_pixels(0.8), top)

    def add_undo_actions(self) -> None:
        self.addActions([self.host.actions[name] for name in ("undo", "redo")])


def configure_dialog_control[W: QWidget](widget: W, name: str, tooltip: str) -> W:
    """Initialize and return `widget`. Unlike main window controls, it takes focus on click."""
    initialize_control(widget, name, tooltip)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget
