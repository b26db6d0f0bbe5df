"""A small scatter plot, without axes, of the columns that are selected for import."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.views.panels.descent.scatter import sample_row_indices
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.plot_view import PlotView
from gd_visualizer.views.plotting.scales import AxisRange
from gd_visualizer.views.theme.metrics import StyleMetrics, StyleProvider


class ScatterPreview(QWidget):
    def __init__(self, metrics: StyleMetrics) -> None:
        super().__init__()
        self._view = PlotView(self, StyleProvider(metrics, self))
        self._layer = Layer(self._view, False, Depth.BACKGROUND)
        self._points = np.empty((0, 2))

    def set_data(self, data: Dataset | None) -> None:
        self._points = np.empty((0, 2))
        if data is not None:
            rows = sample_row_indices(data.row_count, 1000)
            x = data.features[0].values[rows] if data.features else rows
            self._points = stack_points(x, data.target.values[rows])
        self._draw_points()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_points()

    def _draw_points(self) -> None:
        x_range, y_range = (AxisRange.from_values(values, "") for values in self._points.T)
        rect = QRectF(0, 0, max(self.width(), 1), max(self.height(), 1))
        self._view.set_layout(self.size(), rect, (x_range, y_range), has_axes=False)
        with self._layer as layer:
            radius = 0.2 * layer.metrics.font_size
            layer.draw_points(self._points, layer.metrics.theme.data_color, radius)
