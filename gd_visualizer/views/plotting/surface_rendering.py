"""Rasterizes a lit height field with numpy, since OpenGL is missing on some classroom machines.

The camera is orthographic and does not roll, so each image column sees one vertical section of the
surface. Each section is sampled from back to front, and nearer samples overwrite farther ones.
"""

from dataclasses import dataclass
from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.views.plotting.geometry import stack_points

type Array = NDArray[np.floating]  # images are computed in single precision, for speed

BOX_HEIGHT = 0.72  # relative to the side of the floor
_OUTER_WALL_OPACITY = 0.42  # a path inside the bowl must stay visible
_LIGHT = np.array([-0.55, -0.35, 0.76])  # toward the light: left, toward the viewer, and up


@dataclass(frozen=True)
class Camera:
    """Views the box with x and y from −½ to ½ and z from 0 to 1. Angles are in degrees."""

    azimuth: float
    elevation: float

    def rotate_points(self, x: Array, y: Array, direction: int = 1) -> tuple[Array, Array]:
        """Return the (rightward, depth) coordinates of floor points; `direction` −1 inverts it."""
        c, s = cos(radians(self.azimuth)), direction * sin(radians(self.azimuth))
        return x * c - y * s, x * s + y * c

    def compute_image_y(self, depth: Array, z: Array) -> Array:
        """Return the vertical image coordinate. The whole box spans −½ to ½ at any angle."""
        azimuth, elevation = radians(self.azimuth), radians(self.elevation)
        floor_depth = abs(sin(azimuth)) + abs(cos(azimuth))
        extent = floor_depth * sin(elevation) + BOX_HEIGHT * cos(elevation)
        return depth * (sin(elevation) / extent) + (z - 0.5) * (
            BOX_HEIGHT * cos(elevation) / extent
        )

    def project_points(self, points: Array) -> NDArray[np.float64]:
        """Return the image coordinates (..., 2) of `points` (..., 3)."""
        image_x, depth = self.rotate_points(points[..., 0], points[..., 1])
        return stack_points(image_x, self.compute_image_y(depth, points[..., 2]))


@dataclass(frozen=True)
class SurfaceImage:
    rgba: np.ndarray  # (row_count, column_count, 4), with the lowest row first
    bounds: NDArray[np.float64]  # the lower left and upper right corners, in image coordinates
    outline: NDArray[np.float64]  # the silhouette (n, 2), which `rgba` covers with a margin
    depths: Array  # of the nearest upward-facing sample at each pixel; infinite if none

    def find_visible(self, camera: Camera, points: Array) -> np.ndarray:
        """Return whether each of `points` (n, 3) is in front of the opaque side of the surface."""
        fractions = (camera.project_points(points) - self.bounds[0]) / np.ptp(self.bounds, axis=0)
        size = np.array(self.depths.shape[::-1])
        columns, rows = (fractions * size).clip(0, size - 1).astype(np.intp).T
        depths = camera.rotate_points(points[:, 0], points[:, 1])[1]
        return np.asarray(depths < self.depths[rows, columns] + 0.04)


