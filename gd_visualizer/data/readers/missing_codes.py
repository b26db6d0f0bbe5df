"""Finds the numbers that stand for a missing value in a column, such as −999."""

import re
from typing import NamedTuple

import numpy as np

from gd_visualizer.data.readers.evidence import Values

_DECLARATION_PATTERN = re.compile(
    r"missing|no[ _]?data|fill[ _]?value|not (?:available|recorded|measured)"
    r"|refused|don.t know|no answer|모름|unavailable|\bn/a\b|결측|무응답|미관측",
    re.IGNORECASE,
)
_NUMBER_PATTERN = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\w)", re.IGNORECASE)
_USUAL_CODE_PATTERN = re.compile(
    r"-9(\.9+)?|-?9+[789](\.9+)?|-(888+|777+|32768|32767)|-?[\d.]+e\+[23]\d"
)
_MAX_CODES_PER_SIDE = 3
_MIN_REPEATS = 5  # of a value that has no usual form


class MissingCodes(NamedTuple):
    certain: list[float]
    doubtful: list[float]


def find_declared_codes(notes: str) -> tuple[float, ...]:
    """Return the numbers in `notes` that are near a word for "missing"."""
    notes = notes.replace("−", "-")
    windows = (
        notes[max(match.start() - 60, 0) : match.end() + 100]
        for match in _DECLARATION_PATTERN.finditer(notes)
    )
    return tuple({float(text) for window in windows for text in _NUMBER_PATTERN.findall(window)})


def find_missing_codes(values: Values, declared_codes: tuple[float, ...]) -> MissingCodes:
    """Return the codes among the finite `values` (m,). A code is an extreme value of its column."""
    codes = MissingCodes([], [])
    if len(values) > 100_000:  # the middle of a long column matters only for its spacing
        low, high = np.quantile(sample := values[:: len(values) // 5000], [0.002, 0.998])
        values = np.append(
            values[(values <= low) | (values >= high)], sample[(sample > low) & (sample < high)]
        )
    extremes: list[tuple[float, int]] = []  # (value, count), of which each could be a code
    for find_extreme in (np.min, np.max):
        for _ in range(_MAX_CODES_PER_SIDE if len(values) else 0):
            is_extreme = values == (value := float(find_extreme(values)))
            count = int(is_extreme.sum())
            is_usual = _is_usual_code(value) or value in declared_codes
            if count == len(values) or not (is_usual or count >= _MIN_REPEATS):
                break
            extremes.append((value, count))
            values = values[~is_extreme]
            if not is_usual:
                break
    for value, count in extremes:
        # The repeated extreme on the other side is usually an ordinary value.
        others = np.append(
            values,
            [
                other
                for other, _ in extremes
                if other != value and not _is_usual_code(other) and other not in declared_codes
            ],
        )
        verdict = _classify_extreme(value, count, others, value in declared_codes)
        if verdict is not None:
            (codes.certain if verdict else codes.doubtful).append(value)
    return codes


def _is_usual_code(value: float) -> bool:
    return _USUAL_CODE_PATTERN.fullmatch(f"{value:.10g}") is not None


def _classify_extreme(value: float, count: int, others: Values, is_declared: bool) -> bool | None:
    """Return True for a code, False if in doubt, and None for data."""
    low, high = float(others.min()), float(others.max())
    gap, span = max(low - value, value - high), high - low
    is_usual, is_impossible = _is_usual_code(value), value < 0 <= low
    if is_declared and (gap > 0.25 * span or (gap > 0 and (is_usual or is_impossible))):
        return value != 0  # as in "missing work scores 0"
    distinct_values, counts = np.unique(others[:: -(-len(others) // 5000)], return_counts=True)
    if gap <= 0 or len(distinct_values) < (2 if is_usual else 5):
        return None
    if is_usual:
        return _classify_usual_code(value, count, gap / span, is_impossible)
    # In a designed experiment, every level is repeated about equally often.
    if count < 3 * np.median(counts) * len(others) / counts.sum():
        return None
    if value < 0 and gap > span * (1 if is_impossible else 2):
        return True
    if is_impossible and gap >= 4 * np.median(np.diff(distinct_values)):
        return value == -1
    return False if gap > span * (2 if value == 0 else 3) else None


def _classify_usual_code(
    value: float, count: int, relative_gap: float, is_impossible: bool
) -> bool | None:
    """As `_classify_extreme`. `relative_gap` is in multiples of the other values' range."""
    is_long = abs(value) > 99 or value % 1 != 0
    is_detached = value <= -99 or relative_gap > 0.4 or count > 2
    if is_impossible and is_detached and (is_long or count > 1):
        return True
    min_gap = 8 if not is_long else 1 if value < 0 else 3  # −9 and 99 are often ordinary values
    if relative_gap < min_gap:
        return False if is_impossible and value <= -99 else None
    if count > 1 or (is_long and value < 0) or (value > 999 and value % 1) or abs(value) >= 1e20:
        return True
    # A single 99 or 999 may be the outlier of a lesson.
    return False if abs(value) >= 99 and not f"{value:g}".endswith(("7", "8")) else None
