"""95% intervals for a mean over independent deals."""

import numpy as np

from seatview.core.record import Array

Interval = tuple[float, float]


def critical(deals: int, risk: float = 0.05) -> float:
    """How many standard errors a mean strays, either way, with this chance."""
    from scipy.special import stdtrit  # slow to import, and a bot that only plays has no need of it

    return float(stdtrit(deals - 1, 1 - risk / 2))


def spread_of(values: Array, step: float) -> float:
    """The variance of a deal. It is at least what one deal that is `step` away from the rest would give.

    So a few deals that happen to agree do not pass for certainty.
    """
    return max(float(values.var(ddof=1)), step**2 / len(values))


def mean_interval(values: Array, step: float, widest: float) -> Interval:
    """Student's interval, kept within `widest` of zero. One deal says nothing more than that."""
    if len(values) < 2:
        return -widest, widest
    mean, reach = values.mean(), critical(len(values)) * np.sqrt(spread_of(values, step) / len(values))
    return max(float(mean - reach), -widest), min(float(mean + reach), widest)


def share_interval(shares: Array, step: float) -> Interval:
    """Wilson's interval, for as many coin tosses as would give the variance that the deals show.

    Near the middle it is Student's interval. Near 0 or 1, where that one is too narrow, it stays honest.
    """
    if len(shares) < 2:
        return 0.0, 1.0
    share, variance = float(shares.mean()), spread_of(shares, step)
    weight = variance / (share * (1 - share)) if 0 < share < 1 else 1.0  # of a deal, against a coin toss
    spread = critical(len(shares)) ** 2 * weight / len(shares)
    centre = (share + spread / 2) / (1 + spread)
    reach = float(np.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)
