"""Differentiates a syntax tree with sympy. Importing this module imports sympy.

sympy sees only sums, products and integer powers. Every other operation is a `_RealFunction`,
because sympy's own functions rewrite their arguments over the complex numbers, and evaluate exact
constants in unbounded time.
"""

import math
from collections.abc import Callable
from typing import Any

import sympy

from gd_visualizer.maths.expressions.limits import MAX_EXPONENT
from gd_visualizer.maths.expressions.names import CONSTANTS, FUNCTIONS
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
    evaluate_constant,
    get_children,
    is_constant,
    make_product,
)

type _Expression = Any  # sympy has no type stubs

_MAX_EXACT_INTEGER = 2**53
_DERIVATIVES: dict[str, Callable[[_Expression], _Expression]] = {
    "sin": lambda u: _make_call("cos", u),
    "cos": lambda u: -_make_call("sin", u),
    "tan": lambda u: 1 + _make_call("tan", u) ** 2,
    "asin": lambda u: 1 / _make_call("sqrt", 1 - _make_power(u, sympy.Integer(2))),
    "acos": lambda u: -1 / _make_call("sqrt", 1 - _make_power(u, sympy.Integer(2))),
    "atan": lambda u: 1 / (1 + _make_power(u, sympy.Integer(2))),
    "sinh": lambda u: _make_call("cosh", u),
    "cosh": lambda u: _make_call("sinh", u),
    "tanh": lambda u: 1 - _make_call("tanh", u) ** 2,
    "exp": lambda u: _make_call("exp", u),
    "ln": lambda u: 1 / u,
    "log": lambda u: 1 / u,
    "log2": lambda u: 1 / (u * _make_call("ln", 2)),
    "log10": lambda u: 1 / (u * _make_call("ln", 10)),
    "sqrt": lambda u: 1 / (2 * _make_call("sqrt", u)),
    "abs": lambda u: _make_call("sign", u),
    "sign": lambda u: sympy.S.Zero,
}


class _RealFunction(sympy.Function):  # type: ignore[misc]
    """A function that sympy differentiates, but never evaluates or rewrites."""

    function_name: str
    is_number = False

    def fdiff(self, argindex: int = 1) -> _Expression:
        return _DERIVATIVES[self.function_name](self.args[0])


class _RealPower(_RealFunction):
    def fdiff(self, argindex: int = 1) -> _Expression:
        base, exponent = self.args
        if argindex == 1:
            return exponent * _make_power(base, exponent - 1)
        return self * _make_call("ln", base)


class _PowerOfE(_RealFunction):
    """Distinct from exp(u), so that the derivative keeps the typed notation."""

    def fdiff(self, argindex: int = 1) -> _Expression:
        return self


_FUNCTION_CLASSES = {
    name: type(f"Real_{name}", (_RealFunction,), {"function_name": name}) for name in FUNCTIONS
}


def differentiate_tree(
    tree: Node, variables: tuple[str, ...]
) -> tuple[list[Node], list[list[Node]]]:
    """Return the gradient and the Hessian of `tree` with respect to `variables`."""
    symbols = [_convert_to_sympy(Variable(name)) for name in variables]
    expression = _convert_to_sympy(tree)
    gradient = [_normalize_floats(expression.diff(symbol)) for symbol in symbols]
    converter = _TreeConverter()
    indices = range(len(symbols))
    upper_triangle = {
        (row, column): converter.convert_expression(gradient[row].diff(symbols[column]))
        for row in indices
        for column in indices[row:]
    }
    hessian = [[upper_triangle[min(i, j), max(i, j)] for j in indices] for i in indices]
    return [converter.convert_expression(component) for component in gradient], hessian


def _convert_to_sympy(node: Node) -> _Expression:
    operands = [_convert_to_sympy(child) for child in get_children(node)]
    match node:
        case Number(value):
            return _make_number(value)
        case Variable(name) | Constant(name):
            return sympy.Symbol(name, real=True)
        case Negation():
            return -operands[0]
        case Sum():
            return sympy.Add(*operands)
        case Product():
            return sympy.Mul(*operands)
        case Quotient():
            return operands[0] / operands[1]
        case Power(Constant("e")):
            return _PowerOfE(operands[1])
        case Power():
            return _make_power(*operands)
        case Call(function_name):
            return _make_call(function_name, operands[0])


def _make_number(value: float) -> _Expression:
    is_exact = value.is_integer() and abs(value) <= _MAX_EXACT_INTEGER
    return sympy.Integer(int(value)) if is_exact else sympy.Float(value)


def _normalize_floats(expression: _Expression) -> _Expression:
    """Replace integral floats by integers, so that the derivative of 0.5x² is x and not 1.0x."""
    floats = [number for number in expression.atoms(sympy.Float) if float(number).is_integer()]
    return expression.xreplace({n: _make_number(float(n)) for n in floats if float(n) != 0})


