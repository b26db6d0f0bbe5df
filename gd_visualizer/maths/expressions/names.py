"""The whitelist of functions, constants and variable names."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class FunctionSpec:
    """A function of one argument, which is `{0}` in `tex` and `undefined_condition`."""

    compute_value: Callable[[float], float]
    numpy_name: str
    tex: str
    undefined_condition: str | None = None


def _compute_sign(value: float) -> float:
    return 1.0 if value > 0 else -1.0 if value < 0 else value


FUNCTIONS = {
    "sin": FunctionSpec(math.sin, "sin", r"\sin{0}"),
    "cos": FunctionSpec(math.cos, "cos", r"\cos{0}"),
    "tan": FunctionSpec(math.tan, "tan", r"\tan{0}"),
    "asin": FunctionSpec(math.asin, "arcsin", r"\arcsin{0}", "abs({0}) > 1"),
    "acos": FunctionSpec(math.acos, "arccos", r"\arccos{0}", "abs({0}) > 1"),
    "atan": FunctionSpec(math.atan, "arctan", r"\arctan{0}"),
    "sinh": FunctionSpec(math.sinh, "sinh", r"\sinh{0}"),
    "cosh": FunctionSpec(math.cosh, "cosh", r"\cosh{0}"),
    "tanh": FunctionSpec(math.tanh, "tanh", r"\tanh{0}"),
    "exp": FunctionSpec(math.exp, "exp", r"\exp{0}"),
    "ln": FunctionSpec(math.log, "log", r"\ln{0}", "{0} <= 0"),
    "log": FunctionSpec(math.log, "log", r"\log{0}", "{0} <= 0"),
    "log2": FunctionSpec(math.log2, "log2", r"\log_{{2}}{0}", "{0} <= 0"),
    "log10": FunctionSpec(math.log10, "log10", r"\log_{{10}}{0}", "{0} <= 0"),
    "sqrt": FunctionSpec(math.sqrt, "sqrt", r"\sqrt{{{0}}}", "{0} < 0"),
    "abs": FunctionSpec(math.fabs, "abs", r"\left|{0}\right|"),
    "sign": FunctionSpec(_compute_sign, "sign", r"\mathrm{{sign}}{0}"),
}
FUNCTION_ALIASES = {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "log_2": "log2",
    "log_10": "log10",
    "sgn": "sign",
}
CONSTANTS = {"pi": math.pi, "e": math.e}
GREEK_LETTERS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ε",
    "eta": "η",
    "theta": "θ",
    "lambda": "λ",
    "mu": "μ",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
    "phi": "φ",
    "psi": "ψ",
    "omega": "ω",
}
_GREEK_NAMES = {letter: name for name, letter in GREEK_LETTERS.items()}
# Identifiers of the exported script that a variable could spell, and a Python keyword.
_RESERVED_IDENTIFIERS = {"g", "H", "v", "s", "t", "d", "theta", "alpha", "beta", "lambda"}


def format_variable_code(variable: str) -> str:
    """Return the ASCII identifier of `variable`, which is one letter and optional digits."""
    identifier = _GREEK_NAMES.get(variable[0], variable[0]) + variable[1:]
    return f"{identifier}_" if identifier in _RESERVED_IDENTIFIERS else identifier


def format_variable_tex(variable: str) -> str:
    """Return the TeX of `variable`, with its digits as a subscript."""
    letter, subscript = variable[0], variable[1:]
    tex = f"\\{_GREEK_NAMES[letter]}" if letter in _GREEK_NAMES else letter
    return f"{tex}_{{{subscript}}}" if subscript else tex


def sort_variables(variables: list[str]) -> tuple[str, ...]:
    """Sort `variables` alphabetically, except that a weight w or W precedes a bias b."""
    if {variable[0] for variable in variables} in ({"w", "b"}, {"W", "b"}):
        return tuple(sorted(variables, key=lambda variable: variable[0] == "b"))
    return tuple(sorted(variables, key=lambda name: (name[0].lower(), int(name[1:] or -1), name)))
