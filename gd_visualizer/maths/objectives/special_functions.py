"""Special functions, and arithmetic with the limits that log-densities need at a boundary."""

from math import inf, lgamma

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

# The recurrence moves the argument above 20, where the asymptotic series are exact to rounding.
_SHIFTS = np.arange(20)


def compute_xlogy(x: Array, y: Array) -> Array:
    """Return x · log y elementwise, with 0 · log 0 = 0."""
    with np.errstate(all="ignore"):
        return np.where(x == 0, 0.0, x * np.log(y))


def divide_safely(numerator: float, denominator: float) -> float:
    """Return the quotient, with 0/0 = 0 and any other division by 0 equal to ∞."""
    return 0.0 if numerator == 0 else float(numerator / denominator) if denominator else np.inf


def compute_log_factorial(x: Array) -> Array:
    unique_values, inverse_indices = np.unique(x, return_inverse=True)
    return np.array([lgamma(value + 1) for value in unique_values])[inverse_indices]


def compute_log_gamma(a: Array) -> Array:
    """Return log Γ(a) elementwise, with ∞ unless 0 < a < 1e300."""
    values = [lgamma(value) if 0 < value < 1e300 else inf for value in np.ravel(a).tolist()]
    return np.reshape(values, np.shape(a))


def compute_digamma(a: float) -> float:
    """Return ψ(a) = d log Γ(a)/da, for `a` > 0."""
    z = 1 / (np.float64(a) + 20)
    series = -np.log(z) - z / 2 - z**2 / 12 + z**4 / 120 - z**6 / 252 + z**8 / 240
    return float(series - (1 / (a + _SHIFTS)).sum())


def compute_trigamma(a: float) -> float:
    """Return ψ′(a), for `a` > 0."""
    z = 1 / (np.float64(a) + 20)
    series = z + z**2 / 2 + z**3 / 6 - z**5 / 30 + z**7 / 42 - z**9 / 30
    return float(series + (1 / (a + _SHIFTS) ** 2).sum())
