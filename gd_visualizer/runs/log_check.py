"""Decides whether a correct training loop, or one with a known mistake, printed a log."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.data.readers.training_log import TrainingLog, parse_log
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.loop_fit import (
    MAX_ROW_ERROR,
    fit_loop,
    iterate_guesses,
    list_start_epochs,
    refine_replay,
)
from gd_visualizer.maths.optimization.loop_replay import Observations, Replay
from gd_visualizer.maths.optimization.student_loops import (
    Loop,
    Quadratic,
    list_mistaken_loops,
    step_correctly,
)
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import LogSettings
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.log_columns import build_observations, list_readings
from gd_visualizer.runs.run import make_problem

# The information in a log's changes below which some mistake could match it by chance.
_MIN_EVIDENCE_BITS = 14
_MAX_HYPOTHESES = 4  # under which mistakes are tried


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    """A reading of the columns, and the problem that the student's program may have solved."""

    roles: tuple[Role, ...]
    problem: RegressionProblem
    log: Observations

    @property
    def correct_loop(self) -> Loop:
        objective = self.problem.objective
        assert objective.optimum is not None
        cost = Quadratic(
            objective.compute_hessian(objective.optimum),
            objective.optimum,
            objective.min_cost or 0.0,
        )
        return Loop(None, step_correctly, cost, cost)

    @property
    def cost_factors(self) -> dict[str, float]:
        """Each convention's cost over the MSE."""
        m = self.problem.data.row_count
        return {name: m * entry.compute_factor(m) for name, entry in COST_CONVENTIONS.items()}

    def fit_loop(self, loop: Loop, row_count: int | None = None) -> Replay | None:
        return fit_loop(loop, self.log.select_rows(slice(row_count)), [*self.cost_factors.values()])


@dataclass(frozen=True, eq=False)
class LogCheck:
    """The verdict on a log. A setting that the log cannot tell is None.

    Attributes:
        mistakes: The identifier of each mistake that reproduces the log.
        reference: The correct run to compare with: at the log's rate and from its start.
        learning_rate: Under `cost_convention`, or under `mse` if that is None.
        first_difference: The first logged epoch that `reference` does not reproduce.
    """

    verdict: Literal["correct", "mistake", "unexplained"]
    mistakes: tuple[str, ...]
    table: TrainingLog
    roles: tuple[Role, ...]
    log: Observations
    problem: RegressionProblem
    reference: Replay
    learning_rate: float | None
    cost_convention: str | None
    first_difference: int | None

    @property
    def convention_factor(self) -> float:
        """The cost under `cost_convention` over the MSE; 1 if that is None."""
        m = self.problem.data.row_count
        return m * COST_CONVENTIONS[self.cost_convention or RegressionModel.cost].compute_factor(m)

    @property
    def rate_limit(self) -> float:
        """The stability limit of `learning_rate`."""
        return (
            2
            / self.problem.objective.compute_max_curvature(self.reference.start)
            / self.convention_factor
        )

    @property
    def is_diverging(self) -> bool:
        """Whether a correct loop printed the log with a rate above the limit."""
        return (
            self.verdict == "correct"
            and self.reference.rate / self.convention_factor > self.rate_limit
        )

    @property
    def start(self) -> Array | None:
        """The θ from which the program began; None if the log begins later, or lacks θ."""
        reference = self.reference
        is_known = reference.start_epoch <= 1 and self.log.is_logged[:-1].all()
        return (
            reference.start
            if self.verdict != "unexplained" and (is_known or not reference.start.any())
            else None
        )


@lru_cache(maxsize=2)
def check_training_log(data: Dataset, settings: LogSettings) -> LogCheck:
    """Return the verdict on the log in `settings`. Raises InputError if it cannot be read."""
    if not data.features or data.row_count < 2:
        raise InputError(_("Open the data that the program used first, with x and y columns."))
    table = parse_log(settings.text)
    readings = list_readings(table, settings.roles, len(data.features))
    with np.errstate(all="ignore"):
        hypotheses = list(_iterate_hypotheses(data, table, readings))
        return _find_verdict(table, hypotheses, settings.learning_rate)


def _iterate_hypotheses(
    data: Dataset, table: TrainingLog, readings: list[tuple[Role, ...]]
) -> Iterator[_Hypothesis]:
    """Yield the plain problem first, then those that a correct program may solve instead."""
    for is_standardized in (False, True):
        for has_bias in (True, False):
            for roles in (roles for roles in readings if has_bias or "bias" not in roles):
                problem = make_problem(data, RegressionModel(intercept=has_bias), is_standardized)
                assert isinstance(problem, RegressionProblem)
                log = build_observations(table, roles, problem.weight_count, has_bias)
                yield _Hypothesis(roles, problem, log)


