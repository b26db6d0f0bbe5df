"""Prints a syntax tree, and the conditions under which it is undefined, as Python source."""

import math

from gd_visualizer.maths.expressions.names import FUNCTIONS, format_variable_code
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
    is_constant,
    iterate_nodes,
)


def format_code(node: Node, is_scalar: bool = False) -> str:
    """Return source for `node` that uses `np.`, or unqualified `math` names if `is_scalar`."""
    prefix = "" if is_scalar else "np."

    def format_operand(operand: Node, *bracketed_types: type) -> str:
        code = format_code(operand, is_scalar)
        return f"({code})" if isinstance(operand, bracketed_types) else code

    match node:
        case Number(value):
            # Always a float, since numpy rejects integers beyond 64 bits.
            return repr(value) if math.isfinite(value) else f"{prefix}{value}"
        case Constant(name):
            return prefix + name
        case Variable(name):
            return format_variable_code(name)
        case Negation(operand):
            return "-" + format_operand(operand, Sum, Negation)
        case Sum((first_term, *terms)):
            return format_operand(first_term, Sum) + "".join(
                f" - {format_operand(term.operand, Sum, Negation)}"
                if isinstance(term, Negation)
                else f" + {format_operand(term, Sum)}"
                for term in terms
            )
        case Product(factors):
            return " * ".join(format_operand(f, Sum, Negation, Product, Quotient) for f in factors)
        case Quotient(numerator, denominator):
            divisor = format_operand(denominator, Sum, Negation, Product, Quotient)
            return f"{format_operand(numerator, Sum)} / {divisor}"
        case Power(Constant("e"), exponent):
            return format_code(Call("exp", exponent), is_scalar)
        case Power(base, exponent):
            base_code = format_operand(base, Sum, Negation, Product, Quotient, Power)
            if isinstance(exponent, Number) and _is_small_integer(exponent.value):
                return f"{base_code}**{exponent.value:.0f}"
            # On Python floats, ** returns a complex number for a negative base.
            function_name = "pow" if is_scalar else "np.power"
            return f"{function_name}({format_operand(base)}, {format_operand(exponent)})"
        case Call(name, argument):
            function_name = name if is_scalar else prefix + FUNCTIONS[name].numpy_name
            return f"{function_name}({format_operand(argument)})"
    raise AssertionError(node)


def _is_small_integer(value: float) -> bool:
    return value.is_integer() and value < 2**31


def format_undefined_conditions(tree: Node, is_scalar: bool = False) -> list[str]:
    """Return the source of conditions, any of which puts a point outside the domain of `tree`.

    A derivative can be finite there, as 1/x is where ln(x) is undefined.
    """
    conditions = []
    for node in iterate_nodes(tree):
        match node:
            case Call(name, argument) if template := FUNCTIONS[name].undefined_condition:
                if not is_constant(argument):
                    conditions.append(template.format(format_code(argument, is_scalar)))
            case Quotient(_, denominator) if not is_constant(denominator):
                conditions.append(f"{format_code(denominator, is_scalar)} == 0")
            case Power(base, exponent) if not is_constant(base) or evaluate_constant(base) <= 0:
                base_code = format_code(base, is_scalar)
                if not is_constant(exponent):
                    exponent_code = format_code(exponent, is_scalar)
                    conditions.append(f"{base_code} < 0")
                    conditions.append(f"({base_code} == 0) & ({exponent_code} < 0)")
                    continue
                if not evaluate_constant(exponent).is_integer():
                    conditions.append(f"{base_code} < 0")
                if evaluate_constant(exponent) < 0:
                    conditions.append(f"{base_code} == 0")
    return list(dict.fromkeys(conditions))
