"""Learning-rate schedules. Each maps the initial rate α and the epochs k (j,) to rates (j,)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices


def compute_constant_rates(alpha: float, k: Indices, epoch_count: float) -> Array:
    """α"""
    return np.full(len(k), alpha)


def compute_step_rates(alpha: float, k: Indices, half_life: float) -> Array:
    """α·2^(−⌊k/H⌋)"""
    return np.asarray(alpha * 0.5 ** np.floor(k / half_life))


def compute_exponential_rates(alpha: float, k: Indices, half_life: float) -> Array:
    """α·2^(−k/H)"""
    # Python's power, as in the generated script; numpy's can differ in the last bit.
    return alpha * np.array([0.5**exponent for exponent in (k / half_life).tolist()])


def compute_inverse_time_rates(alpha: float, k: Indices, half_life: float) -> Array:
    """α/(1 + k/H)"""
    return alpha / (1 + k / half_life)


def compute_cosine_rates(alpha: float, k: Indices, epoch_count: float) -> Array:
    """α(1 + cos(πk/epochs))/2, and 0 after the last epoch"""
    return np.asarray(alpha * (1 + np.cos(np.pi * np.minimum(k, epoch_count) / epoch_count)) / 2)


@dataclass(frozen=True)
class Schedule:
    """A schedule, with the properties from which its defaults are derived.

    Attributes:
        compute_rates: Its last argument is the half-life H if `uses_half_life`, and otherwise the
            run's epoch count.
        needs_epoch_count: Whether the run's length must be fixed in advance.
        has_finite_sum: Whether Σα is finite, so that the run can stop short of the optimum.
    """

    compute_rates: Callable[[float, Indices, float], Array]
    is_decaying: bool = True
    uses_half_life: bool = True
    needs_epoch_count: bool = False
    has_finite_sum: bool = True


CONSTANT = Schedule(
    compute_constant_rates, is_decaying=False, uses_half_life=False, has_finite_sum=False
)
STEP = Schedule(compute_step_rates)
EXPONENTIAL = Schedule(compute_exponential_rates)
INVERSE_TIME = Schedule(compute_inverse_time_rates, has_finite_sum=False)
COSINE = Schedule(compute_cosine_rates, uses_half_life=False, needs_epoch_count=True)
