"""The parts of the next step as labeled arrows, magnified so that they stay visible."""

from math import ceil, log10

import numpy as np

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.runs.run import Run
from gd_visualizer.runs.step_parts import split_step
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer

_MIN_LENGTH_EMS = 3.5
_MAX_MAGNIFICATION = 1e4  # a shorter step has in effect arrived
_PART_NAMES = {"gradient": N_("−gradient"), "momentum": N_("momentum"), "step": N_("step")}


def draw_step_parts(layer: Layer, run: Run, cost_slice: CostSlice, step: int) -> None:
    theme, transform = layer.metrics.theme, layer.transform
    origin = cost_slice.project_points(run.get_axis_point(step))
    parts = {name: cost_slice.project_points(part) for name, part in split_step(run, step).items()}
    origin_pixel = transform.to_pixels(origin)
    offsets = transform.to_pixels(origin + np.array(list(parts.values()))) - origin_pixel
    min_factor = _MIN_LENGTH_EMS * layer.metrics.font_size / (np.hypot(*offsets.T).max() + 1e-12)
    if min_factor > _MAX_MAGNIFICATION or not transform.contains_pixel(origin_pixel):
        return
    power = 10.0 ** (ceil(log10(max(min_factor, 1))) - 1)
    factor = next(power * digit for digit in (2, 5, 10) if power * digit >= max(min_factor, 1))
    colors = {
        "gradient": theme.data_color,
        "momentum": theme.held_out_color,
        "step": theme.text_color,
    }
    layer.depth = Depth.HIGHLIGHTS
    for (name, part), offset in zip(parts.items(), offsets, strict=True):
        if factor * np.hypot(*offset) > 2:
            tip = origin + factor * part
            layer.draw_arrows(origin[None], tip[None], colors[name], layer.metrics.line_width)
            layer.placer.reserve_polyline(origin_pixel + np.linspace((0, 0), factor * offset, 5))
            text = _(_PART_NAMES[name]) + f" ×{format_number(factor)}" * (
                factor > 1 and name == "step"
            )
            side = ("above" if offset[1] < 0 else "below") + (
                " right" if offset[0] > 0 else " left"
            )
            layer.draw_label(
                tip, text, colors[name], [side, "right", "left", "above", "below"], 0.85
            )
    layer.depth = Depth.MOVING
