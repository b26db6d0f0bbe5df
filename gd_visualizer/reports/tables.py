"""A run as tables: the rows of one step, the log of its epochs, and the whole trace as CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import MINUS, format_fixed_width, format_number
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.run import Run

_MAX_DIRECT_SUM_ROWS = 5_000
_MAX_INSPECTED_ROWS = 1_000
_LOG_DECIMALS, _MAX_LOG_DIGITS = 6, 8


@dataclass(frozen=True, eq=False)
class StepRows:
    """The terms of the cost and of one partial derivative, over the rows that this step uses."""

    problem: RegressionProblem
    theta: Array
    batch: Indices | None
    feature_index: int

    @classmethod
    def from_run(
        cls, run: Run, problem: RegressionProblem, step: int, feature_index: int
    ) -> StepRows:
        return cls(problem, run.trace.thetas[step], run.config.get_batch(step), feature_index)

    def __len__(self) -> int:
        return self.problem.objective.row_count if self.batch is None else len(self.batch)

    def list_headings(self) -> list[str]:
        x = "z" if self.problem.is_standardized else "x"
        derivative_heading = self.problem.spec.derivative_heading
        return [
            x,
            "y",
            "ŷ",
            "r = ŷ − y",
            self.problem.spec.value_heading,
            f"{x} · {derivative_heading}",
        ]

    def map_to_dataset_rows(self, table_rows: Indices) -> Indices:
        """Return the dataset's row index for each index in `table_rows`."""
        return self.problem.map_to_dataset_rows(
            table_rows if self.batch is None else self.batch[table_rows]
        )

    def compute_values(self, table_rows: Indices) -> Array:
        """Return a (len(table_rows), 6) array, with the columns of `list_headings`."""
        objective = self.problem.objective
        training_rows = table_rows if self.batch is None else self.batch[table_rows]
        design_matrix, y = (
            objective.basis.build_design_matrix(objective.x[training_rows]),
            objective.y[training_rows],
        )
        with np.errstate(all="ignore"):
            z, x = design_matrix @ self.theta, design_matrix[:, self.feature_index]
            predicted, loss = objective.loss.predict_output(z), objective.loss.compute_value(z, y)
            derivative = (
                objective.loss.compute_derivative(z, y) / self.problem.spec.derivative_factor
            )
            return np.column_stack([x, y, predicted, predicted - y, loss, x * derivative])

    def format_rows(self, table_rows: Indices) -> list[list[str]]:
        """Return the 1-based dataset row, then the values of `compute_values`, as text."""
        magnitudes = _compute_column_magnitudes(self.problem, self.feature_index)
        x_decimals, y_decimals = _count_data_decimals(self.problem, self.feature_index)
        return [
            [
                str(dataset_row + 1),
                _format_data_value(x, magnitudes[0], x_decimals),
                _format_data_value(y, magnitudes[1], y_decimals),
                *map(format_fixed_width, values, magnitudes[2:], strict=True),
            ]
            for dataset_row, (x, y, *values) in zip(
                self.map_to_dataset_rows(table_rows).tolist(),
                self.compute_values(table_rows).tolist(),
                strict=True,
            )
        ]

    def format_sums(self) -> list[str]:
        magnitudes = _compute_column_magnitudes(self.problem, self.feature_index)[3:]
        return list(map(format_fixed_width, self.compute_sums().tolist(), magnitudes, strict=True))

    def compute_sums(self) -> Array:
        """Return the last three columns' sums; for many rows, from the cost and the gradient."""
        objective = self.problem.objective
        if len(self) <= _MAX_DIRECT_SUM_ROWS or self.batch is not None:
            return np.asarray(self.compute_values(np.arange(len(self)))[:, 3:].sum(axis=0))
        factor = objective.risk.factor
        with np.errstate(all="ignore"):
            derivative_sums = (
                objective.risk.compute_gradient(self.theta)
                / factor
                / self.problem.spec.derivative_factor
            )
            has_residual_sum = (
                self.problem.model.intercept and self.problem.spec.derivative_is_residual
            )
            residual_sum = (
                derivative_sums[-1]
                if has_residual_sum
                else (
                    objective.loss.predict_output(objective.risk.design_matrix @ self.theta)
                    - objective.y
                ).sum()
            )
            return np.array(
                [
                    residual_sum,
                    objective.risk.compute_cost(self.theta) / factor,
                    derivative_sums[self.feature_index],
                ]
            )


