"""The likelihood-ratio interval: every value whose ℓ is within a given drop of the maximum."""

from collections.abc import Callable
from math import inf, isfinite, sqrt

type Interval = tuple[float, float]

_MAX_ITERATIONS = 200
_TOLERANCE = 1e-9  # on √(ℓmax − ℓ)


def find_interval(
    compute_drop: Callable[[float], float],
    max_drop: float,
    estimate: float,
    scale: float,
    bounds: Interval = (-inf, inf),
) -> Interval:
    """Return the interval around `estimate` in which `compute_drop` is at most `max_drop`.

    `compute_drop` returns ℓmax − ℓ(value), which must rise on either side of `estimate`. It is
    called only strictly within `bounds`. `scale` is a first guess of the half-width.
    """

    def compute_excess(value: float) -> float:
        # The square root is nearly linear in the value, so that interpolation converges quickly.
        drop = compute_drop(value)
        return sqrt(max(drop, 0)) - sqrt(max_drop) if isfinite(drop) else inf

    low, high = (
        _find_endpoint(compute_excess, (estimate, -sqrt(max_drop)), step, bound)
        for step, bound in zip((-scale, scale), bounds, strict=True)
    )
    return low, high


def _find_endpoint(
    compute_excess: Callable[[float], float], start: tuple[float, float], step: float, bound: float
) -> float:
    """Return the root between `start`, a (value, excess), and `bound`; `bound` if there is none."""
    inner, inner_excess = start
    for _ in range(_MAX_ITERATIONS):
        outer = inner + step if abs(step) < abs(bound - inner) else (inner + bound) / 2
        if outer == bound:
            break
        if (outer_excess := compute_excess(outer)) > 0:
            return _find_root(compute_excess, (inner, inner_excess), (outer, outer_excess))
        inner, inner_excess, step = outer, outer_excess, 2 * step
    return bound


def _find_root(
    compute_excess: Callable[[float], float], inner: tuple[float, float], outer: tuple[float, float]
) -> float:
    """Return the root between two (value, excess) points, by the Illinois method."""
    (a, f_a), (b, f_b), last_sign = inner, outer, 0
    if f_b == inf and compute_excess(a + (b - a) * 1e-12) == inf:
        return a  # ℓ is discontinuous here, as at the end of a uniform distribution
    for _ in range(_MAX_ITERATIONS):
        value = a + (b - a) * (f_a / (f_a - f_b) if isfinite(f_b) else 0.5)
        if value in (a, b) or abs(excess := compute_excess(value)) < _TOLERANCE:
            break
        if excess > 0:
            b, f_b, f_a, last_sign = value, excess, f_a / 2 if last_sign > 0 else f_a, 1
        else:
            a, f_a, f_b, last_sign = value, excess, f_b / 2 if last_sign < 0 else f_b, -1
    return value
