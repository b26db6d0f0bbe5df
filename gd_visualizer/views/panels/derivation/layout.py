"""Chooses the font size and positions of all lines of a derivation at once. Uses no Qt."""

from dataclasses import dataclass
from typing import NamedTuple

from gd_visualizer.views.plotting.formula_layout import (
    LayoutConstraints,
    MeasuredPage,
    PageLayout,
    Segment,
)
from gd_visualizer.views.plotting.formula_wrapping import (
    SPAN_GAP,
    CellLine,
    FontSizes,
    MeasuredCell,
)

# In ems of the math font.
_EQUATION_GAP, _COLUMN_GAP, _WRAPPED_LINE_GAP, _REASON_GAP = 1.5, 1.0, 0.3, 0.2
_MIN_LINE_GAP, _MAX_LINE_GAP = 0.45, 1.3
_TEXT_SCALE, _TEXT_LEADING = 0.68, 0.2
_MIN_COLUMN_WIDTH, _MIN_REASON_WIDTH = 13, 6  # in ems of the text font
_WRAP_FACTOR = 0.9  # each wrapped equation lowers the score of a font size by this factor
_MISALIGNMENT_FACTOR = 0.94  # the same, for a reason that is outside its column


class LineExtent(NamedTuple):
    top: float
    bottom: float
    segment_stop: int  # the number of segments in this line and those before it


@dataclass(frozen=True)
class DerivationLayout(PageLayout):
    line_extents: tuple[LineExtent, ...]


@dataclass
class _Block:
    """Rows of cell lines, each with its left edge and its baseline below the block's top."""

    parts: list[tuple[float, float, CellLine]]
    height: float

    @property
    def right(self) -> float:
        return max(left + part.width for left, _baseline, part in self.parts)

    def translate_parts(self, x_offset: float, y_offset: float) -> _Block:
        parts = [(left + x_offset, y + y_offset, part) for left, y, part in self.parts]
        return _Block(parts, self.height + y_offset)


class _Candidate(NamedTuple):
    sizes: FontSizes
    lines: list[tuple[_Block, _Block]]  # the equations and the reason
    is_stacked: bool  # whether each reason is above its equations, instead of at their right
    score: float

    @property
    def height(self) -> float:
        gap = _MIN_LINE_GAP * self.sizes.math
        return sum(max(equations.height, reason.height) + gap for equations, reason in self.lines)


class MeasuredDerivation(MeasuredPage):
    """A page in which each row is one line of a derivation, whose last cell is the reason."""

    def fit_layout(self, constraints: LayoutConstraints) -> DerivationLayout:
        """Return the largest layout that fits, or else the shortest at the minimum font size."""
        best: _Candidate | None = None
        for size in range(constraints.max_math_size, constraints.min_sizes.math - 1, -1):
            if best is not None and size <= best.score:
                break
            candidates = self._list_candidates(size, constraints)
            for candidate in candidates:
                is_within_size = candidate.height <= constraints.height and all(
                    block.right <= constraints.width for line in candidate.lines for block in line
                )
                if is_within_size and (best is None or candidate.score > best.score):
                    best = candidate
        best = best or min(candidates, key=lambda candidate: candidate.height)
        return _position_lines(best, constraints)

    def _list_candidates(self, size: int, constraints: LayoutConstraints) -> list[_Candidate]:
        """Return the reasons in a column at the right if they fit, then above the equations."""
        sizes = FontSizes(size, max(round(_TEXT_SCALE * size), constraints.min_sizes.text))
        width, blocks, indent, score = constraints.width, [], 0.0, float(size)
        for *cells, _reason in self._rows:
            left_side_width = cells[0].measure_left_side(sizes)
            if left_side_width:
                indent = left_side_width + SPAN_GAP * size
            block = _arrange_equations(cells, 0.0 if left_side_width else indent, width, sizes)
            score *= _WRAP_FACTOR ** (len({y for _left, y, _part in block.parts}) - 1)
            blocks.append(block)
        stacked_lines = []
        for block, row in zip(blocks, self._rows, strict=True):
            reason = _arrange_reason(row[-1], width, sizes)
            stacked_lines.append(
                (block.translate_parts(0, reason.height + _REASON_GAP * size), reason)
            )
        # The second choice lets the widest line push its reason to the right of the column.
        *_others, second_left, max_left = sorted(b.right + _COLUMN_GAP * size for b in blocks)
        candidates = [
            _Candidate(
                sizes, self._add_reason_column(blocks, left, width, sizes), False, score * factor
            )
            for left, factor in ((max_left, 1), (second_left, _MISALIGNMENT_FACTOR))
            if width - left >= _MIN_COLUMN_WIDTH * sizes.text
            and width - max_left >= _MIN_REASON_WIDTH * sizes.text
        ]
        return [*candidates, _Candidate(sizes, stacked_lines, True, score)]

    def _add_reason_column(
        self, blocks: list[_Block], column_left: float, width: float, sizes: FontSizes
    ) -> list[tuple[_Block, _Block]]:
        lines = []
        for block, row in zip(blocks, self._rows, strict=True):
            left = max(column_left, block.right + _COLUMN_GAP * sizes.math)
            reason = _arrange_reason(row[-1], width - left, sizes)
            offset = (block.height - reason.height) / 2
            lines.append(
                (
                    block.translate_parts(0, max(-offset, 0)),
                    reason.translate_parts(left, max(offset, 0)),
                )
            )
        return lines