def _find_verdict(
    table: TrainingLog, hypotheses: list[_Hypothesis], specified_rate: float | None
) -> LogCheck:
    for hypothesis in hypotheses:
        if (replay := hypothesis.fit_loop(hypothesis.correct_loop)) and not _is_stuck(
            hypothesis, replay
        ):
            return _build_check(table, hypothesis, replay, (), specified_rate)
    hypotheses = sorted(
        (h for h in hypotheses if _has_matching_costs(h) or not h.problem.is_standardized),
        key=lambda hypothesis: not _has_matching_costs(hypothesis),
    )
    for hypothesis in hypotheses[:_MAX_HYPOTHESES]:
        if _count_evidence_bits(hypothesis) < _MIN_EVIDENCE_BITS:
            continue
        replays: dict[str, Replay] = {}
        for loop in _list_mistakes(hypothesis):
            if (
                loop.mistake
                and loop.mistake not in replays
                and (replay := hypothesis.fit_loop(loop))
                and not _is_stuck(hypothesis, replay)
            ):
                replays[loop.mistake] = replay
        if replays:
            return _build_check(
                table, hypothesis, next(iter(replays.values())), tuple(replays), specified_rate
            )
    return _build_unexplained_check(table, hypotheses[0])


def _is_stuck(hypothesis: _Hypothesis, replay: Replay) -> bool:
    """Return whether the log never changes, away from a fixed point, as only α = 0 explains."""
    log, optimum = hypothesis.log, replay.loop.descended.optimum
    if not (log.values == log.values[0]).all() or not log.is_usable.any():
        return False
    if replay.loop.mistake:
        replay = replace(
            replay, rate=0.1 / hypothesis.problem.objective.compute_max_curvature(optimum)
        )
    else:
        replay = replace(replay, start=optimum)
    return bool(replay.compute_row_errors(log).max() > MAX_ROW_ERROR)


def _has_matching_costs(hypothesis: _Hypothesis) -> bool:
    """Return whether the last rows have θ, and costs that suit it under some convention."""
    log = hypothesis.log
    if not len(rows := log.values[log.is_usable.all(axis=1)]):
        return False
    ratios = rows[:, -1] / hypothesis.correct_loop.printed.compute_cost(rows[:, :-1])
    factors = np.array([*hypothesis.cost_factors.values()])
    return bool((np.abs(ratios[-3:, None] / factors - 1).max(axis=0) < 0.02).any())


def _count_evidence_bits(hypothesis: _Hypothesis) -> float:
    """Return the bits in the changes between rows, and in how far the last θ is from the optimum.

    The rate can absorb any one number, so the largest of each kind does not count.
    """
    log, optimum = hypothesis.log, hypothesis.correct_loop.descended.optimum
    changes = np.abs(np.diff(log.values, axis=0)) / (log.tolerances[1:] + log.tolerances[:-1])
    distances = np.abs(log.values[-1, :-1] - optimum) / log.tolerances[-1, :-1]
    bit_counts = (np.log2(np.nan_to_num(a, posinf=0).clip(1, 1e7)) for a in (changes, distances))
    return float(sum(bits.sum() - bits.max() for bits in bit_counts))


def _list_mistakes(hypothesis: _Hypothesis) -> list[Loop]:
    objective, log = hypothesis.problem.objective, hypothesis.log
    x = objective.risk.design_matrix[:, : objective.weight_count]
    # With one xᵢ outside the sum, the weights change by xᵢ times the change in the bias.
    change = log.values[1, :-1] - log.values[0, :-1]
    distances = np.abs(x - change[: objective.weight_count] / change[-1]).sum(axis=1)
    return list_mistaken_loops(
        hypothesis.correct_loop.descended,
        x,
        objective.y,
        objective.basis.intercept,
        int(distances.argmin()),
    )


def _build_check(
    table: TrainingLog,
    hypothesis: _Hypothesis,
    replay: Replay,
    mistakes: tuple[str, ...],
    specified_rate: float | None,
) -> LogCheck:
    log = hypothesis.log
    replay = _prefer_zero_start(replay, log)
    convention = _identify_convention(hypothesis, replay, specified_rate)
    factor = hypothesis.cost_factors[convention or RegressionModel.cost]
    rate, replay = _round_rate(replay, log, factor, specified_rate)
    reference = replace(_round_start(replay, log), loop=hypothesis.correct_loop)
    differing_epochs = log.epochs[reference.compute_row_errors(log) > MAX_ROW_ERROR].tolist()
    return LogCheck(
        "mistake" if mistakes else "correct",
        mistakes,
        table,
        hypothesis.roles,
        log,
        hypothesis.problem,
        reference,
        rate,
        convention,
        differing_epochs[0] if mistakes and differing_epochs else None,
    )


