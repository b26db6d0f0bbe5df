"""A penalized cost taken apart: the data term's contours, and the penalty's level set."""

from functools import cached_property
from typing import cast

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalized_regression import PenalizedRegression
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.runs.run import Run

_OUTLINE_ANGLES = np.linspace(0, 2 * np.pi, 97)  # includes the corners of lasso's diamond
_MAX_CENTER_DISTANCE = 12  # relative to the optimum's distance from the origin


class DataTermSlice(CostSlice):
    """The data term alone, over the slice through the penalized optimum.

    The optimum also minimizes the cost within the slice, so its contour touches the level set.
    """

    @property
    def objective(self) -> PenalizedRegression:
        return cast(PenalizedRegression, self.problem.objective)

    @property
    def lower_bound(self) -> float:
        return min(float(self.compute_costs(self.center)), self.anchor_cost)

    @cached_property
    def anchor_cost(self) -> float:
        return float(self.objective.compute_plot_data_terms(np.array(self.anchor)))

    @cached_property
    def center(self) -> Array:
        """One Newton step from `anchor`: the slice's minimum, if the loss is quadratic."""
        anchor, hessian = np.array(self.anchor), self._compute_hessian()
        if hessian is None:
            return self.project_points(anchor)
        gradient = self.project_points(self.objective.risk.compute_gradient(anchor))
        return self.project_points(anchor) - np.linalg.lstsq(hessian, gradient, rcond=1e-12)[0]

    def compute_costs(self, slice_points: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.objective.compute_plot_data_terms(self.expand_points(slice_points))

    def compute_view_range(self, run: Run, other_paths: list[Array]) -> Array:
        """Return the usual range, extended to the level set and to the data term's minimum."""
        optimum = self.project_points(np.array(self.anchor))
        is_weight = np.array(self.axes) < self.objective.weight_count
        radius = np.abs(optimum[is_weight]).sum()
        if self.objective.weight_count > 2:  # room for the optimum at any λ, during a drag
            scales = self.project_points(self.problem.compute_axis_scales())
            radius = max(radius, 1.5 * scales[is_weight].max())
        corners = np.where(is_weight, [[-1.1 * radius], [1.1 * radius]], optimum)
        points = [*super().compute_view_range(run, other_paths).T, *corners]
        is_near = np.abs(self.center - optimum).max() <= _MAX_CENTER_DISTANCE * radius
        if self.objective.loss.is_quadratic and (is_near or self.objective.weight_count <= 2):
            margin = 0.3 * np.abs(self.center[is_weight]).max(initial=0)
            points += self.center - margin, self.center + margin
        return np.array([np.min(points, axis=0), np.max(points, axis=0)]).T

    def compute_level_set(self, view_range: Array) -> Array:
        """Return the outline (k, 2) of the region whose penalty is at most that of `anchor`.

        It is a band if one axis is the bias, which is not penalized.
        """
        penalty, anchor = self.objective.penalty, np.array(self.anchor)
        optimum = self.project_points(anchor)
        is_weight = np.array(self.axes) < self.objective.weight_count
        if not is_weight.all():
            (x0, x1), (y0, y1) = np.where(
                is_weight[:, None], np.outer(optimum, [-1, 1]), view_range
            )
            return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        directions = np.column_stack([np.cos(_OUTLINE_ANGLES), np.sin(_OUTLINE_ANGLES)])
        level, step = penalty.compute_value(optimum), float(np.abs(optimum).sum())
        radii = np.zeros(len(directions))
        for _ in range(12):  # bisection, to below a pixel
            is_inside = penalty.compute_value((radii + step)[:, None] * directions) <= level
            radii, step = radii + step * is_inside, step / 2
        return np.asarray(radii[:, None] * directions)

    def _compute_hessian(self) -> Array | None:
        if (hessian := super()._compute_hessian()) is None:
            return None
        curvatures = self.objective.penalty.compute_curvatures(np.array(self.anchor))
        return hessian - np.diag(self.project_points(curvatures))
