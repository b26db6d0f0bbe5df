"""The critical values of two-sided 95% intervals."""

from functools import lru_cache
from math import cos, log, pi, sin, sqrt, tan
from statistics import NormalDist

import numpy as np

CONFIDENCE_LEVEL = 0.95
NORMAL_CRITICAL_VALUE = NormalDist().inv_cdf((1 + CONFIDENCE_LEVEL) / 2)  # 1.96
# Wilks: 2(ℓmax − ℓ(truth)) is asymptotically χ² with one degree of freedom.
CHI_SQUARED_DROP = NORMAL_CRITICAL_VALUE**2 / 2  # 1.92
# If the parameter is the end of the support, ℓmax − ℓ(truth) is exponentially distributed.
EXPONENTIAL_DROP = -log(1 - CONFIDENCE_LEVEL)  # 3.00

_MAX_SERIES_DEGREES = 500  # above this, the expansion in 1/ν is exact to 1e-13


@lru_cache(maxsize=64)
def compute_t_critical_value(degrees_of_freedom: int) -> float:
    """Return t with P(|T| ≤ t) = CONFIDENCE_LEVEL for Student's T. `degrees_of_freedom` ≥ 1."""
    if degrees_of_freedom > _MAX_SERIES_DEGREES:
        return _expand_critical_value(degrees_of_freedom)
    low, high = 0.0, pi / 2
    for _ in range(53):
        angle = (low + high) / 2
        if _compute_central_probability(angle, degrees_of_freedom) < CONFIDENCE_LEVEL:
            low = angle
        else:
            high = angle
    return sqrt(degrees_of_freedom) * tan(angle)


def _compute_central_probability(angle: float, nu: int) -> float:
    """Return P(|T| ≤ √ν tan(`angle`)): a finite series in cos(`angle`) for an integer ν."""
    if nu == 1:
        return 2 * angle / pi
    k = np.arange(2 + nu % 2, nu - 1, 2)
    series = 1 + float(np.cumprod((k - 1) / k * cos(angle) ** 2).sum())
    return 2 / pi * (angle + sin(angle) * cos(angle) * series) if nu % 2 else sin(angle) * series


def _expand_critical_value(nu: int) -> float:
    """Return the Cornish–Fisher expansion of t about the normal critical value."""
    z = NORMAL_CRITICAL_VALUE
    return (
        z
        + (z**3 + z) / (4 * nu)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * nu**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * nu**3)
        + (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / (92160 * nu**4)
    )
