"""Chooses the columns to use when none is named, from the role that each appears to have."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.table import AmbiguousColumnError, Table

_INDEX_HEADER_PATTERN = re.compile(
    r"(?i:unnamed.*|row ?(names?|num|number)?|index|idx|obs|no\.?|nr\.?|num"
    r"|#|s\.? ?no\.?|순번|연번|번)"
)
_IDENTIFIER_HEADER_PATTERN = re.compile(
    r"(?i:(.*[ _.가-힣])?id|id[ _].*|serial.*"
    r"|(.*[ _])?(tele|cell)?phone([ _]?(no\.?|number))?|tel\.?|mobile|fax"
    r"|zip|(?!.* of )(.*[ _])?(zip|post|postal)?code|roll|seqn|지점|ssn|isbn|fips"
    r"|(user|subject|student|roll|matric\w*|employee|account|customer|member|patient|seat|order|ticket)"
    r"[ _]?(id|no\.?|nr\.?|num|number|#)"
    r"|.*(번호|코드)|[학사]번|전화|연락처|휴대폰|핸드폰)|.*[a-z]I[dD]"
)
_TIME_HEADER_PATTERN = re.compile(r"(?i)time|hour|시각|시간")
_FREQUENCY_HEADER_PATTERN = re.compile(
    r"(?i)(observed[ _])?freq(uency|uencies|\.)?|도수|빈도수?|häufigkeit"
)
_COUNT_HEADER_PATTERN = re.compile(
    r"(?i)counts?|n|f|(number|no\.) of \w+|observed|occurrences|times|횟수|인원수?|학생 ?수"
)
_TALLIED_HEADER_PATTERN = re.compile(r"(?i).*size|(number|no\.) of .*|.+수")
_SERIES_HEADER_PATTERN = re.compile(
    r"(?i)t|i|time|day|week|month|hour|minute|trial|run|epoch|step|회차?|일차?|주차?|월"
)
_YEAR_HEADER_PATTERN = re.compile(r"year|yr|연도|년도|년", re.IGNORECASE)


class _Role(IntEnum):
    """The inferred role of a column. A lower value is preferred as a default."""

    MEASUREMENT = 0
    TIME = 1
    SEQUENCE = 2  # consecutive integers whose header is not an index name
    BINARY = 3
    CONSTANT = 4
    INDEX = 5
    IDENTIFIER = 6  # never a default


def choose_sample_column(table: Table, binary: bool, frequency_index: int | None) -> int:
    """Return the index of the column of observations. `binary` prefers a column of 0 and 1."""
    roles = {i: role for i, role in _classify_columns(table).items() if i != frequency_index}
    if not roles:
        raise _make_too_few_columns_error(table)

    def rank_column(index: int) -> tuple[bool, _Role]:
        values = table.columns[index].values
        is_preferred = binary and np.isin(values[np.isfinite(values)], (0, 1)).all()
        role = _Role.CONSTANT if roles[index] == _Role.TIME else roles[index]
        if frequency_index is not None and role in (_Role.MEASUREMENT, _Role.SEQUENCE):
            role = _Role.MEASUREMENT  # the values come first, before any share or running total
        return not is_preferred or role == _Role.INDEX, role

    return min(roles, key=rank_column)


def find_frequency_column(table: Table, value_index: int | None) -> int | None:
    """Return the index of a column that counts the observations of each value, or None.

    Raise AmbiguousColumnError if the table has that shape but its headers do not say so.
    """
    roles = _classify_columns(table)
    indices = [i for i in roles if i != value_index and _is_count_column(table, i)]
    first_index = (
        next((i for i in roles if roles[i] != _Role.INDEX), None)
        if value_index is None
        else value_index
    )
    if first_index is None or roles.get(first_index, _Role.INDEX) in (_Role.TIME, _Role.INDEX):
        return None
    indices = [index for index in indices if index != first_index]
    values = _get_data_values(table, first_index)
    if (
        not indices
        or len(set(values)) < len(values)
        or _SERIES_HEADER_PATTERN.fullmatch(table.headers[first_index])
    ):
        return None
    if named := [
        index for index in indices if _FREQUENCY_HEADER_PATTERN.fullmatch(table.headers[index])
    ]:
        return named[0]
    is_tally = (
        len(values) > 1
        and (
            values[0] == 0
            or (values[0] == 1 and _TALLIED_HEADER_PATTERN.fullmatch(table.headers[first_index]))
        )
        and (np.diff(values) > 0).all()
        and _is_count_column(table, first_index)
    )
    has_count_header = _COUNT_HEADER_PATTERN.fullmatch(table.headers[indices[0]])
    # With further columns, such as the expected counts, both signs are needed.
    is_likely = (
        (is_tally or has_count_header) if len(roles) == 2 else (is_tally and has_count_header)
    )
    if value_index is None and is_likely:
        message = _(
            "Column “{counts}” may be the sample, or the frequency of each value of “{values}”."
        )
        raise AmbiguousColumnError(
            message.format(counts=table.names[indices[0]], values=table.names[first_index]),
            "frequency",
        )
    return None


def _is_count_column(table: Table, index: int) -> bool:
    values = _get_data_values(table, index)
    return table.columns[index].kind == "number" and bool(((values >= 0) & (values % 1 == 0)).all())


def _get_data_values(table: Table, index: int) -> NDArray[np.float64]:
    """Return the finite values of column `index` in the first 1,000 rows that are not skipped."""
    values = np.delete(
        table.columns[index].values[:1000], [i for i in table.skip_reasons if i < 1000]
    )
    return values[np.isfinite(values)]


def normalize_name(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def _classify_columns(table: Table) -> dict[int, _Role]:
    roles = {i: _classify_column(table, i) for i, column in enumerate(table.columns) if column.kind}
    return {index: role for index, role in roles.items() if role != _Role.IDENTIFIER}


def _is_identifier(table: Table, index: int, values: NDArray[np.float64]) -> bool:
    """Return whether column `index`, whose first `values` are integers, names its rows."""
    column = table.columns[index]
    if _IDENTIFIER_HEADER_PATTERN.fullmatch(table.headers[index]):
        return True
    if (
        column.kind != "number"
        or len(values) < 3
        or _TIME_HEADER_PATTERN.search(table.headers[index])
    ):
        return False
    # Long, distinct and alike in their first digits, unlike any measurement.
    is_serial = 1e7 <= values.min() < values.max() < 1.002 * values.min() and len(
        set(values)
    ) == len(values)
    return column.is_zero_padded or bool(is_serial and not _is_trending(values))


def _is_trending(values: NDArray[np.float64]) -> bool:
    """Return whether `values` look like a population or a Unix time, which rise slowly."""
    return bool(
        (np.diff(values) > 0).all() and not re.fullmatch(r"(19|20)\d{6,8}", f"{values[0]:.0f}")
    )


def _classify_column(table: Table, index: int) -> _Role:
    column, header = table.columns[index], table.headers[index]
    values = _get_data_values(table, index)
    is_integer = column.kind == "number" and bool(np.all(values == np.floor(values)))
    is_unnamed_first = index == 0 and not header and any(table.headers)
    is_sequence = (
        is_integer
        and len(values) > 2
        and values[0] in (0, 1)
        and bool((np.diff(values) == 1).all())
    )
    if (is_integer or column.kind == "date") and _is_identifier(table, index, values):
        return _Role.INDEX if is_sequence else _Role.IDENTIFIER
    if is_integer and (
        _INDEX_HEADER_PATTERN.fullmatch(header)
        or (is_unnamed_first and len(set(values)) == len(values))
    ):
        return _Role.INDEX
    if not np.fmin.reduce(column.values) < np.fmax.reduce(column.values):
        return _Role.CONSTANT
    if column.kind == "binary":
        return _Role.BINARY
    if column.kind == "date" or _YEAR_HEADER_PATTERN.fullmatch(header):
        return _Role.TIME
    if is_sequence:
        return _Role.SEQUENCE
    return _Role.MEASUREMENT


def choose_default_columns(
    table: Table, feature_indices: list[int], target_index: int | None
) -> tuple[list[int], int]:
    """Return (feature_indices, target_index), with defaults for whichever is empty or None."""
    normalized_names = [normalize_name(name) for name in table.names]
    if (
        target_index is None
        and "y" in normalized_names
        and normalized_names.index("y") not in feature_indices
    ):
        target_index = normalized_names.index("y")
    if (
        not feature_indices
        and "x" in normalized_names
        and normalized_names.index("x") != target_index
    ):
        # R names its row number column X.
        index = normalized_names.index("x")
        is_sequence = table.columns[index].kind and _classify_column(table, index) == _Role.SEQUENCE
        if not (is_sequence and "y" not in normalized_names and len(_classify_columns(table)) > 2):
            feature_indices = [index]
    roles = {
        i: role
        for i, role in _classify_columns(table).items()
        if i != target_index and i not in feature_indices
    }
    if len(roles) < (not feature_indices) + (target_index is None):
        raise_column_errors(
            table, [*feature_indices, *([] if target_index is None else [target_index])]
        )
        raise _make_too_few_columns_error(table)
    are_both_unset = not feature_indices and target_index is None
    if target_index is None:
        target_roles = {
            i: _Role.CONSTANT if role == _Role.TIME else role for i, role in roles.items()
        }
        target_index = min(reversed(target_roles), key=target_roles.__getitem__)
    if not feature_indices:
        feature_indices = [
            min((index for index in roles if index != target_index), key=roles.__getitem__)
        ]
    if (
        are_both_unset
        and feature_indices[0] > target_index
        and roles[feature_indices[0]] not in (_Role.TIME, _Role.INDEX)
    ):
        return [target_index], feature_indices[0]  # Keep the file order: x, then y.
    return feature_indices, target_index


def _make_too_few_columns_error(table: Table) -> InputError:
    roles = _classify_columns(table)
    if not roles:
        return InputError(_("“{file}” has no column of numbers.").format(file=table.title))
    message = _("A regression needs two columns of numbers, and only “{column}” has any.")
    return InputError(message.format(column=table.names[min(roles)]))


def raise_column_errors(table: Table, indices: Sequence[int]) -> None:
    for index in indices:
        if error := table.columns[index].error:
            raise error.with_traceback(None)
