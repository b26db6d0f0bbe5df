"""The threshold on a plot whose y axis is the probability."""

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.reports.classification_summary import format_threshold
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, Layer


def draw_threshold(layer: Layer, threshold: float, curve: Array | None = None) -> None:
    """Draw the level `threshold`, and a vertical boundary wherever `curve` (n, 2) crosses it."""
    theme, width = layer.metrics.theme, max(1, 0.5 * layer.metrics.line_width)
    x_limits, y_limits = (axis.limits for axis in layer.transform.view_range)
    if y_limits[0] < threshold < y_limits[1]:
        level = stack_points(x_limits, threshold)
        layer.draw_curve(level, theme.muted_color, width, DOTS)
        sides = "below left", "above left"
        layer.draw_label(level[1], format_threshold(threshold), theme.muted_color, sides, 0.85)
    if curve is None:
        return
    is_above = curve[:, 1] > threshold
    for index in np.flatnonzero(is_above[:-1] != is_above[1:]):
        (x0, y0), (x1, y1) = curve[index : index + 2]
        x = x0 + (x1 - x0) * (threshold - y0) / (y1 - y0)
        layer.draw_curve(stack_points(x, y_limits), theme.model_color, width, DOTS)
