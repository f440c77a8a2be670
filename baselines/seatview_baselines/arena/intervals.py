"""95% intervals for a mean over independent deals."""

import numpy as np

from seatview.core.record import Array

Interval = tuple[float, float]


def _critical(deals: int) -> float:
    from scipy.special import stdtrit  # slow to import, and a bot that only plays has no need of it

    return float(stdtrit(deals - 1, 0.975))


def mean_interval(values: Array, widest: Interval) -> Interval:
    """Student's interval, kept within what the mean can be. One deal says nothing more than that."""
    if len(values) < 2:
        return widest
    mean, reach = values.mean(), _critical(len(values)) * values.std(ddof=1) / np.sqrt(len(values))
    return max(float(mean - reach), widest[0]), min(float(mean + reach), widest[1])


def share_interval(shares: Array) -> Interval:
    """Wilson's interval, for as many coin tosses as would give the variance that the deals show.

    Near the middle it is Student's interval. Near 0 or 1, where that one is too narrow, it stays honest.
    """
    if len(shares) < 2:
        return 0.0, 1.0
    share, variance = float(shares.mean()), float(shares.var(ddof=1))
    weight = variance / (share * (1 - share)) if 0 < share < 1 else 1.0  # of a deal, against a coin toss
    spread = _critical(len(shares)) ** 2 * weight / len(shares)
    centre = (share + spread / 2) / (1 + spread)
    reach = float(np.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)
