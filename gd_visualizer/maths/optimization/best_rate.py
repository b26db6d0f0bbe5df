"""The constant learning rate that leaves the lowest cost after a given number of epochs.

On a quadratic cost, each eigenvector of the Hessian evolves on its own. With eigenvalue λ and
initial error c, its share of the excess cost after k steps is ½λc²·ρₖ(αλ)², where ρₖ = (1 − αλ)ᵏ
for plain descent. The rate 2/(λmax + λmin) minimizes the sum only as k → ∞.
"""

from math import exp, inf, log

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.descent import compute_stability_limit
from gd_visualizer.maths.optimization.optimizers import StepContext

_BISECTION_COUNT = 50
_GRID_SIZE, _REFINED_COUNT = 4000, 40


def find_best_learning_rate(config: DescentConfig, epochs: int) -> float | None:
    """Return the stable α with the lowest cost after `epochs`; None if no limit is exact."""
    objective, limit = config.objective, compute_stability_limit(config)
    optimum = objective.find_nearest_optimum(config.start)
    if limit is None or optimum is None or config.noise:
        return None
    if config.optimizer.uses_hessian:
        return 1.0
    eigenvalues, eigenvectors = np.linalg.eigh(objective.compute_hessian(config.start))
    errors = (config.start - optimum) @ eigenvectors
    is_active = (eigenvalues > 0) & (errors != 0)
    if not is_active.any():
        return limit / 2  # every stable rate leaves the start where it is
    eigenvalues, errors = eigenvalues[is_active], errors[is_active]
    log_weights = np.log(eigenvalues) + 2 * np.log(np.abs(errors))
    if config.optimizer.state_names:
        return _search_grid(config, max(epochs, 1), limit, eigenvalues, log_weights)
    return limit * _bisect_derivative(max(epochs, 1), limit * eigenvalues, log_weights)


def _bisect_derivative(epochs: int, scaled_eigenvalues: Array, log_weights: Array) -> float:
    """Return the t in (0, 1) that minimizes the convex Σ w·(1 − tλ)^(2·epochs).

    The terms are compared as logarithms, since they underflow in a long run.
    """
    log_factors = log_weights + np.log(scaled_eigenvalues)
    modes = list(zip(scaled_eigenvalues.tolist(), log_factors.tolist(), strict=True))
    low, high = 0.0, 1.0
    for _ in range(_BISECTION_COUNT):
        t = (low + high) / 2
        terms = [
            (1 - t * eigenvalue, log_factor + (2 * epochs - 1) * log(abs(1 - t * eigenvalue)))
            for eigenvalue, log_factor in modes
            if t * eigenvalue != 1
        ]
        largest = max((log_size for _, log_size in terms), default=-inf)
        slope = sum((-1 if sign > 0 else 1) * exp(log_size - largest) for sign, log_size in terms)
        low, high = (t, high) if slope < 0 else (low, t)
    return (low + high) / 2


def _search_grid(
    config: DescentConfig, epochs: int, limit: float, eigenvalues: Array, log_weights: Array
) -> float:
    """Return the best α on a refined grid. With momentum, the cost has many local minima in α."""

    def compute_log_costs(rates: Array) -> Array:
        log_gains = _compute_log_gains(config, epochs, rates[..., None] * eigenvalues)
        return np.asarray(np.logaddexp.reduce(log_weights + 2 * log_gains, axis=-1))

    fractions = np.union1d(np.geomspace(1e-4, 1, _GRID_SIZE), np.linspace(1e-4, 1, _GRID_SIZE))
    rates = limit * fractions
    indices = np.argsort(compute_log_costs(rates[1:-1]))[:_REFINED_COUNT] + 1
    low, high = rates[indices - 1], rates[indices + 1]
    for _ in range(8):
        rates = np.linspace(low, high, 21)
        log_costs = compute_log_costs(rates)
        best = np.take_along_axis(rates, log_costs.argmin(axis=0)[None], axis=0)[0]
        low, high = (
            np.maximum(best - (high - low) / 20, low),
            np.minimum(best + (high - low) / 20, high),
        )
    return float(rates.flat[log_costs.argmin()])


def _compute_log_gains(config: DescentConfig, epochs: int, scaled_rates: Array) -> Array:
    """Return log |ρₖ(αλ)| for k = `epochs` and each αλ in `scaled_rates`."""
    optimizer = config.optimizer
    # The step's matrix on the cost θ²/2, read off the optimizer's own update.
    size = 1 + len(optimizer.state_names)
    probes = np.eye(size)[..., None] * np.ones(scaled_rates.size)
    theta, state = optimizer.unpack_state(probes)
    step, state = optimizer.update(theta, state, StepContext(scaled_rates.ravel(), config.beta))
    matrix = np.concatenate(optimizer.list_slots(theta - step, state))
    # Square and multiply, normalizing to avoid underflow.
    power, log_scale = probes, np.zeros(scaled_rates.size)
    for bit in f"{epochs:b}":
        power, log_scale = np.einsum("ijl,jkl->ikl", power, power), 2 * log_scale
        if bit == "1":
            power = np.einsum("ijl,jkl->ikl", matrix, power)
        norm = np.abs(power).max(axis=(0, 1)) + 1e-300
        power, log_scale = power / norm, log_scale + np.log(norm)
    return np.asarray(log_scale + np.log(np.abs(power[0, 0]) + 1e-300)).reshape(scaled_rates.shape)
