"""Font size limits and text measurement, shared by the formula, table and code panels."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QFontMetricsF

from gd_visualizer.views.plotting.typesetter import get_math_font
from gd_visualizer.views.theme.metrics import StyleMetrics

# Multiples of `StyleMetrics.font_size`. The minimum is 13 px in a window of 1024×768.
MIN_TEXT_SCALE, MAX_TEXT_SCALE = 0.92, 2.6

_REFERENCE_FONT_SIZE = 100
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)


def measure_text_width(text: str, is_math: bool = False) -> float:
    """Return the width of `text` in ems, in the math font if `is_math`, else in the body font."""
    # Digits are tabular, so numbers with the same pattern share a cache entry.
    return _measure_pattern_width(text.translate(_DIGITS_TO_ZERO), is_math)


def select_sample_steps(last_step: int, count: int) -> list[int]:
    """Return at most `count` step indices, at which to measure the numbers of a whole run.

    They include 0 and `last_step`, and are spaced logarithmically, as playback is.
    """
    return sorted({round(step) - 1 for step in np.geomspace(1, last_step + 1, count).tolist()})


@lru_cache(maxsize=2048)
def _measure_pattern_width(pattern: str, is_math: bool) -> float:
    font = (
        get_math_font(_REFERENCE_FONT_SIZE)
        if is_math
        else StyleMetrics(font_size=_REFERENCE_FONT_SIZE).get_font()
    )
    return QFontMetricsF(font).horizontalAdvance(pattern) / _REFERENCE_FONT_SIZE
