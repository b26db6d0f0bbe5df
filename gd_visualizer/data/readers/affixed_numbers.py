"""Parses many cells that share a prefix and suffix, such as $1,250.00 or 12 kg, at once."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.data.readers.numbers import read_number, strip_flag

_SAMPLED_CELL_COUNT = 40
_AFFIX_PATTERN = r"([^\d.,]{0,4})"


def parse_affixed_numbers(
    cells: list[str], decimal_separator: str
) -> tuple[NDArray[np.float64], str] | None:
    """Return the values of the `cells` that have the most common affixes, and their unit.

    Other cells give NaN. Returns None if the affixes are a flag, or `read_number` rejects them.
    """
    group_separator = "," if decimal_separator == "." else "."
    number_pattern = (
        rf"(?:[1-9][0-9]{{0,2}}+(?:[{group_separator}][0-9]{{3}})++|[0-9]++)"
        rf"(?:[{decimal_separator}][0-9]++)?+"
    )
    cell_pattern = re.compile(_AFFIX_PATTERN + number_pattern + _AFFIX_PATTERN)
    matches = filter(None, map(cell_pattern.fullmatch, cells[:_SAMPLED_CELL_COUNT]))
    if not (affix_counts := Counter(match.groups() for match in matches)):
        return None
    prefix, suffix = affix_counts.most_common(1)[0][0]
    probe_cell = f"{prefix}1{decimal_separator}5{suffix}"
    probe = read_number(probe_cell, decimal_separator)
    if probe is None or abs(probe[0]) != 1.5 or strip_flag(probe_cell) != probe_cell:
        return None
    other_line_pattern = rf"\n(?!{re.escape(prefix)}{number_pattern}{re.escape(suffix)}\n|\Z).*"
    text = "\n".join(["", *cells, ""])
    text = re.sub(other_line_pattern, lambda match: f"\n{prefix}nan{suffix}", text)
    text = text.replace(f"\n{prefix}", "\n").replace(f"{suffix}\n", "\n")
    numbers = text.replace(group_separator, "").replace(decimal_separator, ".").split()
    values = np.fromiter(map(float, numbers), np.float64, len(numbers))
    return np.copysign(values, probe[0]), probe[1]
