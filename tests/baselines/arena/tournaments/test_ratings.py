from itertools import combinations, permutations

import numpy as np
import pytest

from seatview_baselines.arena.tournaments.cycles import find_cycles
from seatview_baselines.arena.tournaments.graphs import shortest_cycles
from seatview_baselines.arena.tournaments.pairings import Pairing
from seatview_baselines.arena.tournaments.ratings import rate


def pairing(one, other, wins):
    return Pairing(one, other, np.asarray(wins, float), np.zeros(len(wins)), alike=False)


def share(lead, sides):
    return 1 / (1 + (sides - 1) * 10 ** (-lead / 400))


def pairs(count, sides):
    return list((combinations if sides == 2 else permutations)(range(count), 2))


@pytest.mark.parametrize("sides", [2, 3, 6])
@pytest.mark.parametrize("truth", [[0, 0, 0], [300, -100, -200]])
def test_the_true_ratings_are_recovered_whatever_par_is(truth, sides):
    played = [pairing(a, b, [share(truth[a] - truth[b], sides)] * 5000) for a, b in pairs(3, sides)]
    assert rate(played, 3, sides).elo == pytest.approx(truth, abs=0.5)
    assert rate(played[:2], 3, sides).elo == pytest.approx(truth, abs=0.5)  # the others failed


@pytest.mark.parametrize("sides", [2, 4])
def test_intervals_cover_the_truth_though_a_deal_moves_all_pairings_at_once(sides):
    rng, truth, covered = np.random.default_rng(0), np.array([150, 20, -60, -110]), []
    for _ in range(400):
        luck = rng.random((120, sides))  # the same for every pairing
        played = [
            pairing(a, b, (luck < share(truth[a] - truth[b], sides)).mean(axis=1)) for a, b in pairs(4, sides)
        ]
        low, high = np.transpose(rate(played, 4, sides).ci)
        covered.append((low <= truth) & (truth <= high))
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.035)


@pytest.mark.parametrize("sides", [2, 3])
def test_a_sweep_has_a_finite_rating_a_wide_interval_and_a_flag(sides):
    def rated(deals):
        wins = {0: np.ones(deals), 1: np.resize([0, 2 / sides], deals), 2: np.zeros(deals)}
        return rate([pairing(a, b, wins[(b == 0) + (a != 0)]) for a, b in pairs(3, sides)], 3, sides)

    few, many = rated(10), rated(100_000)
    assert 200 < few.elo[0] < many.elo[0] < 2000
    assert many.ci[0][1] - many.ci[0][0] > 200
    assert few.sweeps == many.sweeps == [(0, 1), (0, 2)]


def test_a_long_ladder_of_sweeps_keeps_its_order():
    elo = rate([pairing(a, b, np.ones(2000)) for a, b in pairs(40, 2)], 40, 2).elo
    assert (np.diff(elo) < -900).all()


def test_a_ring_of_sweeps_limits_every_gap():
    ratings = rate([pairing(a, (a + 1) % 3, np.ones(50)) for a in range(3)], 3, 2)
    assert (ratings.elo, ratings.sweeps) == (pytest.approx([0, 0, 0], abs=1e-6), [])


def test_only_the_largest_connected_group_is_rated():
    played = [pairing(a, b, [1, 0.5, 0.5]) for a, b in [(0, 1), (2, 3), (3, 4)]]
    assert [elo is not None for elo in rate(played, 6, 2).elo] == [False, False, True, True, True, False]
    assert rate([], 2, 2).elo == [None, None]


def cycles_among(chances, deals, sides, rng):
    played = [
        pairing(a, b, rng.binomial(sides, chances[a][b], deals) / sides)
        for a, b in pairs(len(chances), sides)
    ]
    seen = played + [each.reversed() for each in played if sides == 2]
    return find_cycles({(each.one, each.other): each for each in seen}, len(chances), sides)


@pytest.mark.parametrize("sides", [2, 3])
def test_a_cycle_is_flagged_only_on_evidence(sides):
    rng = np.random.default_rng(0)
    ring = 1 / sides + 0.05 * np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    assert cycles_among(ring, 2000, sides, rng) == [[0, 1, 2]]
    assert not any(cycles_among(ring, 10, sides, rng) for _ in range(30))
    assert not any(cycles_among(np.full((8, 8), 1 / sides), 100, sides, rng) for _ in range(30))


def test_an_edge_for_whoever_sits_alone_is_no_cycle():
    assert cycles_among(np.full((3, 3), 0.6), 2000, 3, np.random.default_rng(0)) == []


def test_a_cycle_of_four_is_found_where_there_is_none_of_three():
    edges = np.zeros((5, 5), bool)
    edges[[1, 2, 3, 4, 0], [2, 3, 4, 1, 1]] = True
    assert shortest_cycles(edges) == [[1, 2, 3, 4]]
