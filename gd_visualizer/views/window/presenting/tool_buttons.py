"""The buttons for the pointer, the pen and erasing its ink."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.state.presenter_tools import PresenterTools, Tool
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors
from gd_visualizer.views.widgets.controls import create_button
from gd_visualizer.views.widgets.icons import create_icon
from gd_visualizer.views.window.presenting.overlays import ANNOTATION_COLOR

_TOOLS_BY_COMMAND = {"pointer": Tool.POINTER, "pen": Tool.PEN}


class ToolButtons(QWidget):
    def __init__(
        self,
        tools: PresenterTools,
        style_provider: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
    ) -> None:
        super().__init__()
        self._tools, self._style_provider = tools, style_provider
        tooltips = {"pointer": _("Pointer (S)"), "pen": _("Pen (D)")}
        tooltips["erase"] = _("Erase the ink (Shift+D)")
        self.buttons = {
            name: create_button("", tooltip, callbacks[name]) for name, tooltip in tooltips.items()
        }
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        for name, button in self.buttons.items():
            button.setAccessibleName(button.toolTip())
            button.setCheckable(name in _TOOLS_BY_COMMAND)
            button.clicked.connect(self._refresh)
            self._layout.addWidget(button)
        tools.changed.connect(self._refresh)
        style_provider.changed.connect(self._refresh)
        self._refresh()

    @Slot()
    def _refresh(self) -> None:
        metrics = self._style_provider.metrics
        self._layout.setSpacing(metrics.to_pixels(0.2))
        for name, button in self.buttons.items():
            is_selected = name in _TOOLS_BY_COMMAND and _TOOLS_BY_COMMAND[name] is self._tools.tool
            button.setChecked(is_selected)
            color = ANNOTATION_COLOR if is_selected else metrics.theme.text_color
            if name == "erase" and not self._tools.strokes:
                color = blend_colors(metrics.theme.card_color, color, 0.35)
            button.setIcon(create_icon(name, color))
            button.setIconSize(QSize(metrics.to_pixels(1.2), metrics.to_pixels(1.2)))
            button.setFixedSize(metrics.to_pixels(2.1), metrics.to_pixels(2.2))
