"""Axis scales and ranges. A coordinate is a data value after `Scale.transform`."""

from dataclasses import dataclass, replace
from math import ceil, log

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

SECONDS_PER_DAY = 86_400
_EXPANSION_BASE = 4


@dataclass(frozen=True)
class Scale:
    """A linear scale. With `is_integer`, ticks are at whole numbers only."""

    is_integer: bool = False

    def transform(self, values: Array) -> Array:
        return values

    def invert(self, coordinates: Array) -> Array:
        return coordinates


@dataclass(frozen=True)
class LogScale(Scale):
    """Values below `min_value` are drawn at it. With `has_zero_tick`, its tick is labeled 0."""

    min_value: float = 1e-300
    has_zero_tick: bool = False

    def transform(self, values: Array) -> Array:
        return np.log10(np.maximum(values, self.min_value))

    def invert(self, coordinates: Array) -> Array:
        return np.asarray(10.0 ** np.clip(coordinates, -300, 300))


@dataclass(frozen=True)
class EpochLogScale(Scale):
    """log(1 + value / `first_value`), which includes epoch 0."""

    first_value: float = 1.0

    def transform(self, values: Array) -> Array:
        return np.asarray(np.log10(np.maximum(1 + values / self.first_value, 1e-300)))

    def invert(self, coordinates: Array) -> Array:
        return np.asarray((10.0 ** np.clip(coordinates, -15, 300) - 1) * self.first_value)


@dataclass(frozen=True)
class DateScale(Scale):
    """From days since 1970-01-01 to the Unix time that DateAxisItem expects."""

    def transform(self, values: Array) -> Array:
        return values * SECONDS_PER_DAY

    def invert(self, coordinates: Array) -> Array:
        return coordinates / SECONDS_PER_DAY


@dataclass(frozen=True)
class AxisRange:
    """`low` and `high` are coordinates."""

    low: float
    high: float
    title: str = ""
    scale: Scale = Scale()

    @classmethod
    def from_values(
        cls, values: Array, title: str, scale: Scale = Scale(), padding: float = 0.07
    ) -> AxisRange:
        """Return the range of the finite `values`, plus `padding` times its span at each end."""
        coordinates = scale.transform(np.asarray(values, dtype=np.float64))
        coordinates = np.clip(coordinates[np.isfinite(coordinates)], -1e300, 1e300)
        if not len(coordinates):
            coordinates = np.array([0.0, 10.0])
        low, high = float(coordinates.min()), float(coordinates.max())
        magnitude = max(abs(low), abs(high))
        if high - low <= 1e-13 * magnitude or high - low < 1e-290:
            radius = 0.5 * magnitude if magnitude > 1e-290 else 1.0
            low, high = low - radius, high + radius
        return cls(low - padding * (high - low), high + padding * (high - low), title, scale)

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def limits(self) -> tuple[float, float]:
        """`low` and `high` as data values."""
        low, high = self.scale.invert(np.array([self.low, self.high])).tolist()
        return low, high

    @property
    def is_drawable(self) -> bool:
        """Whether floating point can resolve the pixels of this range."""
        return 1e-11 * abs(self.low) + 1e-200 < self.span < 1e200

    def with_limits(self, limits: tuple[float, float]) -> AxisRange:
        low, high = self.scale.transform(np.array(limits)).tolist()
        return replace(self, low=low, high=high)

    def widen(self, factor: float) -> AxisRange:
        margin = self.span * (factor - 1) / 2
        return replace(self, low=self.low - margin, high=self.high + margin)

    def expand_to(self, coordinate: float, is_symmetric: bool) -> AxisRange:
        """Return a range that includes `coordinate`.

        It grows by powers of `_EXPANSION_BASE`, so that a diverging run changes it only rarely.
        """
        if self.low <= coordinate <= self.high or not abs(coordinate) < 1e290:
            return self
        distance = abs(coordinate - (self.low + self.high) / 2) / self.span
        ratio = 2.4 * distance if is_symmetric else 1.2 * distance + 0.6
        factor = float(_EXPANSION_BASE) ** ceil(log(min(ratio, 1e290), _EXPANSION_BASE))
        if is_symmetric:
            return self.widen(factor)
        margin = self.span * (factor - 1)
        fraction_above = 0.93 if coordinate > self.high else 0.07
        low, high = self.low - (1 - fraction_above) * margin, self.high + fraction_above * margin
        return replace(self, low=low, high=high)

    def can_replace(self, other: AxisRange, max_span_ratio: float) -> bool:
        """Return whether this covers `other`, and is at most `max_span_ratio` times as long."""
        tolerance = 0.05 * other.span
        return (
            (self.title, self.scale) == (other.title, other.scale)
            and self.low <= other.low + tolerance
            and other.high - tolerance <= self.high
            and self.span <= max_span_ratio * other.span
        )


type ViewRange = tuple[AxisRange, AxisRange]  # x, then y
