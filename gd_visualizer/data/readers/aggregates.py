"""Finds totals and summary statistics among a table's rows, from their labels and arithmetic."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gd_visualizer.data.readers import evidence
from gd_visualizer.data.readers.columns import ColumnChunk
from gd_visualizer.data.readers.evidence import Values
from gd_visualizer.data.readers.sum_rows import Indices, Mask, find_sum_rows

# By kind of label. Only a `subtotal` is never the name of an ordinary row.
_LABEL_PATTERN = re.compile(
    r"""^\ *(?:(?P<subtotal>(?:.{1,30}\ )?(?:sub[-\ ]?totals?|grand\ total|[소합총]\ ?계)
        |계|총합계?)
    |(?P<total>totals?|sum|summe|gesamt)
    |(?P<statistic>averages?|avg|mean|median|st(?:andar)?d?\.?\ ?dev(?:iation)?|variance
        |points\ possible|out\ of|max(?:imum)?\ (?:points|marks|score)|만점|배점
        |m(?:ax|in)imum|평균|중앙값|표준\ ?편차|분산|최[대댓소솟]값?)
    |(?P<scope>.{1,30}\ (?:total|average|평균)|all|overall|world|전체|전국)
    |(?P<ambiguous>min|max|count|n|sd|std|var|최고|최저))\.?\ *(?:\(.*\))?:?\ *$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_MAX_EDGE_ROWS = 12  # in a block of statistics
_MAX_STATISTIC_ROWS = 100_000  # in a table whose unlabeled statistics are looked for
_MAX_TESTED_LABELS = 200
_STATISTIC_BITS, _EXTRA_DECIMAL_BITS, _MARKED_BITS = 13, 5, 8


class Label(NamedTuple):
    kind: str  # a group of _LABEL_PATTERN
    text: str


class Aggregates(NamedTuple):
    certain: set[int]  # row indices
    doubtful: dict[int, Mask]  # by row index, the columns (c,) of the matrix that it would affect


def find_labels(columns: Sequence[Sequence[ColumnChunk]]) -> dict[int, Label]:
    """Return the labels that suggest an aggregate, by row index."""
    labels: dict[int, Label] = {}
    for chunks in columns:
        column_labels: dict[int, Label] = {}
        row_count = 0
        for chunk in chunks:
            if not chunk.text.isascii() or chunk.text.lower() != chunk.text.upper():
                cells = chunk.get_cells()
                distinct_text = "\n".join(set(cells))
                found = {
                    m[0]: Label(m.lastgroup or "", m[0].strip().casefold())
                    for m in _LABEL_PATTERN.finditer(distinct_text)
                }
                if found:
                    column_labels |= {
                        row_count + i: found[cell] for i, cell in enumerate(cells) if cell in found
                    }
            row_count += len(chunk.line_numbers)
        # A label on most rows describes the table, not one row.
        counts = Counter(column_labels.values())
        labels |= {
            row: label for row, label in column_labels.items() if 2 * counts[label] <= row_count
        }
    return labels


def find_aggregates(
    matrix: Values, labels: dict[int, Label], is_unlabeled: Mask | None
) -> Aggregates:
    """Return the aggregates among the rows of `matrix` (m, c), which is NaN where missing.

    `is_unlabeled` (m,) marks the rows whose label is missing; it is None without a label column.
    """
    is_finite = np.isfinite(matrix)
    rows = np.flatnonzero(np.logical_or.reduce(list(is_finite.T)))
    certain = {row for row, label in labels.items() if label.kind == "subtotal"}
    is_marked = np.zeros(len(matrix), dtype=bool) if is_unlabeled is None else is_unlabeled.copy()
    is_marked[list(labels)] = True
    if len(rows) <= _MAX_STATISTIC_ROWS or labels:
        label_counts = Counter(labels.values())
        unique_labels = {row: label for row, label in labels.items() if label_counts[label] == 1}
        for ordered_rows in (rows, rows[::-1]):
            certain |= _find_edge_block(matrix, ordered_rows, unique_labels, certain, is_marked)
    certain |= _find_confirmed_labels(matrix, labels, certain)

    rows = np.setdiff1d(rows, list(certain), assume_unique=True) if certain else rows
    remaining = matrix if len(rows) == len(matrix) else matrix[rows]
    totals, possible_totals = find_sum_rows(remaining, is_marked[rows], is_unlabeled is not None)
    certain |= set(rows[totals].tolist())

    doubtful = {int(rows[row]): is_match for row, is_match in possible_totals.items()}
    doubtful |= {row: is_finite[row] for row in _list_unconfirmed_labels(labels, len(matrix))}
    return Aggregates(certain, {row: mask for row, mask in doubtful.items() if row not in certain})


def _list_unconfirmed_labels(labels: dict[int, Label], row_count: int) -> list[int]:
    """Return the rows whose label alone is a reason to ask. A rating such as "Average" is not."""
    counts = Counter(labels.values())
    return [
        row
        for row, label in labels.items()
        if label.kind == "total"
        or (label.kind == "statistic" and counts[label] == 1)
        or (label.kind == "scope" and counts[label] == 1 and min(row, row_count - 1 - row) < 3)
    ]


