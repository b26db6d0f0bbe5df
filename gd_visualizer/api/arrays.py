"""Converts lists, arrays and data-frame columns to a Dataset."""

import csv
import io
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import N_, _
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.selection import select_regression
from gd_visualizer.data.readers.table import ReadOptions
from gd_visualizer.data.readers.typed_values import parse_values
from gd_visualizer.data.skipped_rows import LineKind

_TITLE = N_("Data from Python")


def create_regression_dataset(x: ArrayLike, y: ArrayLike) -> Dataset:
    """Return the rows of `x` (m,) or (m, d) and `y` (m,), without those that lack a value."""
    columns = [*_split_columns(x, "x"), _get_single_column(y, "y")]
    if len(columns[0][1]) != len(columns[-1][1]):
        message = _("x has {x_count} rows, but y has {y_count}.")
        raise InputError(message.format(x_count=len(columns[0][1]), y_count=len(columns[-1][1])))
    if all(values.dtype.kind == "f" for _name, values in columns):
        return _create_dataset(columns)
    # Text and dates are read as the command reads them from a file.
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [
            [name for name, _values in columns],
            *zip(*(map(_format_cell, values) for _name, values in columns), strict=True),
        ]
    )
    options = ReadOptions(
        separator=",", header_row=1, decimal=".", include_lines=(range(2, len(columns[0][1]) + 2),)
    )
    table = read_text(buffer.getvalue(), _(_TITLE), options)
    *features, target = table.names
    return select_regression(table, features, target)


def create_sample_dataset(values: ArrayLike | str) -> Dataset:
    """Return a sample of numbers, of two labels, or of text such as "HHT" or "75, 80"."""
    if not isinstance(values, str):
        name, column = _get_single_column(values, "x")
        if column.dtype.kind == "f":
            return _create_dataset([(name, column)])
        values = " ".join(map(_format_cell, column))
    return Dataset(_(_TITLE), (), parse_values(values))


def _get_single_column(values: ArrayLike, name: str) -> tuple[str, np.ndarray]:
    first, *others = _split_columns(values, name)
    if others:
        raise InputError(
            _("{name} must be one column; got {count}.").format(name=name, count=1 + len(others))
        )
    return first


def _split_columns(values: Any, name: str) -> list[tuple[str, np.ndarray]]:
    """Return each column's name and values, which are floats if they can be."""
    if hasattr(values, "columns") and len(values.columns):  # a pandas or Polars data frame
        return [_get_single_column(values[key], str(key)) for key in values.columns]
    try:
        array = np.asarray(values.detach() if hasattr(values, "detach") else values)
    except ValueError:  # rows of different lengths
        array = np.empty(0)
    if array.ndim not in (1, 2) or not array.size or array.dtype.kind == "c":
        raise InputError(
            _("{name} must be a list, array or column of real values, with at least one.").format(
                name=name
            )
        )
    with suppress(TypeError, ValueError):
        array = array if array.dtype.kind == "M" else array.astype(np.float64)
    if array.ndim == 1 or array.shape[1] == 1:
        label = getattr(values, "name", None)
        return [(label if isinstance(label, str) and label else name, array.ravel())]
    return [(f"{name}{index}", column) for index, column in enumerate(array.T, 1)]


def _format_cell(value: Any) -> str:
    text = str(np.datetime_as_string(value, "auto") if isinstance(value, np.datetime64) else value)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def _create_dataset(columns: list[tuple[str, np.ndarray]]) -> Dataset:
    is_complete = ~np.any([np.isnan(values) for _name, values in columns], axis=0)
    if not is_complete.any():
        raise InputError(_("Every row has a missing value."))
    *features, target = (Column(name, values[is_complete]) for name, values in columns)
    missing_count = int((~is_complete).sum())
    counts: tuple[tuple[LineKind, int], ...] = (
        (("missing", missing_count),) if missing_count else ()
    )
    return Dataset(_(_TITLE), tuple(features), target, unused_line_counts=counts)
