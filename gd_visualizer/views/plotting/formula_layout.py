"""Chooses the cells, font size and line positions of a formula page for a whole run. Uses no Qt."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from gd_visualizer.model.formula import FormulaPage, list_spans
from gd_visualizer.views.plotting.formula_wrapping import (
    CellLine,
    FontSizes,
    Fragment,
    MeasuredCell,
    MeasureSpan,
)

# In ems. Lines of one cell are closer together than those of different cells.
_CELL_GAP, _MIN_CELL_GAP = 1.5, 0.5
_WRAPPED_LINE_GAP, _MIN_LINE_GAP, _MAX_LINE_GAP = 0.18, 0.35, 1.3
_TEXT_SCALE = 0.78  # of sentences, relative to the math font
# A line break must enlarge the font by more than the reciprocal of its factor to be chosen.
_ROW_BREAK_FACTOR = 0.97
# A break inside an expression is a last resort, since the first line reads as a false equation.
_CELL_BREAK_FACTORS = {"word": 0.93, "relation": 0.9, "term": 0.4, "factor": 0.35}


@dataclass(frozen=True)
class LayoutConstraints:
    """All values are in pixels. The indicator of omitted cells takes the bottom right corner."""

    width: float
    height: float
    min_sizes: FontSizes
    max_math_size: int
    indicator_width: float = 0.0
    indicator_height: float = 0.0

    def get_font_sizes(self, math_size: int) -> FontSizes:
        return FontSizes(math_size, max(round(_TEXT_SCALE * math_size), self.min_sizes.text))


class Segment(NamedTuple):
    """One line of one cell. Its fragments follow one another from `left`, within `max_width`."""

    fragments: tuple[Fragment, ...]
    left: float
    baseline: int
    max_width: float


@dataclass(frozen=True)
class PageLayout:
    sizes: FontSizes
    segments: tuple[Segment, ...]
    height: float  # exceeds the constraint if the page has to scroll
    is_complete: bool  # whether no cell is omitted


@dataclass
class _Line:
    parts: list[tuple[float, CellLine]]  # each with its left edge
    is_continuation: bool = False

    @property
    def right(self) -> float:
        return self.parts[-1][0] + self.parts[-1][1].width

    @property
    def ascent(self) -> float:
        return max(part.ascent for _left, part in self.parts)

    @property
    def descent(self) -> float:
        return max(part.descent for _left, part in self.parts)


class _Candidate(NamedTuple):
    sizes: FontSizes
    lines: list[_Line]
    min_height: float
    reserved_height: float  # the part of `min_height` that is for the indicator
    is_within_width: bool
    score: float


def get_page_structure(page: FormulaPage) -> Hashable:
    """Return a key that is equal for pages that differ only in their numbers."""
    return tuple(
        span if span.kind in ("tex", "text") else (span.kind, span.priority)
        for span in list_spans(page)
    )


class MeasuredPage:
    """A page whose layouts suit all of `samples`, which must have the same structure."""

    def __init__(self, samples: Sequence[FormulaPage], measure_span: MeasureSpan) -> None:
        self._rows: list[list[MeasuredCell]] = []
        span_index = 0
        for row_samples in zip(*samples, strict=True):
            self._rows.append([])
            for cell_samples in zip(*row_samples, strict=True):
                self._rows[-1].append(MeasuredCell(cell_samples, span_index, measure_span))
                span_index += len(cell_samples[0])
        self._priorities = {cell.priority for row in self._rows for cell in row}

    def fit_layout(self, constraints: LayoutConstraints) -> PageLayout:
        """Return the layout with the most important cells that fit at the minimum font size.

        The cells of the highest priority are included even if they do not fit.
        """
        priorities = self._select_priorities(constraints)
        min_size = constraints.min_sizes.math
        best = self._build_candidate(priorities, min_size, constraints)
        for size in range(min_size + 1, constraints.max_math_size + 1):
            candidate = self._build_candidate(priorities, size, constraints)
            if candidate.min_height > constraints.height or not candidate.is_within_width:
                break
            best = max(best, candidate, key=lambda candidate: candidate.score)
        return _position_lines(best, constraints, priorities == self._priorities)

    def build_scrolling_layout(self, constraints: LayoutConstraints) -> PageLayout:
        """Return the layout with every cell at the minimum font size, whatever its height."""
        candidate = self._build_candidate(self._priorities, constraints.min_sizes.math, constraints)
        return _position_lines(candidate, constraints, is_complete=True)

    def _select_priorities(self, constraints: LayoutConstraints) -> set[int]:
        def is_within_height(priorities: set[int]) -> bool:
            candidate = self._build_candidate(priorities, constraints.min_sizes.math, constraints)
            return candidate.min_height <= constraints.height

        ranked = sorted(self._priorities, reverse=True)
        subsets = (set(ranked[:count]) for count in range(len(ranked), 1, -1))
        return next(filter(is_within_height, subsets), set(ranked[:1]))

    def _wrap_cells(
        self, priorities: set[int], max_width: float, sizes: FontSizes
    ) -> dict[MeasuredCell, list[CellLine]]:
        """Wrap parallel equations, such as the updates of W and b, either all or none."""
        cells = [cell for row in self._rows for cell in row if cell.priority in priorities]
        lines = {cell: cell.wrap_lines(max_width, sizes) for cell in cells}
        wrapped = {(cell.priority, cell.token_count) for cell in cells if len(lines[cell]) > 1}
        for cell in cells:
            if len(lines[cell]) == 1 and (cell.priority, cell.token_count) in wrapped:
                lines[cell] = cell.wrap_lines(max_width, sizes, force_break=True)
        return lines

    def _build_candidate(
        self, priorities: set[int], math_size: int, constraints: LayoutConstraints
    ) -> _Candidate:
        sizes, score = constraints.get_font_sizes(math_size), float(math_size)
        cell_lines = self._wrap_cells(priorities, constraints.width, sizes)
        lines: list[_Line] = []
        for row in self._rows:
            for index, cell in enumerate(cell for cell in row if cell in cell_lines):
                first, *continuations = cell_lines[cell]
                can_append = index and not continuations and not lines[-1].is_continuation
                left = lines[-1].right + _CELL_GAP * math_size if can_append else 0.0
                if can_append and left + first.width <= constraints.width:
                    lines[-1].parts.append((left, first))
                else:
                    lines.append(_Line([(0.0, first)]))
                    score *= _ROW_BREAK_FACTOR if index else 1
                lines += [_Line([(line.indent, line)], True) for line in continuations]
                score *= prod(_CELL_BREAK_FACTORS[line.break_kind] for line in continuations)
        height = sum(
            line.ascent
            + line.descent
            + (_WRAPPED_LINE_GAP if line.is_continuation else _MIN_LINE_GAP) * math_size
            for line in lines
        )
        overlaps_indicator = (
            priorities != self._priorities
            and lines[-1].right > constraints.width - constraints.indicator_width
        )
        reserved_height = constraints.indicator_height if overlaps_indicator else 0.0
        is_within_width = all(line.right <= constraints.width for line in lines)
        return _Candidate(
            sizes, lines, height + reserved_height, reserved_height, is_within_width, score
        )


def _position_lines(
    candidate: _Candidate, constraints: LayoutConstraints, is_complete: bool
) -> PageLayout:
    """Spread the unused height between the lines, and center them vertically."""
    lines, size = candidate.lines, candidate.sizes.math
    unused_height = max(constraints.height - candidate.min_height, 0)
    gap_count = sum(not line.is_continuation for line in lines)
    extra_gap = min(unused_height / gap_count, (_MAX_LINE_GAP - _MIN_LINE_GAP) * size)
    line_gap = _MIN_LINE_GAP * size + extra_gap
    bottom = (unused_height - extra_gap * gap_count - line_gap) / 2
    segments = []
    for line in lines:
        baseline = bottom + line.ascent
        baseline += _WRAPPED_LINE_GAP * size if line.is_continuation else line_gap
        bottom = baseline + line.descent
        limits = [left - _MIN_CELL_GAP * size for left, _part in line.parts[1:]]
        is_beside_indicator = line is lines[-1] and not (is_complete or candidate.reserved_height)
        limits.append(constraints.width - constraints.indicator_width * is_beside_indicator)
        segments += [
            Segment(part.fragments, left, round(baseline), limit - left)
            for (left, part), limit in zip(line.parts, limits, strict=True)
        ]
    return PageLayout(candidate.sizes, tuple(segments), candidate.min_height, is_complete)
