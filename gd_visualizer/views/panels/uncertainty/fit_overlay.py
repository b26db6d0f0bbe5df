"""The confidence band, and the fits of repeated samples, over the rows of the fit plot."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.uncertainty.draws import Draws
from gd_visualizer.runs.uncertainty.regression import RegressionInference
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import DOTS, Layer
from gd_visualizer.views.theme.metrics import blend_colors, with_opacity

_MAX_FITS = 100
_MAX_BOLD_FITS = 20
_MAX_SAMPLE_DOTS = 60


def draw_band(
    layer: Layer, inference: RegressionInference, x: Array, feature_index: int, color: str
) -> None:
    """Fill the 95% band over the features `x` (k, d), of which `feature_index` is on the axis."""
    with np.errstate(all="ignore"):
        low, high = stack_points(
            x[:, feature_index], _clip_to_view(layer, inference.compute_band(x))
        )
    layer.draw_polygons(np.vstack([low, high[::-1]])[None], with_opacity(color, 0.2))


def draw_fits(
    layer: Layer, inference: RegressionInference, draws: Draws, x: Array, feature_index: int
) -> None:
    """Draw the latest fits of `draws` and the true curve over the features `x` (k, d)."""
    theme, width = layer.metrics.theme, layer.metrics.line_width
    thetas = np.vstack([draws.get_latest_thetas(_MAX_FITS), inference.theta])
    with np.errstate(all="ignore"):
        y = inference.predict_outputs(thetas, x)
    *_, true_curve = curves = stack_points(
        x[:, feature_index], _clip_to_view(layer, y) if len(x) > 2 else y
    )
    if draws.fit_count:
        earlier, is_bold = curves[:-2], draws.fit_count <= _MAX_BOLD_FITS
        color = blend_colors(theme.card_color, theme.optimum_color, 0.45)
        layer.draw_segments(earlier[:, :-1], earlier[:, 1:], color, 0.55 * width if is_bold else 1)
        layer.draw_curve(curves[-2], theme.optimum_color, 0.8 * width)
    layer.draw_curve(true_curve, theme.text_color, 0.8 * width, DOTS)


def draw_latest_sample(layer: Layer, inference: RegressionInference, draws: Draws) -> bool:
    """Draw the rows of the latest sample of one feature, and return whether they were drawn."""
    targets = draws.get_latest_targets()
    if targets is None or len(targets) > _MAX_SAMPLE_DOTS or draws.draw_count > _MAX_BOLD_FITS:
        return False
    points, metrics = stack_points(inference.objective.x[:, 0], targets), layer.metrics
    layer.draw_points(points, metrics.theme.optimum_color, 0.22 * metrics.font_size, is_hollow=True)
    return True


def describe_fits(draws: Draws) -> str:
    if draws.fit_count <= _MAX_FITS:
        return _("a fit for each new sample")
    return _("the last {shown} of {count} fits").format(
        shown=_MAX_FITS, count=format_count(draws.fit_count)
    )


def _clip_to_view(layer: Layer, y: Array) -> Array:
    low, high = layer.transform.view_range[1].limits
    return np.nan_to_num(y).clip(2 * low - high, 2 * high - low)