def render_surface(
    heights: Array, z_range: tuple[float, float], camera: Camera, colors: Array, resolution: int
) -> SurfaceImage | None:
    """Return the part of the surface with `heights` <= 1, or None if there is none.

    Args:
        heights: A square grid over the floor, indexed by [y, x]; NaN where there is no surface.
        z_range: The z coordinates of heights 0 and 1.
        camera: The viewing direction.
        colors: The RGB values (2, 3) at heights 0 and 1, before lighting.
        resolution: The image's width and height in pixels.
    """
    coordinates = np.linspace(-0.5, 0.5, len(heights))
    rows, columns = np.nonzero(heights <= 1)
    if len(rows) < 4:
        return None
    margin = 1.5 / len(heights)
    image_x, depths = (
        np.linspace(values.min() - margin, values.max() + margin, count, dtype=np.float32)
        for values, count in zip(
            camera.rotate_points(coordinates[columns], coordinates[rows]),
            (resolution, resolution // 2),
            strict=True,
        )
    )
    x, y = camera.rotate_points(image_x, depths[:, None], -1)  # (depth, column)
    radii = np.maximum(abs(x), abs(y))
    if (is_undefined := np.isnan(heights)).any():
        radii = np.maximum(radii, _interpolate_grid(is_undefined.astype(np.float32), x, y))
        heights = _extend_into_gaps(heights)
    sampled = _interpolate_grid(heights.astype(np.float32), x, y)
    z_scale = z_range[1] - z_range[0]
    slopes = np.gradient(
        sampled * (z_scale * BOX_HEIGHT), depths[1] - depths[0], image_x[1] - image_x[0]
    )
    depth_grid, sampled, is_drawn = _cut_sections(depths, sampled, radii)
    image_y = camera.compute_image_y(depth_grid, z_range[0] + z_scale * sampled)

    (drawn_columns,) = is_drawn.any(axis=0).nonzero()
    if len(drawn_columns) < 2:
        return None
    lows = np.where(is_drawn, np.minimum(image_y[:-1], image_y[1:]), np.inf)
    highs = np.where(is_drawn, np.maximum(image_y[:-1], image_y[1:]), -np.inf)
    bottom, top = lows.min(axis=0)[drawn_columns], highs.max(axis=0)[drawn_columns]
    y_low, row_height = bottom.min(), max(top.max() - bottom.min(), 1e-6) / (resolution - 1)
    first_rows, end_rows = (np.ceil((edges - y_low) / row_height) for edges in (lows, highs))

    is_upward = image_y[1:] > image_y[:-1]
    upper, outer = (
        _rasterize_segments(first_rows, end_rows, is_drawn & mask, resolution)
        for mask in (is_upward, ~is_upward)
    )
    palette = _shade_samples(sampled, tuple(slopes), is_upward, camera, colors)
    rgba = palette[np.where(upper < 0, outer, upper)].view(np.uint8).reshape(*upper.shape, 4)
    is_veiled = (outer >= 0) & (outer < upper)  # a lower index is nearer
    outer_rgba = palette[outer[is_veiled]].view(np.uint8).reshape(-1, 4)
    rgba[is_veiled] = rgba[is_veiled] * np.float32(
        1 - _OUTER_WALL_OPACITY
    ) + outer_rgba * np.float32(_OUTER_WALL_OPACITY)

    half_pixel = np.array([image_x[1] - image_x[0], row_height]) / 2
    corners = np.array([[image_x[0], y_low], [image_x[-1], y_low + row_height * (resolution - 1)]])
    outline_x = image_x[drawn_columns]
    return SurfaceImage(
        _dilate_image(rgba),
        corners + np.array([-half_pixel, half_pixel]),
        np.vstack([stack_points(outline_x, bottom), stack_points(outline_x, top)[::-1]]),
        np.where(upper < 0, np.inf, depth_grid.ravel()[upper]),
    )


def _interpolate_grid(grid: Array, x: Array, y: Array) -> Array:
    """Return bilinear samples of the square `grid`, which spans −½ to ½, extrapolated outside."""
    size, values = len(grid), grid.ravel()
    x, y = (x + 0.5) * (size - 1), (y + 0.5) * (size - 1)
    columns, rows = np.floor(x.clip(0, size - 2)), np.floor(y.clip(0, size - 2))
    x, y, indices = (
        (x - columns).clip(-3, 4),
        (y - rows).clip(-3, 4),
        (rows * size + columns).astype(np.intp),
    )
    lower = values[indices] * (1 - x) + values[indices + 1] * x
    upper = values[indices + size] * (1 - x) + values[indices + size + 1] * x
    return np.asarray(lower * (1 - y) + upper * y)


def _extend_into_gaps(heights: Array) -> Array:
    """Return `heights` with each NaN replaced, by a neighbor's value near the edge of a gap."""
    heights = heights.copy()
    for view in (heights, heights[::-1], heights.T, heights.T[::-1]) * 4:
        np.copyto(view[1:], view[:-1].copy(), where=np.isnan(view[1:]))
    return np.nan_to_num(heights, nan=2)


def _cut_sections(depths: Array, heights: Array, radii: Array) -> tuple[Array, Array, np.ndarray]:
    """Move each sample just outside the surface onto its edge, so that the edge is smooth.

    The edge is where `heights` is 1 or `radii`, the maximum norm, is ½. Return the new depths and
    heights, and whether the segment from each sample to the next deeper one is on the surface.
    """
    is_inside = (heights <= 1) & (radii <= 0.5)
    new_depths, new_heights = np.repeat(depths[:, None], heights.shape[1], axis=1), heights.copy()
    rows, columns = np.nonzero(is_inside[:-1] != is_inside[1:])
    inner = rows + is_inside[rows + 1, columns], columns
    outer = rows + is_inside[rows, columns], columns
    t = np.ones(len(rows))
    for values, limit in ((heights, 1), (radii, 0.5)):
        crossing = (limit - values[inner]) / np.maximum(values[outer] - values[inner], 1e-9)
        np.minimum(t, crossing, out=t, where=values[outer] > limit)
    new_depths[outer] = depths[inner[0]] + t * (depths[outer[0]] - depths[inner[0]])
    new_heights[outer] = heights[inner] + t * (heights[outer] - heights[inner])
    return new_depths, new_heights, is_inside[:-1] | is_inside[1:]


def _rasterize_segments(
    first_rows: Array, end_rows: Array, is_selected: np.ndarray, resolution: int
) -> Indices:
    """Return for each pixel the flat index of the nearest selected segment, or −1."""
    indices = np.flatnonzero(is_selected)[::-1]  # the farthest first
    starts = first_rows.ravel()[indices].astype(np.intp)
    counts = end_rows.ravel()[indices].astype(np.intp) - starts
    rows = np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
    indices = np.repeat(indices, counts)
    pixels = np.full(resolution * resolution, -1)
    pixels[rows.clip(0, resolution - 1) * resolution + indices % resolution] = indices
    return pixels.reshape(resolution, resolution)


def _shade_samples(
    heights: Array, slopes: tuple[Array, ...], is_upward: np.ndarray, camera: Camera, colors: Array
) -> np.ndarray:
    """Return each segment's packed RGBA under Blinn–Phong lighting, then a transparent entry."""
    dz_dy, dz_dx = slopes[0][:-1], slopes[1][:-1]
    normal_scale = np.where(is_upward, np.float32(1), np.float32(-1)) / np.sqrt(
        1 + dz_dx**2 + dz_dy**2
    )

    def compute_cosines(direction: Array) -> Array:
        dx, dy, dz = (direction / np.linalg.norm(direction)).tolist()
        return np.asarray((dz - dx * dz_dx - dy * dz_dy) * normal_scale)

    elevation = radians(camera.elevation)
    brightness = 0.82 + 0.18 * compute_cosines(_LIGHT)
    highlights = (
        0.55
        * compute_cosines(_LIGHT + np.array([0, -cos(elevation), sin(elevation)])).clip(0) ** 14
    )
    heights = heights[:-1].clip(0, 1)
    rgba = np.full((heights.size + 1, 4), 255, dtype=np.uint8)
    for channel, (low, high) in enumerate(colors.T.tolist()):
        values = (low + (high - low) * heights) * brightness
        values += (np.minimum(2 * low, 255) - values) * highlights
        rgba[:-1, channel] = values.clip(0, 255).ravel()
    rgba[-1] = 0
    return rgba.view(np.uint32).ravel()


def _dilate_image(rgba: np.ndarray) -> np.ndarray:
    """Extend the opaque pixels by two, so that smooth scaling does not fade the silhouette."""
    pixels = rgba.view(np.uint32)[..., 0]
    for view in (pixels, pixels[::-1], pixels.T, pixels.T[::-1]) * 2:
        np.copyto(view[1:], view[:-1], where=view[1:] == 0)
    return rgba
