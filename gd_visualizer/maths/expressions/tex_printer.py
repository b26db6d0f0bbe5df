"""Prints a syntax tree as TeX, keeping the order of its terms and factors."""

import math
import re

from gd_visualizer.maths.expressions.names import FUNCTIONS, format_variable_tex
from gd_visualizer.maths.expressions.syntax_tree import (
    Call,
    Constant,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    get_children,
)

_SELF_DELIMITING_FUNCTIONS = ("sqrt", "abs")
_ELLIPSIS = Constant(r"\cdots")
_MAX_LAYOUT_COST = 4000  # about one second in ziamath
_TEX_TOKEN_PATTERN = re.compile(r"\\[a-z]+|\S")


def format_tex(tree: Node) -> str:
    """Return the TeX of `tree`, eliding its deepest levels if they are too slow to typeset."""
    tex = _format_node(tree)
    max_depth = _compute_depth(tree)
    while _estimate_layout_cost(tex) > _MAX_LAYOUT_COST:
        max_depth -= 1
        tex = _format_node(_truncate_tree(tree, max_depth))
    return tex


def _estimate_layout_cost(tex: str) -> int:
    """Count the tokens of `tex`, doubled for each enclosing group, as ziamath's layout time is."""
    cost = depth = 0
    for token in _TEX_TOKEN_PATTERN.findall(tex):
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        cost += 1 << depth
    return cost


def _compute_depth(node: Node) -> int:
    return max((1 + _compute_depth(child) for child in get_children(node)), default=0)


def _truncate_tree(node: Node, max_depth: int) -> Node:
    """Replace each operation `max_depth` levels below `node` by an ellipsis."""
    if max_depth == 0 and get_children(node):
        return _ELLIPSIS
    children = tuple(_truncate_tree(child, max_depth - 1) for child in get_children(node))
    match node:
        case Sum() | Product():
            return type(node)(children)
        case Negation() | Quotient() | Power():
            return type(node)(*children)
        case Call(function_name):
            return Call(function_name, children[0])
        case _:
            return node


def _format_node(node: Node) -> str:
    match node:
        case Number(value):
            return _format_number(value)
        case Constant(name):
            return r"\pi" if name == "pi" else name
        case Variable(name):
            return format_variable_tex(name)
        case Negation(operand):
            return "-" + _format_operand(operand, Sum, Negation)
        case Sum(terms):
            return _format_operand(terms[0], Sum) + "".join(
                f" - {_format_operand(term.operand, Sum, Negation)}"
                if isinstance(term, Negation)
                else f" + {_format_operand(term, Sum)}"
                for term in terms[1:]
            )
        case Product(factors):
            return _format_product(factors)
        case Quotient(numerator, denominator):
            return rf"\frac{{{_format_node(numerator)}}}{{{_format_node(denominator)}}}"
        case Power(base, exponent):
            return _format_power(base, exponent)
        case Call(name, argument):
            tex = _format_node(argument)
            is_delimited = name in _SELF_DELIMITING_FUNCTIONS
            return FUNCTIONS[name].tex.format(tex if is_delimited else _add_parentheses(tex))


def _format_number(value: float) -> str:
    if not math.isfinite(value):
        return r"\infty" if math.isinf(value) else "?"
    mantissa, _, exponent = f"{value:.12g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _format_operand(node: Node, *bracketed_types: type) -> str:
    tex = _format_node(node)
    return _add_parentheses(tex) if isinstance(node, bracketed_types) else tex


def _add_parentheses(tex: str) -> str:
    return rf"\left({tex}\right)"


def _format_product(factors: tuple[Node, ...]) -> str:
    result = _format_operand(factors[0], Sum, Negation)
    for factor in factors[1:]:
        tex = _format_operand(factor, Sum, Negation)
        # Without a dot, 2·3 would read as 23, and 2·½ as a mixed number.
        if tex[0].isdigit() or tex.startswith(r"\frac"):
            result += rf" \cdot {tex}"
        else:
            result += f" {tex}"
    return result


def _format_power(base: Node, exponent: Node) -> str:
    base_tex, exponent_tex = _format_node(base), _format_node(exponent)
    is_atomic = isinstance(base, Variable | Constant | Number) and r"\times" not in base_tex
    if isinstance(base, Call) and base.function_name == "abs":
        is_atomic = True
    return f"{base_tex if is_atomic else _add_parentheses(base_tex)}^{{{exponent_tex}}}"
