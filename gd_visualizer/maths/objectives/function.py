"""A typed function as an Objective. It has no data, and its optimum is not known in advance."""

from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from gd_visualizer.maths.expressions.compiled import CompiledFunction
from gd_visualizer.maths.objectives import critical_points
from gd_visualizer.maths.objectives.objective import Array, Indices, Objective, ScalarGradient


@dataclass(frozen=True, eq=False)
class DownhillPath:
    """What a careful descent from one start finds, from which the defaults are chosen."""

    minimum: Array | None  # None if it ends anywhere else
    is_unbounded: bool
    levels_off: bool  # the value approaches a limit that it never attains
    max_curvature: float
    min_curvature: float


class FunctionObjective(Objective):
    """`view_range` (n, 2) is the region of interest, which sets the scales of x and of f.

    Any critical point counts as the optimum, since a descent stops at a saddle too.
    """

    row_count, optimum = 0, None
    has_local_optima = True

    def __init__(self, function: CompiledFunction, view_range: Array) -> None:
        self.function, self.parameter_count = function, len(function.variables)
        self.scale = float(np.ptp(view_range, axis=1).min()) / 2
        self.uses_descent_hessian = False
        self._original = self  # the cache key, which `with_descent_hessian` copies share
        axes = (np.linspace(low, high, 24) for low, high in view_range)
        values = function.compute_values(np.stack(np.meshgrid(*axes), axis=-1))
        values = values[np.abs(values) < 1e150]
        self.cost_scale = float(np.ptp(np.quantile(values, [0, 0.9]))) if len(values) else 0.0
        self.cost_scale = self.cost_scale or 1.0

    def with_descent_hessian(self) -> Self:
        objective = copy(self)
        objective.uses_descent_hessian = True
        return objective

    def compute_cost(self, thetas: Array) -> Array:
        return self.function.compute_values(thetas)

    def compute_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return np.array(self.function.compute_scalar_gradient(*theta.tolist()), dtype=np.float64)

    def get_scalar_gradient(self) -> ScalarGradient:
        return self.function.compute_scalar_gradient

    def compute_hessian(self, theta: Array) -> Array:
        """Return H, or |H| after `with_descent_hessian`. `theta` may have shape (..., n)."""
        hessian = self.function.compute_hessians(theta)
        if not (self.uses_descent_hessian and np.isfinite(hessian).all()):
            return hessian
        eigenvalues, eigenvectors = np.linalg.eigh(hessian)
        eigenvalues = np.where(eigenvalues == 0, 1, np.abs(eigenvalues))
        return np.asarray((eigenvectors * eigenvalues[..., None, :]) @ eigenvectors.mT)

    def compute_max_curvature(self, start: Array, batch_size: int | None = None) -> float:
        return self.trace_downhill(start).max_curvature

    def compute_min_curvature(self, start: Array) -> float:
        return self.trace_downhill(start).min_curvature

    def estimate_optimum(self, start: Array) -> Array | None:
        return self.trace_downhill(start).minimum

    def is_unbounded_from(self, theta: Array) -> bool:
        return self.trace_downhill(theta).is_unbounded

    def compute_distance_to_optimum(self, thetas: Array) -> Array:
        """Return the length of Newton's step, which estimates the distance to a critical point."""
        if thetas.size == self.parameter_count:  # every run of a race checks the same start
            distance = _compute_point_distance(self._original, tuple(thetas.ravel().tolist()))
            return np.full(thetas.shape[:-1], distance)
        return self.compute_distances(thetas)

    def compute_distances(self, thetas: Array) -> Array:
        """`compute_distance_to_optimum` without its cache."""
        points, function = thetas.reshape(-1, self.parameter_count), self.function
        gradients, hessians = function.compute_gradients(points), function.compute_hessians(points)
        with np.errstate(all="ignore"):
            # A lower bound, which spares most points the eigendecomposition.
            slopes = np.abs(gradients).max(axis=1)
            distances = slopes / (2 * np.abs(hessians).max(axis=(1, 2)) + 1e-300) / self.scale
        if (is_near := distances < 1e-3).any():
            steps = critical_points.compute_newton_steps(
                gradients[is_near], hessians[is_near], True
            )
            distances[is_near] = np.abs(steps).max(axis=1) / self.scale
        if self._is_at_kink(points[-1:]):
            distances[-1] = 0
        return np.nan_to_num(distances, nan=np.inf).reshape(thetas.shape[:-1])

    def convert_to_data_units(self, thetas: Array) -> Array:
        return thetas

    def trace_downhill(self, start: Array) -> DownhillPath:
        return _trace_downhill(self._original, tuple(start.tolist()))

    def _is_at_kink(self, points: Array) -> bool:
        """Return whether `points` (1, n) is a minimum without a derivative, like that of |x|."""
        radius = 1e-8 * self.scale
        rises = critical_points.probe_function(self.function, points, radius)
        is_steep = rises.max() > 1e-3 * self.cost_scale * radius / self.scale
        return bool(is_steep and rises.min() >= 0)


@lru_cache(maxsize=16)
def _compute_point_distance(objective: FunctionObjective, point: tuple[float, ...]) -> float:
    return float(objective.compute_distances(np.array(point)))


@lru_cache(maxsize=16)
def _trace_downhill(objective: FunctionObjective, start: tuple[float, ...]) -> DownhillPath:
    function, scale = objective.function, objective.scale
    points = np.concatenate(critical_points.trace_downhill(function, np.array([start]), scale))
    values, distances = function.compute_values(points), np.abs(points - start).max(axis=1)
    has_escaped = distances[-1] >= critical_points.ESCAPE_RADIUS * scale
    # Far from the start, a function with a lower bound has stopped falling.
    late_drop = values[distances < 1e-3 * critical_points.ESCAPE_RADIUS * scale][-1] - values[-1]
    is_unbounded = values[0] - values[-1] > 1e6 * max(objective.cost_scale, abs(values[0])) or (
        has_escaped and late_drop > 1e-3 * objective.cost_scale
    )
    # Rounding error stops the descent well short of a flat minimum, such as that of 1 + x⁴.
    rises = critical_points.probe_function(function, points[-1:], 1e-2 * scale)
    is_stationary = objective.compute_distance_to_optimum(points[-1]) < 1e-3
    is_minimum = bool(is_stationary and -1e-9 * rises.max() <= rises.min() and rises.max() > 0)
    if not is_minimum:
        points = points[:3]  # further on, the curvature may grow without limit
    curvatures = np.abs(np.linalg.eigvalsh(np.nan_to_num(function.compute_hessians(points))))
    slopes = np.abs(np.nan_to_num(function.compute_gradients(points)))
    # Where the function is nearly linear, the slope limits a step to a fraction of the view.
    max_curvature = float(np.clip(max(curvatures.max(), slopes.max() * 2 / scale), 1e-200, 1e200))
    if max_curvature < 1e-12 * objective.cost_scale / scale**2:
        max_curvature = objective.cost_scale / scale**2
    min_curvature = float(np.clip(curvatures[-1].min(), 1e-4 * max_curvature, max_curvature))
    return DownhillPath(
        points[-1] if is_minimum else None,
        bool(is_unbounded and not is_minimum),
        bool(distances[-1] > 3 * scale and not (is_unbounded or is_minimum)),
        max_curvature,
        min_curvature if is_minimum else max_curvature,
    )
