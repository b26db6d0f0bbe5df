"""Compiles a typed function to its values, exact derivatives, TeX and numpy source."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_visualizer.maths.expressions.code_printer import format_code, format_undefined_conditions
from gd_visualizer.maths.expressions.names import (
    CONSTANTS,
    FUNCTIONS,
    format_variable_code,
    format_variable_tex,
)
from gd_visualizer.maths.expressions.parser import ParsedExpression, parse_expression
from gd_visualizer.maths.expressions.syntax_tree import Node
from gd_visualizer.maths.expressions.tex_printer import format_tex

_SCALAR_GRADIENT_TEMPLATE = """
def function({parameters}):
    try:
        return undefined if {is_undefined} else ({components},)
    except errors:
        return undefined
"""
_SCALAR_NAMESPACE = {
    **{name: spec.compute_value for name, spec in FUNCTIONS.items()},
    **CONSTANTS,
    "pow": math.pow,
    "nan": math.nan,
    "inf": math.inf,
    "errors": (ArithmeticError, ValueError),
}


class CompiledFunction:
    """A function of n variables. Results are NaN outside its domain, and inf on overflow.

    `compute_scalar_gradient` takes n Python floats, and also returns NaNs on overflow. It is a
    generated function, since a method would add a call to each step of a descent.
    """

    def __init__(
        self, expression: ParsedExpression, gradient: list[Node], hessian: list[list[Node]]
    ) -> None:
        self.variables = expression.variables
        self.variable_tex = [format_variable_tex(name) for name in self.variables]
        self.value_tex = format_tex(expression.tree)
        self.gradient_tex = [format_tex(component) for component in gradient]
        self.variable_codes = [format_variable_code(name) for name in self.variables]
        self.value_code = format_code(expression.tree)
        self.gradient_code = [format_code(component) for component in gradient]
        self.hessian_code = [[format_code(entry) for entry in row] for row in hessian]
        self.compute_scalar_gradient = self._compile_scalar_gradient(expression.tree, gradient)
        self._value_function = self._compile_codes([self.value_code])
        self._gradient_function = self._compile_codes(self.gradient_code)
        self._hessian_function = self._compile_codes([c for row in self.hessian_code for c in row])
        self._condition_function = self._compile_codes(format_undefined_conditions(expression.tree))

    def compute_values(self, points: ArrayLike) -> NDArray[np.float64]:
        """Return the values at `points` (..., n), with shape (...)."""
        return self._evaluate_components(self._value_function, points)[..., 0]

    def compute_gradients(self, points: ArrayLike) -> NDArray[np.float64]:
        """Return the gradients at `points` (..., n), with shape (..., n)."""
        return self._evaluate_components(self._gradient_function, points)

    def compute_hessians(self, points: ArrayLike) -> NDArray[np.float64]:
        """Return the Hessians at `points` (..., n), with shape (..., n, n)."""
        entries = self._evaluate_components(self._hessian_function, points)
        return entries.reshape(*entries.shape[:-1], len(self.variables), len(self.variables))

    def _evaluate_components(
        self, function: Callable[..., Sequence[Any]], points: ArrayLike
    ) -> NDArray[np.float64]:
        points = np.asarray(points, dtype=np.float64)
        coordinates = [points[..., index] for index in range(len(self.variables))]
        with np.errstate(all="ignore"):
            components = function(*coordinates)
            result = np.empty((*points.shape[:-1], len(components)))
            for index, component in enumerate(components):
                result[..., index] = component
            is_nan = np.isnan(result)
            if is_nan.any():
                # Inside the domain, only overflow (inf − inf) makes the value non-finite.
                has_overflow = ~np.isfinite(self._value_function(*coordinates)[0])
                result[is_nan & has_overflow[..., None]] = np.inf
                result[np.isnan(points).any(axis=-1)] = np.nan
            for is_undefined in self._condition_function(*coordinates):
                np.copyto(result, np.nan, where=np.asarray(is_undefined)[..., None])
        return result

    def _compile_codes(self, codes: list[str]) -> Callable[..., Sequence[Any]]:
        source = f"def function({', '.join(self.variable_codes)}): return [{', '.join(codes)}]"
        return _define_function(source, {"np": np, "abs": np.abs})

    def _compile_scalar_gradient(
        self, tree: Node, gradient: list[Node]
    ) -> Callable[..., Sequence[float]]:
        source = _SCALAR_GRADIENT_TEMPLATE.format(
            parameters=", ".join(self.variable_codes),
            is_undefined=" or ".join(format_undefined_conditions(tree, is_scalar=True)) or "False",
            components=", ".join(format_code(node, is_scalar=True) for node in gradient),
        )
        undefined = (math.nan,) * len(gradient)
        return _define_function(source, {**_SCALAR_NAMESPACE, "undefined": undefined})


def _define_function(source: str, names: dict[str, Any]) -> Callable[..., Sequence[Any]]:
    """Execute `source`, which is printed from a whitelisted tree and contains no typed text."""
    namespace: dict[str, Any] = {"__builtins__": {}, **names}
    exec(source, namespace)
    function: Callable[..., Sequence[Any]] = namespace["function"]
    return function


@lru_cache(maxsize=64)
def compile_expression(text: str) -> CompiledFunction:
    """Compile `text`, or raise ExpressionError. The first call imports sympy, which is slow."""
    expression = parse_expression(text)

    from gd_visualizer.maths.expressions.derivatives import differentiate_tree

    return CompiledFunction(expression, *differentiate_tree(expression.tree, expression.variables))
