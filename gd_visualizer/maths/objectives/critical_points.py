"""Locates and classifies the critical points of a function of one or two variables.

`points` have shape (k, n). Lengths are relative to `scale`, about half the width of the view.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gd_visualizer.maths.expressions.compiled import CompiledFunction
from gd_visualizer.maths.objectives.objective import Array

type PointKind = Literal["minimum", "saddle", "maximum", "flat"]

ESCAPE_RADIUS = 1e8
_SEED_COUNTS = {1: (201,), 2: (31, 21)}
_ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_PROBE_DIRECTIONS = {1: np.array([[-1.0], [1.0]]), 2: np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]}


@dataclass(frozen=True, eq=False)
class CriticalPoint:
    point: Array
    value: float
    kind: PointKind
    is_degenerate: bool  # the second-derivative test is inconclusive, so probes decided `kind`


def compute_newton_steps(gradients: Array, hessians: Array, descends: bool) -> Array:
    """Return H⁻¹g (k, n), or with `descends` |H|⁻¹g, which has H's eigenvalues made positive."""
    eigenvalues, eigenvectors = np.linalg.eigh(np.where(np.isfinite(hessians), hessians, 0))
    largest = np.abs(eigenvalues).max(axis=-1, keepdims=True)
    smallest = np.maximum(1e-14 * largest, 1e-150)
    eigenvalues = np.where(np.abs(eigenvalues) < smallest, smallest, eigenvalues)
    with np.errstate(all="ignore"):
        components = (gradients[:, None] @ eigenvectors)[:, 0]
        components /= np.abs(eigenvalues) if descends else eigenvalues
        return np.asarray((eigenvectors @ components[..., None])[..., 0])


def trace_downhill(function: CompiledFunction, points: Array, scale: float) -> list[Array]:
    """Return the iterates (k, n) of a trust-region Newton descent from each of `points`.

    Its steps start short and never raise the value, so it follows the basin that it starts in.
    """
    points, values = points.copy(), function.compute_values(points)
    radii, history = np.full(len(points), 0.1 * scale), [points.copy()]
    active = np.flatnonzero(np.isfinite(values))
    for _ in range(150):
        if not len(active):
            break
        current = points[active]
        gradients, hessians = (
            function.compute_gradients(current),
            function.compute_hessians(current),
        )
        steps = compute_newton_steps(gradients, hessians, descends=True)
        with np.errstate(all="ignore"):
            full_lengths = np.abs(steps).max(axis=1)
            lengths = np.minimum(full_lengths, radii[active])
            candidates = current - steps * (lengths / full_lengths)[:, None]
            new_values = function.compute_values(candidates)
        is_better = new_values < values[active]
        points[active[is_better]] = candidates[is_better]
        values[active[is_better]] = new_values[is_better]
        radii[active] = lengths * np.where(is_better, 2, 0.25)
        history.append(points.copy())
        is_in_range = (
            np.abs(points[active] - history[0][active]).max(axis=1) < ESCAPE_RADIUS * scale
        )
        active = active[(lengths > 1e-9 * scale) & is_in_range & (values[active] > -1e200)]
    return history


def find_critical_points(function: CompiledFunction, view_range: Array) -> list[CriticalPoint]:
    """Return the critical points in `view_range`, (low, high) per axis, by ascending value."""
    (low, high), scale = view_range.T, float(np.ptp(view_range, axis=1).min()) / 2
    axes = map(np.linspace, low, high, _SEED_COUNTS[len(low)], strict=True)
    points, found = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(low)), []
    for iteration in range(60):
        gradients, hessians = function.compute_gradients(points), function.compute_hessians(points)
        steps = compute_newton_steps(gradients, hessians, descends=False)
        lengths = np.abs(steps).max(axis=1)
        is_converged = lengths < 1e-8 * scale
        found.append((points - steps)[is_converged])
        with np.errstate(all="ignore"):
            points = points - steps * np.minimum(1, 0.3 * scale / lengths)[:, None]
        points = points[~is_converged & _is_inside(points, view_range, 0.3 * scale)]
        points = _remove_duplicates(points, 1e-3 * scale) if iteration % 4 == 3 else points
        if not len(points):
            break
    points = np.concatenate(found)
    points = points[_is_inside(points, view_range, 0)]
    # Twice, on offset grids, since a cluster can straddle a cell boundary.
    points = _remove_duplicates(_remove_duplicates(points, 1e-4 * scale), 3.7e-4 * scale)
    critical_points = [p for p in classify_points(function, points, scale) if p.kind != "flat"]
    return sorted(critical_points, key=lambda critical_point: critical_point.value)


def classify_points(function: CompiledFunction, points: Array, scale: float) -> list[CriticalPoint]:
    """Classify the critical `points` at which the function is finite."""
    values = function.compute_values(points)
    points, values = points[np.isfinite(values)], values[np.isfinite(values)]
    eigenvalues, eigenvectors = np.linalg.eigh(np.nan_to_num(function.compute_hessians(points)))
    radius = 1e-2 * scale
    rises = np.nan_to_num(probe_function(function, points, radius))
    # An eigenvalue counts as 0 if it explains almost none of the change along its eigenvector.
    probes = points[:, None] + radius * np.array([eigenvectors.mT, -eigenvectors.mT])
    changes = np.nan_to_num(np.abs(function.compute_values(probes) - values[:, None])).max(axis=0)
    magnitudes = np.abs(eigenvalues)
    tolerances = np.maximum(1e-4 * changes / radius**2, 1e-13 * magnitudes.max(-1, keepdims=True))
    is_at_domain_edge = np.isnan(probe_function(function, points, 1e-5 * scale)).any(axis=1)
    degeneracies = ((magnitudes <= tolerances).any(axis=1) | is_at_domain_edge).tolist()
    critical_points = []
    for point, value, curvatures, rise, is_degenerate in zip(
        points,
        values.tolist(),
        eigenvalues,
        rises,
        degeneracies,
        strict=True,
    ):
        signs = rise if is_degenerate else curvatures
        threshold = 1e-14 * abs(value) + 1e-9 * np.abs(rise).max() + 1e-200 if is_degenerate else 0
        kinds: dict[tuple[bool, bool], PointKind] = {
            (True, False): "minimum",
            (True, True): "saddle",
            (False, True): "maximum",
            (False, False): "flat",
        }
        kind = kinds[bool((signs > threshold).any()), bool((signs < -threshold).any())]
        critical_points.append(CriticalPoint(point, value, kind, is_degenerate))
    return critical_points


def probe_function(function: CompiledFunction, points: Array, radius: float) -> Array:
    """Return the change of the value (k, direction_count) at `radius` from each of `points`."""
    probes = points[:, None] + radius * _PROBE_DIRECTIONS[points.shape[1]]
    with np.errstate(all="ignore"):
        return function.compute_values(probes) - function.compute_values(points)[:, None]


def _is_inside(points: Array, view_range: Array, margin: float) -> np.ndarray:
    low, high = view_range.T
    return np.asarray(((points >= low - margin) & (points <= high + margin)).all(axis=1))


def _remove_duplicates(points: Array, cell_size: float) -> Array:
    return points[np.unique(np.round(points / cell_size), axis=0, return_index=True)[1]]
