"""Update rules, in PyTorch's conventions. Each maps a gradient g (n,) to a step: θ ← θ − step."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

type OptimizerState = dict[str, Array]  # by name; each array has the shape of θ and starts at 0
type Update = tuple[Array, OptimizerState]  # the step, and the next state


@dataclass(slots=True)
class StepContext:
    learning_rate: float | Array  # α
    beta: float
    t: int = 1  # the step number, from 1
    hessian: Array | None = None  # H (n, n), if the optimizer has `uses_hessian`


def compute_root(s: Array) -> Array:
    """Return √s. A float stays a float, on which arithmetic is faster than on a numpy scalar."""
    return sqrt(s) if type(s) is float else np.sqrt(s)  # type: ignore[comparison-overlap]


def update_gradient_descent(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """θ ← θ − αg"""
    return context.learning_rate * g, {}


def update_momentum(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """v ← βv + g;  θ ← θ − αv"""
    v = context.beta * state["v"] + g
    return context.learning_rate * v, {"v": v}


def update_nesterov(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """v ← βv + g;  θ ← θ − α(g + βv)"""
    v = context.beta * state["v"] + g
    return context.learning_rate * (g + context.beta * v), {"v": v}


def update_adagrad(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """s ← s + g²;  θ ← θ − αg/(√s + ε)"""
    s = state["s"] + g * g
    return context.learning_rate * g / (compute_root(s) + 1e-10), {"s": s}


def update_rmsprop(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """s ← βs + (1 − β)g²;  θ ← θ − αg/(√s + ε)"""
    s = context.beta * state["s"] + (1 - context.beta) * (g * g)
    return context.learning_rate * g / (compute_root(s) + 1e-8), {"s": s}


def update_adam(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """v ← βv + (1 − β)g;  s ← 0.999s + 0.001g²;  θ ← θ − αv̂/(√ŝ + ε)"""
    v = context.beta * state["v"] + (1 - context.beta) * g
    s = 0.999 * state["s"] + 0.001 * (g * g)
    v_hat, s_hat = correct_adam_bias(v, s, context)
    return context.learning_rate * v_hat / (compute_root(s_hat) + 1e-8), {"v": v, "s": s}


def correct_adam_bias(v: Array, s: Array, context: StepContext) -> tuple[Array, Array]:
    """Return v̂ = v/(1 − βᵗ) and ŝ = s/(1 − 0.999ᵗ)."""
    return v / (1 - context.beta**context.t), s / (1 - 0.999**context.t)


def update_newton(g: Array, state: OptimizerState, context: StepContext) -> Update:
    """θ ← θ − αH⁻¹g"""
    hessian = context.hessian
    if hessian is None or not np.isfinite(hessian).all():
        return g * np.nan, {}
    # Without Jacobi scaling, columns of very different magnitudes would look rank-deficient.
    scale = np.sqrt(np.abs(np.diag(hessian)))
    scale[scale == 0] = 1
    scaled_direction = np.linalg.lstsq(hessian / scale / scale[:, None], g / scale, rcond=1e-15)[0]
    return context.learning_rate * scaled_direction / scale, {}


def compute_momentum_gain(state: OptimizerState, context: StepContext) -> float | Array:
    """α/(1 − β), since v tends to g/(1 − β)."""
    return context.learning_rate / (1 - context.beta)


def compute_adam_gain(state: OptimizerState, context: StepContext) -> float | Array:
    """α/(√ŝ + ε)"""
    s_hat = correct_adam_bias(state["v"], state["s"], context)[1]
    return np.asarray(context.learning_rate / (np.sqrt(s_hat) + 1e-8))


@dataclass(frozen=True)
class AdaptiveDefaults:
    """Default settings for an optimizer whose step length does not depend on the size of g.

    Attributes:
        distance_fraction: The default α, as a fraction of the distance to the optimum.
        epsilon: The ε in the update. Below it, the method reduces to plain descent.
        min_half_life: The shortest default half-life of α in full-batch epochs.
        batch_progress: The fraction of the distance covered by one mini-batch step, at a
            condition number of 1.
        needs_decay: Whether the iterates oscillate around the optimum at a constant α.
    """

    distance_fraction: float
    epsilon: float = 1e-8
    min_half_life: float = 200
    batch_progress: float = 0.1
    needs_decay: bool = True


@dataclass(frozen=True)
class Optimizer:
    """An update rule, with the properties from which defaults and fast paths are derived.

    Attributes:
        state_names: The keys of its OptimizerState.
        default_beta: None if the method has no β.
        stability_bound: The largest stable α·λmax as a function of β. Give it only if the step is
            linear in g and the state, since it enables the affine fast path.
        default_learning_rate: A fixed default α; None to derive one from the objective.
        compute_gain: Takes the updated state, and returns the step per unit of a constant gradient.
            Lasso's threshold is this times λ, so that the run stops at the cost's optimum.
    """

    update: Callable[[Array, OptimizerState, StepContext], Update]
    state_names: tuple[str, ...] = ()
    default_beta: float | None = None
    stability_bound: Callable[[float], float] | None = None
    adaptive: AdaptiveDefaults | None = None
    uses_hessian: bool = False
    default_learning_rate: float | None = None
    compute_gain: Callable[[OptimizerState, StepContext], float | Array] = lambda state, context: (
        context.learning_rate
    )

    def unpack_state(self, packed: Array) -> tuple[Array, OptimizerState]:
        """Return θ and the state from `packed`, which concatenates them on its first axis."""
        theta, *slots = packed.reshape(1 + len(self.state_names), -1, *packed.shape[1:])
        return theta, dict(zip(self.state_names, slots, strict=True))

    def list_slots(self, theta: Array, state: OptimizerState) -> list[Array]:
        """Return θ and the arrays of `state`, in the order that `unpack_state` expects."""
        return [theta, *map(state.__getitem__, self.state_names)]


GRADIENT_DESCENT = Optimizer(update_gradient_descent, stability_bound=lambda beta: 2)
MOMENTUM = Optimizer(
    update_momentum,
    ("v",),
    0.9,
    stability_bound=lambda beta: 2 * (1 + beta),
    compute_gain=compute_momentum_gain,
)
NESTEROV = Optimizer(
    update_nesterov,
    ("v",),
    0.9,
    stability_bound=lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
    compute_gain=compute_momentum_gain,
)
ADAGRAD = Optimizer(
    update_adagrad,
    ("s",),
    adaptive=AdaptiveDefaults(0.3, epsilon=1e-10, batch_progress=0.002, needs_decay=False),
    compute_gain=lambda state, context: context.learning_rate / (np.sqrt(state["s"]) + 1e-10),
)
RMSPROP = Optimizer(
    update_rmsprop,
    ("s",),
    0.99,
    adaptive=AdaptiveDefaults(0.02),
    compute_gain=lambda state, context: context.learning_rate / (np.sqrt(state["s"]) + 1e-8),
)
ADAM = Optimizer(
    update_adam,
    ("v", "s"),
    0.9,
    adaptive=AdaptiveDefaults(0.1, min_half_life=3000),
    compute_gain=compute_adam_gain,
)
NEWTON = Optimizer(update_newton, uses_hessian=True)
