"""Sampled worlds of goofspiel, against a list of all the worlds that fit."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from tests.table import deal, playing


def play(cards, own, theirs, bids="hidden"):
    moves = (f"bid {bid}" for turn in zip(own, theirs, strict=True) for bid in turn)
    return deal(f"goofspiel(cards={cards}, bids={bids})", stock=range(1, cards + 1)).play(*moves)


def sampled(view, times):
    rng = np.random.default_rng(0)
    return np.concatenate([view.game.sample_world(view, rng).tables.states for _ in range(times)])


def assert_uniform(drawn, fitting):
    counts = Counter(map(tuple, drawn.tolist()))
    assert counts.keys() == fitting
    assert len(fitting) == 1 or chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize(
    ("cards", "own", "theirs"),
    [
        (6, (4, 2), (1, 5)),
        (7, (5, 3, 6, 2), (2, 3, 1, 7)),
        (7, (3, 5, 6, 2, 4), (1, 7, 2, 3, 6)),
        (7, (7, 6, 4), (1, 2, 3)),
        (7, (1, 2, 4), (5, 6, 7)),
        (7, (7, 1, 6, 2, 5, 3, 4), (1, 7, 2, 6, 3, 5, 4)),
    ],
)
def test_hidden_bids_are_uniform_among_those_with_the_same_results(cards, own, theirs):
    results = np.sign(np.subtract(own, theirs))
    every = permutations(range(1, cards + 1), len(own))
    fitting = {bids for bids in every if (np.sign(np.subtract(own, bids)) == results).all()}
    worlds = sampled(play(cards, own, theirs).view(0), 100 * len(fitting))
    assert_uniform(worlds["bids"][:, 1, : len(own)], fitting)


@pytest.mark.parametrize("bids", ["shown", "hidden"])
def test_the_face_down_prizes_are_in_uniform_order(bids):
    worlds = sampled(play(6, (4,), (1,), bids).view(1), 2400)
    assert_uniform(worlds["stock"][:, :6], {(0, 1, *rest) for rest in permutations(range(2, 6))})


def test_the_one_fitting_order_in_six_billion_is_found():
    theirs = range(1, 14)
    worlds = sampled(play(13, [*range(2, 14), 1], theirs).view(0), 5)
    assert_uniform(worlds["bids"][:, 1], {tuple(theirs)})


def test_results_that_no_bids_can_give_have_no_world():
    table = play(4, (2, 3), (1, 2))
    observation = table.obs(0)["observation"]
    observation[table.game.layout.slices["hand"]] = [0, 1, 0, 1]
    observation[table.game.layout.slices["bids"].start] = 1 / 4  # a win with the lowest card
    with pytest.raises(seatview.InvalidInput, match="No deal fits"):
        table.game.sample_world(table.game.decode(observation), np.random.default_rng(0))


def test_a_world_keeps_the_viewers_pending_bid_and_has_no_other():
    table, rng = deal("goofspiel").play("bid 9"), np.random.default_rng(0)
    first, second = (table.game.sample_world(table.view(seat), rng) for seat in range(2))
    assert (first.to_move, first.view(0).pending, first.view(1).pending) == (1, 9, 0)
    assert (second.to_move, second.view(0).pending, second.view(1).pending) == (0, 0, 0)


def test_every_turn_of_a_full_game_with_hidden_bids_has_a_world():
    env, rng = seatview.env("goofspiel(bids=hidden)"), np.random.default_rng(0)
    for seed in range(40):
        for _, obs, _ in playing(env, seed, "heuristic" if seed % 2 else "random"):
            world = env.game.sample_world(env.game.decode(obs), rng)
            own, theirs = world.view(0), env.game.decode(world.observe(1))
            assert own == env.game.decode(obs)
            assert own.won[0] == [prize for prize, bid in own.bids.items() if bid > theirs.bids[prize]]
            assert own.won[1] == [prize for prize, bid in own.bids.items() if bid < theirs.bids[prize]]
