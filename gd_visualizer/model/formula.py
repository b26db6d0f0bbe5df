"""A page of formulas as data: constant TeX around numbers that change at every step."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

type SpanKind = Literal["tex", "expression", "current_value", "optimal_value", "text", "matrix"]


class Span(NamedTuple):
    """Content with one style. Only spans other than "tex" and "text" should vary by step."""

    kind: SpanKind
    text: str
    priority: int = 0  # the same for every span of a cell; see `make_cell`
    is_highlighted: bool = False


type Cell = list[Span]  # one equation or sentence, which is shown or omitted as a whole
type FormulaPage = list[list[Cell]]  # rows of cells


def make_cell(priority: int, *spans: Span) -> Cell:
    """Return a cell of `spans`. If a page does not fit, cells of low `priority` are omitted.

    Cells of equal priority are omitted together. A plain list of spans has the lowest priority, 0.
    """
    return [span._replace(priority=priority) for span in spans]


def make_tex(source: str) -> Span:
    return Span("tex", source)


def make_numbers(text: str) -> Span:
    """Return a span for plain-text arithmetic, which can wrap before a spaced operator."""
    return Span("expression", text)


def make_current_value(text: str) -> Span:
    """Return a span for a number that is computed from the current parameters."""
    return Span("current_value", text)


def make_optimal_value(text: str) -> Span:
    """Return a span for a number that is computed from the optimum."""
    return Span("optimal_value", text)


def make_text(text: str) -> Span:
    return Span("text", text)


def make_matrix(rows: Iterable[Iterable[str]]) -> Span:
    """Return a span for a bracketed matrix of formatted numbers."""
    return Span("matrix", "\n".join("\t".join(row) for row in rows))


def parse_matrix(span: Span) -> list[list[str]]:
    return [row.split("\t") for row in span.text.split("\n")]


def list_spans(page: FormulaPage) -> list[Span]:
    return [span for row in page for cell in row for span in cell]


EQUALS = make_numbers("=")  # separate from the TeX before it, so that a line can break there
