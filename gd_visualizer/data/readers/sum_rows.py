"""Finds rows that equal the sum of other rows, whatever their labels."""

from dataclasses import dataclass
from math import comb, log2

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.data.readers import evidence
from gd_visualizer.data.readers.evidence import Values

type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool]

# Evidence in bits, after allowing for the number of sums that were tried.
_BLOCK_BITS, _GRAND_TOTAL_BITS, _DOUBTFUL_BITS, _SINGLE_COLUMN_BITS = 14, 10, 7.5, 11
_MARKED_BITS, _OUTLIER_BITS = 4, 4  # for an unusual label, and for a row far above all others
_MAX_LEVELS = 6  # of totals within totals
_MAX_ANCHOR_COLUMNS = 3
_SCREENING_ROW_COUNT = 2000


@dataclass(frozen=True)
class _Level:
    """The rows that are not yet known to be totals. Each array of values has shape (m, c)."""

    values: Values  # 0 where missing
    is_marked: Mask  # (m,): the label is empty or suggests a total
    is_complete: Mask  # (c,), as are the next three: no value is missing
    precisions: Values
    spacings: Values
    spreads: Values

    def score_sums(self, rows: Indices, sums: Values, sizes: Indices) -> tuple[Values, Mask]:
        """Return the bits (k,) that `rows` (k,) equal `sums` (k, c) of `sizes` rows, and where."""
        values, sizes = self.values[rows], sizes[:, None]
        # A published total is rounded separately from its parts.
        errors = np.ceil(np.abs(values - sums) / self.precisions - 1e-3)
        is_match = (errors <= np.sqrt(sizes)) & (errors * self.spacings <= 0.02 * np.abs(values))
        is_match &= values != 0
        widths = np.minimum(self.spreads * np.sqrt(sizes), np.abs(values))
        bits = evidence.count_bits(widths, np.maximum(self.spacings, 3 * errors * self.precisions))
        column_count = values.shape[1]
        subset_bits = np.array([log2(comb(column_count, k)) for k in range(column_count + 1)])
        return (bits * is_match).sum(axis=1) - subset_bits[is_match.sum(axis=1)], is_match


def find_sum_rows(
    matrix: Values, is_marked: Mask, has_labels: bool
) -> tuple[list[int], dict[int, Mask]]:
    """Return the rows of `matrix` (m, c) that are totals, and those that may be.

    Each of the latter has the mask (c,) of the columns in which it equals a sum.
    """
    if len(matrix) > 10 * _SCREENING_ROW_COUNT and not _may_have_totals(matrix, is_marked):
        return [], {}
    values, remaining = np.where(np.isfinite(matrix), matrix, 0.0), np.arange(len(matrix))
    totals: list[int] = []
    for _ in range(_MAX_LEVELS):
        if len(values) < 4:
            break
        level = _Level(
            values,
            is_marked[remaining],
            np.isfinite(matrix).all(axis=0),
            evidence.estimate_precisions(values),
            evidence.estimate_spacings(values),
            evidence.estimate_spreads(values),
        )
        found = _find_block_totals(level)
        if not found:
            row, is_match, is_certain = _find_grand_total(level, has_labels)
            if not is_certain and (overlapping := _find_overlapping_totals(level)):
                grand_total, *others = remaining[overlapping].tolist()
                return [*totals, grand_total], dict.fromkeys(others, np.ones(len(is_match), bool))
            if not is_certain:
                return totals, {int(remaining[row]): is_match} if is_match.any() else {}
            found = [row]
        totals += remaining[found].tolist()
        values, remaining = np.delete(values, found, axis=0), np.delete(remaining, found)
    return totals, {}


