"""The sampler against the definition: every way to share the unseen cards that the play so far allows."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from seatview.core.bits import members
from seatview.core.cards import LABELS
from tests.table import deal, playing

GAME = seatview.load("hokm")


def other_hands(world):
    hands = world.tables.states["hands"][0, 1:].tolist()
    return tuple(frozenset(LABELS[card] for card in members(hand)) for hand in hands)


def every_deal(view, voids=True):
    """The voids come from the order of play here, and not from the view's own field."""
    order, played_by = view.played, view.played_by
    lacks = [
        {order[order.index(c) // 4 * 4][1] for c in cards if c[1] != order[order.index(c) // 4 * 4][1]}
        for cards in played_by
    ]

    def share(cards, seat):
        if seat == 4:
            yield ()
            return
        allowed = sorted(card for card in cards if not voids or card[1] not in lacks[seat])
        for hand in map(frozenset, combinations(allowed, 13 - len(played_by[seat]))):
            yield from ((hand, *rest) for rest in share(cards - hand, seat + 1))

    return list(share(set(LABELS) - set(order) - set(view.hand), 1))


def late_view(cards_played, least, most):
    """The first view after so many cards in which the number of possible deals is within these limits."""
    env = seatview.env(GAME)
    for seed in range(500):
        for agent, _, _ in playing(env, seed):
            if (
                len((view := env.view(agent)).played) == cards_played
                and least <= len(every_deal(view)) <= most
            ):
                return view
    pytest.fail("No such position came up.")


@pytest.mark.parametrize(
    ("cards_played", "least", "most", "share"),
    [(42, 100, 200, 1.0), (37, 20, 60, 0.01)],
    ids=["late", "tight"],
)
def test_worlds_are_uniform_among_the_deals_that_fit(cards_played, least, most, share):
    view, rng = late_view(cards_played, least, most), np.random.default_rng(0)
    deals = every_deal(view)
    assert len(deals) < share * len(every_deal(view, voids=False))
    drawn = Counter(other_hands(GAME.sample_world(view, rng)) for _ in range(6000))
    assert set(drawn) == set(deals)
    assert chisquare(list(drawn.values())).pvalue > 1e-3


def test_three_suits_that_each_fit_one_seat_alone_do_not_stall_it():
    suits = [" ".join(rank + suit for rank in "AKQJT98765432") for suit in "SHDC"]
    hands = ["AS AH AD KS KH KD QS QH QD JS JH JD TS", f"{suits[0][15:]} TC 9C 8C 7C 6C", suits[3][:11], ""]
    hands[2] += f" {suits[1][12:]}"
    table = deal("hokm", *hands).play("trump S")
    for cards in ("AS 2S 2H 2D", "AH 6C 3H 3D", "AD 7C 4H 4D"):
        table.play(*(f"play {card}" for card in cards.split()))
    rng = np.random.default_rng(0)
    for _ in range(200):
        suits_held = [
            {card[1] for card in hand} for hand in other_hands(GAME.sample_world(table.view(0), rng))
        ]
        assert suits_held == [{"S", "C"}, {"H", "C"}, {"D", "C"}]


def test_before_trump_the_hakems_last_eight_are_guessed_like_any_hidden_card():
    table, rng, drawn = deal("hokm", "AS KS QS JS TS"), np.random.default_rng(0), Counter()
    for _ in range(1000):
        world = GAME.sample_world(table.view(0), rng)
        world.step(GAME.action_id("trump S"))
        drawn.update(world.view(0).hand)
    assert [drawn.pop(card) for card in table.view(0).hand] == [1000] * 5
    assert len(drawn) == 47
    assert chisquare(list(drawn.values())).pvalue > 1e-3


def test_another_hakem_gets_any_five_of_its_thirteen_cards():
    table, rng = deal("hokm", "AS", first=0).play("trump S", "play AS"), np.random.default_rng(0)
    hakems = [GAME.sample_world(table.view(1), rng).view(3) for _ in range(1000)]
    assert all(len(view.first_five) == 5 and set(view.first_five) <= {*view.hand, "AS"} for view in hakems)
    assert np.mean(["AS" in view.first_five for view in hakems]) == pytest.approx(5 / 13, abs=0.05)