def _stack_rows(rows: list[list[tuple[float, CellLine]]], gap: float) -> _Block:
    parts, bottom = [], -gap
    for row in rows:
        baseline = bottom + gap + max(part.ascent for _left, part in row)
        bottom = baseline + max(part.descent for _left, part in row)
        parts += [(left, baseline, part) for left, part in row]
    return _Block(parts, bottom)


def _arrange_equations(
    cells: list[MeasuredCell], indent: float, width: float, sizes: FontSizes
) -> _Block:
    rows: list[list[tuple[float, CellLine]]] = []
    for cell in cells:
        lines = cell.wrap_lines(width - indent, sizes)
        if rows and len(lines) == 1:
            previous_left, previous = rows[-1][-1]
            left = previous_left + previous.width + _EQUATION_GAP * sizes.math
            if left + lines[0].width <= width:
                rows[-1].append((left, lines[0]))
                continue
        rows += [[(indent + line.indent, line)] for line in lines]
    return _stack_rows(rows, _WRAPPED_LINE_GAP * sizes.math)


def _arrange_reason(cell: MeasuredCell, width: float, sizes: FontSizes) -> _Block:
    rows = [[(0.0, line)] for line in cell.wrap_lines(width, sizes)]
    return _stack_rows(rows, _TEXT_LEADING * sizes.text)


def _position_lines(candidate: _Candidate, constraints: LayoutConstraints) -> DerivationLayout:
    """Spread the unused height between the lines."""
    size = candidate.sizes.math
    unused_height = max(constraints.height - candidate.height, 0)
    gap = min(_MIN_LINE_GAP * size + unused_height / len(candidate.lines), _MAX_LINE_GAP * size)
    segments, extents, top = [], [], 0.0
    for equations, reason in candidate.lines:
        reason_left = reason.parts[0][0] - SPAN_GAP * size
        equation_limit = constraints.width if candidate.is_stacked else reason_left
        for block, right in ((equations, equation_limit), (reason, constraints.width)):
            for left, y, part in block.parts:
                neighbors = (x for x, other_y, _part in block.parts if other_y == y and x > left)
                limit = min(neighbors, default=right + SPAN_GAP * size) - SPAN_GAP * size
                baseline = round(top + gap / 2 + y)
                segments.append(Segment(part.fragments, left, baseline, limit - left))
        bottom = top + gap + max(equations.height, reason.height)
        extents.append(LineExtent(top, bottom, len(segments)))
        top = bottom
    return DerivationLayout(candidate.sizes, tuple(segments), top, True, tuple(extents))
