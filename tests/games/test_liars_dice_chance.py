"""The sampler against an enumeration of rolls, and the fairness of the dice and the seats."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from seatview.audit import audit
from seatview.audit.chance import check_deals, check_matches
from seatview.core import kernel
from seatview.games.liars_dice import SPEC, rules
from tests.table import deal


def cups(dice_held):
    """Every roll of these cups, counted by what it shows."""
    rolls = product(*(product("123456", repeat=dice) for dice in dice_held))
    return Counter(tuple("".join(sorted(cup)) for cup in roll) for roll in rolls)


@pytest.mark.parametrize(
    ("game", "moves", "hidden"),
    [
        ("liars_dice(dice=3)", ["bid 1x6", "bid 3x6"], [3]),
        ("liars_dice(dice=2, seats=3, match=True)", ["bid 1x2", "liar", "bid 2x5"], [1, 2]),
    ],
)
def test_worlds_are_uniform_among_all_rolls_of_the_hidden_dice(game, moves, hidden):
    table, rng, expected = deal(game, "2 2").play(*moves), np.random.default_rng(0), cups(hidden)
    view, others = table.view(0), range(1, table.game.num_seats)
    worlds = (table.game.sample_world(view, rng) for _ in range(20 * expected.total()))
    sampled = Counter(tuple("".join(world.view(seat).hand) for seat in others) for world in worlds)
    assert sampled.keys() == expected.keys()
    assert chisquare([sampled[roll] for roll in expected], [20 * n for n in expected.values()]).pvalue > 1e-3


def test_a_world_knows_who_made_the_bid_that_stands():
    table = deal("liars_dice(dice=1, seats=3)", [2], first=1).play("bid 1x2", "bid 3x1")
    world = table.game.sample_world(table.view(0), np.random.default_rng(0))
    world.step(table.game.action_id("liar"))
    assert world.rewards.tolist() == [0.5, 0.5, -1]


def test_the_world_of_a_showdown_has_the_dice_shown():
    table = deal("liars_dice(dice=2)", "2 3", "4 6").play("bid 1x2", "liar")
    assert table.game.sample_world(table.view(0), np.random.default_rng(0)).view(1) == table.view(1)


def test_the_default_audit_counts_20000_deals_and_plays_2000_matches():
    report = audit("liars_dice")
    details = {finding.check: finding.detail for finding in report.findings}
    assert report.failures == []
    assert "Of 14 counts over 20,000 deals" in details["uniform deals"]  # six faces a cup, and two openers
    assert "Against itself, 2,000 times" in details["match shares"]


@kernel
def deal_a_loaded_die(state):
    rules.deal(state)
    if state.key % 8 == 0 and state.cups[1, 1]:  # now and then, a two of seat 1 turns into a six
        state.cups[1, 1] -= 1
        state.cups[1, 5] += 1


def test_a_loaded_die_fails_the_audit():
    finding = check_deals(seatview.load(replace(SPEC, deal=deal_a_loaded_die)), 0, 20_000)
    assert not finding.passed
    assert "in hand 1" in finding.detail


@kernel
def deal_wild_dice_later(state):
    rules.deal(state)
    if state.deals > 0:
        for face in range(6):
            state.cups[1, face] = state.dice_held[1] * (face == 0)


def test_a_seat_that_is_favoured_after_the_first_deal_fails_the_audit():
    game = seatview.load(replace(SPEC, deal=deal_wild_dice_later))
    assert not check_matches(game, 0, 2000).passed


def test_dice_of_fewer_faces_are_uniform_in_deals_in_positions_and_in_worlds():
    game, rng = seatview.load("liars_dice(dice=2, faces=3)"), np.random.default_rng(0)
    assert check_deals(game, 0, 5000).passed
    view = deal(game, "1 3").view(0)
    sampled = Counter(face for _ in range(600) for face in game.sample_world(view, rng).view(1).hand)
    left_out = Counter(face for seed in range(100) for face in deal(game, "1 3", seed=seed).view(1).hand)
    for tally in (sampled, left_out):
        assert tally.keys() == {"1", "2", "3"}
        assert chisquare(list(tally.values())).pvalue > 1e-3
    assert len(list(SPEC.starts(game.rules_record))) == 3**4 * 2
