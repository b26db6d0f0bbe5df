"""A CostSlice as heights over a floor, cut at the level contour just above the start."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.cost_slice import Contour, CostSlice, trace_contours

_GRID_SIZE, _COARSE_GRID_SIZE = 193, 33  # the second is for costs that read many rows
_CONTOUR_HEIGHTS = np.linspace(1, 0, 7)[:-1] ** 2
_SEARCH_FACTORS = 1, 4, 16, 48  # multiples of `view_range` in which the cut contour is sought
_MAX_AXIS_RATIO = 12  # a thinner bowl is shown as a valley that is cut by the box


@dataclass(frozen=True)
class HeightField:
    """Height 0 is the lowest cost, and height 1 is the cut. `start` is a slice point."""

    cost_slice: CostSlice
    view_range: tuple[tuple[float, float], ...]  # (low, high) per axis, around the paths
    start: tuple[float, ...]

    def to_heights(self, costs: Array) -> Array:
        min_cost, max_cost = self.cost_range
        with np.errstate(all="ignore"):
            return np.nan_to_num((costs - min_cost) / (max_cost - min_cost), nan=1e6).clip(
                -1e6, 1e6
            )

    def to_box(self, slice_points: Array, heights: ArrayLike) -> Array:
        """Return points (..., 3), whose x and y span −½ to ½ across `floor_range`."""
        points = np.empty((*slice_points.shape[:-1], 3))
        with np.errstate(all="ignore"):
            offsets = slice_points - self.floor_range.mean(axis=1)
            points[..., :2] = (offsets / np.ptp(self.floor_range, axis=1)).clip(-1e6, 1e6)
        points[..., 2] = heights
        return points

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The costs at heights 0 and 1. A start near the optimum still gets a visible bowl."""
        cost_slice = self.cost_slice
        if cost_slice.problem.objective.has_local_optima:
            return self._compute_quantile_cost_range()
        costs = self._sample_costs(np.array(self.view_range), 9)
        costs = costs[np.isfinite(costs)]
        min_cost = float(costs.min(initial=float(cost_slice.compute_costs(self._center))))
        start_cost = float(cost_slice.compute_costs(np.array(self.start)))
        low_quantile = float(np.quantile(costs, 0.2)) if len(costs) else min_cost
        depth = max(1.15 * (start_cost - min_cost), low_quantile - min_cost, 1e-12 * abs(min_cost))
        return min_cost, min_cost + (depth or 1.0)

    @cached_property
    def floor_range(self) -> Array:
        """(low, high) per axis: around the cut contour if it is closed, else around the paths."""
        view_range, center = np.array(self.view_range), self._center[:, None]
        if self.cost_slice.problem.objective.has_local_optima:
            return view_range
        radii = np.abs(view_range - center).max(axis=1, keepdims=True) * np.array([-1, 1])
        lower_bounds = self.cost_slice.project_points(self.cost_slice.problem.get_bounds().T)[0]

        def expand_range(factor: float) -> Array:
            limits = center + factor * radii
            limits[:, 0] = np.maximum(limits[:, 0], (view_range[:, 0] + 3 * lower_bounds) / 4)
            return np.asarray(limits)

        for limits in map(expand_range, _SEARCH_FACTORS):
            contours = self.cost_slice.compute_contours(limits, self.cost_range[1:])
            lines = contours[0].lines if contours else []
            if lines and all((line[0] == line[-1]).all() for line in lines):
                points = np.concatenate(lines)
                spans = np.ptp(points, axis=0)
                if self.cost_slice.compute_principal_axes(spans)[1] <= _MAX_AXIS_RATIO:
                    return np.array([points.min(0) - 0.05 * spans, points.max(0) + 0.05 * spans]).T
                break
        return expand_range(1)

    @cached_property
    def principal_axes(self) -> tuple[Array, float]:
        """`CostSlice.compute_principal_axes` on the floor."""
        return self.cost_slice.compute_principal_axes(np.ptp(self.floor_range, axis=1))

    @cached_property
    def heights(self) -> Array:
        """A square grid over `floor_range`, indexed by [y, x]; NaN outside the cost's domain."""
        if self.cost_slice.problem.objective.rows_per_evaluation <= 4:
            costs = self._sample_costs(self.floor_range, _GRID_SIZE)
            return np.where(np.isnan(costs), np.nan, self.to_heights(costs))
        heights = self.to_heights(self._sample_costs(self.floor_range, _COARSE_GRID_SIZE))
        matrix = _create_cubic_upsampler(_COARSE_GRID_SIZE, _GRID_SIZE)
        return np.asarray(matrix @ heights @ matrix.T)

    @cached_property
    def contours(self) -> list[Contour]:
        """Contours within `floor_range`, from the cut downward."""
        min_cost, max_cost = self.cost_range
        levels = min_cost + (max_cost - min_cost) * _CONTOUR_HEIGHTS
        x, y = (np.linspace(low, high, _GRID_SIZE) for low, high in self.floor_range)
        costs = min_cost + (max_cost - min_cost) * self.heights
        return trace_contours(x, y, costs, min_cost, [(level, "") for level in levels.tolist()])

    @property
    def _center(self) -> Array:
        return self.cost_slice.project_points(np.array(self.cost_slice.anchor))

    def _compute_quantile_cost_range(self) -> tuple[float, float]:
        """Return the costs in view, except that steep outer walls are cut so that wells show."""
        costs = self._sample_costs(np.array(self.view_range), 65)
        costs = costs[np.abs(costs) < 1e290]
        low, median, high = np.quantile(costs, [0, 0.5, 1]).tolist() if len(costs) else (0, 0, 0)
        if high - low > 4 * (median - low) > 0:
            high = float(np.quantile(costs, 0.75))
        return low, low + 1.001 * max(high - low, 1e-12 * abs(low), 1e-290)

    def _sample_costs(self, limits: Array, size: int) -> Array:
        x, y = (np.linspace(low, high, size) for low, high in limits)
        return self.cost_slice.compute_costs(np.stack(np.meshgrid(x, y), axis=-1))


def _create_cubic_upsampler(input_size: int, output_size: int) -> Array:
    """Return the matrix (output_size, input_size) of four-point Lagrange interpolation."""
    positions = np.linspace(0, input_size - 1, output_size)
    first_nodes = (np.floor(positions) - 1).clip(0, input_size - 4).astype(np.intp)
    weights = np.vander(positions - first_nodes, 4) @ np.linalg.inv(np.vander(np.arange(4.0), 4))
    matrix = np.zeros((output_size, input_size))
    np.put_along_axis(matrix, first_nodes[:, None] + np.arange(4), weights, axis=1)
    return matrix
