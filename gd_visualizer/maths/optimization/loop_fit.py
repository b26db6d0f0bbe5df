"""Finds the rate and the start with which a training loop reproduces a log, if there are any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.optimization.loop_replay import (
    OVERFLOW_COST,
    Observations,
    Replay,
    build_step_matrices,
)
from gd_visualizer.maths.optimization.student_loops import Loop

# In tolerances. The true settings give at most 1, and a fit can be slightly worse.
MAX_ROW_ERROR = 1.4
_SEARCHED_ROW_COUNT, _MAX_FITTED_ROWS = 6, 64
# α·λmax, densest around the stability limit.
_SCALED_RATES = np.union1d(np.geomspace(1e-9, 1e9, 145), np.linspace(0.4, 2.3, 96))
_OSCILLATING_RATES = np.union1d(_SCALED_RATES, np.linspace(0.002, 2.05, 500) ** 2)


def fit_loop(loop: Loop, log: Observations, cost_factors: Sequence[float]) -> Replay | None:
    """Return a replay of `loop` that reproduces `log`, or None."""
    for guess, fits_start in iterate_guesses(loop, log, cost_factors):
        replay = _choose_cost_factor(guess, log, cost_factors) if log.is_logged.all() else guess
        if replay and (replay := refine_replay(replay, log, fits_start=fits_start)):
            return replay
    return None


def _choose_cost_factor(
    guess: Replay, log: Observations, cost_factors: Sequence[float]
) -> Replay | None:
    """Return `guess` fitted to θ alone, with the factor that then suits the costs; None if none."""
    head = log.select_rows(slice(_SEARCHED_ROW_COUNT))
    thetas = replace(
        head,
        tolerances=np.column_stack([head.tolerances[:, :-1], np.full(len(head.epochs), np.inf)]),
    )
    replay, is_free = guess, np.full(len(guess.start) + 1, True)
    replay, error = _minimize_errors(replay, thetas, is_free, 1e-3)
    if not error < MAX_ROW_ERROR:
        return None
    replay = _minimize_errors(replay, thetas, is_free, 1e-6)[0]
    mse = replace(replay, cost_factor=1.0).predict_values(head.epochs)[:, 0, -1]
    mismatches = np.abs(np.log(head.values[:, -1:] / mse[:, None] / cost_factors))
    mismatches = mismatches[np.isfinite(mismatches).all(axis=1)]
    if not len(mismatches):
        return replay
    # The first cost may belong to an unlogged start, which θ alone determines poorly.
    index = int(np.median(mismatches[min(len(mismatches) - 1, 1) :], axis=0).argmin())
    return replace(replay, cost_factor=cost_factors[index])


def iterate_guesses(
    loop: Loop, log: Observations, cost_factors: Sequence[float]
) -> Iterator[tuple[Replay, bool]]:
    """Yield rough replays from a grid of rates, each with whether its start is to be fitted."""
    first_epoch, has_thetas = int(log.epochs[0]), bool(log.is_logged[:-1].any())
    head = log.select_rows(slice(_SEARCHED_ROW_COUNT))
    origin = np.zeros(len(loop.descended.optimum))
    for cost_lag in (0, 1)[: 1 + (has_thetas and log.is_logged[-1])]:
        start_epochs = [first_epoch - cost_lag]
        if loop.has_accumulator or not has_thetas:
            start_epochs = list_start_epochs(log, cost_lag)
        for start_epoch in start_epochs:
            template = Replay(loop, 0.0, origin, start_epoch, cost_lag, 1.0)
            for guess in _search_rates(template, head, cost_factors, fits_start=has_thetas):
                yield guess, has_thetas
    if not has_thetas and loop.mistake is None:
        for factor in cost_factors:
            template = Replay(loop, 0.0, origin, first_epoch, 0, factor)
            for guess in _search_rates(
                template,
                log.select_rows(_sample_row_indices(len(log.epochs), 12)),
                [factor],
                fits_start=True,
            ):
                yield guess, True


def list_start_epochs(log: Observations, cost_lag: int) -> list[int]:
    """Return the start's possible epochs: loops count from 0 or 1, and print at either end."""
    return [epoch for epoch in (0, -1, 1) if epoch + cost_lag <= log.epochs[0]]


def refine_replay(
    replay: Replay, log: Observations, fits_rate: bool = True, fits_start: bool = True
) -> Replay | None:
    """Return `replay` adjusted until it reproduces `log`, or None if it cannot.

    Rows are added gradually, since a late row is very sensitive to the rate.
    """
    row_count, is_free = len(log.epochs), np.array([fits_rate] + [fits_start] * len(replay.start))
    rows = _sample_row_indices(row_count, _MAX_FITTED_ROWS)
    stages = [(3, 1e-3), (_SEARCHED_ROW_COUNT, 1e-5), (16, 1e-6), (32, 0.0)]
    for count, slack in stages[not log.is_logged[:-1].all() :]:
        replay, error = _minimize_errors(replay, log.select_rows(rows[:count]), is_free, slack)
        if not error < MAX_ROW_ERROR:
            return None
    for _ in range(4):
        replay, error = _minimize_errors(
            replay, log.select_rows(rows), is_free, 0.0, is_minimax=True
        )
        if not error < MAX_ROW_ERROR:
            return None
        errors = replay.compute_row_errors(log)
        if errors.max() <= MAX_ROW_ERROR:
            return replay
        if errors[rows].max() > MAX_ROW_ERROR:
            return None
        rows = np.union1d(rows, np.argsort(errors)[-16:])
    return None


