"""The numbers that a training loop would print, and their distance from those in a log."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.maths.optimization.student_loops import Loop

_DOUBLE_ERROR = 1e-9  # relative; bounds what double precision accumulates
_MAX_COMPARED_VALUE = 1e60  # a larger value counts as an overflow
_SINGLE_ULP = 2.0**-23
OVERFLOW_COST = 1e30  # a loop may print inf or nan from here on, in single precision


@dataclass(frozen=True, eq=False)
class Observations:
    """The r rows of a log. Its n + 1 columns are θ and then the cost."""

    epochs: Indices  # (r,), ascending
    values: Array  # (r, n + 1); inf where the log has inf or nan
    tolerances: Array  # (r, n + 1); inf in a column that is not logged
    allows_single_precision: bool = False

    @property
    def is_logged(self) -> np.ndarray:
        """Whether each column (n + 1,) is in the log."""
        return np.asarray(np.isfinite(self.tolerances[0]))

    @cached_property
    def is_usable(self) -> np.ndarray:
        """Whether each entry (r, n + 1) is logged and has not overflowed."""
        return np.asarray(self.is_logged & (np.abs(self.values) < _MAX_COMPARED_VALUE))

    def select_rows(self, rows: slice | Indices) -> Observations:
        return replace(
            self,
            epochs=self.epochs[rows],
            values=self.values[rows],
            tolerances=self.tolerances[rows],
        )


@dataclass(frozen=True, eq=False)
class Replay:
    """`loop`, run from `start` at the log's epoch `start_epoch`."""

    loop: Loop
    rate: float  # on the gradient of the MSE
    start: Array
    start_epoch: int
    cost_lag: int  # 1 if the cost is printed from before the update, beside the updated θ
    cost_factor: float  # the printed cost over the MSE

    def compute_thetas(self, epochs: Indices, with_derivatives: bool = False) -> Array:
        """Return θ (r, 1, n) at `epochs`; `with_derivatives` appends ∂θ/∂start (r, n, n)."""
        n, matrix = len(self.start), build_step_matrices(self.loop, np.array([self.rate]))[0]
        columns = np.eye(n + 1, len(matrix), -1)[: 1 + n * with_derivatives]
        columns[0, :n], columns[0, -1] = self.start, 1
        steps, states = epochs - self.start_epoch, np.repeat(columns[None], len(epochs), axis=0)
        for bit in range(int(steps.max()).bit_length()):
            rows = np.flatnonzero(steps >> bit & 1)
            states[rows] = (states[rows].reshape(-1, len(matrix)) @ matrix).reshape(
                -1, *columns.shape
            )
            matrix = matrix @ matrix
        return states[..., :n]

    def predict_values(self, epochs: Indices, with_derivatives: bool = False) -> Array:
        """Return the log's columns (r, 1, n + 1), with derivatives as in `compute_thetas`."""
        both = np.concatenate([epochs, epochs - 1]) if self.cost_lag else epochs
        thetas, printed = self.compute_thetas(both, with_derivatives), self.loop.printed
        scored = thetas[-len(epochs) :]
        costs = (scored * printed.compute_gradient(scored[:, :1])).sum(axis=-1)
        costs[:, 0] = printed.compute_cost(scored[:, 0])
        return np.concatenate([thetas[: len(epochs)], self.cost_factor * costs[..., None]], axis=-1)

    def compute_tolerances(self, log: Observations, predicted: Array, slack: float = 0.0) -> Array:
        """Return the error (r, n + 1) that printing and floating point explain, or `slack` does.

        `predicted` is (r, n + 1), and `slack` is relative to the size of θ.
        """
        cost, steps = self.loop.printed, (log.epochs - self.start_epoch)[:, None]
        thetas = np.where(log.is_usable, log.values, predicted)[:, :-1]
        sizes = np.fmax.accumulate(np.abs(thetas).max(axis=1, keepdims=True))  # errors persist
        sizes = np.fmax(sizes, np.abs(self.start).max())
        errors = max(slack, _DOUBLE_ERROR) * sizes
        if log.allows_single_precision:
            errors = np.maximum(errors, self._estimate_single_errors(thetas, sizes, steps))
        mse = np.abs(np.where(log.is_usable, log.values, predicted)[:, -1:]) / self.cost_factor
        # An error e in θ moves the residuals by at most e·‖x‖, and √MSE by as much.
        shifts = errors * np.sqrt(np.trace(cost.hessian) / 2)
        cost_errors = self.cost_factor * (
            2 * np.sqrt(mse) * shifts + shifts**2 + 10 * mse * errors / sizes
        )
        errors = np.hstack([np.broadcast_to(errors, thetas.shape), cost_errors])
        return np.asarray(log.tolerances + np.nan_to_num(errors, posinf=1e300))

    def compute_row_errors(self, log: Observations) -> Array:
        """Return each row's (r,) largest difference from the log, in tolerances."""
        predicted = self.predict_values(log.epochs)[:, 0]
        errors = np.abs(predicted - log.values) / self.compute_tolerances(log, predicted)
        has_overflowed = ~(predicted[:, -1:] < OVERFLOW_COST)
        errors = np.where(
            log.is_usable, errors, np.where(has_overflowed | ~log.is_logged, 0, np.inf)
        )
        return np.asarray(np.nan_to_num(errors, nan=np.inf).max(axis=1))

    def _estimate_single_errors(self, thetas: Array, sizes: Array, steps: Indices) -> Array:
        """Rounding error is a random walk, and a drift once a step is a few ulps."""
        cost = self.loop.descended
        progress = max(self.rate * float(np.linalg.eigvalsh(cost.hessian)[0]), 1e-12)
        memory = np.minimum(steps, 1 / progress if self.loop.mistake is None else np.inf)
        step_sizes = self.rate * np.abs(cost.compute_gradient(thetas)).max(axis=1, keepdims=True)
        drift = np.fmin(memory, _SINGLE_ULP * sizes / (step_sizes * progress))
        walk = np.sqrt(memory) / (
            min(np.sqrt(progress), 1) ** 0.5 if self.loop.has_accumulator else 1
        )
        return np.asarray(_SINGLE_ULP * sizes * (2 + walk + drift))


def build_step_matrices(loop: Loop, rates: Array) -> Array:
    """Return M (k, s + 1, s + 1) for each of `rates` (k,), with (state, 1) ← (state, 1)·M."""
    optimum = loop.descended.optimum
    size, scale = len(optimum) * (1 + loop.has_accumulator), float(np.abs(optimum).max()) or 1.0
    probes = scale * np.eye(size + 1, size)  # at the optimum's scale, to avoid cancellation
    states = loop.step(probes, loop.descended.compute_gradient, rates[:, None, None])
    matrices = np.zeros((len(rates), size + 1, size + 1))
    matrices[:, :-1, :-1] = (states[:, :-1] - states[:, -1:]) / scale
    matrices[:, -1, :-1], matrices[:, -1, -1] = states[:, -1], 1
    return matrices
