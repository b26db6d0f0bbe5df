"""The default learning rate, decay and epoch count, chosen so that a run converges.

The learning rates are below the optimal ones, so that the descent has enough steps to animate.
"""

from dataclasses import replace
from math import floor, log10

import numpy as np

from gd_visualizer.maths.optimization import affine_steps, schedules
from gd_visualizer.maths.optimization.config import DescentConfig
from gd_visualizer.maths.optimization.descent import compute_steps

# Limits on a run with no given epoch count, by how its steps are computed.
MAX_FAST_PATH_STEPS = 1_000_000
MAX_LOOP_STEPS = 100_000
MAX_ROW_EVALUATIONS = 1_000_000_000
# Limits on a run that cannot converge: with no optimum, or with mini-batches at a constant rate.
MAX_STEPS_WITHOUT_OPTIMUM = 2_000
MAX_STEPS_WITHOUT_DECAY = 20_000
MAX_NOISY_STEPS = 2_000
# Halving 48 gives 1.5, whereas a power of 2 would give 2/λmax, at which a run barely converges.
_BACKTRACKING_RATE_FACTOR = 48


def choose_learning_rate(config: DescentConfig) -> float:
    """Return the default α for `config`, whose own `learning_rate` is ignored."""
    objective, optimizer = config.objective, config.optimizer
    if optimizer.default_learning_rate is not None:
        return optimizer.default_learning_rate
    if optimizer.uses_hessian:
        return 1.0 if config.line_search else _choose_newton_learning_rate(config)
    lambda_max = objective.compute_max_curvature(config.start, config.batch_size)
    lambda_min = objective.compute_min_curvature(config.start)
    if adaptive := optimizer.adaptive:
        optimum = objective.estimate_optimum(config.start)
        distance = 3.0 if optimum is None else float(np.abs(optimum - config.start).max())
        # For gradients smaller than ε, adaptive methods reduce to plain gradient descent.
        return _round_down(
            adaptive.distance_fraction * distance + 0.2 * adaptive.epsilon / lambda_max
        )
    if optimizer.default_beta is not None:
        momentum_gain = 1 / (1 - config.beta)
        max_scaled_rate = 1 / momentum_gain if config.batch_size else 1.0
        return _round_down(min(0.3 / momentum_gain / lambda_min, max_scaled_rate / lambda_max))
    max_scaled_rate = 1.8 if lambda_max > 1000 * lambda_min and not config.batch_size else 1.0
    return _round_down(min(0.2 / lambda_min, max_scaled_rate / lambda_max))


def choose_backtracking_rate(config: DescentConfig) -> float:
    """Return the α from which backtracking starts, given the default α in `config`."""
    if config.optimizer.uses_hessian:
        return 1.0
    return _round_down(_BACKTRACKING_RATE_FACTOR * config.learning_rate)


def choose_decay_schedule(config: DescentConfig) -> schedules.Schedule:
    # Mini-batch noise needs the slower 1/t decay; exponential decay stalls before the optimum.
    return schedules.INVERSE_TIME if config.batch_size else schedules.EXPONENTIAL


def needs_decay(config: DescentConfig) -> bool:
    """Return whether a constant α leaves the iterates oscillating around the optimum.

    It does with mini-batches, RMSProp and Adam, unless a line search shortens the steps.
    """
    return config.line_search is None and bool(
        config.batch_size or (config.optimizer.adaptive and config.optimizer.adaptive.needs_decay)
    )


def choose_half_life(config: DescentConfig) -> float:
    """Return the default half-life of the learning rate, in epochs."""
    objective, optimizer = config.objective, config.optimizer
    lambda_min = objective.compute_min_curvature(config.start)
    condition_number = objective.compute_max_curvature(config.start) / lambda_min
    if optimizer.uses_hessian:
        progress_per_step = config.learning_rate
    elif not optimizer.adaptive:
        progress_per_step = config.learning_rate * lambda_min / (1 - config.beta)
    elif not config.batch_size:
        half_life = max(optimizer.adaptive.min_half_life, condition_number)
        if objective.l1_strengths is not None:
            # |g| tends to λ instead of 0, so the steps become those of plain descent at rate α/λ.
            plain_rate = config.learning_rate / float(objective.l1_strengths.max())
            half_life = max(half_life, 25 / (plain_rate * lambda_min + 1e-300))
        return _round_down(min(half_life, MAX_LOOP_STEPS / 30))
    else:
        progress_per_step = optimizer.adaptive.batch_progress / condition_number
    # `progress_per_step` is the fraction of the distance to the optimum that one step covers.
    time_constant_count = 4 if config.batch_size and not config.schedule.has_finite_sum else 30
    return _round_down(
        min(
            max(time_constant_count / (progress_per_step * config.steps_per_epoch + 1e-300), 0.01),
            1e9,
        )
    )


