import numpy as np
import pytest
from scipy.stats import binom

from seatview.audit.chance import FALSE_ALARM, fair_counts


@pytest.mark.parametrize("sides", range(2, 9))
@pytest.mark.parametrize("episodes", [200, 250, 2000, 100_000])
def test_the_bounds_on_seat_shares_are_the_tightest_that_keep_the_stated_risk(sides, episodes):
    low, high = fair_counts(episodes, 1 / sides, sides)
    wins, risk = binom(episodes, 1 / sides), FALSE_ALARM / sides / 2
    assert np.max([wins.cdf(low - 1), wins.sf(high)]) < risk <= np.min([wins.cdf(low), wins.sf(high - 1)])
