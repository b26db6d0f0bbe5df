"""Conversion of a Table to a Dataset, using the specified columns or inferred defaults."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.dataset import MAX_ABS_VALUE, Column, Dataset
from gd_visualizer.data.readers import keywords
from gd_visualizer.data.readers.default_columns import (
    choose_default_columns,
    choose_sample_column,
    find_frequency_column,
    normalize_name,
    raise_column_errors,
)
from gd_visualizer.data.readers.limits import MAX_FEATURES, check_shape
from gd_visualizer.data.readers.row_selection import USED, assign_skip_reasons
from gd_visualizer.data.readers.table import AmbiguousColumnError, Table
from gd_visualizer.data.readers.typed_values import parse_values
from gd_visualizer.data.skipped_rows import MAX_LISTED_ROWS, SKIP_REASONS, SkippedRow

NO_FREQUENCY = "none"


def select_regression(table: Table, x: Sequence[str] = (), y: str | None = None) -> Dataset:
    """Return a Dataset with the features `x` and the target `y`, inferring either if omitted.

    Columns are specified as in `find_column`. Rows with a missing value in them are skipped.
    """
    if len(x) > MAX_FEATURES:
        message = _("{count} columns were chosen as x, and the limit is {limit}.")
        raise InputError(message.format(count=len(x), limit=MAX_FEATURES))
    feature_indices = [find_column(table, name) for name in x]
    target_index = None if y is None else find_column(table, y)
    if not feature_indices or target_index is None:
        feature_indices, target_index = choose_default_columns(table, feature_indices, target_index)
    return _build_dataset(table, feature_indices, target_index)


def select_sample(
    table: Table, column: str | None = None, binary: bool = False, frequency: str | None = None
) -> Dataset:
    """Return a Dataset with `column` as its target and no features.

    If `column` is None, it is inferred; `binary` then prefers a column of 0 and 1. Each row is
    repeated as often as column `frequency` says, which is inferred if None; see NO_FREQUENCY.
    """
    index = None if column is None else find_column(table, column)
    is_one_row = table.row_count == 1 and not any(table.headers)
    if index is None and is_one_row and all(parsed.kind for parsed in table.columns):
        return Dataset(table.title, (), parse_values("\n".join(table.first_rows[0])))
    if frequency is None:
        frequency_index = find_frequency_column(table, index)
    else:
        frequency_index = None if frequency == NO_FREQUENCY else find_column(table, frequency)
    if index is None:
        index = choose_sample_column(table, binary, frequency_index)
    if frequency_index is None:
        return _build_dataset(table, [], index)
    raise_column_errors(table, [frequency_index])
    data = _build_dataset(table, [frequency_index], index)
    # Skipping an open class such as "4+" would drop all of its observations, and bias the estimate.
    for row in data.skipped_rows:
        if row.reason == "text" and row.values[0] and table.options.doubtful_rows != "exclude":
            message = _(
                "Line {line} has a frequency but no single value; give it one, or exclude it."
            )
            raise AmbiguousColumnError(message.format(line=row.line_number), "doubtful_rows")
    return _repeat_rows(data)


def find_column(table: Table, query: str) -> int:
    """Return the index of the column that matches `query`, or raise InputError.

    In order of precedence: the exact name, the name ignoring case, spaces and underscores, the
    lower name of a two-row header, then the 1-based position.
    """
    if query in table.names:
        return table.names.index(query)
    normalized_names = [normalize_name(name) for name in table.names]
    if normalize_name(query) in normalized_names:
        return normalized_names.index(normalize_name(query))
    if normalize_name(query) in (short_names := [*map(normalize_name, table.short_names)]):
        return short_names.index(normalize_name(query))
    if re.fullmatch(r"\s*\d{1,9}\s*", query) and 1 <= int(query) <= len(normalized_names):
        return int(query) - 1
    names = ", ".join(
        [f"“{name}”" for name in table.names[:20]] + ["…"] * (len(normalized_names) > 20)
    )
    message = _("There is no column “{column}”; the columns are {names}.")
    raise InputError(message.format(column=query, names=names))


def _build_dataset(table: Table, feature_indices: Sequence[int], target_index: int) -> Dataset:
    selected_indices = [*feature_indices, target_index]
    raise_column_errors(
        table, [index for index in selected_indices if not table.columns[index].is_category]
    )
    reasons = assign_skip_reasons(table, selected_indices)
    is_used = reasons == USED
    if not is_used.any():
        names = ", ".join(f"“{table.names[index]}”" for index in selected_indices)
        raise InputError(_("No row has a value in each of {names}.").format(names=names))
    features = [
        column for index in feature_indices for column in _encode_column(table, index, is_used)
    ]
    target, *other_indicators = _encode_column(table, target_index, is_used)
    if other_indicators:
        raise_column_errors(table, [target_index])
    columns = [*features, replace(target, category="")]
    line_counts = dict(table.other_line_counts)
    if is_used.all():
        return Dataset(
            table.title,
            tuple(features),
            columns[-1],
            unused_line_counts=tuple(sorted(line_counts.items())),
        )
    counts = np.bincount(reasons[~is_used]).tolist()
    line_counts |= {
        reason: count for reason, count in zip(SKIP_REASONS, counts, strict=False) if count
    }
    *used_features, used_target = (replace(c, values=c.values[is_used]) for c in columns)
    return Dataset(
        table.title,
        tuple(used_features),
        used_target,
        unused_line_counts=tuple(sorted(line_counts.items())),
        skipped_rows=_list_skipped_rows(table, reasons, columns),
    )


def _encode_column(table: Table, index: int, is_used: NDArray[np.bool]) -> list[Column]:
    """Return column `index` with every row; for text, an indicator of each level but the first."""
    column, name = table.columns[index], table.names[index]
    if not column.is_category:
        _check_magnitude(
            name,
            column.values if is_used.all() else np.where(is_used, column.values, 0),
            table.line_numbers,
        )
        category = name if column.kind == "binary" else ""
        return [Column(name, column.values, column.kind or "number", column.levels, category)]
    codes = {column.levels[code]: code for code in np.unique(column.values[is_used]).astype(int)}
    is_known = np.isin(column.values, list(codes.values()))
    levels = list(codes)
    if len(levels) <= 2 and (binary_codes := keywords.encode_binary_labels(levels)):
        levels = list(keywords.get_binary_levels(binary_codes))
    elif len(levels) == 1:
        raise_column_errors(table, [index])
    return [
        Column(
            name if len(levels) == 2 else f"{name} = {level}",
            np.where(is_known, column.values == codes.get(level), np.nan),
            "binary",
            (levels[0], level),
            name,
        )
        for level in levels[1:]
    ]


def _check_magnitude(
    name: str, values: NDArray[np.float64], line_numbers: NDArray[np.int32]
) -> None:
    if max(values.max(), -values.min()) > MAX_ABS_VALUE:
        row_index = np.abs(values).argmax()
        message = _("Column “{column}” has {value} on line {line}, past the limit of {limit}.")
        value, limit = format_number(values[row_index]), format_number(MAX_ABS_VALUE)
        raise InputError(
            message.format(column=name, value=value, line=line_numbers[row_index], limit=limit)
        )


def _list_skipped_rows(
    table: Table, reasons: NDArray[np.int8], columns: Sequence[Column]
) -> tuple[SkippedRow, ...]:
    positions = np.cumsum(reasons == USED)
    by_reason = [
        np.flatnonzero(reasons == code)[:MAX_LISTED_ROWS] for code in range(len(SKIP_REASONS))
    ]
    indices = np.sort(np.concatenate(by_reason))
    matrix = np.column_stack([column.values[indices] for column in columns])
    return tuple(
        SkippedRow(
            int(table.line_numbers[index]),
            SKIP_REASONS[reasons[index]],
            int(positions[index]),
            tuple(value if abs(value) <= MAX_ABS_VALUE else None for value in values),
        )
        for index, values in zip(indices, matrix.tolist(), strict=True)
    )


def _repeat_rows(data: Dataset) -> Dataset:
    """Return the sample in which each target value occurs as often as the only feature says."""
    name, counts = data.features[0].name, data.features[0].values
    if len(invalid := counts[(counts < 0) | (counts % 1 != 0)]) or not counts.any():
        message = _(
            "Frequencies must be whole numbers from 0, and not all 0, but “{column}” has {value}."
        )
        raise InputError(
            message.format(column=name, value=format_number(invalid[0] if len(invalid) else 0, 8))
        )
    check_shape(int(counts.sum()), 1)
    positions = np.append(0, counts.cumsum())
    return replace(
        data,
        features=(),
        target=replace(data.target, values=np.repeat(data.target.values, counts.astype(np.intp))),
        source=_("Each value is counted as often as “{column}” says.").format(column=name),
        skipped_rows=tuple(
            replace(row, position=int(positions[row.position]), values=())
            for row in data.skipped_rows
        ),
    )
