"""The sampler against an enumeration of the shuffles that fit."""

from collections import Counter
from itertools import permutations

import numpy as np
from scipy.stats import chisquare

from seatview.core.cards import LABELS
from tests.table import deal


def small_position():
    """The others have swapped most of their cards for pickups, and two cards are left in the stock."""
    table, rng = deal("contract_rummy(buys=0)", seed=2), np.random.default_rng(0)
    while table.view().stock_count > 2:
        view = table.view()
        hidden = Counter(view.hand) - Counter(view.known[0])
        fresh = sorted(hidden.keys() - {*view.known[0], view.top})
        if table.to_move and hidden.total() > 1 and fresh:
            table.play("take", f"discard {rng.choice(fresh)}")
        else:
            table.play("draw").play(f"discard {table.view().gained[0]}")
    return table


def hidden_cards(world, view):
    state = world.tables.states[0]
    held = [(Counter(world.view(seat).hand) - Counter(view.known[seat])).elements() for seat in (1, 2)]
    return as_dealt(*held, [LABELS[card] for card in state["stock"][: state["stock_count"]]])


def as_dealt(one, other, stock):
    return tuple(sorted(one)), tuple(sorted(other)), tuple(stock)


def test_worlds_are_uniform_among_the_shuffles_that_fit_and_known_cards_stay():
    table, rng = small_position(), np.random.default_rng(0)
    view = table.view(0)
    unseen = Counter(LABELS * 2) - Counter([*view.hand, *view.pile, *view.known[1], *view.known[2]])
    assert 4 <= unseen.total() <= 6
    cut = view.hand_counts[1] - len(view.known[1])
    fitting = Counter(as_dealt(p[:cut], p[cut:-2], p[-2:]) for p in permutations(unseen.elements()))
    counts = Counter(hidden_cards(table.game.sample_world(view, rng), view) for _ in range(3000))
    assert counts.keys() == fitting.keys()
    shares = np.array(list(fitting.values())) / fitting.total()
    assert chisquare([counts[world] for world in fitting], 3000 * shares).pvalue > 1e-3


def test_a_card_with_both_copies_unseen_is_twice_as_likely_in_a_hand():
    table, rng = deal("contract_rummy", "7S 7S 7H 2C 3C 4C 5C 6C 8C 9C", stock="KD"), np.random.default_rng(0)
    view = table.view()
    held = Counter(card for _ in range(1500) for card in table.game.sample_world(view, rng).view(1).hand)
    assert held["7S"] == 0
    assert chisquare([held["7H"], held["7D"]], np.array([1, 2]) / 3 * (held["7H"] + held["7D"])).pvalue > 1e-3


def test_a_world_has_no_goal_partly_laid_but_the_viewers():
    table = deal("contract_rummy", "7S 7S 7H 9C 9D 9S", stock="KD").play("take", "lay 7S 7S 7H")
    mine, theirs = (table.game.sample_world(table.view(seat), np.random.default_rng(0)) for seat in (0, 1))
    assert mine.view(0).threes[0] == ["7S", "7S", "7H"]
    assert (theirs.to_move, theirs.view(2).threes[0], len(theirs.view(2).hand)) == (2, [], 11)
