"""Synthetic datasets. Each is deterministic for a given seed."""

import numpy as np

from gd_visualizer.common.i18n import N_
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.maths.objectives.distributions import Distribution

SAMPLE_TITLE = N_("Simulated sample")
MAX_SAMPLE_SIZE = 100_000
MAX_GENERATED_ROWS = 1_000_000


def create_empty_dataset() -> Dataset:
    empty_values = np.empty(0)
    return Dataset(
        N_("My points"), (Column("x", empty_values),), Column("y", empty_values), is_built_in=True
    )


def generate_noisy_line(
    slope: float,
    intercept: float,
    noise_std: float,
    row_count: int,
    outlier_count: int = 0,
    seed: int = 0,
) -> Dataset:
    """Return `row_count` points y = slope * x + intercept + Gaussian noise, x uniform in [0, 3).

    `outlier_count` of the points get an additional large offset in y.
    """
    generator = _create_generator(seed)
    x = generator.uniform(0, 3, row_count)
    y = slope * x + intercept + noise_std * generator.standard_normal(row_count)
    outlier_indices = generator.choice(row_count, min(outlier_count, row_count), replace=False)
    outlier_scale = max(3 * abs(slope), 6 * noise_std) or 1.0
    y[outlier_indices] += (
        outlier_scale
        * generator.uniform(1, 2, len(outlier_indices))
        * generator.choice([-1, 1], len(outlier_indices))
    )
    return Dataset(
        N_("Generated line"),
        (Column("x", x),),
        Column("y", y),
        source=N_("Simulated"),
        is_built_in=True,
    )


def draw_sample(
    distribution: Distribution,
    true_parameters: tuple[float, ...],
    sample_size: int,
    seed: int = 0,
) -> Dataset:
    """Return `sample_size` observations from the family of `distribution` with `true_parameters`.

    For the same `seed`, a smaller sample is a prefix of a larger one.
    """
    values = distribution.draw_sample(
        _create_generator(seed), np.array(true_parameters), sample_size
    )
    return Dataset(
        SAMPLE_TITLE,
        (),
        Column("x", values),
        source=N_("Simulated"),
        is_built_in=True,
        true_parameters=true_parameters,
    )


def _create_generator(seed: int) -> np.random.Generator:
    """Return a generator that is independent of the mini-batch shuffle for the same `seed`.

    With an identical random stream, the shuffle would sort the rows.
    """
    return np.random.default_rng([seed, 1])
