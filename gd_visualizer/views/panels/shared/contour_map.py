"""Filled contours, their level labels, and the field of descent directions."""

from collections.abc import Callable
from math import atan2, cos, degrees, sin
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.cost_slice import Contour, CostSlice
from gd_visualizer.views.plotting.filled_contours import FilledContourItem
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import Theme, blend_colors

_LABEL_SIZE = 0.75  # in ems


class LevelLabel(NamedTuple):
    box: QRectF  # in pixels, before rotation
    text: str
    band_fraction: float  # from 0 at the highest cost to 1 at the lowest
    angle: float  # in degrees


def draw_contours(layer: Layer, contours: list[Contour], outlines_domain: bool) -> None:
    """Cover the view with `contours`. With `outlines_domain`, the rest is gray, as undefined."""
    theme = layer.metrics.theme
    background = theme.high_cost_color if contours else theme.low_cost_color
    background = theme.border_color if outlines_domain else background
    draw_projected_contours(layer, contours, lambda points: points, background, contours)


def draw_projected_contours(
    layer: Layer,
    contours: list[Contour],
    project_points: Callable[[Array], Array],
    background: str | None,
    cache_key: object,
) -> None:
    """The item is rebuilt only when `cache_key` or the view has changed."""
    theme, transform, entry = (
        layer.metrics.theme,
        layer.transform,
        layer.acquire_entry(FilledContourItem),
    )
    if not entry.update_style(cache_key):
        return

    def map_polylines(polylines: list[Array]) -> list[Array]:
        return [transform.pixels_to_view(transform.to_pixels(project_points(p))) for p in polylines]

    bands = [
        (map_polylines(contour.sublevel_outlines), _get_band_color(theme, rank / len(contours)))
        for rank, contour in enumerate(contours, 1)
    ]
    lines = map_polylines([line for contour in contours for line in contour.lines])
    pen = layer.create_pen(blend_colors(theme.contour_color, theme.high_cost_color, 0.25), 1)
    entry.item.set_contours(transform.view_rect, background, bands, lines, pen)


def draw_level_labels(layer: Layer, labels: list[LevelLabel]) -> None:
    theme = layer.metrics.theme
    color = blend_colors(theme.contour_color, theme.text_color, 0.5)
    for box, text, band_fraction, angle in labels:
        background = QColor(_get_band_color(theme, band_fraction))
        layer.draw_text(box, text, color, _LABEL_SIZE, background, angle, layer.depth)


def lay_out_level_labels(layer: Layer, contours: list[Contour]) -> list[LevelLabel]:
    """Return a label along the longest line of each contour that has a free position."""
    font_metrics, placer, labels = layer.metrics.get_font_metrics(_LABEL_SIZE), layer.placer, []
    for rank, contour in enumerate(contours):
        if not (contour.lines and contour.label):
            continue
        width, height = (
            font_metrics.horizontalAdvance(contour.label) + 4,
            0.7 * font_metrics.height(),
        )
        pixels = layer.transform.to_pixels(max(contour.lines, key=len))
        for x0, y0, x1, y1 in _list_label_segments(pixels, layer.transform.rect, width, height):
            x, y, angle = (x0 + x1) / 2, (y0 + y1) / 2, atan2(y1 - y0, x1 - x0)
            box_width = abs(cos(angle)) * width + abs(sin(angle)) * height
            box_height = abs(sin(angle)) * width + abs(cos(angle)) * height
            bounds = QRectF(x - box_width / 2, y - box_height / 2, box_width, box_height)
            if placer.is_free(bounds):
                placer.obstacles.append(bounds)
                box = QRectF(x - width / 2, y - height / 2, width, height)
                upright_angle = (degrees(angle) + 90) % 180 - 90
                band_fraction = (rank + 0.5) / len(contours)
                labels.append(LevelLabel(box, contour.label, band_fraction, upright_angle))
                break
    return labels


def draw_gradient_field(layer: Layer, cost_slice: CostSlice) -> None:
    transform, em = layer.transform, layer.metrics.font_size
    size, spacing = np.array([transform.rect.width(), transform.rect.height()]), 2.6 * em
    x, y = ((np.arange(count) + 0.5) / count for count in size // spacing + 1)
    fractions = stack_points(x, y[:, None]).reshape(-1, 2)
    spans = np.array([axis.span for axis in transform.view_range])
    points = np.array([axis.low for axis in transform.view_range]) + fractions * spans
    directions = cost_slice.compute_descent_directions(points, spans) / spans * size
    norms = np.hypot(*directions.T)
    points, directions, norms = points[norms > 0], directions[norms > 0], norms[norms > 0, None]
    lengths = spacing * (0.3 + 0.5 * np.sqrt(norms / norms.max(initial=0)))
    offsets = directions / norms * lengths / 2 / size * spans
    layer.draw_arrows(
        points - offsets, points + offsets, layer.metrics.theme.contour_color, 0.09 * em
    )


def _get_band_color(theme: Theme, fraction: float) -> str:
    return blend_colors(theme.high_cost_color, theme.low_cost_color, fraction)


def _list_label_segments(
    pixels: Array, rect: QRectF, label_width: float, label_height: float
) -> list[list[float]]:
    """Return segments of the line `pixels`, nearest the diagonal first so that labels line up."""
    x, y = pixels[:-1, 0] - rect.center().x(), pixels[:-1, 1] - rect.center().y()
    min_extent, max_extent = sorted((np.ptp(x), np.ptp(y)))
    if min_extent < 1.4 * label_height and max_extent < 2 * label_width:
        return []
    margin = 0.6 * max(label_width, label_height)
    is_inside = (abs(x) < rect.width() / 2 - margin) & (abs(y) < rect.height() / 2 - margin)
    indices = np.flatnonzero(is_inside)
    indices = indices[abs(x * rect.height() + y * rect.width())[indices].argsort()][:60:2]
    segments: list[list[float]] = np.concatenate([pixels[indices], pixels[indices + 1]], 1).tolist()
    return segments
