"""Gradient descent on least squares as students write it: correctly, and with common mistakes.

θ (..., n) has the weights first and the bias last, and `g` returns the gradient of the MSE. Every
step is affine in θ, so `loop_fit` can find any epoch by matrix powers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

type Gradient = Callable[[Array], Array]
type Step = Callable[[Array, Gradient, Array], Array]  # takes the state, g and α


@dataclass(frozen=True, eq=False)
class Quadratic:
    """cost(θ) = min_cost + ½ (θ − optimum)ᵀ H (θ − optimum)"""

    hessian: Array
    optimum: Array
    min_cost: float

    def compute_gradient(self, theta: Array) -> Array:
        return np.asarray((theta - self.optimum) @ self.hessian)

    def compute_cost(self, theta: Array) -> Array:
        excess = ((theta - self.optimum) * self.compute_gradient(theta)).sum(axis=-1) / 2
        return np.asarray(self.min_cost + excess)


@dataclass(frozen=True, eq=False)
class Loop:
    """A training loop. `mistake` is its identifier, or None if it is correct."""

    mistake: str | None
    step: Step
    descended: Quadratic  # the cost whose gradient is g
    printed: Quadratic  # the cost that is printed
    has_accumulator: bool = False  # the state is θ and then a sum of gradients, which starts at 0


def step_correctly(theta: Array, g: Gradient, alpha: Array) -> Array:
    return theta - alpha * g(theta)


def step_sequentially(is_first: Array, theta: Array, g: Gradient, alpha: Array) -> Array:
    theta = theta - alpha * g(theta) * is_first
    return theta - alpha * g(theta) * (1 - is_first)


def step_with_x_outside_sum(x: Array, theta: Array, g: Gradient, alpha: Array) -> Array:
    return np.asarray(theta - alpha * np.append(x, 1) * g(theta)[..., -1:])


def step_with_one_partial(index: int, theta: Array, g: Gradient, alpha: Array) -> Array:
    return theta - alpha * g(theta)[..., [index]]


def step_with_factors(factors: Array, theta: Array, g: Gradient, alpha: Array) -> Array:
    """Also the wrong sign, with factors of −1, and the frozen bias, whose factor is 0."""
    return theta - alpha * factors * g(theta)


def step_without_reset(state: Array, g: Gradient, alpha: Array) -> Array:
    theta, total = np.split(state, 2, axis=-1)
    total = total + g(theta)
    return np.concatenate(np.broadcast_arrays(theta - alpha * total, total), axis=-1)


def list_mistaken_loops(
    cost: Quadratic, x: Array, y: Array, has_bias: bool, suspected_row: int
) -> list[Loop]:
    """Return every variant of every mistake, for the columns `x` (m, d) and the targets `y` (m,).

    Of the rows whose xᵢ could be outside the sum, the first, last and `suspected_row` are tried.
    """
    n, m = len(cost.optimum), len(y)
    is_bias = np.eye(n)[-1]
    steps: list[tuple[str, Step]] = [("wrong-sign", partial(step_with_factors, -np.ones(n)))]
    loops = [Loop("gradient-not-reset", step_without_reset, cost, cost, has_accumulator=True)]
    if has_bias:
        steps.append(("bias-not-updated", partial(step_with_factors, 1 - is_bias)))
        steps += (
            ("sequential-update", partial(step_sequentially, first))
            for first in (1 - is_bias, is_bias)
        )
        steps += (
            ("same-partial", partial(step_with_one_partial, i)) for i in [-1, 0][: 1 + (n == 2)]
        )
        steps += (
            ("unequal-factors", partial(step_with_factors, np.where(is_bias, factor, 1.0)))
            for factor in dict.fromkeys((1 / 2, 2, m, 1 / m))
        )
        rows = x.mean(axis=0), *x[sorted({0, m - 1, suspected_row})]
        steps += (("x-outside-sum", partial(step_with_x_outside_sum, row)) for row in rows)
        # Comparing every prediction with every target is comparing it with ȳ, plus a constant.
        flat = Quadratic(cost.hessian, is_bias * y.mean(), float(y.var()))
        loops += (Loop("broadcast", step_correctly, flat, printed) for printed in (flat, cost))
    return [*(Loop(name, step, cost, cost) for name, step in steps), *loops]
