"""A model's linear predictor z over a rectangle of its two features, and the level sets of z."""

from functools import cache
from itertools import pairwise

import numpy as np
from contourpy import ContourGenerator, contour_generator

from gd_visualizer.maths.objectives.confusion import compute_logit
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.problems.regression_problem import RegressionProblem

type Limits = tuple[tuple[float, float], ...]  # (low, high) of each feature

_CURVED_GRID_SHAPE = 96, 64
_MAX_ABS_LOGIT = 1e150


class DecisionGrid:
    """z on a fine grid, for the cost of a design matrix of only (degree + 1)² rows.

    z is a polynomial in each feature, so interpolating it from degree + 1 nodes is exact.
    """

    def __init__(self, problem: RegressionProblem, limits: Limits) -> None:
        self.problem, degree = problem, problem.model.degree
        # At degree 1, z is a plane, so its four corners determine its level sets.
        counts = _CURVED_GRID_SHAPE if degree > 1 else (2, 2)
        self._x, self._y = np.meshgrid(
            *(np.linspace(*pair, count) for pair, count in zip(limits, counts, strict=True))
        )
        self._x_weights, self._y_weights = (_get_node_weights(degree, count) for count in counts)
        fractions = (_list_chebyshev_nodes(degree) + 1) / 2
        nodes = np.meshgrid(*(low + (high - low) * fractions for low, high in limits))
        with np.errstate(all="ignore"):
            self._design_matrix = problem.objective.basis.build_design_matrix(
                np.stack(nodes, axis=-1).reshape(-1, 2)
            )

    def trace_boundary(self, theta: Array, threshold: float) -> list[Array]:
        """Return the polylines, each (n, 2), on which the prediction ŷ equals `threshold`."""
        # A pinned run may fit the same classes with a regression loss, for which ŷ = z.
        level = compute_logit(threshold) if self.problem.is_classification else threshold
        return [np.asarray(line) for line in self._create_generator(theta).lines(level)]

    def trace_regions(
        self, theta: Array, probability_ranges: list[tuple[float, float]]
    ) -> list[list[Array]]:
        """Return the outlines of the region where low < p ≤ high, for each (low, high)."""
        generator, regions = self._create_generator(theta), []
        for low, high in probability_ranges:
            (points,), (offsets,) = generator.filled(
                compute_logit(low) if low > 0 else -np.inf,
                compute_logit(high) if high < 1 else np.inf,
            )[:2]
            spans = () if offsets is None else pairwise(np.asarray(offsets).tolist())
            regions.append([np.asarray(points)[start:stop] for start, stop in spans])
        return regions

    def _create_generator(self, theta: Array) -> ContourGenerator:
        with np.errstate(all="ignore"):
            node_values = (self._design_matrix @ theta).reshape(self._y_weights.shape[1], -1)
            z = self._y_weights @ node_values @ self._x_weights.T
        z = z.clip(-_MAX_ABS_LOGIT, _MAX_ABS_LOGIT)
        z[np.isnan(z)] = 0
        return contour_generator(
            self._x, self._y, z, line_type="Separate", fill_type="ChunkCombinedOffset"
        )


def _list_chebyshev_nodes(degree: int) -> Array:
    """Return degree + 1 points from −1 to 1, spaced so that interpolation is well conditioned."""
    return np.asarray(-np.cos(np.linspace(0, np.pi, degree + 1)), dtype=np.float64)


@cache
def _get_node_weights(degree: int, count: int) -> Array:
    """Return the matrix (count, degree + 1) from Chebyshev nodes to evenly spaced points."""
    node_terms = np.vander(_list_chebyshev_nodes(degree))
    point_terms = np.vander(np.linspace(-1, 1, count), degree + 1)
    return np.asarray(point_terms @ np.linalg.inv(node_terms), dtype=np.float64)
