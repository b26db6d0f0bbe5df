"""Evaluates the TeX and numbers of a displayed equation, independently of `gd_visualizer`."""

import re

import numpy as np
from displayed_text import evaluate_expression

_NUMBER = re.compile(r"(?:[\d.]+×)?10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|[\d.]+")
_CONSTANTS = {r"\pi": np.pi, "e": np.e}


def split_sides(cell):
    """Return the lists of spans between the relations of `cell`, and the relations."""
    sides, relations = [[]], []
    for span in cell:
        if span.text in ("=", "≠", "≈"):
            sides.append([])
            relations.append(span.text)
        else:
            sides[-1].append(span)
    return sides, relations


def evaluate_spans(spans, variables):
    """`variables` maps TeX to a scalar, a value (m,) for each row, or a matrix. It includes "m"."""
    texts = []
    for span in spans:
        text = span.text
        if span.kind == "matrix":
            rows = [map(evaluate_expression, row.split("\t")) for row in text.split("\n")]
            text = f"#{len(texts)}#"
            variables = variables | {text: np.array([list(row) for row in rows], dtype=float)}
        texts.append(text.replace(" × ", "*").replace("−", "-").replace(r"\,", " "))
    parser = _Parser(" ".join(texts), _CONSTANTS | variables)
    value = parser.parse_sum()
    assert not parser.text.strip(), f"unparsed text: {parser.text}"
    return value


def _multiply_values(left, right):
    return left @ right if np.ndim(left) == np.ndim(right) == 2 else left * right


class _Parser:
    def __init__(self, text, variables):
        self.text, self.variables = text, variables
        self.names = sorted(variables, key=len, reverse=True)

    def accept_token(self, token):
        self.text = self.text.lstrip()
        is_present = self.text.startswith(token)
        self.text = self.text.removeprefix(token)
        return is_present

    def parse_sum(self):
        value = -self.parse_product() if self.accept_token("-") else self.parse_product()
        while True:
            if self.accept_token("+"):
                value = value + self.parse_product()
            elif self.accept_token("-"):
                value = value - self.parse_product()
            else:
                return value

    def parse_product(self):
        value = self.parse_power()
        while self.text.lstrip()[:1] not in ("", "+", "-", ")", "}", "]", ","):
            if self.accept_token("/"):
                value = value / self.parse_power()
            else:
                self.accept_token("*")
                value = _multiply_values(value, self.parse_power())
        return value

    def parse_power(self):
        value = self.parse_atom()
        if self.accept_token(r"^\top"):
            self.accept_token("{}")
            return value.T
        if self.accept_token("^{+}"):
            return np.linalg.pinv(value)
        if not self.accept_token("^"):
            return value
        exponent = self.parse_atom()
        return np.linalg.matrix_power(value, exponent) if np.ndim(value) == 2 else value**exponent

    def parse_atom(self):
        for name in self.names:
            if self.accept_token(name):
                return self.variables[name]
        if match := _NUMBER.match(self.text):
            self.text = self.text[match.end() :]
            return evaluate_expression(match[0])
        if self.accept_token(r"\frac"):
            return self.parse_atom() / self.parse_atom()
        if self.accept_token(r"\sqrt"):
            return np.sqrt(self.parse_atom())
        if self.accept_token(r"\log"):
            return np.log(self.parse_product())
        for name, reduce_rows in ((r"\sum", np.sum), (r"\prod", np.prod)):
            if self.accept_token(name):
                return reduce_rows(np.broadcast_to(self.parse_product(), self.variables["m"]))
        for opening, closing in ("()", "{}", "[]"):
            if self.accept_token(opening):
                entries = [self.parse_sum()]
                while self.accept_token(","):
                    entries.append(self.parse_sum())
                assert self.accept_token(closing), f"expected {closing}: {self.text}"
                return entries[0] if len(entries) == 1 else np.array(entries)
        raise AssertionError(f"undefined symbol: {self.text}")
