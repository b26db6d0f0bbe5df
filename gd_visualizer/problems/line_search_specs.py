"""The name and script code of each line search."""

from dataclasses import dataclass

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.optimization import line_search
from gd_visualizer.maths.optimization.line_search import LineSearch


@dataclass(frozen=True)
class LineSearchSpec:
    """A line search with its name and code.

    Attributes:
        code: The end of the script's `search_line`, which returns the rate for `theta` − α·`d`.
            It can use `alpha` (the first rate to try), `compute_cost`, `compute_gradient`, and
            `cost`, `slope` and `tolerance` as in SearchLine.
        quadratic_code: If not empty, the rate on a quadratic cost, from `g`, `H` and `step`.
    """

    line_search: LineSearch
    name: str
    code: str
    quadratic_code: str = ""


_BACKTRACKING_CODE = """\
while (theta - alpha * d != theta).any():
    change = compute_cost(theta - alpha * d) - cost
    if not np.isfinite(change):
        pass  # outside the domain
    elif alpha * slope > tolerance:
        if change <= -1e-4 * alpha * slope:  # Armijo's condition
            return alpha
    elif change <= tolerance:  # rounding error: test the slope
        if compute_gradient(theta - alpha * d) @ d >= (2e-4 - 1) * slope:
            return alpha
    alpha /= 2
return 0.0"""

_EXACT_CODE = """\
low, high, previous_alpha, previous_slope = 0.0, np.inf, 0.0, slope
for iteration in range(200):
    new_slope = np.nan
    if -np.inf < compute_cost(theta - alpha * d) <= cost + tolerance:
        new_slope = compute_gradient(theta - alpha * d) @ d
    if abs(new_slope) <= 1e-10 * slope:
        return alpha
    low, high = (alpha, high) if new_slope > 0 else (low, alpha)
    if low >= (1 - 1e-12) * high:
        break
    secant = alpha + new_slope * (alpha - previous_alpha) / (previous_slope - new_slope)
    previous_alpha, previous_slope = alpha, new_slope
    if high == np.inf:
        alpha = 2 * low  # no minimum is bracketed yet
    elif low < secant < high and iteration < 20:
        alpha = secant
    else:
        alpha = (low + high) / 2
return low"""

# The key is the value of --line-search and of the lesson file's `line_search`.
LINE_SEARCH_SPECS = {
    "backtracking": LineSearchSpec(
        line_search.BACKTRACKING, N_("Backtracking"), _BACKTRACKING_CODE
    ),
    "exact": LineSearchSpec(
        line_search.EXACT,
        N_("Exact line search"),
        _EXACT_CODE,
        "g @ step / (step @ H @ step) if min(g @ step, step @ H @ step) > 0 else 0.0",
    ),
}


def get_line_search_key(search: LineSearch) -> str:
    return next(key for key, spec in LINE_SEARCH_SPECS.items() if spec.line_search is search)