def choose_schedule_length(config: DescentConfig) -> int:
    """Return the epoch count for a schedule that falls to 0 over the run."""
    # The mean rate is α/2. Momentum also needs many times 1/(1 − β) steps to stop oscillating.
    min_epochs = 50 / (1 - config.beta) / config.steps_per_epoch
    epochs = _round_down(max(2 * choose_half_life(config), min_epochs, 20) + 1e-6)
    return min(int(epochs), choose_max_epochs(config))


def choose_max_epochs(config: DescentConfig) -> int:
    """Return the epoch limit for a run that stops at convergence."""
    objective = config.objective
    if affine_steps.select_fast_path(config):
        state_size = objective.parameter_count * (1 + len(config.optimizer.state_names))
        max_steps = MAX_FAST_PATH_STEPS * 4 // max(4, state_size)
    else:
        max_steps = MAX_LOOP_STEPS
    rows_per_step = max(objective.rows_per_evaluation, config.batch_size or 1)
    if config.line_search:
        max_steps = config.line_search.max_steps
        rows_per_step *= 10  # a search evaluates the cost several times
    max_steps = min(max_steps, MAX_ROW_EVALUATIONS // rows_per_step)
    if config.noise:
        max_steps = min(max_steps, max(MAX_NOISY_STEPS, 20 * config.steps_per_epoch))
    if objective.estimate_optimum(config.start) is None:
        # Newton's method is linear at a degenerate minimum, where `estimate_optimum` can fail.
        max_newton_steps = 100 if config.line_search and objective.has_local_optima else 25
        max_steps = min(
            max_steps,
            max_newton_steps if config.optimizer.uses_hessian else MAX_STEPS_WITHOUT_OPTIMUM,
        )
    elif config.batch_size and config.has_constant_rate:
        max_steps = min(max_steps, max(MAX_STEPS_WITHOUT_DECAY, 20 * config.steps_per_epoch))
    return max(1, max_steps // config.steps_per_epoch)


def _choose_newton_learning_rate(config: DescentConfig) -> float:
    """Return α = 1, halved until no step on the way to the optimum increases the cost.

    With mini-batches, α is proportional to the batch size, up to 0.2.
    """
    objective = config.objective
    if config.batch_size:
        return _round_down(min(0.2, 0.5 * config.batch_size / (10 * objective.parameter_count)))
    learning_rate = 1.0
    while not objective.is_quadratic and learning_rate > 1e-4:
        if _is_monotonic(
            replace(config.with_constant_rate(), learning_rate=learning_rate, noise=0)
        ):
            break
        learning_rate = _round_down(learning_rate / 2)
    return learning_rate


def _is_monotonic(config: DescentConfig) -> bool:
    """Return whether the cost never increases in up to 60 steps, or until θ is near the optimum."""
    objective, theta = config.objective, config.start
    with np.errstate(all="ignore"):
        for _ in range(1 if objective.optimum is None else 10):
            thetas = compute_steps(config, theta, 0, 6).T
            costs, theta = objective.compute_cost(np.vstack([theta, thetas])), thetas[-1]
            if not (np.diff(costs) <= 1e-12 * abs(costs[0])).all():
                return False
            if objective.compute_distance_to_optimum(theta) < 1e-3:
                break
    return True


def _round_down(value: float) -> float:
    """Round `value` down to two significant digits, so that the displayed value is exact."""
    value = min(max(value, 1e-300), 1e300)
    exponent = floor(log10(value)) - 1
    return float(f"{floor(value / 10.0**exponent + 1e-9)}e{exponent}")
