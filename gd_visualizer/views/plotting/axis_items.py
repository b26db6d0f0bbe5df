"""pyqtgraph axis items whose ticks are spaced for the font size and use the app's number format."""

from math import ceil, floor, inf, log10
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.DateAxisItem import (
    DAY_SPACING,
    MAX_REGULAR_TIMESTAMP,
    MIN_REGULAR_TIMESTAMP,
    MONTH_SPACING,
    YEAR_SPACING,
    TickSpec,
    ZoomLevel,
    makeMStepper,
    makeSStepper,
    makeYStepper,
)
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from gd_visualizer.common.number_format import (
    MINUS,
    format_count,
    format_number,
    format_to_precision,
    group_digits,
)
from gd_visualizer.views.plotting.scales import AxisRange, DateScale, EpochLogScale, LogScale
from gd_visualizer.views.theme.metrics import StyleMetrics, blend_colors

TICK_FONT_SIZE = 0.9  # in ems


class StyledAxisItem(pg.AxisItem):  # type: ignore[misc]
    """Call `configure` before anything else."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.axis_range = AxisRange(0, 1)
        self.label_bounds = QRectF()  # in the parent's coordinates; other labels are dropped
        self._metrics: StyleMetrics | None = None

    @property
    def metrics(self) -> StyleMetrics:
        return self._metrics or StyleMetrics()

    def configure(self, axis_range: AxisRange, metrics: StyleMetrics) -> None:
        self.axis_range = axis_range
        self.setRange(axis_range.low, axis_range.high)
        if metrics == self._metrics:
            return
        self._metrics, theme = metrics, metrics.theme
        self.setStyle(
            tickFont=metrics.get_font(TICK_FONT_SIZE),
            tickLength=metrics.to_pixels(0.25),
            tickTextOffset=metrics.to_pixels(0.15),
            autoExpandTextSpace=False,
            autoReduceTextSpace=False,
            tickAlpha=255,
        )
        # Not cosmetic, unlike mkPen's: a hairline vanishes when a scaled display is exported.
        self.setPen(QPen(QColor(blend_colors(theme.muted_color, theme.card_color, 0.35)), 1))
        self.setTextPen(QPen(QColor(theme.muted_color)))

    def list_ticks(self, length: float) -> list[tuple[float, str]]:
        """Return the (coordinate, label) pairs of an axis that is `length` pixels long."""
        return [
            tick
            for spacing, values in self.tickValues(*self.range, length)
            for tick in zip(values, self.tickStrings(values, 1, spacing), strict=True)
        ]

    def boundingRect(self) -> QRectF:
        bounds: QRectF = self.mapRectFromParent(self.label_bounds)
        return bounds

    def paint(self, painter: QPainter, *_arguments: Any) -> None:
        """Draw directly, since the inherited QPicture rescales text by the screen's resolution."""
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class NumberAxisItem(StyledAxisItem):
    """For linear and logarithmic scales."""

    _max_interval_count = 5

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """Return one level, with as many ticks as have room for their labels."""
        em, is_vertical = self.metrics.font_size, self.orientation == "left"
        font_metrics = self.metrics.get_font_metrics(TICK_FONT_SIZE)
        limit = (
            np.clip(size // (2.1 * em), 3, 9) if is_vertical else np.clip(size // (3.6 * em), 2, 10)
        )
        for self._max_interval_count in range(int(limit), 0, -1):
            spacing, values = self._compute_tick_level(low, high, size)
            if is_vertical or len(values) < 2:
                break
            labels = self.tickStrings(values, 1, spacing)
            widths = np.array([font_metrics.horizontalAdvance(label) for label in labels])
            gaps = np.diff(values) / (high - low) * size - (widths[:-1] + widths[1:]) / 2
            if gaps.min() >= 0.7 * em:
                break
        return [(spacing, values)]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        min_spacing = (high - low) / self._max_interval_count
        power = 10.0 ** floor(log10(max(min_spacing, 1e-300)))
        spacing = next(power * d for d in (1, 2, 5, 10) if power * d >= min_spacing * 0.999)
        return [(max(spacing, float(self.axis_range.scale.is_integer)), 0.0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """`spacing` is in data units, or 0 for the uneven ticks of a logarithmic scale."""
        data_values = self.axis_range.scale.invert(np.array(values)).tolist()
        return [self._format_tick(value, spacing) for value in data_values]

    def _format_tick(self, value: float, spacing: float) -> str:
        scale = self.axis_range.scale
        if isinstance(scale, LogScale) and scale.has_zero_tick and value < 1.01 * scale.min_value:
            return "0"
        if not spacing:
            is_count = isinstance(scale, EpochLogScale) and value > 0.99
            return format_count(round(value)) if is_count else group_digits(format_number(value, 2))
        value = round(value / spacing) * spacing + 0.0  # removes rounding error, and −0
        if scale.is_integer and abs(value) < 1e9:
            return format_count(value).replace("-", MINUS)
        if 1e-5 <= spacing < 1:
            return f"{value:.{-floor(log10(spacing) + 1e-9)}f}".replace("-", MINUS)
        return format_to_precision(value, spacing * 1.0001)

    def _compute_tick_level(
        self, low: float, high: float, size: float
    ) -> tuple[float, list[float]]:
        scale, count = self.axis_range.scale, self._max_interval_count
        min_gap = 0.6 * (high - low) / count  # between a tick at 0 and its neighbor
        is_logarithmic = isinstance(scale, LogScale | EpochLogScale)
        if not is_logarithmic or high - low < (0.7 if isinstance(scale, LogScale) else 1.1):
            # Across so short a range, a logarithmic scale is nearly linear.
            ((spacing, values),) = super().tickValues(*scale.invert(np.array([low, high])), size)
            return spacing, scale.transform(np.array(values)).tolist()
        stride = max(1, ceil((high - low) / count))
        if isinstance(scale, EpochLogScale):
            exponents = np.arange(ceil(log10(scale.first_value)) + stride - 1, 10, stride)
            coordinates = scale.transform(10.0**exponents)
            coordinates = np.append(0, coordinates[coordinates >= min_gap])
        else:
            digits = (
                (1, 2, 5) if 3 * (high - low) <= count else (1, 3) if high - low < 1.6 else (1,)
            )
            exponents = np.arange(floor(low / stride), ceil(high / stride) + 1) * stride
            coordinates = np.add.outer(exponents, np.log10(digits)).ravel()
            if isinstance(scale, LogScale) and scale.has_zero_tick:
                zero = log10(scale.min_value)
                coordinates = np.append(zero, coordinates[coordinates >= zero + min_gap])
        return 0.0, coordinates[(low <= coordinates) & (coordinates <= high)].tolist()


class CalendarAxisItem(StyledAxisItem, pg.DateAxisItem):  # type: ignore[misc]
    """Labels years, months or days in ISO format, which reads the same in every language."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation)
        self.utcOffset = 0
        years = TickSpec(YEAR_SPACING, makeYStepper(1), "%Y", autoSkip=[1, 2, 5])
        months = TickSpec(MONTH_SPACING, makeMStepper(1), "%Y-%m", autoSkip=[1, 2, 3, 6])
        days = TickSpec(DAY_SPACING, makeSStepper(DAY_SPACING), "%Y-%m-%d", autoSkip=[1, 2, 7, 14])
        # Each key is the largest tick spacing at which its level is used.
        self.zoomLevels = {
            inf: ZoomLevel([years], "0000000"),
            5.9 * MONTH_SPACING: ZoomLevel([months], "0000-00000"),
            13.9 * DAY_SPACING: ZoomLevel([days], "0000-00-00000"),
        }

    def tickValues(self, low: float, high: float, size: float) -> Any:
        self.fontMetrics = self.metrics.get_font_metrics(TICK_FONT_SIZE)
        levels = super().tickValues(low, high, size * (0.7 if self.orientation == "left" else 1))
        return [(spacing, [v for v in values if low <= v <= high]) for spacing, values in levels]


def get_axis_item_type(axis_range: AxisRange) -> type[StyledAxisItem]:
    """Return NumberAxisItem for dates too, if they are outside the years 1 to 9999."""
    is_in_calendar = (
        MIN_REGULAR_TIMESTAMP < axis_range.low < axis_range.high < MAX_REGULAR_TIMESTAMP
    )
    is_date = isinstance(axis_range.scale, DateScale) and is_in_calendar
    return CalendarAxisItem if is_date else NumberAxisItem