def _find_edge_block(
    matrix: Values, rows: Indices, labels: dict[int, Label], known: set[int], is_marked: Mask
) -> set[int]:
    """Return the longest run at the end of `rows` that summarizes the rows before it."""
    rows = rows[~np.isin(rows, list(known))] if known else rows
    for start in range(max(len(rows) - _MAX_EDGE_ROWS, 2), len(rows)):
        block = rows[start:].tolist()
        if len(rows) > 2000 and len(block) > 1 and block[0] not in labels:
            continue  # each attempt reads every row
        body = matrix[rows[:start]]
        statistics = _compute_statistics(body)
        kinds = [labels[row].kind if row in labels else "" for row in block]
        matches = [_match_statistics(matrix[row], statistics) for row in block]
        is_named = [kind in ("total", "statistic") for kind in kinds]
        # "Max" and "Min" are also people, so they need a second label or two matching columns.
        is_confirmed = [
            bool(kind) and (match.sum(axis=1).max() > 1 or any(is_named))
            for kind, match in zip(kinds, matches, strict=True)
        ]
        is_statistic = [
            2 * match.sum(axis=1).max() > np.isfinite(matrix[row]).sum()
            for row, match in zip(block, matches, strict=True)
        ]
        if all(map(any, zip(is_named, is_confirmed, is_statistic, strict=True))) and (
            is_named[0]
            or (kinds[0] and is_statistic[0] and is_confirmed[0])
            or _is_moment_row(matrix[block[0]], matches[0], body, is_marked[block[0]])
        ):
            return set(block)
    return set()


def _find_confirmed_labels(matrix: Values, labels: dict[int, Label], known: set[int]) -> set[int]:
    """Return the rows whose label mostly marks a statistic of the rows up to the next label."""
    bounds = [-1, *sorted(labels.keys() | known), len(matrix)]
    results: dict[Label, list[bool]] = defaultdict(list)
    for before, row, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
        label = labels.get(row)
        if label is None or label.kind == "ambiguous" or len(results[label]) > _MAX_TESTED_LABELS:
            continue
        blocks = [
            block for block in (matrix[before + 1 : row], matrix[row + 1 : after]) if len(block) > 1
        ]
        matches = [_match_statistics(matrix[row], _compute_statistics(block)) for block in blocks]
        present_count = np.isfinite(matrix[row]).sum()
        is_detailed = np.abs(matrix[row]) >= 30 * evidence.compute_cell_precisions(matrix[row])
        # One summed column confirms a total, since the others may be ratios.
        results[label].append(
            any(
                match[:2].sum(axis=1).max() == present_count
                or (label.kind != "statistic" and (match[0] & is_detailed).any())
                for match in matches
            )
        )
    return {row for row, label in labels.items() if 2 * sum(results[label]) > len(results[label])}


def _compute_statistics(body: Values) -> Values:
    """Return (10, c): the sum, mean, variances, deviations, median, extremes and count."""
    statistics = np.full((10, body.shape[1]), np.nan)
    for index, column in enumerate(body.T):
        if (count := len(values := column[np.isfinite(column)])) > 1:
            variances = values.var() * np.array([1, count / (count - 1)])
            order_statistics = np.median(values), values.min(), values.max()
            statistics[:, index] = (
                values.sum(),
                values.mean(),
                *variances,
                *np.sqrt(variances),
                *order_statistics,
                count,
            )
    return statistics


def _match_statistics(row: Values, statistics: Values) -> Mask:
    """Return where each cell of `row` (c,) is one of `statistics` (k, c), to its own precision."""
    tolerance = 0.501 * evidence.compute_cell_precisions(row) + 1e-12 * np.abs(row)
    return np.asarray((np.abs(statistics - row) <= tolerance) & (row != 0))


def _is_moment_row(row: Values, matches: Mask, body: Values, is_marked: bool) -> bool:
    """Return whether `row` (c,) is the mean or the spread of `body` beyond reasonable chance."""
    is_match = max(matches[1:6], key=np.sum)
    body = body[np.isfinite(body[:, is_match]).all(axis=1)][:, is_match]
    if is_match.sum() < 2 or len(body) < 4:
        return False
    precisions = evidence.compute_cell_precisions(row[is_match])
    is_finer = precisions < evidence.compute_cell_precisions(body[:1000]).min(axis=0)
    tolerances = np.where(
        is_finer, precisions, np.maximum(precisions, evidence.estimate_spacings(body))
    )
    bits = evidence.count_bits(
        evidence.estimate_spreads(body - body.mean(axis=0)), tolerances
    ).sum()
    return bool(
        bits + _EXTRA_DECIMAL_BITS * is_finer.any() + _MARKED_BITS * is_marked >= _STATISTIC_BITS
    )
