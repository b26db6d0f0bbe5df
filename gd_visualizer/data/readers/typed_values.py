"""Parsers for values entered in a text field or on the command line."""

import re
import unicodedata
from math import isfinite

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.dataset import MAX_ABS_VALUE, Column
from gd_visualizer.data.readers import keywords
from gd_visualizer.data.readers.dates import DATE_ORDERS, read_date
from gd_visualizer.data.readers.formats import infer_decimal_separator
from gd_visualizer.data.readers.numbers import (
    DECIMAL_SEPARATORS,
    is_currency,
    read_any_number,
    read_number,
)


def parse_values(text: str) -> Column:
    """Parse a sample such as "75, 80, 90", "1,5; 2,5" or "HHTHT".

    An invalid token raises InputError; no token is skipped.
    """
    tokens = _split_tokens(text)
    if not tokens:
        raise InputError(_("There are no values."))
    number_flags = [
        any(read_number(token, separator) for separator in DECIMAL_SEPARATORS) for token in tokens
    ]
    if not all(number_flags):
        if binary_column := _parse_binary_column(tokens):
            return binary_column
        raise _make_invalid_value_error(_find_invalid_token(tokens, number_flags))
    separator = infer_decimal_separator(["\n".join(tokens)]) or (
        "," if ";" in text and "." not in text else "."
    )
    values, units = [], set()
    for token in tokens:
        number = read_number(token, separator)
        if number is None:
            message = _("“{value}” has another decimal mark than the other values.")
            raise InputError(message.format(value=token))
        if number[0] and not is_currency(number[1]):
            units.add(number[1])
        if len(units) > 1:
            raise _make_invalid_value_error(
                token if number[1] else _find_token_with_unit(tokens, separator)
            )
        values.append(_check_magnitude(number[0], token))
    return Column("x", np.array(values))


def parse_number(text: str) -> float:
    """Parse one finite number. A comma is a decimal separator unless it groups thousands."""
    number = read_any_number(text)
    if number is None or (number[1] and not is_currency(number[1])):
        raise InputError(_("“{value}” is not a number.").format(value=text.strip()[:40]))
    if not isfinite(number[0]):
        raise _make_too_large_error(text)
    return number[0]


def parse_date(text: str) -> float:
    """Return `text` as days since 1970-01-01. Raise InputError if it is invalid or ambiguous."""
    normalized = re.sub(r"^\s*(\d{4})(\d\d)(\d\d)\s*$", r"\1-\2-\3", text)
    candidates = {
        days for order in DATE_ORDERS if (days := read_date(normalized, order)) is not None
    }
    if len(candidates) == 1:
        return candidates.pop()
    if candidates:
        message = _("“{value}” could be more than one date; write it like 2024-01-31.")
    else:
        message = _("“{value}” is not a date; write it like 2024-01-31.")
    raise InputError(message.format(value=text.strip()[:40]))


def _split_tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).translate(str.maketrans("，、；", ",,;"))
    text = re.sub(r"^\s*\[(.*)\]\s*$|^\s*\(([^()]*[, ][^()]*)\)\s*$", r"\1\2", text, flags=re.S)
    parts = re.split(r",*(?:[; \t\r\n\u3000]+,*)+", re.sub(r"[\"“”]", "", text).strip())
    tokens = [token for token in (token.strip(",") for token in parts) if token]
    if not _has_commas_within_numbers(tokens, bool(re.search(r",\s", text)) and ";" not in text):
        tokens = [part for token in tokens for part in token.split(",") if part]
    return [token.strip("'") for token in tokens]


def _has_commas_within_numbers(tokens: list[str], is_comma_delimited: bool) -> bool:
    """Return whether the commas in `tokens` are decimal or thousands separators.

    `is_comma_delimited` is True if other commas in the input delimit values.
    """
    comma_tokens = [token for token in tokens if "," in token]
    if not all(
        any(read_number(token, separator) for separator in DECIMAL_SEPARATORS)
        for token in comma_tokens
    ):
        return False
    has_leading_zero = any(
        re.search(r",0\d", token) for token in comma_tokens
    )  # A list item would not have a leading zero, as in 1,000.
    if len(tokens) == 1:
        return has_leading_zero
    if not is_comma_delimited or has_leading_zero or len(comma_tokens) == len(tokens):
        return True
    if not all(read_number(token, ".") for token in comma_tokens):
        return False  # "75,80, 90" is a list with a missing space.
    if any(re.fullmatch(r"\d,\d{3}", token) for token in comma_tokens) or not comma_tokens:
        return True
    message = _("“{value}” could be one number or several; add spaces or remove the commas.")
    raise InputError(message.format(value=comma_tokens[0]))


def _parse_binary_column(tokens: list[str]) -> Column | None:
    letters = list("".join(tokens))
    for cells, codes in [
        (tokens, keywords.encode_known_binary_labels(tokens)),
        (letters, keywords.encode_known_binary_labels(letters)),
        (tokens, keywords.encode_binary_labels(tokens) if _can_be_custom_labels(tokens) else None),
    ]:
        if codes:
            values = np.array([codes[cell] for cell in cells], dtype=np.float64)
            return Column("x", values, "binary", keywords.get_binary_levels(codes))
    return None


def _can_be_custom_labels(tokens: list[str]) -> bool:
    """Return whether `tokens` may be binary labels outside the known label sets.

    With more than two tokens a label must repeat, which excludes typos and prose.
    """
    is_alphabetic = all(token.isalpha() and not keywords.is_missing(token) for token in tokens)
    return (
        is_alphabetic
        and len(tokens) > 2
        and not any(keywords.encode_known_binary_labels([token]) for token in tokens[:1])
    )


def _find_invalid_token(tokens: list[str], number_flags: list[bool]) -> str:
    """Return the first token that is inconsistent with `tokens[0]`.

    That is a non-number after a number, or a token outside the label set of `tokens[0]`.
    """
    if not number_flags[0]:
        for token in tokens:
            if not keywords.encode_known_binary_labels([tokens[0], token]):
                return token
    return tokens[number_flags.index(False)]


def _find_token_with_unit(tokens: list[str], separator: str) -> str:
    return next(
        token for token in tokens if (number := read_number(token, separator)) and number[1]
    )


def _check_magnitude(value: float, token: str) -> float:
    if abs(value) > MAX_ABS_VALUE:
        raise _make_too_large_error(token)
    return value


def _make_too_large_error(token: str) -> InputError:
    message = _("“{value}” is past the limit of {limit}.")
    return InputError(message.format(value=token.strip()[:40], limit=format_number(MAX_ABS_VALUE)))


def _make_invalid_value_error(token: str) -> InputError:
    message = _("“{value}” is not a value; type numbers like 75, 80, 90 or flips like H T H.")
    return InputError(message.format(value=token[:40]))
