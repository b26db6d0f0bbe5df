"""The axis range of a data column."""

import numpy as np

from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.reports import phrases
from gd_visualizer.views.plotting.scales import AxisRange, DateScale, Scale


def compute_column_range(data: Dataset, column: Column, extra_values: list[float]) -> AxisRange:
    values = column.values
    extremes = [float(values.min()), float(values.max()), *extra_values] if len(values) else []
    scale = DateScale() if column.kind == "date" else Scale()
    title = phrases.format_axis_title(data, column)
    return AxisRange.from_values(np.array(extremes), title, scale, padding=0.08)
