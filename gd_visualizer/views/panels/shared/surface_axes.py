"""The floor and the three scales of the 3D plot."""

from math import atan2, degrees

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.axis_items import NumberAxisItem
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange
from gd_visualizer.views.plotting.surface_rendering import Camera
from gd_visualizer.views.theme.metrics import blend_colors

_CORNERS = np.array([[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]])
_TICK_SIZE = 0.8  # in ems


def draw_floor(layer: Layer, camera: Camera) -> None:
    theme, corners = layer.metrics.theme, camera.project_points(_CORNERS)
    layer.draw_polygons(
        corners[None], QColor(blend_colors(theme.card_color, theme.muted_color, 0.07))
    )
    layer.draw_segments(corners, np.roll(corners, 1, axis=0), theme.border_color, 1)


def draw_scales(
    layer: Layer,
    axis_item: NumberAxisItem,
    camera: Camera,
    ranges: tuple[AxisRange, AxisRange, AxisRange],
    z_limits: tuple[float, float],
) -> None:
    """Draw x and y on the near edges of the floor, and z from `z_limits` at its left corner.

    `axis_item` is not shown, and only computes the ticks.
    """
    depths = camera.rotate_points(_CORNERS[:, 0], _CORNERS[:, 1])[1]
    nearest = _CORNERS[depths.argmin()]
    leftmost = _CORNERS[camera.project_points(_CORNERS)[:, 0].argmin()]
    for index in (2, 0, 1):
        ends, outward = np.array([nearest, nearest]), nearest * (index != np.arange(3))
        ends[:, index] = -0.5, 0.5
        if index == 2:
            ends = leftmost + np.outer(z_limits, (0, 0, 1))
            layer.draw_curve(
                camera.project_points(np.array([leftmost, ends[1]])), _get_color(layer), 1
            )
        ends_pixels = layer.transform.to_pixels(camera.project_points(ends))
        direction = np.array([-1.0, 0.0])
        if index < 2:
            layer.draw_curve(camera.project_points(ends), _get_color(layer), 1)
            shifted = layer.transform.to_pixels(camera.project_points(ends[0] + outward))
            direction = (shifted - ends_pixels[0]) / np.hypot(*(shifted - ends_pixels[0]))
        axis_item.configure(ranges[index], layer.metrics)
        _draw_scale(layer, axis_item, ends_pixels, direction, is_vertical=index == 2)


def _draw_scale(
    layer: Layer, axis_item: NumberAxisItem, ends: Array, direction: Array, is_vertical: bool
) -> None:
    """Draw ticks along the pixels `ends`, with labels toward the unit vector `direction`."""
    theme, em, to_data = layer.metrics.theme, layer.metrics.font_size, layer.transform.to_data
    axis_range, length = axis_item.axis_range, float(np.hypot(*(ends[1] - ends[0])))
    if length < 3 * em:
        return  # seen end-on
    ticks = axis_item.list_ticks(max(length * (2.2 if is_vertical else 1.25), 15 * em))
    fractions = (np.array([value for value, _text in ticks]) - axis_range.low) / axis_range.span
    pixels = ends[0] + fractions[:, None] * (ends[1] - ends[0])
    tick_ends = to_data(pixels + 0.3 * em * direction)
    layer.draw_segments(to_data(pixels), tick_ends, _get_color(layer), 1)
    font_metrics, max_extent = layer.metrics.get_font_metrics(_TICK_SIZE), 0.0
    for pixel, (_value, text) in zip(pixels, ticks, strict=True):
        extent = np.abs(direction) @ (font_metrics.horizontalAdvance(text), 1.1 * em)
        max_extent, anchor = max(max_extent, extent), pixel + (0.5 * em + extent / 2) * direction
        layer.draw_label(to_data(anchor), text, theme.muted_color, ["center"], _TICK_SIZE, True)
    if is_vertical:
        layer.draw_label(
            to_data(ends[ends[:, 1].argmin()]), axis_range.title, theme.text_color, ["above"], 0.9
        )
        return
    _draw_edge_title(layer, axis_range.title, ends, direction, max_extent)


def _draw_edge_title(layer: Layer, text: str, ends: Array, direction: Array, offset: float) -> None:
    """Draw `text` parallel to the edge `ends`, beyond tick labels that are `offset` pixels deep."""
    metrics, (dx, dy) = layer.metrics, ends[1] - ends[0]
    font_metrics, length = metrics.get_font_metrics(0.9), np.hypot(dx, dy)
    if font_metrics.horizontalAdvance(text) > length + 2 * metrics.font_size:
        text = text.partition(" (")[0]  # only the symbol
    normal = np.array([-dy, dx]) / length
    normal *= np.sign(normal @ direction)
    box = QRectF(0, 0, font_metrics.horizontalAdvance(text), font_metrics.height())
    distance = (0.5 * metrics.font_size + offset / 2) * direction + 1.4 * metrics.font_size * normal
    box.moveCenter(QPointF(*(ends.mean(axis=0) + distance)))
    angle = (degrees(atan2(dy, dx)) + 90) % 180 - 90
    layer.draw_text(box, text, metrics.theme.text_color, 0.9, angle=angle)


def _get_color(layer: Layer) -> str:
    return blend_colors(layer.metrics.theme.muted_color, layer.metrics.theme.card_color, 0.35)
