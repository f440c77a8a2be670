"""95% intervals for a mean over seeds."""

import numpy as np

from seatview.core import Array
from seatview_baselines.arena.intervals import critical

RESAMPLES = 10_000
_NORMAL = 1.959964  # the critical value for a great many seeds


def interval(values: Array, is_positive: bool = False) -> tuple[Array, Array]:
    """The ends of the interval at each step, from `values[seed, step]` of two seeds or more.

    The percentile bootstrap never reaches beyond the seeds that were seen, so with three it holds the true
    mean three times in four. Each end is therefore moved away from the mean by the factor that turns a normal
    interval into Student's. For a figure that `is_positive` that is done on a log scale, and it stays so.
    """
    seeds, mean = len(values), values.mean(axis=0)
    counts = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES)
    ends = np.stack([np.quantile(counts @ column / seeds, (0.025, 0.975)) for column in values.T], axis=1)
    factor = critical(seeds) / _NORMAL * (seeds / (seeds - 1)) ** 0.5
    if is_positive:
        low, high = mean * np.divide(ends, mean, out=np.ones_like(ends), where=mean > 0) ** factor
    else:
        low, high = mean + (ends - mean) * factor
    return low, high
