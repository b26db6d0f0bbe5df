"""Downsampling of a long run for plotting."""

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices

_FULL_RESOLUTION_STEPS = 256
_BUCKETS_PER_DOUBLING = 16  # of the step index


def downsample_step_indices(series: list[Array]) -> Indices:
    """Return the sorted step indices to plot for `series`, whose arrays are all (step_count,).

    They are every early step, then each array's extrema in buckets that grow with the step index.
    A fixed stride would alias an oscillation into a smooth curve, so each bucket also contributes
    two consecutive steps.
    """
    step_count = len(series[0])
    indices = [np.arange(min(step_count, _FULL_RESOLUTION_STEPS)), np.array([step_count - 1])]
    first_step = _FULL_RESOLUTION_STEPS
    while first_step < step_count:
        bucket_size = min(first_step // _BUCKETS_PER_DOUBLING, step_count - first_step)
        bucket_count = min(_BUCKETS_PER_DOUBLING, (step_count - first_step) // bucket_size)
        bucket_starts = first_step + bucket_size * np.arange(bucket_count)
        indices += [bucket_starts, np.minimum(bucket_starts + 1, step_count - 1)]
        for values in series:
            buckets = values[first_step : first_step + bucket_count * bucket_size].reshape(
                bucket_count, bucket_size
            )
            indices += [
                bucket_starts + buckets.argmin(axis=1),
                bucket_starts + buckets.argmax(axis=1),
            ]
        first_step += bucket_count * bucket_size
    return np.unique(np.concatenate(indices))