@lru_cache(maxsize=1)
def _compute_column_magnitudes(problem: RegressionProblem, feature_index: int) -> list[float]:
    """Return the typical size of each column of `StepRows`, which sets its decimal places."""
    y = problem.objective.target_scale
    deviation = float(problem.objective.standard_basis.deviation[feature_index])
    x = 1.0 if problem.is_standardized else deviation
    return [x, y, y, y, y * y, x * y]


@lru_cache(maxsize=1)
def _count_data_decimals(problem: RegressionProblem, feature_index: int) -> list[int | None]:
    """Return the fewest decimal places, up to 2, that show x and y exactly; else None."""
    objective, rows = problem.objective, slice(_MAX_INSPECTED_ROWS)
    x = objective.basis.build_design_matrix(objective.x[rows])[:, feature_index]
    return [
        next((decimals for decimals in range(3) if (values.round(decimals) == values).all()), None)
        for values in (x, objective.y[rows])
    ]


@lru_cache(maxsize=256)
def _format_data_value(value: float, magnitude: float, decimals: int | None) -> str:
    """Return `value` without the zeros that `format_fixed_width` would add after `decimals`."""
    if decimals is None or abs(value) >= 1e7 or round(value, decimals) != value:
        return format_fixed_width(value, magnitude)
    return f"{value + 0.0:.{decimals}f}".replace("-", MINUS)


def choose_log_interval(run: Run, requested_interval: int | None) -> int:
    """Return `requested_interval`, or else a power of 10 that gives 10 to 100 rows, in epochs."""
    return requested_interval or int(10 ** max(np.ceil(np.log10(max(run.trace.epochs, 1))) - 2, 0))


def list_log_headings(run: Run, theta_notation: bool) -> list[str]:
    return [_("epoch"), run.problem.score_symbol, *run.problem.list_symbols(theta_notation)]


def compute_log_rows(run: Run, steps: Indices) -> Array:
    """Return a row for each of `steps`: the epoch, the score and the parameters in data units."""
    scores = run.problem.convert_cost_to_score(run.trace.costs[steps])
    return np.column_stack([steps / run.config.steps_per_epoch, scores, run.get_parameters(steps)])


def choose_log_decimals(run: Run) -> list[int]:
    """Return the decimal places of the score and each parameter: 6, or fewer for large values."""
    step = 0 if run.trace.outcome == "diverged" else run.trace.last_step
    magnitudes = np.abs(compute_log_rows(run, np.array([step]))[0, 1:])
    integer_digits = np.floor(np.log10(np.clip(magnitudes, 1, 1e300))) + 1
    return [int(count) for count in np.clip(_MAX_LOG_DIGITS - integer_digits, 1, _LOG_DECIMALS)]


def format_log_value(value: float, decimals: int) -> str:
    if abs(value) >= 1e7:
        return format_number(value, 7)
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", MINUS)


def select_log_steps(run: Run, interval: int) -> Indices:
    """Return the step index at every multiple of `interval` epochs."""
    return np.arange(0, run.trace.last_step + 1, interval * run.config.steps_per_epoch)


def iterate_trace_csv(run: Run, theta_notation: bool) -> Iterator[tuple[float, bytes]]:
    """Yield (progress fraction, CSV chunk). The byte order mark makes Excel decode UTF-8."""
    epoch, score, *symbols = list_log_headings(run, theta_notation)
    # Each heading starts with a parameter symbol, so a column name cannot inject a formula.
    parameter_headings = [
        f"{symbol} ({description})"
        for symbol, description in zip(symbols, run.problem.describe_parameters(), strict=True)
    ]
    yield 0.0, _format_csv([[epoch, score, *parameter_headings]]).encode("utf-8-sig")
    row_count, chunk_size = run.trace.last_step + 1, max(50, 4000 // len(parameter_headings))
    for start in range(0, row_count, chunk_size):
        rows = compute_log_rows(run, np.arange(start, min(start + chunk_size, row_count))).tolist()
        for row in rows:
            row[0] = int(row[0]) if row[0].is_integer() else row[0]
        yield start / row_count, _format_csv(rows).encode()


def _format_csv(rows: list[list[str]] | list[list[float]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()
