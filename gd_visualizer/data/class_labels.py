"""Conversion between an outcome with two numeric labels, such as −1 and 1, and 0 and 1."""

from dataclasses import replace

import numpy as np

from gd_visualizer.data.dataset import Column, Dataset


def has_two_classes(data: Dataset) -> bool:
    """Return whether the target has exactly two distinct values that can be class labels.

    Two rows always have at most two values, so they qualify only as 0 and 1.
    """
    values = data.target.values
    # The prefix rejects a continuous target without a pass over every row.
    if data.target.kind == "date" or len(values) < 2 or len(set(values[:16].tolist())) > 2:
        return False
    low, high = float(values.min()), float(values.max())
    if low == high or (len(values) == 2 and (low, high) != (0, 1)):
        return False
    return bool(((values == low) | (values == high)).all())


def encode_class_labels(data: Dataset) -> Dataset:
    """Return `data` with the larger of its target's two values as 1; unchanged if it has more."""
    target = data.target
    labels = np.unique(target.values).tolist()
    if target.kind != "number" or len(labels) != 2 or labels == [0, 1]:
        return data
    levels = tuple(repr(label).removesuffix(".0") for label in labels)
    encoded = Column(target.name, (target.values == labels[1]).astype(np.float64), "binary", levels)
    return _replace_target(data, encoded, dict(zip(labels, (0.0, 1.0), strict=True)))


def decode_class_labels(data: Dataset) -> Dataset:
    """Return `data` as it was before `encode_class_labels`."""
    try:
        low, high = map(float, data.target.levels)
    except ValueError:
        return data
    values = low + (high - low) * data.target.values
    return _replace_target(data, Column(data.target.name, values), {0.0: low, 1.0: high})


def _replace_target(data: Dataset, target: Column, mapping: dict[float | None, float]) -> Dataset:
    rows = tuple(
        replace(row, values=(*row.values[:-1], mapping.get(row.values[-1]))) if row.values else row
        for row in data.skipped_rows
    )
    return replace(data, target=target, skipped_rows=rows)
