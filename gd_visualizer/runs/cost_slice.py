"""The cost over two parameters, with contours that stay smooth at any conditioning and zoom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from contourpy import contour_generator

from gd_visualizer.common.number_format import format_to_precision
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalized_regression import PenalizedRegression
from gd_visualizer.problems.problem import Problem
from gd_visualizer.runs.run import Run

_LEVEL_COUNT = 9
_LEVEL_QUANTILES = 0.006, 0.025, 0.06, 0.12, 0.2, 0.3, 0.42, 0.55, 0.7, 0.85, 0.95
_UNIFORM_GRID_SHAPE = 240, 150
_MAX_ROUND_RATIO = 3  # contours with axes up to this ratio are drawn in equal units
_MAX_IMBALANCE = 12  # of the cost's curvature per pixel along the two axes, as a length ratio


@dataclass(frozen=True, eq=False)
class Contour:
    cost: float
    label: str
    lines: list[Array]
    sublevel_outlines: list[Array]  # boundaries of the region where the cost is below the level


@dataclass(frozen=True)
class CostSlice:
    """The cost as a function of the one or two parameters in `axes`, the rest fixed at `anchor`.

    A point has shape (..., parameter_count) and a slice point has shape (..., len(axes)). Both are
    in axis coordinates.
    """

    problem: Problem
    axes: tuple[int, ...]
    anchor: tuple[float, ...]

    @classmethod
    def from_run(cls, run: Run, axes: tuple[int, int] | None) -> Self:
        """Return the slice through the optimum, or through the start if there is no optimum."""
        parameter_count = run.problem.objective.parameter_count
        anchor = run.get_axis_point(0) if run.optimum is None else run.optimum
        if (view_range := run.problem.get_fixed_view_range()) is not None:
            anchor = view_range.mean(axis=1)  # so that the slice does not change with the start
        default_axes = tuple(sorted({0, parameter_count - 1}))
        objective = run.problem.objective
        if isinstance(objective, PenalizedRegression) and objective.weight_count > 1:
            default_axes = 0, 1  # the penalty's shape shows only over two weights
        return cls(run.problem, axes or default_axes, tuple(anchor.tolist()))

    @property
    def lower_bound(self) -> float | None:
        """A value that no cost in the slice is below, or None if unknown."""
        return self.problem.min_cost

    @property
    def center(self) -> Array:
        """The slice point around which the contours are sampled most densely."""
        return self.project_points(np.array(self.anchor))

    def project_points(self, points: Array) -> Array:
        return points[..., list(self.axes)]

    def expand_points(self, slice_points: Array, fixed_point: Array | None = None) -> Array:
        """Return points whose other coordinates come from `fixed_point`, by default `anchor`."""
        points = np.empty((*slice_points.shape[:-1], len(self.anchor)))
        points[:] = self.anchor if fixed_point is None else fixed_point
        points[..., list(self.axes)] = slice_points
        return points

    def compute_costs(self, slice_points: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.problem.objective.compute_plot_costs(self.expand_points(slice_points))

    def compute_view_range(self, run: Run, other_paths: list[Array]) -> Array:
        """Return (low, high) per axis, covering the start, the optimum and nearby path points."""
        if (fixed_range := self.problem.get_fixed_view_range()) is not None:
            return _extend_view_range(self.project_points(fixed_range.T).T, self, run)
        start = self.project_points(run.get_axis_point(0))
        target = self.project_points(
            run.get_axis_point(run.trace.last_step) if run.optimum is None else run.optimum
        )
        if run.optimum is None and run.trace.outcome == "diverged":
            target = start
        axis_scales = self.project_points(self.problem.compute_axis_scales())
        span = np.maximum(np.abs(target - start), 0.2 * axis_scales)
        padding_factor = 0.35 if self.problem.is_linear_model else 0.7
        included_points = [
            start[None],
            np.array([target - padding_factor * span, target + padding_factor * span]),
        ]
        for points in (run.get_axis_point(run.downsampled_steps), *other_paths):
            slice_points = self.project_points(points)
            is_near = (np.abs(slice_points - target) / np.maximum(span, axis_scales / 2)).max(
                axis=1
            ) <= 2.5
            # Only the first steps of a diverging path are included, to keep the range small.
            included_points.append(slice_points if is_near.all() else slice_points[:4][is_near[:4]])
        all_points = np.concatenate(included_points)
        low, high = all_points.min(axis=0), all_points.max(axis=0)
        margin = np.maximum(0.14 * (high - low), 1e-9 * np.abs(target))
        lower_bounds, upper_bounds = self.project_points(self.problem.get_bounds().T)
        if np.isfinite(upper_bounds).all():
            return np.array([lower_bounds, upper_bounds]).T
        return np.array([np.maximum(low - margin, (low + 4 * lower_bounds) / 5), high + margin]).T

    def compute_contours(
        self, view_range: Array, levels: Sequence[float] = (), is_draft: bool = False
    ) -> list[Contour]:
        """Return the contours in `view_range`, (low, high) per axis, by descending cost.

        Without `levels`, round ones are chosen and labeled. `is_draft` uses a coarser grid.
        """
        if self.problem.objective.has_local_optima:
            return self._compute_quantile_contours(view_range)
        grid, slice_points, costs = _sample_costs(self, tuple(view_range.flat), is_draft)
        is_finite, offsets = np.isfinite(costs), np.abs(grid - 0.5)
        visible_costs = costs[is_finite & (offsets[..., 0] <= 0.5) & (offsets[..., 1] <= 0.5)]
        if (
            not len(visible_costs)
            or not np.ptp(visible_costs) > 1e-13 * np.abs(visible_costs).max()
        ):
            return []
        min_cost = float(costs[is_finite].min())
        if self.lower_bound is not None:
            min_cost = min(min_cost, self.lower_bound)
        labeled_levels = [(level, "") for level in levels] or self._choose_levels(
            visible_costs, min_cost
        )
        return trace_contours(
            slice_points[..., 0], slice_points[..., 1], costs, min_cost, labeled_levels
        )

    def choose_unit_ratio(self, unit_ratio: float) -> float:
        """Return a ratio near `unit_ratio` at which the contours show the shape of the bowl.

        A unit ratio is the data units per pixel along the second axis over that along the first.
        It is 1 for a round bowl, and never so extreme that the contours become parallel stripes.
        """
        if self.problem.objective.has_local_optima:  # the gradient is then normal to the contours
            return 1.0 if 1 / _MAX_ROUND_RATIO < unit_ratio < _MAX_ROUND_RATIO else unit_ratio
        hessian = self._compute_hessian()
        if hessian is None or not (hessian.diagonal() > 0).all():
            return unit_ratio
        is_round = self.compute_principal_axes(np.ones(2))[1] <= _MAX_ROUND_RATIO
        if is_round or self.problem.is_standardized or 1 / 1.4 < unit_ratio < 1.4:
            return 1.0
        balanced_ratio = float(np.sqrt(hessian[0, 0]) / np.sqrt(hessian[1, 1]))
        return min(
            max(unit_ratio, balanced_ratio / _MAX_IMBALANCE), balanced_ratio * _MAX_IMBALANCE
        )

    def compute_descent_directions(self, slice_points: Array, spans: Array) -> Array:
        """Return the negative gradients by central differences, scaled by one common factor.

        `spans` is the view range's extent along each axis, and sets the difference step.
        """
        offsets = np.diag(spans * 1e-4)
        with np.errstate(invalid="ignore"):
            cost_decreases = [
                self.compute_costs(slice_points - offset)
                - self.compute_costs(slice_points + offset)
                for offset in offsets
            ]
        slopes = np.nan_to_num(np.stack(cost_decreases, axis=-1), posinf=0, neginf=0) / (
            spans / spans.min()
        )
        return np.asarray(slopes / (np.abs(slopes).max() or 1))

    def compute_principal_axes(self, spans: Array) -> tuple[Array, float]:
        """Return the contours' major and minor axes as columns, and the ratio of their lengths.

        Both are in coordinates normalized by `spans`, the view range's extent along each axis.
        """
        if (hessian := self._compute_hessian()) is not None:
            hessian = hessian * np.outer(spans, spans / spans.max())
            if np.isfinite(hessian).all() and hessian.any():
                (min_eigenvalue, max_eigenvalue), directions = np.linalg.eigh(
                    hessian / np.abs(hessian).max()
                )
                return directions, float(
                    np.sqrt(max_eigenvalue / max(min_eigenvalue, max_eigenvalue * 1e-12))
                )
        return np.eye(2), 1.0

    def _compute_hessian(self) -> Array | None:
        """Return the Hessian at `anchor`; None unless the contours are nearly elliptical."""
        return _compute_slice_hessian(self) if self.problem.is_linear_model else None

    def _compute_quantile_contours(self, view_range: Array) -> list[Contour]:
        """Return contours for a cost of any shape. The first only outlines its domain."""
        x, y = map(
            np.linspace, view_range[:, 0], view_range[:, 1], _UNIFORM_GRID_SHAPE, strict=True
        )
        costs = self.compute_costs(np.stack(np.meshgrid(x, y), axis=-1)).clip(-1e290, 1e290)
        finite_costs = costs[np.isfinite(costs)]
        if not len(finite_costs):
            return []
        quantiles = np.quantile(finite_costs[::7], _LEVEL_QUANTILES)
        min_cost, max_cost = float(finite_costs.min()), float(finite_costs.max())
        levels = self._round_levels(quantiles, min_cost)
        outer_level = max_cost + max(max_cost - min_cost, abs(max_cost), 1e-290)
        return trace_contours(x, y, costs, min_cost, [(outer_level, ""), *levels])

    def build_sampling_grid(self, origin: Array, spans: Array, is_draft: bool) -> Array:
        """Return normalized points on a grid along the principal axes, densest at `center`."""
        center = (self.center - origin) / spans
        directions, axis_ratio = self.compute_principal_axes(spans)
        corners = (np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * 1.04 - 0.02 - center) @ directions
        point_count = 65 if self.problem.objective.rows_per_evaluation <= 30 else 41
        point_count = 2 * point_count // 3 if is_draft else point_count
        coordinates = []
        for column, sinh_scale in zip(corners.T, (0.05, 0.05 / axis_ratio), strict=True):
            low, high = np.arcsinh(np.array([column.min(), column.max()]) / sinh_scale)
            coordinates.append(sinh_scale * np.sinh(np.linspace(low, high, point_count)))
        return np.asarray(center + np.stack(np.meshgrid(*coordinates), axis=-1) @ directions.T)

    def _choose_levels(self, visible_costs: Array, min_cost: float) -> list[tuple[float, str]]:
        """Return (cost, label) pairs whose scores are round numbers, denser near `min_cost`."""
        problem = self.problem
        rank = round((0.96 if problem.is_maximization else 0.995) * (len(visible_costs) - 1))
        max_cost = float(np.partition(visible_costs, rank)[rank])
        low, high = np.sqrt([max(float(visible_costs.min()) - min_cost, 0), max_cost - min_cost])
        fractions = np.linspace(0.1, 1, _LEVEL_COUNT + 1)
        if low < 0.2 * high:
            fractions = np.geomspace(0.05, 1.25, _LEVEL_COUNT + 1)
        scores = problem.convert_cost_to_score(min_cost + (low + (high - low) * fractions) ** 2)
        return self._round_levels(scores, min_cost)

    def _round_levels(self, scores: Array, min_cost: float) -> list[tuple[float, str]]:
        """Return (cost, label) by descending cost, for each of `scores` but the last, rounded."""
        problem = self.problem
        levels: dict[float, str] = {}
        for score, gap in zip(scores[:-1], np.abs(np.diff(scores)), strict=True):
            if not gap > 1e-300:
                continue
            unit = 10.0 ** np.floor(np.log10(gap / 1.5))
            unit *= 5 if gap / 1.5 >= 5 * unit else 1
            rounded_score = float(np.round(score / unit) * unit)
            if (level := problem.convert_score_to_cost(rounded_score)) > min_cost:
                levels[level] = format_to_precision(rounded_score, unit)
        return sorted(levels.items(), reverse=True)


def _extend_view_range(view_range: Array, cost_slice: CostSlice, run: Run) -> Array:
    """Return `view_range`, extended to the start of `run` and to where it converges."""
    steps = [0, -1] if run.trace.outcome == "converged" else [0]
    points = cost_slice.project_points(run.get_axis_point(np.array(steps)))
    low, high = view_range.T
    margin = 0.15 * (np.maximum(high, points.max(axis=0)) - np.minimum(low, points.min(axis=0)))
    low = np.where(points.min(axis=0) < low, points.min(axis=0) - margin, low)
    return np.array([low, np.where(points.max(axis=0) > high, points.max(axis=0) + margin, high)]).T


def trace_contours(
    x: Array, y: Array, costs: Array, min_cost: float, levels: list[tuple[float, str]]
) -> list[Contour]:
    """Return a Contour for each (cost, label) of `levels`, from `costs` on the grid (`x`, `y`)."""
    # The square root of a quadratic is a cone, on which linear interpolation is nearly exact.
    roots = np.sqrt(np.where(np.isfinite(costs), np.maximum(costs - min_cost, 0), np.nan))
    generator = contour_generator(x, y, roots, line_type="Separate", fill_type="OuterOffset")
    contours = []
    for level, label in levels:
        root_level = float(np.sqrt(max(level - min_cost, 0)))
        outlines, outline_offsets = generator.filled(-1.0, root_level)[:2]
        sublevel_outlines = [
            np.asarray(outline)[start:stop]
            for outline, ring_offsets in zip(outlines, outline_offsets, strict=True)
            for start, stop in pairwise(np.asarray(ring_offsets).tolist())
        ]
        lines = [np.asarray(line) for line in generator.lines(root_level)]
        contours.append(Contour(level, label, lines, sublevel_outlines))
    return contours


@lru_cache(maxsize=1)
def _sample_costs(
    cost_slice: CostSlice, limits: tuple[float, ...], is_draft: bool
) -> tuple[Array, Array, Array]:
    """Return the normalized grid, its slice points and their costs. Several levels may share it."""
    low, high = np.reshape(limits, (2, 2)).T
    grid = cost_slice.build_sampling_grid(low, high - low, is_draft)
    slice_points = low + (high - low) * grid
    return grid, slice_points, cost_slice.compute_costs(slice_points)


@lru_cache(maxsize=2)
def _compute_slice_hessian(cost_slice: CostSlice) -> Array | None:
    """Cached, since it reads every row unless the cost is quadratic."""
    hessian = cost_slice.problem.objective.compute_hessian(np.array(cost_slice.anchor))
    hessian = hessian[np.ix_(cost_slice.axes, cost_slice.axes)]
    return hessian if np.isfinite(hessian).all() else None
