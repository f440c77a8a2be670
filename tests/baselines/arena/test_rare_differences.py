"""Intervals where two policies differ in a few deals, and always the same way."""

import numpy as np
import pytest
from scipy.stats import binom, t

import seatview_baselines as baselines
from seatview_baselines.arena.comparison import Difference
from seatview_baselines.arena.intervals import mean_interval, share_interval
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.tournaments.pairings import Pairing
from seatview_baselines.arena.tournaments.ratings import ELO, rate
from tests.baselines.arena.tournaments.policies import lowest


def rating_interval(shares):
    low, high = rate([Pairing(0, 1, shares, shares, alike=False)], 2, 2).ci[0]
    return 1 / (1 + np.exp(-2 * low / ELO)), 1 / (1 + np.exp(-2 * high / ELO))


@pytest.mark.parametrize("deals", [50, 300, 1000, 5000])
@pytest.mark.parametrize(
    ("interval", "usual", "exception"),
    [
        (lambda values: share_interval(values, 1 / 2), 1 / 2, 1),
        (lambda values: share_interval(values, 1 / 4), 1 / 4, 0),
        (lambda values: mean_interval(values, 1 / 2, 1), 0, -1),
        (rating_interval, 1 / 2, 1),
    ],
    ids=["two sides", "four sides", "difference", "rating"],
)
def test_every_rare_rate_is_covered_93_times_in_100(interval, usual, exception, deals):
    counts = np.arange(min(deals // 2, 60))
    low, high = np.transpose([interval(np.where(np.arange(deals) < n, exception, usual)) for n in counts])
    for rate_ in np.geomspace(0.05, min(deals / 16, 30), 200) / deals:
        truth = usual + rate_ * (exception - usual)
        assert binom.pmf(counts, deals, rate_)[(low <= truth) & (truth <= high)].sum() >= 0.93


@pytest.mark.parametrize("expected", [0.5, 3, 6, 20])
def test_points_are_covered_though_the_exceptions_vary_in_size(expected):
    rng, deals, covered = np.random.default_rng(0), 1000, []
    for count in rng.binomial(deals, expected / deals, 1000):
        low, high = mean_interval(np.r_[rng.exponential(5, count), np.zeros(deals - count)], 0.5, 168)
        covered.append(low <= 5 * expected / deals <= high)
    assert np.mean(covered) >= 0.93


@pytest.mark.parametrize(("deals", "exceptions"), [(20, 3), (100, 11), (2000, 40), (2000, 900)])
def test_an_ordinary_interval_is_students(deals, exceptions):
    values = 3.0 * (np.arange(deals) < exceptions)
    students = t.interval(0.95, deals - 1, values.mean(), values.std(ddof=1) / deals**0.5)
    assert mean_interval(values, 0.5, 168) == pytest.approx(students)


def test_two_policies_that_have_not_differed_yet_are_not_called_equal():
    def nearly(obs, rng):
        return obs["action_mask"].nonzero()[0][-1 if rng.random() < 1e-9 else 0]

    result = baselines.evaluate("dominoes", nearly, lowest, 100)
    compared = baselines.compare("dominoes", nearly, lowest, deals=100)
    league = baselines.tournament("dominoes", [nearly, lowest], 100)
    assert compared.identical_play
    assert result.win_share_ci == league.win_share_ci[0][1] == pytest.approx((0.485, 0.515), abs=1e-3)
    for low, high in result.points_ci, compared.points.ci, compared.wins.ci, league.ratings_ci[0]:
        assert low < 0 < high


@pytest.mark.parametrize(
    ("game", "names"),
    [
        ("gin_rummy", ["hard", "heuristic", "medium"]),
        ("dominoes", ["pimc", "pimc", "pimc(samples=3)"]),
        ("dominoes", ["learned", "learned", "random"]),
    ],
)
def test_a_policy_that_is_loaded_twice_is_one_policy(game, names):
    one, again, other = (baselines.load(name, game) for name in names)
    assert is_same_policy(one, again)
    assert not is_same_policy(one, other)


def test_a_deterministic_policy_against_itself_is_exactly_at_par():
    league = baselines.tournament("dominoes", [lowest, lowest], 20)
    assert (league.win_share_ci[0][1], league.ratings_ci[0]) == ((0.5, 0.5), (0, 0))


def test_a_difference_within_noise_needs_more_deals_than_were_played():
    difference = Difference.of(np.r_[np.full(9, 0.5), np.zeros(991)], 0.5, 168)
    assert difference.within_noise
    assert difference.deals_to_settle > 1000
