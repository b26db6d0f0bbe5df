"""The limits that bound the time to parse and differentiate an expression."""

from gd_visualizer.maths.expressions.syntax_tree import (
    Call,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    get_children,
    is_constant,
)

MAX_LENGTH = 300
MAX_DEPTH = 16
MAX_MAGNITUDE = 1e100
MAX_EXPONENT = 1000
MAX_HESSIAN_SIZE = 6000

# The node counts of an expression, its first derivative and its second derivative.
type _Sizes = tuple[int, int, int]


def estimate_hessian_size(tree: Node) -> int:
    """Estimate the node count of a second derivative of `tree`, without simplification."""
    return _estimate_sizes(tree)[2]


def _estimate_sizes(node: Node) -> _Sizes:
    sizes = [_estimate_sizes(child) for child in get_children(node)]
    if is_constant(node):
        return 1 + sum(size[0] for size in sizes), 0, 0
    match node:
        case Variable():
            return 1, 1, 0
        case Negation() | Sum():
            value_size, first_size, second_size = map(sum, zip(*sizes, strict=True))
            return value_size + 1, first_size, second_size
        case Product():
            return _apply_product_rule(sizes)
        case Quotient():
            return _apply_product_rule([sizes[0], _apply_chain_rule(sizes[1])])
        case Power(_, exponent) if is_constant(exponent):
            return _apply_chain_rule((sizes[0][0] + sizes[1][0], *sizes[0][1:]))
        case Power():  # u^v = exp(v ln u)
            return _apply_chain_rule(_apply_product_rule([_apply_chain_rule(sizes[0]), sizes[1]]))
        case _:
            assert isinstance(node, Call)
            return _apply_chain_rule(sizes[0])


def _apply_chain_rule(sizes: _Sizes) -> _Sizes:
    """f(u)′ = f′(u) u′ and f(u)″ = f″(u) u′ u′ + f′(u) u″."""
    u, du, ddu = sizes
    return (u + 1, u + du + 2, 2 * u + 2 * du + ddu + 4) if du else (u + 1, 0, 0)


def _apply_product_rule(factor_sizes: list[_Sizes]) -> _Sizes:
    """Each term of a derivative differentiates one or two factors and repeats the others."""
    value_size = 1 + sum(size[0] for size in factor_sizes)
    variable_sizes = [size for size in factor_sizes if size[1]]
    first_size = sum(value_size - u + du for u, du, _ in variable_sizes)
    second_size = sum(value_size - u + ddu for u, _, ddu in variable_sizes if ddu)
    return value_size, first_size, second_size + (len(variable_sizes) - 1) * first_size