def _prefer_zero_start(replay: Replay, log: Observations) -> Replay:
    """Return `replay` from θ = 0 if that reproduces `log` too."""
    starts = (
        replace(replay, start=0 * replay.start, start_epoch=epoch)
        for epoch in list_start_epochs(log, replay.cost_lag)
    )
    if not replay.start.any():
        return replay
    return next(
        filter(None, (refine_replay(guess, log, fits_start=False) for guess in starts)), replay
    )


def _identify_convention(
    hypothesis: _Hypothesis, replay: Replay, specified_rate: float | None
) -> str | None:
    """Return the convention that suits the costs, or else `specified_rate`; None if several do."""
    factors, log = hypothesis.cost_factors, hypothesis.log

    def rescale_cost(factor: float) -> Replay:
        if log.is_logged[:-1].any() or not replay.start.any():
            return replace(replay, cost_factor=factor)
        # Costs alone cannot tell a factor from a start that is further from the optimum.
        optimum, ratio = replay.loop.printed.optimum, np.sqrt(replay.cost_factor / factor)
        return replace(replay, cost_factor=factor, start=optimum + ratio * (replay.start - optimum))

    names = [
        name
        for name, factor in factors.items()
        if rescale_cost(factor).compute_row_errors(log).max() <= MAX_ROW_ERROR
    ]
    if len(names) > 1 and specified_rate:
        names = [
            name for name in names if _refit_with_rate(replay, log, specified_rate * factors[name])
        ]
    return names[0] if len({factors[name] for name in names}) == 1 else None


def _refit_with_rate(replay: Replay, log: Observations, rate: float) -> Replay | None:
    guess = replace(replay, rate=rate)
    return refine_replay(guess, log, fits_rate=False, fits_start=bool(replay.start.any()))


def _round_rate(
    replay: Replay, log: Observations, factor: float, specified_rate: float | None
) -> tuple[float | None, Replay]:
    """Return the simplest α that reproduces `log`, and its replay; None if many rates do."""
    if specified_rate and (fixed := _refit_with_rate(replay, log, specified_rate * factor)):
        return specified_rate, fixed
    if any(_refit_with_rate(replay, log, replay.rate * multiple) for multiple in (1.25, 0.8)):
        return None, replay
    for rate in dict.fromkeys(
        float(f"{replay.rate / factor:.{digits}g}") for digits in range(1, 9)
    ):
        if fixed := _refit_with_rate(replay, log, rate * factor):
            return rate, fixed
    return replay.rate / factor, replay


def _round_start(replay: Replay, log: Observations) -> Replay:
    """Return `replay` from the start with the fewest decimals that reproduces `log`."""
    candidates = (replace(replay, start=replay.start.round(count) + 0.0) for count in range(7))
    return next((c for c in candidates if c.compute_row_errors(log).max() <= MAX_ROW_ERROR), replay)


def _build_unexplained_check(table: TrainingLog, hypothesis: _Hypothesis) -> LogCheck:
    """Compare the log with the correct run that reproduces the most rows from its beginning."""
    loop, log = hypothesis.correct_loop, hypothesis.log
    low, high, reference = 1, len(log.epochs), None
    while high - low > 1:
        row_count = min(2 * low, (low + high) // 2)
        head = log.select_rows(slice(row_count))
        if replay := (reference and refine_replay(reference, head)) or hypothesis.fit_loop(
            loop, row_count
        ):
            low, reference = row_count, replay
        else:
            high = row_count
    if reference is not None and low >= 3:
        prefix = replace(hypothesis, log=log.select_rows(slice(low)))
        check = _build_check(table, prefix, reference, (), None)
        return replace(check, verdict="unexplained", log=log, first_difference=int(log.epochs[low]))
    guesses = iterate_guesses(loop, log.select_rows(slice(2)), [*hypothesis.cost_factors.values()])
    reference = reference or next(guesses)[0]
    index = int(np.argmax(reference.compute_row_errors(log) > MAX_ROW_ERROR))
    return LogCheck(
        "unexplained",
        (),
        table,
        hypothesis.roles,
        log,
        hypothesis.problem,
        reference,
        None,
        None,
        int(log.epochs[index]),
    )
