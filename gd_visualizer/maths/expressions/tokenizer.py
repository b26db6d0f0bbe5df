"""Splits the text of an expression into tokens with whitelisted names."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Literal

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.expressions.errors import ExpressionError
from gd_visualizer.maths.expressions.names import FUNCTION_ALIASES, FUNCTIONS, GREEK_LETTERS

type TokenKind = Literal["number", "variable", "constant", "function", "operator", "end"]

_GREEK = "".join(GREEK_LETTERS.values())
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_OPERATOR_ALIASES = str.maketrans("×·⋅∙∗÷∕⁄−–—‐∣", "*****///----|")
_NAMES: dict[str, tuple[TokenKind, str]] = {
    **{name: ("function", name) for name in FUNCTIONS},
    **{alias: ("function", name) for alias, name in FUNCTION_ALIASES.items()},
    **{name: ("variable", letter) for name, letter in GREEK_LETTERS.items()},
    "pi": ("constant", "pi"),
    "π": ("constant", "pi"),
    "e": ("constant", "e"),
}
# Only these multiply without a separator, as in 2xy, so that other words are reported as unknown.
_JUXTAPOSABLE_LETTERS = "abtuvwxyzWXY" + _GREEK

_LETTER = f"[A-Za-z{_GREEK}π]"
_HEADER_PATTERN = re.compile(r"\s*\w+\s*(?:\([\w\s,]*\)\s*)?=")
_NUMBER_PATTERN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_WORD_PATTERN = re.compile(rf"{_LETTER}(?:{_LETTER}|_\{{[0-9]+\}}|[0-9_]|\.[0-9])*")
_NAME_PATTERN = re.compile(f"(?ai:{'|'.join(sorted(_NAMES, key=len, reverse=True))})|{_LETTER}")
_SUBSCRIPT_PATTERN = re.compile(r"_?([0-9]{1,2})(?![0-9.])|_\{([0-9]{1,2})\}")
_SUPERSCRIPT_PATTERN = re.compile("([⁺⁻]?)([⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_OPERATOR_PATTERN = re.compile(r"\*\*|[-+*/^()\[\]{}|√]")


@dataclass(frozen=True)
class Token:
    """`value` is the canonical spelling of `text[start:end]`."""

    kind: TokenKind
    value: str
    start: int
    end: int


def tokenize_expression(text: str) -> list[Token]:
    """Return the tokens of `text` after a header such as `f(x) =`, and then an end token."""
    normalized = "".join(map(_normalize_character, text)).translate(_OPERATOR_ALIASES)
    header = _HEADER_PATTERN.match(normalized)
    index = header.end() if header else 0
    tokens: list[Token] = []
    while index < len(normalized):
        if normalized[index].isspace():
            index += 1
        else:
            tokens += _read_tokens(normalized, index)
            index = tokens[-1].end
    return [*tokens, Token("end", "", len(text), len(text))]


def _normalize_character(character: str) -> str:
    """Map `character` to exactly one character, so that positions are preserved."""
    if character in _SUPERSCRIPTS:
        return character
    if unicodedata.category(character) == "Cf":  # zero-width characters in pasted text
        return " "
    normalized = unicodedata.normalize("NFKC", character)
    # NFKC would turn xⁿ into the product xn.
    is_superscript = unicodedata.decomposition(character).startswith("<super>")
    return normalized if len(normalized) == 1 and not is_superscript else character


def _read_tokens(text: str, index: int) -> list[Token]:
    if match := _NUMBER_PATTERN.match(text, index):
        return [Token("number", match[0], *match.span())]
    if match := _OPERATOR_PATTERN.match(text, index):
        return [Token("operator", match[0].replace("**", "^"), *match.span())]
    if match := _SUPERSCRIPT_PATTERN.match(text, index):
        signs = [Token("operator", "-", *match.span())] if match[1] == "⁻" else []
        exponent = Token("number", unicodedata.normalize("NFKC", match[2]), *match.span())
        return [Token("operator", "^", *match.span()), *signs, exponent]
    if match := _WORD_PATTERN.match(text, index):
        tokens = _split_word(text, *match.span())
        if not tokens or not _is_valid_word(match[0], tokens, text[match.end() :].lstrip()[:1]):
            raise _make_unknown_name_error(match[0], index)
        return tokens
    character = text[index]
    raise ExpressionError(
        _("The character “{token}” at position {position} is not allowed."),
        index,
        token=character if character.isprintable() else f"U+{ord(character):04X}",
    )


def _split_word(text: str, start: int, end: int) -> list[Token]:
    """Split a word such as `xsin2y` into tokens. Return no tokens if that is impossible."""
    tokens = []
    index = start
    while index < end:
        kind: TokenKind
        if match := _NAME_PATTERN.match(text, index, end):
            kind, value = _NAMES.get(match[0].lower(), ("variable", match[0]))
            if kind == "variable" and (subscript := _SUBSCRIPT_PATTERN.match(text, match.end())):
                value += subscript[1] or subscript[2]
                match = subscript
        elif match := _NUMBER_PATTERN.match(text, index, end):
            kind, value = "number", match[0]
        else:
            return []
        tokens.append(Token(kind, value, index, match.end()))
        index = match.end()
    return tokens


def _is_valid_word(word: str, tokens: list[Token], next_character: str) -> bool:
    """Return whether `word` is a name or a product of names, rather than a misspelling."""
    precedes_bracket = next_character in ("(", "[", "{")
    if len(tokens) == 1:
        return not (precedes_bracket and word in ("f", "g", "h"))
    variables = [token.value for token in tokens if token.kind == "variable"]
    if any(left.value == right.value for left, right in pairwise(tokens)):
        return False
    if any(len(name) == 1 and name not in _JUXTAPOSABLE_LETTERS for name in variables):
        return False
    if word.lower() == "cost" or re.search("log(?!2|10)[0-9]", word.lower()):  # not cos t, log 3x
        return False
    if tokens[-1].value == "e":  # xe^x, but not sine
        return next_character in ("^", "*", *_SUPERSCRIPTS) and tokens[-2].kind != "function"
    if precedes_bracket and tokens[-1].kind != "function":  # xy(x + 1), but not sqrtt(x)
        return all(token.kind == "variable" or token.value == "pi" for token in tokens)
    return True


def _make_unknown_name_error(word: str, position: int) -> ExpressionError:
    # sign is a closer match than sin for most misspellings of sin.
    candidates = [name for name in _NAMES if name not in ("sign", "sgn", "e")]
    if suggestions := get_close_matches(word.lower(), candidates, n=1, cutoff=0.65):
        template = _("Unknown name “{token}” at position {position}; did you mean “{suggestion}”?")
        return ExpressionError(template, position, token=word, suggestion=suggestions[0])
    template = _(
        "Unknown name “{token}” at position {position}; use one-letter variables, "
        "* between factors, and functions such as sin, exp and ln."
    )
    return ExpressionError(template, position, token=word)
