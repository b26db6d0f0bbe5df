"""The checkboxes that apply to the scene, two to a row where their labels are short enough."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from gd_visualizer.model.scene import Scene
from gd_visualizer.views.sidebar.form import ScenePredicate
from gd_visualizer.views.theme.metrics import StyleMetrics

_MAX_HALF_WIDTH_EMS = 5.3  # of a label that shares its row


class CheckboxGrid(QWidget):
    def __init__(self, entries: Sequence[tuple[QCheckBox, ScenePredicate]]) -> None:
        super().__init__()
        self._entries, self._grid = entries, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._layout_key: object = None
        for checkbox, _applies_to in entries:
            checkbox.setParent(self)
        for column in (0, 1):
            self._grid.setColumnStretch(column, 1)

    def lay_out_checkboxes(self, scene: Scene, metrics: StyleMetrics) -> None:
        shown = [checkbox for checkbox, applies_to in self._entries if applies_to(scene)]
        if (shown, metrics) == self._layout_key:
            return
        self._layout_key = shown, metrics
        self._grid.setHorizontalSpacing(0)
        self._grid.setVerticalSpacing(metrics.to_pixels(0.3))
        for checkbox, _applies_to in self._entries:
            self._grid.removeWidget(checkbox)
            checkbox.setVisible(checkbox in shown)
        max_width, cell_index = _MAX_HALF_WIDTH_EMS * metrics.font_size, 0
        for checkbox in shown:
            span = 1 + (metrics.get_font_metrics().horizontalAdvance(checkbox.text()) > max_width)
            cell_index += cell_index % span
            self._grid.addWidget(checkbox, *divmod(cell_index, 2), 1, span)
            cell_index += span
