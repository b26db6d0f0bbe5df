"""Measures how unlikely it is that a cell equals a computed value by chance, in bits."""

import numpy as np
from numpy.typing import NDArray

type Values = NDArray[np.float64]

_SAMPLE_ROW_COUNT = 1000
_MAX_DECIMALS = 8


def compute_cell_precisions(values: Values) -> Values:
    """Return the value of the last nonzero decimal of each of `values`, or 1 for an integer."""
    precisions = np.full(values.shape, 10.0**-_MAX_DECIMALS)
    with np.errstate(all="ignore"):
        for decimals in range(_MAX_DECIMALS - 1, -1, -1):
            precisions[np.abs(values - values.round(decimals)) <= 1e-14 * np.abs(values)] = (
                10.0**-decimals
            )
    return precisions


def estimate_precisions(matrix: Values) -> Values:
    """Return the typical last decimal (c,) of each column of the finite `matrix` (m, c)."""
    sample = _sample_rows(matrix)
    precisions = np.quantile(compute_cell_precisions(sample), 0.3, axis=0, method="lower")
    return np.asarray(np.maximum(precisions, 1e-9 * np.abs(sample).mean(axis=0)))


def estimate_spacings(matrix: Values) -> Values:
    """Return the distance (c,) between the values that each column of `matrix` (m, c) can take.

    It exceeds the precision in a column of round numbers, or of a few repeated levels.
    """
    sample, spacings = _sample_rows(matrix), estimate_precisions(matrix)
    for index, column in enumerate(sample.T):
        gaps = np.diff(np.unique(column))
        if 0 < len(gaps) < len(column) / 2:
            spacings[index] = max(spacings[index], np.quantile(gaps, 0.5, method="lower"))
        else:
            multiples = (column / spacings[index]).round().astype(np.int64)
            spacings[index] *= max(np.gcd.reduce(multiples), 1)
    return spacings


def estimate_spreads(matrix: Values) -> Values:
    """Return the width (c,) of the part of each column that earlier columns do not predict.

    A match in a column that is proportional to another is no further evidence.
    """
    sample = _sample_rows(matrix)
    spreads, basis = np.zeros(sample.shape[1]), np.empty((len(sample), 0))
    for index, column in enumerate(sample.T):
        residuals = column - basis @ (column @ basis)
        # The lesser of the two, since an outlier distorts the projection.
        spreads[index] = 2.5 * min(np.median(np.abs(residuals)), np.median(np.abs(column)))
        if (norm := np.linalg.norm(residuals)) > 1e-9 * np.linalg.norm(column):
            basis = np.column_stack([basis, residuals / norm])
    return spreads


def count_bits(width: Values, tolerance: Values) -> Values:
    """Return −log₂ of the chance that a value within `width` falls within `tolerance`."""
    return np.asarray(np.log2(np.maximum(width / tolerance, 1)))


def _sample_rows(matrix: Values) -> Values:
    return matrix[:: -(-len(matrix) // _SAMPLE_ROW_COUNT)]