def _may_have_totals(matrix: Values, is_marked: Mask) -> bool:
    """Screen a long table: its totals either recur among the first rows, or are huge."""
    head = matrix[:_SCREENING_ROW_COUNT]
    typical_sizes = np.abs(np.nan_to_num(matrix[:: len(matrix) // 1000])).mean(axis=0)
    for column, typical_size in zip(matrix.T, typical_sizes, strict=True):
        if max(np.fmax.reduce(column), -np.fmin.reduce(column)) > 30 * typical_size:
            return True
    return bool(find_sum_rows(head, is_marked[: len(head)], has_labels=False)[0])


def _find_grand_total(level: _Level, has_labels: bool) -> tuple[int, Mask, bool]:
    """Return the row that may be the sum of all others, its matching columns, and the certainty."""
    values, row_count = level.values, len(level.values)
    largest_rows = [int(np.abs(column).argmax()) for column in values.T]
    rows = np.unique([0, row_count - 1, *largest_rows])
    sums = np.array([column.sum() for column in values.T]) - values[rows]
    bits, matches = level.score_sums(rows, sums, np.full(len(rows), row_count - 1))
    bits += _MARKED_BITS * level.is_marked[rows] - np.where(rows % (row_count - 1), 3, 1)
    best = int(np.where(matches.any(axis=1), bits, -np.inf).argmax())
    row, is_match, score = int(rows[best]), matches[best], float(bits[best])
    no_match = row, np.zeros_like(is_match), False
    if not is_match.any():
        return no_match
    others = np.abs(np.delete(values, row, axis=0)[:, is_match])
    # In a doubling sequence, every value is the sum of the earlier ones.
    if (
        np.isclose(2 * others.max(axis=0), others.sum(axis=0), rtol=0.02).all()
        or np.count_nonzero(others, axis=0).min() < 3
    ):
        return no_match
    score += _OUTLIER_BITS * (
        row_count > 4 and (np.abs(values[row, is_match]) > 2.5 * others.max(axis=0)).all()
    )
    if is_match.sum() > 1:
        return (row, is_match, score >= _GRAND_TOTAL_BITS) if score >= _DOUBTFUL_BITS else no_match
    # One column is weak evidence, and less so if the other columns hold ordinary values.
    is_exact = np.allclose(values[row, is_match], sums[best, is_match], rtol=1e-12, atol=0)
    is_contradicted = (
        (values[row] != 0) & ~is_match & (level.is_complete | (values[row] < sums[best]))
    )
    if not is_contradicted.any() and is_exact and score >= _DOUBTFUL_BITS:
        return row, is_match, score >= _GRAND_TOTAL_BITS + 2
    return (
        (row, is_match, False)
        if has_labels and score >= _SINGLE_COLUMN_BITS + 5 * (not is_exact)
        else no_match
    )


def _find_overlapping_totals(level: _Level) -> list[int]:
    """Return the largest rows if the first is the sum of all the rest, as with EU and euro area."""
    values = level.values
    largest_rows = np.argsort(-np.abs(values[:, (level.spreads / level.spacings).argmax()]))[:4]
    sums = values.sum(axis=0) - values[largest_rows].cumsum(axis=0)
    sizes = np.maximum(len(values) - 1 - np.arange(4), 1)
    bits, matches = level.score_sums(largest_rows[[0] * 4], sums, sizes)
    for count in (2, 3, 4):
        if (
            sizes[count - 1] >= 4
            and matches[count - 1].sum() > 1
            and bits[count - 1] >= _BLOCK_BITS + 2
        ):
            return [int(row) for row in largest_rows[:count]]
    return []


def _find_block_totals(level: _Level) -> list[int]:
    """Return the rows that equal, in several columns, the sum of an adjacent block of rows."""
    row_count, column_count = level.values.shape
    if column_count < 2:
        return []
    prefix_sums = np.zeros((row_count + 1, column_count), order="F")
    np.cumsum(level.values, axis=0, out=prefix_sums[1:])
    if row_count > 10 * _SCREENING_ROW_COUNT:
        # Totals recur, or are among the largest values, so a long table is screened first.
        rows = np.union1d(
            np.arange(_SCREENING_ROW_COUNT), [np.abs(c).argmax() for c in level.values.T]
        )
        if not _select_totals(level, prefix_sums, rows):
            return []
    return _select_totals(level, prefix_sums, np.arange(row_count))


def _select_totals(level: _Level, prefix_sums: Values, candidate_rows: Indices) -> list[int]:
    row_count = len(level.values)
    rows, starts, ends = _list_blocks(level, prefix_sums, candidate_rows)
    bits, matches = level.score_sums(rows, prefix_sums[ends] - prefix_sums[starts], ends - starts)
    # A copy of a row, beside zeros, is not a sum.
    is_copy = (level.values[rows] == level.values[starts]) | (
        level.values[rows] == level.values[ends - 1]
    )
    is_sum = (matches & ~is_copy).sum(axis=1) >= 2
    rows, starts, ends, bits = rows[is_sum], starts[is_sum], ends[is_sum], bits[is_sum]
    marked_bits = _MARKED_BITS - log2(2 * max(int(level.is_marked.sum()), 1))
    scores = bits + np.where(level.is_marked[rows], marked_bits, -log2(2 * row_count))
    totals = set(rows[scores >= _BLOCK_BITS].tolist()) | _find_tiling(
        level, rows, starts, ends, bits
    )
    is_recurrence = any({row + 1, row + 2} <= totals for row in totals)  # such as Fibonacci's
    return [] if is_recurrence else sorted(totals)


def _list_blocks(
    level: _Level, prefix_sums: Values, rows: Indices
) -> tuple[Indices, Indices, Indices]:
    """Return (row, start, end) for the blocks beside `rows` whose sum is closest in some column."""
    row_count = len(level.values)
    blocks = [(rows, 0 * rows, rows), (rows, rows + 1, 0 * rows + row_count)]
    by_detail = np.argsort(-level.spreads / level.spacings, kind="stable")
    for index in by_detail[:_MAX_ANCHOR_COLUMNS]:
        sums, values = prefix_sums[:, index], level.values[rows, index]
        if row_count > 10 * _SCREENING_ROW_COUNT and level.values[:, index].min() < 0:
            continue  # its prefix sums would take too long to sort
        order = np.argsort(sums, kind="stable")
        for starts in _find_nearest(sums[order], sums[rows] - values):
            blocks.append((rows, order[starts], rows))
        for ends in _find_nearest(sums[order], sums[rows + 1] + values):
            blocks.append((rows, rows + 1, order[ends]))
    rows, starts, ends = np.concatenate(blocks, axis=1)
    is_block = ends - starts >= 2
    return rows[is_block], starts[is_block], ends[is_block]


def _find_nearest(ascending: Values, targets: Values) -> tuple[Indices, Indices]:
    """Return the first and the last index of the element that is nearest to each target."""
    above = np.searchsorted(ascending, targets).clip(1, len(ascending) - 1)
    nearest = ascending[above - (targets - ascending[above - 1] < ascending[above] - targets)]
    return np.searchsorted(ascending, nearest), np.searchsorted(ascending, nearest, "right") - 1


def _find_tiling(
    level: _Level, rows: Indices, starts: Indices, ends: Indices, bits: Values
) -> set[int]:
    """Return totals that are weak one by one, but whose blocks partition the table."""
    row_count = len(level.values)
    order = np.argsort(bits)  # so that the best section at each position is kept
    rows, starts, ends, bits = rows[order], starts[order], ends[order], bits[order]
    for is_above in (True, False):
        sections = {
            min(start, row): (max(end, row + 1), row, score - log2(end - start))
            for row, start, end, score in zip(
                rows.tolist(), starts.tolist(), ends.tolist(), bits.tolist(), strict=True
            )
            if (row < start) == is_above
        }
        # A grand total may lie outside the sections, at either end.
        for position, outside_row in ((0, row_count - 1), (1, 0)):
            totals, total_bits = set(), 0.0
            while position in sections:
                position, row, score = sections[position]
                totals.add(row)
                total_bits += score
            if position < row_count - 1 or len(totals) < 2:
                continue
            sums = level.values[list(totals)].sum(axis=0)[None]
            grand_total_bits = level.score_sums(
                np.array([outside_row]), sums, np.array([row_count])
            )[0]
            if total_bits + max(grand_total_bits[0], 0) >= _BLOCK_BITS:
                return totals
    return set()
