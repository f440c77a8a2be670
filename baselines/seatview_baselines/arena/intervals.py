"""95% intervals for a mean over independent deals.

A `step` is what one game, won in place of lost, does to the figure of its deal. It is 0 where all deals are
known to give the same figure, as when a deterministic policy meets itself.
"""

import numpy as np

from seatview.core import Array

Interval = tuple[float, float]

_RARE_SHARE = 0.1  # exceptions are rare if they are at most this share of the deals,
_FEW, _MANY = 20, 40  # and their correction fades out between these counts


def critical(deals: int, risk: float = 0.05) -> float:
    """Student's critical value: the half-width of an interval, in standard errors."""
    from scipy.special import stdtrit  # slow to import, and a bot that only plays has no need of it

    return float(stdtrit(deals - 1, 1 - risk / 2))


def spread_of(values: Array, step: float) -> float:
    """The variance of a deal. It is at least what one deal that is `step` away from the rest would give.

    So a few deals that happen to agree do not pass for certainty.
    """
    return max(float(values.var(ddof=1)), step**2 / len(values))


def mean_interval(values: Array, step: float, widest: float) -> Interval:
    """Student's interval, corrected for rare exceptions. No value lies further than `widest` from zero."""
    if len(values) < 2:
        return -widest, widest
    reach = critical(len(values)) * np.sqrt(spread_of(values, step) / len(values))
    if step:
        reach = max(reach, rare_margin(values, widest if np.isfinite(widest) else step))
    return max(float(values.mean() - reach), -widest), min(float(values.mean() + reach), widest)


def share_interval(shares: Array, step: float) -> Interval:
    """Wilson's interval at the effective sample size, corrected for rare exceptions.

    Near the middle it is Student's interval. Near 0 or 1 it keeps its coverage, as that one does not.
    """
    if len(shares) < 2:
        return 0.0, 1.0
    share, variance = float(shares.mean()), spread_of(shares, step)
    design_effect = variance / (share * (1 - share)) if 0 < share < 1 else 1.0
    spread = critical(len(shares)) ** 2 * design_effect / len(shares)
    centre = (share + spread / 2) / (1 + spread)
    reach = float(np.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    usual = float(np.median(shares))
    # Wilson's interval already allows for rare exceptions to 0 or 1.
    margin = rare_margin(shares, max(usual, 1 - usual)) if step and 0 < usual < 1 else 0.0
    return max(min(centre - reach, share - margin), 0.0), min(max(centre + reach, share + margin), 1.0)


def rare_margin(values: Array, largest: float) -> float:
    """The half-width that a mean needs if nearly all deals give one figure, and otherwise 0.

    A sample that happens to hold too few exceptions understates both the mean and its variance. So this is
    Student's margin with one more exception, after Fay and Feuer's interval for weighted Poisson counts.
    That one is as large as any seen. A very few tell little about their size, so it is then nearer to
    `largest`, the most that one can be.
    """
    deals, gaps = len(values), np.abs(values - np.median(values))
    exceptions = np.count_nonzero(gaps > 1e-9 * largest)
    if exceptions > _RARE_SHARE * deals or exceptions >= _MANY:
        return 0.0
    size = max(gaps.max(), largest / (exceptions + 1) ** 2)
    weight = np.interp(exceptions, (_FEW, _MANY), (1, 0))
    error_of_sum = np.sqrt(deals * values.var(ddof=1) + weight * size**2)
    return float(weight * size + critical(deals) * error_of_sum) / deals