def _sample_row_indices(row_count: int, max_count: int) -> Indices:
    """Return about `max_count` row indices: the first few, then at growing intervals."""
    if row_count <= max_count:
        return np.arange(row_count)
    rows = np.geomspace(max_count // 4, row_count - 1, 3 * max_count // 4).round()
    return np.union1d(np.arange(max_count // 4), rows.astype(np.intp))


def _search_rates(
    template: Replay, log: Observations, cost_factors: Sequence[float], fits_start: bool
) -> list[Replay]:
    """Return `template` at the few rates that best match `log`, each with its best start."""
    loop, n, lag = template.loop, len(template.start), template.cost_lag
    rates = _list_rates(loop)
    matrices = build_step_matrices(loop, rates)
    # For each rate, θ is (start, 1) times a matrix (n + 1, n). One is kept for each step in use.
    steps = log.epochs - template.start_epoch
    all_steps = np.union1d(steps, steps - lag)
    gaps = np.diff(all_steps, prepend=0).tolist()
    powers = {gap: np.linalg.matrix_power(matrices, gap) for gap in {*gaps}}
    current, history = np.eye(matrices.shape[1])[[*range(n), -1]], []
    for gap in gaps:
        current = current @ powers[gap]
        history.append(current[..., :n])
    maps = np.nan_to_num(np.stack(history, axis=1), nan=1e150).clip(-1e150, 1e150)
    theta_maps, cost_maps = (maps[:, all_steps.searchsorted(steps - k)] for k in (0, lag))
    starts = np.zeros((len(rates), n))
    if fits_start and log.is_logged[:-1].any():
        starts = _fit_starts(theta_maps, log)
    elif fits_start:
        starts = _fit_starts_to_costs(template, rates, log)
    homogeneous = np.column_stack([starts, np.ones(len(rates))])[:, None, None]
    costs = loop.printed.compute_cost((homogeneous @ cost_maps)[:, :, 0])
    thetas = (homogeneous @ theta_maps)[:, :, 0]
    scores = np.array(
        [_score_values(np.dstack([thetas, factor * costs]), log) for factor in cost_factors]
    )
    best = scores.min(axis=0)
    is_minimum = (best < np.append(np.inf, best[:-1])) & (best <= np.append(best[1:], np.inf))
    indices = np.flatnonzero(is_minimum)[np.argsort(best[is_minimum], kind="stable")]
    return [
        replace(
            template,
            rate=float(rates[i]),
            start=starts[i],
            cost_factor=cost_factors[int(scores[:, i].argmin())],
        )
        for i in indices[: 2 if loop.mistake else 4]
    ]


def _list_rates(loop: Loop) -> Array:
    max_curvature = float(np.linalg.eigvalsh(loop.descended.hessian)[-1]) or 1.0
    if loop.has_accumulator:
        return np.asarray(_OSCILLATING_RATES / max_curvature)
    matrix = build_step_matrices(loop, np.array([rate := 1e-3 / max_curvature]))[0, :-1, :-1]
    speed = np.abs(np.linalg.eigvals(matrix - np.eye(len(matrix)))).max() / rate
    return np.asarray(_SCALED_RATES / (speed if speed > 1e-9 * max_curvature else max_curvature))


def _fit_starts(maps: Array, log: Observations) -> Array:
    """Return the least-squares start (k, n) for each of `maps` (k, r, n + 1, n)."""
    is_usable = log.is_usable[:, :-1]
    values = np.where(is_usable, log.values[:, :-1], 0)
    weights = is_usable * 0.1 ** np.arange(len(values))[:, None]
    weights = weights / np.maximum(np.abs(maps[:, :, :-1]).max(axis=(2, 3)), 1)[..., None]
    design = (
        (maps[:, :, :-1] * weights[:, :, None])
        .transpose(0, 2, 1, 3)
        .reshape(len(maps), maps.shape[-1], -1)
    )
    targets = ((values - maps[:, :, -1]) * weights).reshape(len(maps), -1, 1)
    gram = design @ design.mT + 1e-14 * np.eye(maps.shape[-1])
    return np.asarray(np.nan_to_num(np.linalg.solve(gram, design @ targets)[..., 0]))


def _fit_starts_to_costs(template: Replay, rates: Array, log: Observations) -> Array:
    """Return a start (k, n) for each rate. A correct loop's cost is a sum of one term per mode."""
    cost, is_usable = template.loop.printed, log.is_usable[:, -1]
    eigenvalues, eigenvectors = np.linalg.eigh(cost.hessian)
    steps = (log.epochs - template.start_epoch)[is_usable, None]
    mse = log.values[is_usable, -1] / template.cost_factor
    weights = 1 / (np.abs(mse) + log.tolerances[is_usable, -1])
    decays = np.minimum(np.abs(1 - rates[:, None, None] * eigenvalues) ** (2 * steps), 1e100)
    terms = np.linalg.pinv(decays * weights[:, None]) @ ((mse - cost.min_cost) * weights)
    errors = np.sqrt(2 * np.abs(terms) / np.maximum(eigenvalues, 1e-12 * eigenvalues[-1]))
    return np.asarray(cost.optimum - np.nan_to_num(errors) @ eigenvectors.T)


def _get_column_scales(log: Observations) -> Array:
    """Return the typical size (n + 1,) of each column, before any divergence."""
    sizes = np.abs(np.where(log.is_usable, log.values, 0)[:2]).max(axis=0)
    return np.asarray(sizes + np.where(log.is_logged, log.tolerances[0], 1))


def _score_values(predicted: Array, log: Observations) -> Array:
    """Return the mismatch (k,) of `predicted` (k, r, n + 1), on a scale that tames divergence."""
    values = np.where(log.is_usable, log.values, 0)
    scales = _get_column_scales(log)
    predicted = np.nan_to_num(predicted, nan=1e200).clip(-1e200, 1e200)
    errors = np.where(
        log.is_usable, np.arcsinh(predicted / scales) - np.arcsinh(values / scales), 0
    )
    has_overflowed = (log.is_logged & ~log.is_usable).any(axis=1)
    shortfalls = np.log(
        OVERFLOW_COST / predicted[:, has_overflowed, -1].clip(1e-200, OVERFLOW_COST)
    )
    return np.asarray((errors**2).sum(axis=(1, 2)) + (shortfalls**2).sum(axis=1))


def _minimize_errors(
    replay: Replay, log: Observations, is_free: np.ndarray, slack: float, is_minimax: bool = False
) -> tuple[Replay, float]:
    """Return the Gauss-Newton fit of log α and the start, and its RMS error in tolerances.

    With `is_minimax`, it then lowers the largest error too, by Lawson's reweighting.
    """
    is_usable, epochs = log.is_usable, log.epochs
    predicted = replay.predict_values(epochs)[:, 0]
    observed, tolerances = (
        log.values[is_usable],
        replay.compute_tolerances(log, predicted, slack)[is_usable],
    )
    # Errors are measured after asinh, in which exponential growth is nearly linear in the rate.
    scales = np.broadcast_to(_get_column_scales(log), log.values.shape)[is_usable] + tolerances
    targets, tolerances = np.arcsinh(observed / scales), tolerances / np.hypot(scales, observed)

    def to_errors(values: Array) -> Array:
        bounded = np.nan_to_num(values[is_usable], nan=1e200).clip(-1e200, 1e200)
        return np.asarray((np.arcsinh(bounded / scales) - targets) / tolerances)

    def apply_change(free_change: Array) -> tuple[Replay, Array]:
        change = np.zeros(len(is_free))
        change[is_free] = free_change
        rate = replay.rate * float(np.exp(change[0].clip(-2, 2)))
        moved = replace(replay, rate=rate, start=replay.start + change[1:])
        return moved, to_errors(moved.predict_values(epochs)[:, 0])

    def compute_jacobian() -> Array:
        values = replay.predict_values(epochs, with_derivatives=True)
        faster = replace(replay, rate=replay.rate * (1 + 1e-7)).predict_values(epochs)
        divisors = tolerances * np.hypot(scales, values[:, 0][is_usable])
        values[:, 0] = (faster[:, 0] - values[:, 0]) / 1e-7
        jacobian: Array = np.nan_to_num(
            values.transpose(0, 2, 1)[is_usable][:, is_free] / divisors[:, None]
        )
        return jacobian.clip(-1e150, 1e150)

    errors = to_errors(predicted)
    for _ in range(40 if is_free.any() and len(errors) else 0):
        if np.abs(errors).max() <= 1:
            break
        change, previous = _solve_scaled(compute_jacobian(), -errors), errors @ errors
        trials = (apply_change(change / 4**halving) for halving in range(5))
        replay, errors = next((t for t in trials if t[1] @ t[1] < previous), (replay, errors))
        if errors @ errors > 0.95 * previous:
            break
    rms_error = float(np.sqrt(errors @ errors / max(len(errors), 1)))
    if (
        is_minimax
        and is_free.any()
        and rms_error < MAX_ROW_ERROR
        and np.abs(errors).max(initial=0) > 1
    ):
        jacobian, weights = compute_jacobian(), np.ones(len(errors))
        for _ in range(30):
            change = _solve_scaled(jacobian * np.sqrt(weights)[:, None], -errors * np.sqrt(weights))
            weights *= np.abs(errors + jacobian @ change) + 1e-9
            weights /= weights.max()
        replay = min(apply_change(change), (replay, errors), key=lambda t: np.abs(t[1]).max())[0]
    return replay, rms_error


def _solve_scaled(matrix: Array, target: Array) -> Array:
    scales = np.abs(matrix).max(axis=0) + 1e-300
    return np.asarray(np.linalg.lstsq(matrix / scales, target, rcond=1e-13)[0] / scales)