def _make_call(function_name: str, argument: _Expression) -> _Expression:
    return _FUNCTION_CLASSES[function_name](argument)


def _make_power(base: _Expression, exponent: _Expression) -> _Expression:
    exponent = _normalize_floats(exponent)
    if exponent.is_Integer and abs(exponent) <= MAX_EXPONENT:
        # sympy expands (10x)^400 to 10^400 x^400, whose coefficient overflows.
        coefficient = base.as_coeff_Mul()[0]
        parts = (coefficient.p, coefficient.q) if coefficient.is_Rational else (coefficient,)
        bit_count = max(abs(math.log2(abs(_convert_to_float(part)) or 1)) for part in parts)
        if exponent in (0, 1) or bit_count * abs(int(exponent)) <= math.log2(_MAX_EXACT_INTEGER):
            return base**exponent
    return _RealPower(base, exponent)


def _convert_to_float(number: _Expression) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf
    except TypeError:  # complex infinity, from 1/(x - x)
        return math.nan


class _TreeConverter:
    """Converts sympy expressions to syntax trees, each repeated subexpression only once."""

    def __init__(self) -> None:
        self._cache: dict[_Expression, Node] = {}

    def convert_expression(self, expression: _Expression) -> Node:
        if expression not in self._cache:
            node = self._build_node(expression)
            # In generated code, Python's float arithmetic would raise on such a constant.
            if is_constant(node) and not math.isfinite(value := evaluate_constant(node)):
                node = Negation(Number(-value)) if value < 0 else Number(value)
            self._cache[expression] = node
        return self._cache[expression]

    def _build_node(self, expression: _Expression) -> Node:
        if expression.is_Symbol:
            return (Constant if expression.name in CONSTANTS else Variable)(expression.name)
        if expression.is_Add:
            return self._build_sum(expression)
        if isinstance(expression, _RealPower):
            return Power(*map(self.convert_expression, expression.args))
        if isinstance(expression, _PowerOfE):
            return Power(Constant("e"), self.convert_expression(expression.args[0]))
        if isinstance(expression, _RealFunction):
            return Call(expression.function_name, self.convert_expression(expression.args[0]))
        if expression.is_Mul or expression.is_Pow or expression.is_Number:
            return self._build_product(expression)
        return Number(math.nan)

    def _build_sum(self, expression: _Expression) -> Node:
        terms = [self.convert_expression(term) for term in expression.args]
        terms.sort(key=lambda term: -_compute_degree(term))
        if len(terms) == 2 and isinstance(terms[0], Negation):  # 1 − x, not −x + 1
            terms.sort(key=lambda term: isinstance(term, Negation))
        return Sum(tuple(terms))

    def _build_product(self, expression: _Expression) -> Node:
        coefficient, remainder = expression.as_coeff_Mul()
        numerators: list[Node] = []
        denominators: list[Node] = []
        for factor in sympy.Mul.make_args(remainder) if remainder != 1 else ():
            base, exponent = factor.args if factor.is_Pow else (factor, 1)
            node = self.convert_expression(base)
            if abs(exponent) != 1:
                node = Power(node, Number(_convert_to_float(abs(exponent))))
                if is_constant(node) and not 0 < abs(value := evaluate_constant(node)) < math.inf:
                    node = Number(abs(value))
            (numerators if exponent > 0 else denominators).append(node)
        value = _convert_to_float(coefficient)
        is_fraction = coefficient.is_Rational and coefficient.q <= _MAX_EXACT_INTEGER
        parts = (_convert_to_float(coefficient.p), coefficient.q) if is_fraction else (value, 1)
        for factors, part in zip((numerators, denominators), parts, strict=True):
            factors.sort(key=_get_factor_rank)
            if abs(part) != 1:
                factors.insert(0, Number(abs(float(part))))
        product = make_product(numerators)
        if denominators:
            denominator = make_product(denominators)
            is_zero = is_constant(denominator) and evaluate_constant(denominator) == 0
            product = Number(math.nan) if is_zero else Quotient(product, denominator)
        return Negation(product) if value < 0 else product


def _compute_degree(node: Node) -> float:
    """Return the polynomial degree of `node`, counting a function as its argument."""
    degrees = [_compute_degree(child) for child in get_children(node)]
    match node:
        case Variable():
            return 1
        case Product():
            return sum(degrees)
        case Power(_, Number(exponent)):
            return degrees[0] * exponent
        case _:
            return max(degrees, default=0)


def _get_factor_rank(node: Node) -> tuple[int, str]:
    """Return the sort key for the conventional order of factors: 2π x y² (x + 1) sin(x)."""
    base = node.base if isinstance(node, Power) else node
    if isinstance(base, Constant | Variable):
        return int(isinstance(base, Variable)), base.name
    return 2 if isinstance(base, Sum) else 3, ""
