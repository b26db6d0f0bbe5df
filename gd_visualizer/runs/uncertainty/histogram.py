"""The histogram of the estimates of repeated samples."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

_BIN_COUNT = 30
_MAX_TAIL_RATIO = 1.5  # the bins reach this many times the central 80% range beyond that range


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Array  # (k + 1,)
    counts: Array  # (k,)
    outside_count: int  # of the values beyond `edges`


def compute_display_limits(values: Array, truth: float) -> tuple[float, float]:
    """Return limits that include `truth` and all of `values` (k ≥ 1) but extreme outliers."""
    low, high = np.quantile(values, [0.1, 0.9])
    reach = _MAX_TAIL_RATIO * (high - low) or np.inf
    shown_values = np.append(values[(low - reach <= values) & (values <= high + reach)], truth)
    return float(shown_values.min()), float(shown_values.max())


def compute_histogram(
    values: Array, lookahead_values: Array, truth: float, is_discrete: bool
) -> Histogram:
    """Count `values` in bins that suit `lookahead_values`, which include them.

    If `is_discrete`, the possible values are equally spaced, and each bin holds equally many.
    """
    low, high = compute_display_limits(lookahead_values, truth)
    width = (
        max((high - low) / _BIN_COUNT, 1e-14 * abs(truth)) if high > low else 0.05 * (abs(low) or 1)
    )
    origin = 0.0 if 0 <= low < width else truth  # so that no bin of a variance extends below 0
    if is_discrete or low == high:
        gaps = np.diff(np.unique(lookahead_values))
        spacing = float(gaps.min()) if len(gaps) else width
        width = spacing * np.ceil(width / spacing)
        origin = float(lookahead_values.min()) - spacing / 2
    first, last = np.floor((np.array([low, high]) - origin) / width)
    positions = np.floor((values - origin) / width)
    is_inside = (first <= positions) & (positions <= last)
    counts = np.bincount(
        (positions[is_inside] - first).astype(np.intp), minlength=int(last - first) + 1
    )
    edges = origin + width * np.arange(first, last + 2)
    return Histogram(edges, counts.astype(np.float64), int((~is_inside).sum()))
