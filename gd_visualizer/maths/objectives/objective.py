"""The interface between a cost function and the optimizers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]
type ScalarGradient = Callable[..., Sequence[float]]  # takes each parameter as a float

# Above this row count, a gradient is computed from precomputed sums where that is possible.
MAX_SUMMED_ROWS = 1000


class Objective(ABC):
    """A cost function of n parameters θ.

    `theta` and `start` have shape (n,), and `thetas` (..., n). `points` (..., n) are in axis
    coordinates, in which the cost surface is plotted and the user gives a starting point.
    """

    row_count: int  # m
    parameter_count: int  # n
    optimum: Array | None  # the minimizer (n,); None if the cost has no minimum
    flat_direction_count = 0  # the number of independent directions in which the cost is constant
    is_quadratic = False
    # The cost's term Σ λⱼ|θⱼ|, as λ (n,). It has no gradient at 0, so `compute_gradient` omits it.
    l1_strengths: Array | None = None
    is_piecewise_quadratic = False  # quadratic, apart from the term of `l1_strengths`
    has_unique_optimum = True  # false if equally good optima can lie outside the flat directions
    has_local_optima = False  # `optimum` is unknown, and any critical point ends a descent
    cost_scale = np.inf  # the size of a typical cost, against which a cost near 0 is measured
    rows_per_evaluation = 1  # the number of rows that one evaluation of the cost reads

    @abstractmethod
    def compute_cost(self, thetas: Array) -> Array:
        """Return the cost (...) of each θ in `thetas`."""

    @abstractmethod
    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        """Return the gradient (n,), or its unbiased estimate from the row indices `batch`."""

    @abstractmethod
    def compute_hessian(self, theta: Array) -> Array:
        """Return the Hessian (n, n), or the approximation that Newton's method uses."""

    @abstractmethod
    def compute_max_curvature(self, start: Array, batch_size: int | None = None) -> float:
        """Return the largest Hessian eigenvalue λmax expected in a descent from `start`.

        With `batch_size`, it includes a margin for the variation between mini-batches.
        """

    @abstractmethod
    def compute_distance_to_optimum(self, thetas: Array) -> Array:
        """Return each θ's distance from the optimum, relative to the data's scale.

        `thetas` has shape (n,) or (k, n).
        """

    @abstractmethod
    def convert_to_data_units(self, thetas: Array) -> Array:
        """Return the parameters (..., n) in data units."""

    @cached_property
    def min_cost(self) -> float | None:
        return None if self.optimum is None else float(self.compute_cost(self.optimum))

    def get_scalar_gradient(self) -> ScalarGradient:
        """Return `compute_gradient` as a function of n floats. Override it to avoid conversions."""
        return lambda *theta: self.compute_gradient(np.array(theta)).tolist()

    def with_script_arithmetic(self) -> Self:
        """Return an objective whose gradient rounds exactly as that of the generated script."""
        return self

    def with_descent_hessian(self) -> Self:
        """Return an objective whose Hessian is positive, so that Newton's method avoids saddles."""
        return self

    def compute_min_curvature(self, start: Array) -> float:
        """Return the smallest nonzero Hessian eigenvalue λmin, which sets the convergence rate.

        It is evaluated at `optimum`, or at `start` if `optimum` is None.
        """
        eigenvalues = np.linalg.eigvalsh(
            self.compute_hessian(start if self.optimum is None else self.optimum)
        )
        if self.flat_direction_count == self.parameter_count:
            return 1.0
        # An eigenvalue below 1e-16 · λmax is rounding error.
        return float(max(eigenvalues[self.flat_direction_count], eigenvalues[-1] * 1e-16, 1e-300))

    def compute_batch_terms(
        self, theta: Array, row_indices: Indices, batch_offsets: Indices
    ) -> tuple[Array, Array]:
        """Return the Hessians (n, n, k) and gradients (n, k) of k batches at `theta`.

        The cost must be quadratic. Batch j is `row_indices[batch_offsets[j]:batch_offsets[j + 1]]`.
        Override this to vectorize it.
        """
        # θ + each unit vector, then θ. The gradient is affine, so its differences give the Hessian.
        probe_points = theta + np.eye(self.parameter_count + 1, self.parameter_count)
        batches = np.split(row_indices, batch_offsets[1:-1])
        gradients = np.array(
            [[self.compute_gradient(point, batch) for point in probe_points] for batch in batches]
        ).T
        return gradients[:, :-1] - gradients[:, -1:], gradients[:, -1]

    def find_nearest_optimum(self, start: Array) -> Array | None:
        """Return the minimizer (n,) that is closest to `start`, or None if there is none."""
        return self.optimum

    def estimate_optimum(self, start: Array) -> Array | None:
        """Return the minimizer (n,) that a descent from `start` should reach, or None."""
        return self.find_nearest_optimum(start)

    def is_unbounded_from(self, theta: Array) -> bool:
        """Return whether the cost falls without limit downhill from `theta`."""
        return False

    def to_axes(self, thetas: Array) -> Array:
        """Return `thetas` in axis coordinates (..., n)."""
        return thetas

    def from_axes(self, points: Array) -> Array:
        """Return θ (..., n) for `points`: the inverse of `to_axes`."""
        return points

    def compute_axis_gradient(self, theta: Array) -> Array:
        """Return the gradient (n,) at `theta` with respect to the axis coordinates."""
        return self.compute_gradient(theta)

    def compute_plot_costs(self, points: Array) -> Array:
        """Return the cost (...) at `points` for plotting. It may be an approximation."""
        return self.compute_cost(self.from_axes(points))
