"""Seeded tables whose every row is data, and the same tables with rows that are not."""

import numpy as np

CLEAN_KINDS = (
    *("small integers", "signed integers", "sparse", "outliers", "running total", "doubling"),
    *("correlated", "proportional", "skewed", "round", "levels", "decimals"),
)


def make_clean_matrix(kind, generator):
    row_count, column_count = int(10 ** generator.uniform(0.5, 2.4)), int(generator.integers(2, 6))
    shape = row_count, column_count
    matrix = generator.integers(0, 10, shape).astype(float)
    first = generator.integers(1, 1000, (row_count, 1))
    if kind == "signed integers":
        matrix -= generator.integers(1, 10)
    elif kind == "sparse":
        matrix *= generator.random(shape) < 0.4
    elif kind == "outliers":
        matrix[generator.integers(row_count)] = 2 * generator.integers(10, 3000, column_count) + 0.5
    elif kind == "running total":
        matrix[:, 1] = matrix[:, 0].cumsum()
    elif kind == "doubling":
        matrix = matrix[:30]
        matrix[:, 1] = 2.0 ** np.arange(-1, len(matrix) - 1).clip(0)
    elif kind == "correlated":
        matrix += first * np.arange(1, column_count + 1)
    elif kind == "proportional":
        matrix = 1.0 * first * np.arange(1, column_count + 1)
    elif kind == "skewed":
        matrix = np.ceil(
            np.exp(generator.normal(3, 1.5, (row_count, 1)) + generator.normal(0, 0.3, shape))
        )
    elif kind == "round":
        matrix *= 250
    elif kind == "levels":
        matrix = generator.choice([100.0, 237, 337, 574], shape)
    elif kind == "decimals":
        matrix = generator.normal(50, 20, shape).round(1)
    return matrix


def format_table(matrix, labels=None):
    """Return the lines of a CSV file, with the header first."""
    lines = [",".join("abcde"[: matrix.shape[1]])]
    lines += [",".join(f"{value:.12g}" for value in row) for row in matrix]
    if labels is None:
        return lines
    return [f"{label},{line}" for label, line in zip(["name", *labels], lines, strict=True)]
