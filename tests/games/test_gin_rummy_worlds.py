"""The sampler against an enumeration of the worlds that fit."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
from scipy.stats import chisquare

from seatview.core.cards import LABELS
from tests.table import deal

HAND = "AS 2S 3S 4H 5H 6H 9C 9D 9S 5D"


def small_position():
    """The opponent has picked up eight cards, and three are left in the stock: five cards are unseen."""
    table = deal("gin_rummy", HAND, seed=1).play("pass", "pass")
    while table.view().stock_count > 3 or table.to_move:
        view = table.view()
        if table.to_move and len(view.picked_up[0]) < 8:
            table.play("take", f"discard {min(set(view.hand) - set(view.picked_up[0]))}")
        else:
            (drawn,) = set(table.play("draw").view().hand) - set(view.hand)
            table.play(f"discard {drawn}")
    return table


def hidden_cards(world):
    state = world.tables.states[0]
    return frozenset(world.view(1).hand), tuple(
        LABELS[card] for card in state["stock"][: state["stock_count"]]
    )


def test_worlds_are_uniform_among_those_that_fit_and_known_pickups_stay():
    table, rng = small_position(), np.random.default_rng(0)
    view = table.view(0)
    known = frozenset(view.picked_up[1])
    unseen = set(LABELS) - {*view.hand, *view.pile, *known}
    assert (len(known), len(unseen)) == (8, 5)
    fitting = [
        (known | set(held), stock)
        for held in combinations(unseen, 2)
        for stock in permutations(unseen - set(held))
    ]
    counts = Counter(hidden_cards(table.game.sample_world(view, rng)) for _ in range(6000))
    assert counts.keys() == set(fitting)
    assert chisquare(list(counts.values())).pvalue > 1e-3


def test_an_opponent_that_has_drawn_holds_eleven_cards():
    table = deal("gin_rummy", HAND, first=1).play("pass", "pass", "draw")
    world = table.game.sample_world(table.view(0), np.random.default_rng(0))
    assert (world.to_move, len(world.view(1).hand)) == (1, 11)


def test_a_world_after_a_knock_keeps_the_hand_that_was_shown():
    table = deal("gin_rummy", HAND, stock="2H QD").play("pass", "pass", "draw", "knock QD")
    world = table.game.sample_world(table.view(1), np.random.default_rng(0))
    assert (world.done, world.view(0), world.view(1)) == (True, table.view(1), table.view(0))
