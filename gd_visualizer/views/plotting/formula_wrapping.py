"""Measures a cell of a formula page over several steps, and breaks it into lines. Uses no Qt."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median
from typing import Literal, NamedTuple

from gd_visualizer.model.formula import Cell, Span

SPAN_GAP, CONTINUATION_INDENT = 0.28, 1.2  # in ems
# A line without TeX is condensed by up to this at its widest steps, instead of being wrapped.
MIN_NUMBER_X_SCALE = 0.88

_OPERATOR_BREAK = re.compile(r" (?=[−+×/=≈](?: |$))")
_LIST_BREAK = re.compile(r"(?<=,) ")


class Extent(NamedTuple):
    """The size of a span, in ems of its own font."""

    width: float
    ascent: float
    descent: float


type BreakKind = Literal["word", "relation", "term", "factor"]
type MeasureSpan = Callable[[Span], Extent]


class FontSizes(NamedTuple):
    """In pixels: `text` applies to spans of kind "text", and `math` to all others."""

    math: int
    text: int

    def get_span_size(self, span: Span) -> int:
        return self.text if span.kind == "text" else self.math


class Fragment(NamedTuple):
    """The part of a span that is on one line."""

    span_index: int  # in `list_spans(page)`
    tokens: slice | None  # of `split_tokens(span)`; None for the whole span

    def extract_span(self, spans: Sequence[Span]) -> Span:
        span = spans[self.span_index]
        if self.tokens is None:
            return span
        return span._replace(text=" ".join(split_tokens(span)[self.tokens]))


class CellLine(NamedTuple):
    """One line of a cell. Sizes are in pixels, and `width` is reserved for every step."""

    fragments: tuple[Fragment, ...]
    indent: float
    width: float
    ascent: float
    descent: float
    break_kind: BreakKind  # what the line starts with


class _Token(NamedTuple):
    span_index: int  # in the cell
    index_in_span: int
    span: Span  # with the token's text only

    @property
    def is_relation(self) -> bool:
        return self.span.text.startswith(("=", "≈", "≠", "⇒"))

    @property
    def break_kind(self) -> BreakKind:
        if self.is_relation:
            return "relation"
        if self.span.kind != "expression":
            return "word"
        return "factor" if self.span.text.startswith(("×", "/")) else "term"


def split_tokens(span: Span) -> list[str]:
    """Return the text of `span`, split at each space where a line may break."""
    if span.kind == "tex":
        return [span.text]
    if span.kind == "text":
        return span.text.split(" ")
    if span.kind != "expression":
        return _LIST_BREAK.split(span.text)
    tokens: list[str] = []
    for part in _OPERATOR_BREAK.split(span.text):
        if tokens and tokens[-1].count("(") > tokens[-1].count(")"):
            tokens[-1] += f" {part}"
        else:
            tokens.append(part)
    return tokens


class MeasuredCell:
    """A cell whose line breaks suit all of `samples`, which are that cell at different steps."""

    def __init__(
        self, samples: Sequence[Cell], first_span_index: int, measure_span: MeasureSpan
    ) -> None:
        self.priority = samples[0][0].priority
        self._first_span_index = first_span_index
        self._tokens = tokens = _list_tokens(samples[0])
        self._extents = [measure_span(token.span) for token in tokens]
        self._is_plain_text = all(token.span.kind == "text" for token in tokens)
        # Cumulative widths in ems. Each token includes the space that follows it.
        math_offsets = set()
        for sample in dict.fromkeys(map(tuple, samples)):
            if len(sample_tokens := _list_tokens(sample)) == len(tokens):
                math_offsets.add(_accumulate_widths(sample_tokens, measure_span, is_text=False))
        self._math_offsets = list(math_offsets)
        self._text_offsets = _accumulate_widths(tokens, measure_span, is_text=True)
        self._math_widths: dict[tuple[int, int], float] = {}
        # A result stays with the relation before it, and an operand with its arrow.
        self._breaks = [
            index
            for index, token in enumerate(tokens)
            if index and (token.index_in_span or token.is_relation or token.span.text in ("+", "−"))
        ]

    @property
    def token_count(self) -> int:
        return len(self._tokens)

    def measure_left_side(self, sizes: FontSizes) -> float:
        """Return the width in pixels before the first relation; 0 if the cell starts with one."""
        relations = (index for index, token in enumerate(self._tokens) if token.is_relation)
        stop = next(relations, self.token_count)
        return self._get_width(0, stop, sizes) if stop else 0.0

    def wrap_lines(
        self, max_width: float, sizes: FontSizes, force_break: bool = False
    ) -> list[CellLine]:
        """Return the fewest lines within `max_width` pixels; an unbreakable one may exceed it.

        With `force_break`, a chain of relations that fits on one line breaks before the first.
        """
        indent = 0.0 if self._is_plain_text else CONTINUATION_INDENT * sizes.math
        relations = [index for index in self._breaks if self._tokens[index].is_relation]
        if self._get_width(0, self.token_count, sizes) <= max_width:
            is_broken = force_break and len(relations) > 1
            return self._build_lines(relations[:1] if is_broken else [], indent, sizes)
        fewest_lines = self._wrap_at(self._breaks, max_width, indent, sizes)
        terms = [index for index in self._breaks if self._tokens[index].break_kind != "factor"]
        for preferred_breaks in (relations[:1], relations, terms):
            lines = self._wrap_at(preferred_breaks, max_width, indent, sizes)
            if len(lines) <= len(fewest_lines) and all(
                line.indent + line.width <= max_width for line in lines
            ):
                return lines
        return fewest_lines

    def _wrap_at(
        self, allowed_breaks: list[int], max_width: float, indent: float, sizes: FontSizes
    ) -> list[CellLine]:
        breaks: list[int] = []
        for start, stop in pairwise([*allowed_breaks, self.token_count]):
            line_start, line_indent = (breaks[-1], indent) if breaks else (0, 0)
            if line_indent + self._get_width(line_start, stop, sizes) > max_width:
                breaks.append(start)
        return self._build_lines(breaks, indent, sizes)

    def _get_width(self, start: int, stop: int, sizes: FontSizes) -> float:
        if (start, stop) not in self._math_widths:
            widths = [offsets[stop] - offsets[start] for offsets in self._math_offsets]
            has_tex = any(token.span.kind == "tex" for token in self._tokens[start:stop])
            self._math_widths[start, stop] = (
                max(widths) if has_tex else max(median(widths), MIN_NUMBER_X_SCALE * max(widths))
            )
        text_width = self._text_offsets[stop] - self._text_offsets[start]
        return (self._math_widths[start, stop] - SPAN_GAP) * sizes.math + text_width * sizes.text

    def _build_lines(self, breaks: list[int], indent: float, sizes: FontSizes) -> list[CellLine]:
        return [
            self._build_line(start, stop, indent if start else 0, sizes)
            for start, stop in pairwise([0, *breaks, self.token_count])
        ]

    def _build_line(self, start: int, stop: int, indent: float, sizes: FontSizes) -> CellLine:
        fragments, ascent, descent = [], 0.0, 0.0
        for span_index, group in groupby(range(start, stop), lambda i: self._tokens[i].span_index):
            indices = list(group)
            first, extent = self._tokens[indices[0]], self._extents[indices[0]]
            is_continued = indices[-1] + 1 == stop < len(self._tokens) and bool(
                self._tokens[stop].index_in_span
            )
            stop_in_span = first.index_in_span + len(indices) if is_continued else None
            is_partial = is_continued or first.index_in_span
            tokens = slice(first.index_in_span, stop_in_span) if is_partial else None
            fragments.append(Fragment(self._first_span_index + span_index, tokens))
            size = sizes.get_span_size(first.span)
            ascent, descent = max(ascent, extent.ascent * size), max(descent, extent.descent * size)
        width = self._get_width(start, stop, sizes)
        break_kind = self._tokens[start].break_kind
        return CellLine(tuple(fragments), indent, width, ascent, descent, break_kind)


def _list_tokens(cell: Sequence[Span]) -> list[_Token]:
    return [
        _Token(span_index, index, Span(span.kind, text))
        for span_index, span in enumerate(cell)
        for index, text in enumerate(split_tokens(span))
    ]


def _accumulate_widths(
    tokens: list[_Token], measure_span: MeasureSpan, is_text: bool
) -> tuple[float, ...]:
    widths = (
        measure_span(token.span).width + SPAN_GAP if (token.span.kind == "text") == is_text else 0
        for token in tokens
    )
    return tuple(accumulate(widths, initial=0.0))
