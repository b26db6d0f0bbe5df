"""The node types of an expression, and the values of constant subtrees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from gd_visualizer.maths.expressions.names import CONSTANTS, FUNCTIONS


@dataclass(frozen=True)
class Number:
    """A non-negative literal."""

    value: float


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Negation:
    operand: Node


@dataclass(frozen=True)
class Sum:
    """Two or more terms. A subtracted term is a Negation."""

    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Product:
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Quotient:
    numerator: Node
    denominator: Node


@dataclass(frozen=True)
class Power:
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Call:
    function_name: str
    argument: Node


type Node = Number | Constant | Variable | Negation | Sum | Product | Quotient | Power | Call


def get_children(node: Node) -> tuple[Node, ...]:
    match node:
        case Negation(child) | Call(_, child):
            return (child,)
        case Sum(children) | Product(children):
            return children
        case Quotient(left, right) | Power(left, right):
            return left, right
        case _:
            return ()


def iterate_nodes(node: Node) -> Iterator[Node]:
    """Yield `node` and its descendants, children first."""
    for child in get_children(node):
        yield from iterate_nodes(child)
    yield node


def is_constant(node: Node) -> bool:
    return not isinstance(node, Variable) and all(map(is_constant, get_children(node)))


def make_product(factors: list[Node]) -> Node:
    return Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else Number(1.0)


def evaluate_constant(node: Node) -> float:
    """Return the value of a `node` without variables: NaN if undefined, and inf on overflow."""
    values = [evaluate_constant(child) for child in get_children(node)]
    try:
        match node:
            case Number(value):
                return value
            case Constant(name):
                return CONSTANTS[name]
            case Negation():
                return -values[0]
            case Sum():
                return sum(values)
            case Product():
                return math.prod(values)
            case Quotient():
                return values[0] / values[1]
            case Power():
                return math.pow(*values)
            case Call(function_name):
                return FUNCTIONS[function_name].compute_value(values[0])
            case Variable():
                return math.nan
    except OverflowError:
        return math.inf
    except ValueError, ZeroDivisionError:
        return math.nan
