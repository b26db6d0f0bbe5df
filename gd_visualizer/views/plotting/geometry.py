"""Clipping, dashing and hit testing in pixels. Each row of `segments` is (x0, y0, x1, y1)."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from gd_visualizer.maths.objectives.objective import Array, Indices


def stack_points(x: ArrayLike, y: ArrayLike) -> Array:
    """Return the points (..., 2) with the broadcast coordinates `x` and `y`."""
    points = np.empty((*np.broadcast(x, y).shape, 2))
    points[..., 0], points[..., 1] = x, y
    return points


def connect_points(points: Array) -> Array:
    """Return the segments of the polyline through `points`."""
    return np.concatenate([points[:-1], points[1:]], axis=1)


def compute_lengths(segments: Array) -> Array:
    return np.hypot(segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1])


def clip_segments(segments: Array, rect: QRectF, margin: float = 8) -> tuple[Array, Indices]:
    """Return the parts of `segments` within `margin` of `rect`, and the row index of each part."""
    low = np.array([rect.left() - margin, rect.top() - margin])
    high = np.array([rect.right() + margin, rect.bottom() + margin])
    x, y = segments[:, ::2], segments[:, 1::2]
    if not len(x) or (
        low[0] <= x.min() <= x.max() <= high[0] and low[1] <= y.min() <= y.max() <= high[1]
    ):
        return segments, np.arange(len(segments))
    start, delta = segments[:, :2], segments[:, 2:] - segments[:, :2]
    with np.errstate(all="ignore"):  # Liang–Barsky, with t from 0 to 1 along each segment
        divisor = np.where(delta == 0, 1e-300, delta)
        t_low, t_high = (low - start) / divisor, (high - start) / divisor
        t_enter = np.maximum(np.minimum(t_low, t_high).max(axis=1), 0)[:, None]
        t_exit = np.minimum(np.maximum(t_low, t_high).min(axis=1), 1)[:, None]
        row_indices = np.flatnonzero(t_enter <= t_exit)
        parts = np.concatenate([start + t_enter * delta, start + t_exit * delta], 1)[row_indices]
    return parts.reshape(-1, 2).clip(low, high).reshape(-1, 4), row_indices


def split_into_dashes(segments: Array, pattern: Array, offset: float = 0) -> tuple[Array, Indices]:
    """Return the dashes of `segments`, and the row index of each dash.

    `pattern` alternates dash and gap lengths. It starts `offset` pixels in, and continues from one
    segment to the next, whereas a dashed QPen restarts it or takes a much slower path.
    """
    lengths, period = np.maximum(compute_lengths(segments), 1e-9), pattern.sum()
    distances = np.concatenate([[0], np.cumsum(lengths)]) + offset % period
    switches = (np.arange(distances[-1] // period + 1)[:, None] * period + pattern.cumsum()).ravel()
    cuts = np.union1d(distances, switches[(distances[0] < switches) & (switches < distances[-1])])
    midpoints = (cuts[:-1] + cuts[1:]) / 2
    is_dash = np.searchsorted(switches, midpoints) % 2 == 0
    row_indices = np.searchsorted(distances, midpoints[is_dash]).clip(1) - 1
    start = segments[row_indices, :2]
    direction = (segments[row_indices, 2:] - start) / lengths[row_indices, None]
    endpoints = [
        start + (cut[is_dash] - distances[row_indices])[:, None] * direction
        for cut in (cuts[:-1], cuts[1:])
    ]
    return np.concatenate(endpoints, axis=1), row_indices


def decimate_polyline(points: Array, spacing: float) -> Indices:
    """Return the indices of points about `spacing` apart, and of both ends of longer segments."""
    lengths = np.minimum(compute_lengths(connect_points(points)), 2 * spacing)
    buckets = np.concatenate([[0], np.cumsum(lengths)]) // spacing
    is_kept = np.ones(len(points), dtype=bool)
    is_kept[1:-1] = (buckets[1:-1] != buckets[:-2]) | (lengths[1:] >= spacing)
    return np.flatnonzero(is_kept)


def sample_segments(segments: Array, fractions: Array) -> Array:
    """Return the points at `fractions` of the total length of `segments`, which is not empty."""
    lengths = compute_lengths(segments)
    distances = np.cumsum(lengths)
    targets = distances[-1] * fractions
    rows = np.minimum(np.searchsorted(distances, targets), len(lengths) - 1)
    weights = ((distances[rows] - targets) / np.maximum(lengths[rows], 1e-9))[:, None]
    return np.asarray(segments[rows, 2:] * (1 - weights) + segments[rows, :2] * weights)


def find_nearest_point(points: Array, target: Array, max_distance: float) -> int | None:
    distances = np.hypot(*(points - target).T)
    return int(distances.argmin()) if distances.min(initial=np.inf) <= max_distance else None


def compute_distance(segments: Array, target: Array) -> float:
    """Return the distance from the point `target` to the nearest of `segments`."""
    start, delta = segments[:, :2] - target, segments[:, 2:] - segments[:, :2]
    t = np.clip(-(start * delta).sum(axis=1) / np.maximum((delta * delta).sum(axis=1), 1e-9), 0, 1)
    return float(np.hypot(*(start + t[:, None] * delta).T).min(initial=np.inf))
