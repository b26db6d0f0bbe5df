"""The prior, the likelihood and the posterior on one axis, with handles on the prior."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.problem import Problem
from gd_visualizer.runs.prior_curves import PriorCurves
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import find_nearest_point, stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import DOTS, OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import with_opacity

_PRIOR_DASHES = 3.0, 1.4
_MIN_WIDTH_FRACTION = 0.002  # of the axis, for a dragged width


@dataclass(frozen=True)
class PriorHandle:
    """`set_value` takes a new center, or a new width > 0."""

    kind: Literal["center", "width"]
    value: float
    set_value: Callable[[float], object]


class PriorPlot[C: PriorCurves](InteractivePlot):
    zoom_name = "prior"
    max_range_ratio = 1.5
    _cached_curves: tuple[Problem, C] | None = None

    def create_curves(self) -> C:
        raise NotImplementedError

    def list_handles(self) -> list[PriorHandle]:
        raise NotImplementedError

    def describe_prior(self) -> str:
        raise NotImplementedError

    def format_estimates(self) -> tuple[str, str]:
        """Return the labels of the MLE and of the MAP estimate."""
        raise NotImplementedError

    @property
    def curves(self) -> C:
        if self._cached_curves is None or self._cached_curves[0] is not self.run.problem:
            self._cached_curves = self.run.problem, self.create_curves()
        return self._cached_curves[1]

    def describe_axes(self) -> str:
        return self.run.problem.list_axis_symbols()[0]

    def get_range_subject(self) -> Hashable:
        problem = self.run.problem  # dragging the prior changes the model, but must keep the range
        return problem.data.title, problem.model.parameter_layout, self.describe_axes()

    def compute_default_range(self) -> ViewRange:
        title = self.run.problem.list_axis_titles(self.view.theta_notation)[0]
        x_range = AxisRange(*self.curves.compute_range(), title).widen(1.05)
        return x_range, AxisRange(-0.04, 1.42, _("relative height"))

    def draw_static(self, layer: Layer) -> None:
        curves, theme, width = self.curves, self.theme, self.metrics.line_width
        x = curves.sample_values(*layer.transform.view_range[0].limits)
        prior, likelihood, posterior = (stack_points(x, y) for y in curves.compute_heights(x))
        outline = np.vstack([(x[0], 0), posterior, (x[-1], 0)])
        layer.draw_polygons(outline[None], with_opacity(theme.optimum_color, 0.13))
        layer.draw_curve(likelihood, theme.data_color, width)
        layer.draw_curve(posterior, theme.optimum_color, 1.2 * width)
        layer.draw_curve(prior, theme.text_color, 0.8 * width, _PRIOR_DASHES)
        layer.depth = Depth.FOREGROUND
        if not self.style_provider.is_figure:
            for point in self._locate_handles(layer.transform.view_range[0]):
                layer.draw_marker(point, theme.text_color, 0.42, is_hollow=True)
        self._draw_estimates(layer)
        for points in (prior, likelihood, posterior):
            layer.placer.reserve_polyline(layer.transform.to_pixels(points[::4]))
        if not self.style_provider.is_figure:
            anchor = np.array([layer.transform.view_range[0].low, 1.42])
            hint, sides = _("Drag the prior."), ["below right"]
            layer.draw_label(anchor, hint, theme.muted_color, sides, 0.8, is_optional=True)
        for points, text, color in (
            (prior, self.describe_prior(), theme.text_color),
            (likelihood, _("likelihood"), theme.data_color),
            (posterior, _("posterior"), theme.optimum_color),
        ):
            layer.draw_label(_list_label_anchors(points), text, color, size=0.85)

    def draw_moving(self, layer: Layer) -> None:
        for pinned in self.result.compared_runs[1:]:
            if pinned.is_comparable:
                point = self.interpolate_steps(pinned.run, pinned.compute_points)
                color = self.metrics.get_run_color(pinned.color_index)
                layer.draw_current_point(self._locate_on_posterior(point), color, 0.36)
        position = self._locate_on_posterior(self.interpolate_point(self.run))
        layer.draw_current_point(position, self.theme.model_color, 0.38)

    def find_handle(self, pixel: Array) -> DragHandle | None:
        transform, handles, center = self.transform, self.list_handles(), self.curves.prior_center
        x_range = transform.view_range[0]
        pixels = transform.to_pixels(self._locate_handles(x_range))
        index = find_nearest_point(pixels, pixel, 1.1 * self.metrics.font_size)
        # Away from the handles, a drag moves the first one.
        handle, press_x = handles[index or 0], transform.to_data(pixel)[0]

        def drag_to(end: Array) -> None:
            x = float(transform.to_data(end)[0])
            if handle.kind == "center":
                handle.set_value(handle.value + x - float(press_x))
            else:
                handle.set_value(max(abs(x - center), _MIN_WIDTH_FRACTION * x_range.span))

        shapes = Qt.CursorShape
        cursor = shapes.OpenHandCursor if handle.kind == "center" else shapes.SizeHorCursor
        return DragHandle(cursor, drag_to)

    def _draw_estimates(self, layer: Layer) -> None:
        curves, theme, width = self.curves, self.theme, 0.5 * self.metrics.line_width
        mle_text, map_text = self.format_estimates()
        is_map_left = curves.mle is not None and curves.map < curves.mle
        sides = ["left", "right"] if is_map_left else ["right", "left"]
        estimates = [(curves.map, 1.14, map_text, theme.optimum_color, OPTIMUM_DASHES, sides)]
        if curves.mle is not None:
            estimates.append((curves.mle, 1.32, mle_text, theme.data_color, DOTS, sides[::-1]))
        for value, top, text, color, dashes, label_sides in estimates:
            points = stack_points(value, (top, 0))
            layer.draw_curve(points, color, width, dashes)
            if layer.draw_marker(points[0], color, 0.2):
                layer.draw_label(points[0], text, color, label_sides)

    def _locate_handles(self, x_range: AxisRange) -> Array:
        """Return the points (k, 2) on the prior. A width is on the side away from the MAP."""
        curves, center = self.curves, self.curves.prior_center
        low, high = np.clip(x_range.widen(0.96).limits, *curves.bounds)
        sign, values = -1 if curves.map > center else 1, []
        for handle in self.list_handles():
            if handle.kind == "center":
                values.append(center)
                continue
            sign = sign if low <= center + sign * handle.value <= high else -sign
            values.append(center + sign * handle.value)
            sign = -sign
        x = np.clip(values, low, high)
        return stack_points(x, np.minimum(curves.compute_heights(x)[0], 1.3))

    def _locate_on_posterior(self, point: Array) -> Array:
        return np.append(point[:1], self.curves.compute_heights(point[:1])[2])


def _list_label_anchors(points: Array) -> Array:
    """Return the points (k, 2) of a curve that are nearest to several heights, on each flank."""
    peak_index = int(points[:, 1].argmax())
    flanks = [flank for flank in (points[: peak_index + 1], points[peak_index:]) if len(flank) > 1]
    return np.array(
        [
            flank[np.abs(flank[:, 1] - height).argmin()]
            for height in (0.6, 0.8, 0.4, 0.25, 0.95, 0.1)
            for flank in flanks or [points]
        ]
    )
