"""Marks for the minima and saddles of a function."""

from collections.abc import Callable

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.critical_points import CriticalPoint
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import OPTIMUM_STAR_SIZE, Layer

_MAX_MARKS = 60  # of each kind, the lowest first


def draw_critical_points(
    layer: Layer, points: list[CriticalPoint], locate: Callable[[CriticalPoint], Array]
) -> None:
    """Draw the minima as stars, the lowest ones larger, and the saddles as hollow diamonds."""
    theme, layer.depth = layer.metrics.theme, Depth.LANDMARKS
    minima, saddles = (
        [p for p in points if p.kind == kind][:_MAX_MARKS] for kind in ("minimum", "saddle")
    )
    scale = 1 if len(minima) + len(saddles) <= 12 else 0.7
    for point in minima:
        is_lowest = point.value - minima[0].value <= 1e-9 * max(abs(point.value), 1)
        layer.draw_marker(
            locate(point),
            theme.optimum_color,
            OPTIMUM_STAR_SIZE if is_lowest else 0.65 * scale,
            "star",
        )
    for point in saddles:
        layer.draw_marker(locate(point), theme.text_color, 0.45 * scale, "diamond", is_hollow=True)
    if saddles and len(saddles) <= 4:
        layer.draw_label(
            locate(saddles[0]), _("saddle"), theme.text_color, size=0.8, is_optional=True
        )
