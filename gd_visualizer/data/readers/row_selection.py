"""Decides which rows of a Table are used with the selected columns, and why the others are not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.readers.missing_codes import find_missing_codes
from gd_visualizer.data.readers.table import AmbiguousColumnError, Table
from gd_visualizer.data.skipped_rows import SKIP_REASONS, SkipReason

type Mask = NDArray[np.bool]

USED = -1


def assign_skip_reasons(table: Table, column_indices: Sequence[int]) -> NDArray[np.int8]:
    """Return each row's index in SKIP_REASONS, or USED.

    Raise AmbiguousColumnError if a row is in doubt and no option settles it.
    """
    options, reasons = table.options, np.full(table.row_count, USED, dtype=np.int8)
    is_included = _find_lines(table, options.include_lines)

    def skip_rows(is_skipped: Mask, reason: SkipReason) -> None:
        reasons[is_skipped & (reasons == USED)] = SKIP_REASONS.index(reason)

    def resolve_doubtful_rows(is_doubtful: Mask, reason: SkipReason, **fields: str) -> None:
        is_doubtful = is_doubtful & (reasons == USED) & ~is_included
        if options.doubtful_rows == "exclude":
            skip_rows(is_doubtful, reason)
        elif options.doubtful_rows is None and is_doubtful.any():
            raise _make_doubt_error(table.line_numbers[is_doubtful], reason, fields)

    reasons[list(table.skip_reasons)] = list(map(SKIP_REASONS.index, table.skip_reasons.values()))
    reasons[is_included] = USED
    skip_rows(_find_lines(table, options.exclude_lines), "excluded")
    columns = [table.columns[index] for index in column_indices]
    for column in columns:
        if column.text_lines:
            skip_rows(np.isin(table.line_numbers, column.text_lines), "text")
    for column in columns:
        skip_rows(~np.isfinite(column.values), "missing")
    for reason in sorted({doubt.reason for doubt in table.doubts.values()}):
        is_doubtful = np.zeros(table.row_count, dtype=bool)
        is_doubtful[
            [
                i
                for i, doubt in table.doubts.items()
                if doubt.reason == reason and doubt.applies_to_columns(column_indices)
            ]
        ] = True
        resolve_doubtful_rows(is_doubtful, reason)
    is_data = reasons == USED
    codes = {
        index: find_missing_codes(
            column.values if is_data.all() else column.values[is_data], table.declared_codes
        )
        for index, column in zip(column_indices, columns, strict=True)
        if column.kind == "number"
    }
    for index, (certain, _doubtful) in codes.items():
        for code in certain:
            skip_rows((table.columns[index].values == code) & ~is_included, "code")
    for index, (_certain, doubtful) in codes.items():
        for code in doubtful:
            resolve_doubtful_rows(
                table.columns[index].values == code,
                "code",
                column=table.names[index],
                value=format_number(code, 10),
            )
    return reasons


def _find_lines(table: Table, line_ranges: Sequence[range]) -> Mask:
    is_listed = np.zeros(table.row_count, dtype=bool)
    for lines in line_ranges:
        is_listed |= (table.line_numbers >= lines.start) & (table.line_numbers < lines.stop)
    return is_listed


def _make_doubt_error(
    line_numbers: NDArray[np.int32], reason: SkipReason, fields: dict[str, str]
) -> AmbiguousColumnError:
    if reason == "code":
        message = _(
            "In column “{column}”, {value} (line {lines}) may be data or a missing-value code."
        )
    elif reason == "aggregate":
        message = _("Line {lines} may be data, or a total or average of other rows.")
    else:
        message = _("Line {lines} may continue this table or belong to another.")
    lines = ", ".join([*map(str, line_numbers[:3]), *["…"] * (len(line_numbers) > 3)])
    return AmbiguousColumnError(message.format(lines=lines, **fields), "doubtful_rows")
