"""A recursive-descent parser for typed functions. The text is never evaluated as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}        so 1/2x is (1/2)x
signed  = {"+" | "-"} power
power   = primary ["^" signed]
primary = number | name | "(" sum ")" | "|" sum "|" | "√" signed | call
call    = function ["^" signed] ("(" sum ")" | signed {power})
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.expressions import limits
from gd_visualizer.maths.expressions.errors import ExpressionError
from gd_visualizer.maths.expressions.names import sort_variables
from gd_visualizer.maths.expressions.syntax_tree import (
    Call,
    Constant,
    Negation,
    Node,
    Number,
    Power,
    Quotient,
    Sum,
    Variable,
    evaluate_constant,
    is_constant,
    make_product,
)
from gd_visualizer.maths.expressions.tokenizer import Token, tokenize_expression

__all__ = ["ExpressionError", "ParsedExpression", "parse_expression"]

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}


@dataclass(frozen=True)
class ParsedExpression:
    tree: Node
    variables: tuple[str, ...]


@lru_cache(maxsize=256)
def parse_expression(text: str) -> ParsedExpression:
    """Parse `text` as a function of one or two variables, or raise ExpressionError."""
    if len(text) > limits.MAX_LENGTH:
        template = _("The function exceeds the limit of {limit} characters at position {position}.")
        raise ExpressionError(template, limits.MAX_LENGTH, limit=limits.MAX_LENGTH)
    tokens = tokenize_expression(text)
    tree = _Parser(text, tokens).parse_tokens()
    variables = _collect_variables(text, tokens)
    if limits.estimate_hessian_size(tree) > limits.MAX_HESSIAN_SIZE:
        template = _(
            "The function at position {position} has too many factors or nested functions "
            "to differentiate."
        )
        raise ExpressionError(template, tokens[0].start)
    return ParsedExpression(tree, variables)


def _collect_variables(text: str, tokens: list[Token]) -> tuple[str, ...]:
    variables: list[str] = []
    for token in tokens:
        if token.kind == "variable" and token.value not in variables:
            if len(variables) == 2:
                template = _(
                    "“{token}” at position {position} is a third variable; use at most two."
                )
                raise ExpressionError(template, token.start, token=text[token.start : token.end])
            variables.append(token.value)
    if not variables:
        template = _("The function at position {position} is constant; use a variable such as x.")
        raise ExpressionError(template, tokens[0].start)
    return sort_variables(variables)


class _Parser:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text = text
        self._tokens = tokens
        self._index = 0
        self._depth = 0
        self._open_brackets: list[str] = []

    def parse_tokens(self) -> Node:
        tree = self._parse_sum()
        if self._token.kind != "end":
            raise self._make_unexpected_token_error()
        return tree

    @property
    def _token(self) -> Token:
        return self._tokens[self._index]

    def _accept_operator(self, *operators: str) -> str | None:
        """Consume and return the current token if it is one of `operators`."""
        if self._token.value not in operators:
            return None
        self._index += 1
        return self._tokens[self._index - 1].value

    def _parse_sum(self) -> Node:
        start = self._token.start
        terms = [self._parse_product()]
        while operator := self._accept_operator("+", "-"):
            term = self._parse_product()
            terms.append(Negation(term) if operator == "-" else term)
        return self._check_constant(Sum(tuple(terms)), start) if len(terms) > 1 else terms[0]

    def _parse_product(self) -> Node:
        start = self._token.start
        is_negative = self._parse_signs()
        factors = [self._parse_power()]
        initial_depth = self._depth
        while True:
            if self._accept_operator("/"):
                self._increase_depth()  # a/b/c nests as (a/b)/c
                numerator = self._check_constant(make_product(factors), start)
                divisor_start = self._token.start
                divisor = self._parse_signed()
                factors = [self._check_constant(Quotient(numerator, divisor), start)]
                if is_constant(divisor) and evaluate_constant(divisor) == 0:
                    template = _("The divisor at position {position} is zero.")
                    raise ExpressionError(template, divisor_start)
            elif self._accept_operator("*"):
                factors.append(self._parse_signed())
            elif self._is_implicit_factor():
                factors.append(self._parse_power())
            else:
                break
        self._depth = initial_depth
        product = self._check_constant(make_product(factors), start)
        return Negation(product) if is_negative else product

    def _is_implicit_factor(self) -> bool:
        token = self._token
        if token.kind == "number":  # (x + 1)2 is a product, but "x 2" and "1 000" are errors
            return self._tokens[self._index - 1].value in _CLOSING_BRACKETS.values()
        if token.value == "|":
            return self._open_brackets[-1:] != ["|"]
        return token.kind in ("variable", "constant", "function") or token.value in tuple("([{√")

    def _parse_signs(self) -> bool:
        """Consume unary signs, and return whether their product is negative."""
        is_negative = False
        while operator := self._accept_operator("+", "-"):
            is_negative ^= operator == "-"
        return is_negative

    def _parse_signed(self) -> Node:
        is_negative = self._parse_signs()
        power = self._parse_power()
        return Negation(power) if is_negative else power

    def _parse_power(self) -> Node:
        start = self._token.start
        base = self._parse_primary()
        if not self._accept_operator("^"):
            return base
        return self._check_constant(Power(base, self._parse_exponent()), start)

    def _parse_exponent(self) -> Node:
        start = self._token.start
        with self._enter_nesting_level():
            exponent = self._parse_signed()
        if is_constant(exponent) and abs(evaluate_constant(exponent)) > limits.MAX_EXPONENT:
            template = _(
                "The exponent at position {position} must be between −{limit} and {limit}."
            )
            raise ExpressionError(template, start, limit=limits.MAX_EXPONENT)
        return exponent

    def _parse_primary(self) -> Node:
        token = self._token
        if token.value in _CLOSING_BRACKETS:
            return self._parse_brackets()
        if self._accept_operator("√"):
            with self._enter_nesting_level():
                return self._check_constant(Call("sqrt", self._parse_signed()), token.start)
        if token.kind in ("operator", "end"):
            raise self._make_unexpected_token_error()
        self._index += 1
        if token.kind == "function":
            return self._parse_call(token)
        if token.kind == "number":
            return self._check_constant(Number(float(token.value)), token.start)
        return Variable(token.value) if token.kind == "variable" else Constant(token.value)

    def _parse_brackets(self) -> Node:
        opening = self._token
        with self._enter_nesting_level():
            self._index += 1
            self._open_brackets.append(opening.value)
            content = self._parse_sum()
            self._open_brackets.pop()
        if self._token.kind == "end":
            template = _("“{token}” at position {position} is not closed.")
            raise ExpressionError(template, opening.start, token=opening.value)
        if not self._accept_operator(_CLOSING_BRACKETS[opening.value]):
            raise self._make_unexpected_token_error()
        return Call("abs", content) if opening.value == "|" else content

    def _parse_call(self, function: Token) -> Node:
        exponent = self._parse_exponent() if self._accept_operator("^") else None
        if exponent is not None and is_constant(exponent) and evaluate_constant(exponent) == -1:
            template = _(
                "The exponent −1 on “{token}” at position {position} is ambiguous; "
                "write a quotient, or an inverse such as asin."
            )
            raise ExpressionError(template, function.start, token=function.value)
        if self._token.value in ("(", "[", "{"):
            argument = self._parse_brackets()
        else:
            argument = self._parse_bare_argument()
        call = self._check_constant(Call(function.value, argument), function.start)
        if exponent is None:
            return call
        return self._check_constant(Power(call, exponent), function.start)

    def _parse_bare_argument(self) -> Node:
        """Parse an argument without brackets: the 2x in sin 2x cos x, or in sin 2x (x + 1)."""
        start = self._token.start
        with self._enter_nesting_level():
            factors = [self._parse_signed()]
            while self._token.kind in ("variable", "constant"):
                factors.append(self._parse_power())
        return self._check_constant(make_product(factors), start)

    @contextmanager
    def _enter_nesting_level(self) -> Iterator[None]:
        self._increase_depth()
        yield
        self._depth -= 1

    def _increase_depth(self) -> None:
        self._depth += 1
        if self._depth > limits.MAX_DEPTH:
            template = _(
                "The function is nested more than {limit} levels deep at position {position}."
            )
            raise ExpressionError(template, self._token.start, limit=limits.MAX_DEPTH)

    def _check_constant(self, node: Node, start: int) -> Node:
        """Return `node`, unless it is a constant that is undefined or too large."""
        if not is_constant(node):
            return node
        value = evaluate_constant(node)
        if math.isnan(value):
            template = _("“{token}” at position {position} is undefined.")
        elif abs(value) > limits.MAX_MAGNITUDE:
            template = _("“{token}” at position {position} exceeds the limit of {limit} in size.")
        else:
            return node
        source = self._text[start : self._tokens[self._index - 1].end]
        limit = f"{limits.MAX_MAGNITUDE:g}".replace("+", "")
        raise ExpressionError(template, start, token=source, limit=limit)

    def _make_unexpected_token_error(self) -> ExpressionError:
        token = self._token
        if token.kind == "end":
            template = _("A number or a variable is missing at position {position}.")
        elif token.kind == "number":
            template = _("An operator is missing before “{token}” at position {position}.")
        else:
            template = _("Unexpected “{token}” at position {position}.")
        return ExpressionError(template, token.start, token=self._text[token.start : token.end])
