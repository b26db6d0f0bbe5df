"""The lines of a derivation, and the notation in which they are written."""

from collections.abc import Iterable
from functools import lru_cache

from gd_visualizer.common.number_format import format_number
from gd_visualizer.model.formula import (
    EQUALS,
    Cell,
    Span,
    make_current_value,
    make_numbers,
    make_tex,
    make_text,
)

type Line = list[Cell]  # one or more equations, then the reason

RESULT_DIGITS, OPERAND_DIGITS = 4, 6
_MAX_VECTOR_ENTRIES = 4
_OPERATORS = {"=": "=", "+": "+", "-": "−", r"\Rightarrow": "⇒"}


@lru_cache(maxsize=128)
def parse_spans(source: str) -> tuple[Span, ...]:
    """Return one span for each space-separated token of the TeX `source`.

    A line can wrap before a token that is an operator. Tokens from << to >> are highlighted.
    """
    spans, is_highlighted = [], False
    for token in source.split():
        is_highlighted |= token.startswith("<<")
        text = token.removeprefix("<<").removesuffix(">>")
        span = make_numbers(_OPERATORS[text]) if text in _OPERATORS else make_tex(text)
        spans.append(span._replace(is_highlighted=is_highlighted))
        is_highlighted &= not token.endswith(">>")
    return tuple(spans)


def make_equation(source: str, *values: Span | None) -> Cell:
    """Return `source`, as in `parse_spans`, followed by "= value" for each value but None."""
    return [*parse_spans(source), *(span for v in values if v for span in (EQUALS, v))]


def make_line(reason: str, *equations: Cell) -> Line:
    """`reason` must be the same at every step. A leading "=" continues the previous line."""
    return [*equations, [make_text(reason)]]


def join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def format_value(value: float, digits: int = RESULT_DIGITS) -> str:
    """Return `value` with trailing zeros, for a steady width, unless it is exact without them."""
    is_exact = abs(float(f"{value:.{digits}g}") - value) <= 1e-12 * abs(value)
    return format_number(value, digits, trim=is_exact)


def make_result(value: float, digits: int = RESULT_DIGITS) -> Span:
    return make_current_value(format_value(value, digits))


def format_vector(entries: Iterable[str]) -> str:
    """Return the first few `entries` in parentheses, or a single entry without them."""
    texts = list(entries)
    if len(texts) > _MAX_VECTOR_ENTRIES:
        texts[_MAX_VECTOR_ENTRIES - 1 :] = ["…"]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
