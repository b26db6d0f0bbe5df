"""A run's path across a plot, prepared once so that a frame repaints only its moving end."""

from bisect import bisect_right
from collections.abc import Callable
from math import dist
from typing import NamedTuple

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import blend_colors

_POINT_SPACING = 5  # pixels
# Wide lines are slow and merge in a dense zigzag, so a path is thin after this budget.
_WIDE_PIXELS, _WIDE_SEGMENTS = 9_000, 700
_THIN_PIXELS = 160_000  # after this, only every nth segment is drawn
_TAIL_SEGMENTS = 16  # the body of a path is extended by this many segments at a time

type Pixel = tuple[float, float]


class Progress(NamedTuple):
    """How much of a trajectory is drawn. Each part is redrawn only when its field changes."""

    body: int  # the number of segments
    tail: tuple[int, int, Pixel | None]  # its end segment and vertex, and any visible last point
    head: Pixel


class Trajectory:
    """`compute_points` returns the data points (n, 2) at n steps of `compared_run`.

    `path_count` trajectories share the drawing budget. With `is_scattered`, only the first step is
    a line and the others are dots: a diverging zigzag would cover what lies between its points.
    """

    def __init__(
        self,
        layer: Layer,
        compared_run: ComparedRun,
        compute_points: Callable[[Indices], Array],
        path_count: int = 1,
        color: str = "",
        is_scattered: bool = False,
    ) -> None:
        metrics, transform = layer.metrics, layer.transform
        self.compared_run, self._compute_points = compared_run, compute_points
        self._transform, self._is_scattered = transform, is_scattered
        self._is_pinned = compared_run.color_index > 0
        self.color = color or metrics.get_run_color(compared_run.color_index)
        self._width = metrics.line_width * (0.9 if self._is_pinned else 1)
        self._dashes = metrics.get_run_dashes(compared_run.color_index)
        self._head_size = 0.38 if self._is_pinned or color else 0.45  # in ems
        self._head_radius = self._head_size * metrics.font_size

        pixels = transform.to_pixels(compute_points(compared_run.steps))
        # Lists, since a frame reads single elements, for which numpy is slow.
        self._steps, self._pixels = compared_run.steps.tolist(), pixels.tolist()
        kept_indices = geometry.decimate_polyline(pixels, _POINT_SPACING)
        self._vertices, vertex_steps = pixels[kept_indices], compared_run.steps[kept_indices]
        self._vertex_steps = vertex_steps.tolist()
        segments, row_indices = geometry.clip_segments(
            geometry.connect_points(self._vertices[: 2 if is_scattered else None]), transform.rect
        )
        distances = np.concatenate([[0], np.cumsum(geometry.compute_lengths(segments))])
        self.is_dense = is_scattered or bool(distances[-1] > 6 * transform.rect.width())
        if self.is_dense:
            self._width, self._dashes = 0.6 * self._width, ()
        budget = 1 / max(1, 0.6 * path_count)
        self._wide_count = min(
            int(np.searchsorted(distances[1:], _WIDE_PIXELS * budget)), int(_WIDE_SEGMENTS * budget)
        )
        # An odd stride keeps both directions of a zigzag.
        stride = 1 + int(distances[-1] / (_THIN_PIXELS * budget)) // 2 * 2
        drawn = np.r_[: self._wide_count, self._wide_count : len(segments) : stride]
        self._segments, self._distances = segments[drawn], distances
        self._end_steps = vertex_steps[row_indices[drawn] + 1].tolist()

    @property
    def last_pixel(self) -> Array:
        return np.asarray(self._vertices[-1])

    def compute_progress(self, step: int, fraction: float) -> Progress:
        """Return what to draw at `fraction` of the way from `step` to the next step."""
        head, segment_count = self._locate_head(step, fraction), bisect_right(self._end_steps, step)
        start = self._wide_count if segment_count >= self._wide_count else 0
        body_count = segment_count - (segment_count - start) % (
            _TAIL_SEGMENTS * (4 if start else 1)
        )
        vertex_index = bisect_right(self._vertex_steps, step) - 1
        is_covered = dist(self._vertices[vertex_index].tolist(), head) < 0.8 * self._head_radius
        return Progress(
            body_count, (segment_count, vertex_index, None if is_covered else head), head
        )

    def draw_future(self, layer: Layer) -> None:
        """Draw the whole path, pale."""
        if self.is_dense and self._is_pinned:
            return  # it would cover the other paths
        color = blend_colors(self.color, layer.metrics.theme.card_color, 0.6)
        width = max(1.0, self._width * (0.4 if self._is_pinned else 0.55))
        layer.draw_pixel_segments(self._segments[self._wide_count :], color, 1)
        layer.draw_pixel_segments(self._segments[: self._wide_count], color, width)

    def draw_body(self, layer: Layer, progress: Progress) -> None:
        self._set_depth(layer)
        wide_count = min(progress.body, self._wide_count)
        layer.draw_pixel_segments(
            self._segments[:wide_count], self.color, self._width, self._dashes
        )
        layer.draw_pixel_segments(self._segments[wide_count : progress.body], self.color, 1)

    def draw_tail(self, layer: Layer, progress: Progress) -> None:
        self._set_depth(layer)
        first, (end, vertex_index, last_pixel) = progress.body, progress.tail
        segments = self._segments[first:end]
        if last_pixel is not None:
            segments = np.vstack([segments, (*self._vertices[vertex_index], *last_pixel)])
        if self._is_scattered:
            dots = self._transform.to_data(self._vertices[1 : vertex_index + 1])
            layer.draw_points(dots, self.color, layer.metrics.line_width)
        if first < self._wide_count or self._wide_count == len(self._segments):
            offset = self._distances[first]
            layer.draw_pixel_segments(segments, self.color, self._width, self._dashes, offset)
        else:
            layer.draw_pixel_segments(segments, self.color, 1)

    def draw_head(self, layer: Layer, progress: Progress) -> None:
        layer.depth = Depth.HEADS
        if not layer.draw_pixel_marker(*progress.head, self.color, self._head_size):
            layer.draw_edge_arrow(self._transform.to_data(np.array(progress.head)), self.color)

    def sample_pixels(self, fractions: Array) -> Array:
        """Return the pixels at `fractions` of the length of the wide, visible part of the path."""
        if not self._wide_count:
            return self._vertices[:1]
        return geometry.sample_segments(self._segments[: self._wide_count], fractions)

    def sample_points(self, fractions: Array) -> Array:
        return self._transform.to_data(self.sample_pixels(fractions))

    def _set_depth(self, layer: Layer) -> None:
        """A dense path is under the others, which it would cover."""
        layer.depth = Depth.DENSE_PATHS if self.is_dense else Depth.PATHS

    def _locate_head(self, step: int, fraction: float) -> Pixel:
        """Return the iterate's pixel if `fraction` is 0, or else a pixel on the drawn path."""
        steps, index = self._steps, bisect_right(self._steps, step) - 1
        x, y = self._pixels[index]
        if fraction:
            next_x, next_y = self._pixels[index + 1]
            rect = self._transform.rect
            if self._is_scattered and not (rect.contains(x, y) or rect.contains(next_x, next_y)):
                return x, y  # a step that only crosses the view would make the marker flash past
            weight = (step + fraction - steps[index]) / (steps[index + 1] - steps[index])
            return x + weight * (next_x - x), y + weight * (next_y - y)
        if steps[index] != step:
            x, y = self._transform.to_pixels(self._compute_points(np.array([step])))[0].tolist()
        return x, y
