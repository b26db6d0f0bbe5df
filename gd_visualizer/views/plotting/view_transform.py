"""Vectorized conversion between data values, a ViewBox's coordinates and widget pixels."""

from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.scales import Scale, ViewRange

_MAX_PIXELS = 1e12  # beyond this, clipping loses the digits that position a line
_MIN_SPAN, _MAX_SPAN = 1e-4, 1e10  # QTransform treats more extreme scale factors as singular


@dataclass(frozen=True)
class ViewTransform:
    """A snapshot of a ViewBox that shows `view_range` in the pixels of `rect`.

    The ViewBox's coordinates are those of `view_range`, unless it is normalized: then they are
    pixels from its lower left corner. An SVG needs that, since it stores only six digits.
    """

    rect: QRectF
    view_range: ViewRange
    is_vector: bool = False

    @cached_property
    def is_normalized(self) -> bool:
        return self.is_vector or not all(
            max(_MIN_SPAN, 1e-6 * abs(axis.low)) < axis.span < _MAX_SPAN for axis in self.view_range
        )

    @cached_property
    def view_rect(self) -> QRectF:
        """The range to set on the ViewBox."""
        if self.is_normalized:
            return QRectF(0, 0, self.rect.width(), self.rect.height())
        x_range, y_range = self.view_range
        return QRectF(x_range.low, y_range.low, x_range.span, y_range.span)

    def to_pixels(self, points: Array) -> Array:
        """Return finite pixels for `points` (..., 2); distant ones keep their direction."""
        x_range, y_range = self.view_range
        with np.errstate(all="ignore"):
            if not self._is_linear:
                points = stack_points(
                    x_range.scale.transform(points[..., 0]), y_range.scale.transform(points[..., 1])
                )
            offsets = (points - self._low) * self._pixels_per_unit
            if not np.abs(offsets).max(initial=0) < _MAX_PIXELS:
                offsets = np.nan_to_num(offsets, nan=_MAX_PIXELS, posinf=1e300, neginf=-1e300)
                offsets /= np.maximum(np.abs(offsets).max(axis=-1, keepdims=True) / _MAX_PIXELS, 1)
        return np.asarray(offsets + self._pixel_origin)

    def to_data(self, pixels: Array) -> Array:
        x_range, y_range = self.view_range
        points = (pixels - self._pixel_origin) / self._pixels_per_unit + self._low
        if self._is_linear:
            return np.asarray(points)
        return stack_points(
            x_range.scale.invert(points[..., 0]), y_range.scale.invert(points[..., 1])
        )

    def to_rounded_data(self, pixel: Array, coarseness: float = 1) -> list[float]:
        """Return the data point at `pixel`, without digits below about `coarseness` pixels."""
        spans = (abs(high - low) for low, high in (axis.limits for axis in self.view_range))
        return [
            round(value, -floor(log10(max(coarseness * span, 1e-290) / 300)))
            for value, span in zip(self.to_data(pixel).tolist(), spans, strict=True)
        ]

    def pixels_to_view(self, pixels: Array) -> Array:
        origin, units_per_pixel = self._view_mapping
        return np.asarray((pixels - self._pixel_origin) * units_per_pixel + origin)

    def view_to_pixels(self, points: Array) -> Array:
        origin, units_per_pixel = self._view_mapping
        return np.asarray((points - origin) / units_per_pixel + self._pixel_origin)

    def contains_pixel(self, pixel: Array) -> bool:
        return self.outer_rect.contains(*pixel.tolist())

    @cached_property
    def outer_rect(self) -> QRectF:
        """`rect` with a margin for rounding error."""
        return self.rect.adjusted(-1, -1, 1, 1)

    @cached_property
    def pixel_size(self) -> Array:
        """The width and height of a pixel in the ViewBox's coordinates."""
        return np.abs(self._view_mapping[1])

    @cached_property
    def pixel_to_view(self) -> QTransform:
        """`pixels_to_view` for a single point."""
        scale_x, scale_y = self._view_mapping[1].tolist()
        return QTransform(scale_x, 0, 0, scale_y, *self.pixels_to_view(np.zeros(2)).tolist())

    @cached_property
    def _is_linear(self) -> bool:
        return all(type(axis.scale) is Scale for axis in self.view_range)

    @cached_property
    def _low(self) -> Array:
        return np.array([axis.low for axis in self.view_range])

    @cached_property
    def _pixel_origin(self) -> Array:
        return np.array([self.rect.left(), self.rect.bottom()])

    @cached_property
    def _pixels_per_unit(self) -> Array:
        x_range, y_range = self.view_range
        return np.array([self.rect.width() / x_range.span, -self.rect.height() / y_range.span])

    @cached_property
    def _view_mapping(self) -> tuple[Array, Array]:
        view, rect = self.view_rect, self.rect
        units_per_pixel = view.width() / rect.width(), -view.height() / rect.height()
        return np.array([view.x(), view.y()]), np.array(units_per_pixel)
