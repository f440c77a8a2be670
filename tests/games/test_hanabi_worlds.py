"""The sampler, against a count of every way to fill the seat's hand with physical cards."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from seatview.engine.seat_view import SeatView
from tests.table import deal, playing


def guesses(view, times):
    """The viewer's hand and the stock in each world."""
    rng, spec = np.random.default_rng(0), view.game.spec
    states = (view.game.sample_world(view, rng).tables.states[0] for _ in range(times))
    return [(tuple(p["hands"][0]), p["stock"]) for p in map(spec.position, map(spec.State.read, states))]


def unseen(view):
    played = [f"{color}{rank + 1}" for color, top in view.fireworks.items() for rank in range(top)]
    seen = [*played, *view.discards, *(card for hand in view.hands for card in hand if card)]
    return list((Counter(view.game.spec.pack(view.game.rules_record)) - Counter(seen)).elements())


def fitting_hands(view):
    hints = list(zip(view.colors[0], view.ranks[0], strict=True))
    return Counter(
        hand
        for hand in permutations(unseen(view), view.held[0])
        if all(
            card[0] in colors and int(card[1]) in ranks
            for card, (colors, ranks) in zip(hand, hints, strict=False)
        )
    )


def p_value(found, ways):
    assert found.keys() <= ways.keys()
    due = np.array(list(ways.values())) * found.total() / ways.total()
    return chisquare([found[each] for each in ways], due).pvalue


def test_hands_come_up_as_often_as_there_are_ways_to_deal_them():
    table = deal("hanabi(colors=2, ranks=3, hand_size=3)", "R1 Y1 R2", "Y1 Y2 R3").play(
        "hint 1 Y", "hint 1 R"
    )
    worlds, ways = guesses(table.view(0), 4000), fitting_hands(table.view(0))
    found = Counter(hand for hand, _ in worlds)
    assert p_value(found, ways) > 0.001
    assert p_value(found, Counter(ways.keys())) < 1e-9  # as if the copies of a card counted once
    tops = Counter()
    for hand, times in ways.items():
        tops.update(list((Counter(unseen(table.view(0))) - Counter(hand)).elements()) * times)
    assert p_value(Counter(stock[0] for _, stock in worlds), tops) > 0.001


@pytest.mark.parametrize("seats", [2, 4])
def test_the_endings_of_played_games(seats):
    env, tested = seatview.env("hanabi", seats=seats), 0
    for seed in range(3):
        views = [env.view(agent) for agent, _, _ in playing(env, seed, "heuristic")]
        view = next(view for view in views if view.stock <= 2)
        worlds, ways = guesses(view, 1000), fitting_hands(view)
        assert all(sorted([*hand, *stock]) == sorted(unseen(view)) for hand, stock in worlds)
        if len(ways) > 1:
            assert p_value(Counter(hand for hand, _ in worlds), ways) > 0.001
            tested += 1
    assert tested


def test_a_hand_that_needs_every_unseen_card_is_found():
    view = deal("hanabi(colors=1)", "R1 R2 R3 R4 R5").view(0)
    assert {hand for hand, _ in guesses(view, 1500)} == set(permutations(["R1", "R2", "R3", "R4", "R5"]))


@pytest.mark.parametrize("field", ["moves", "results"])
def test_an_entry_after_the_end_of_the_log_is_refused(field):
    view = deal("hanabi").play("play 1").view(0)
    stored = view.stored.copy()
    stored[field][0, 5] = 1
    with pytest.raises(seatview.InvalidInput, match="contradict"):
        view.game.decode(view.game.encode(SeatView(view.game, stored)))


def test_hints_that_no_hand_fits_are_refused():
    """Two cards are said to be 5s, and the pack has one."""
    view = deal("hanabi(colors=1, hand_size=2)", "R4 R4", "R1 R1").play("hint 1 1", "hint 1 4").view(0)
    stored = view.stored.copy()
    stored["moves"][0, 1] += 1
    stored["ranks"][0, 0] <<= 1
    forged = view.game.decode(view.game.encode(SeatView(view.game, stored)))
    with pytest.raises(seatview.InvalidInput, match="No deal fits"):
        view.game.sample_world(forged, np.random.default_rng(0))


@pytest.mark.parametrize("field", ["hints", "stock", "fireworks", "discards", "held", "told_rank", "results"])
def test_a_field_that_the_log_contradicts_is_refused(field):
    view = deal("hanabi", "R1 R2", "R1 Y3").play("hint 1 3", "play 1", "discard 1", "hint 1 2").view(0)
    stored = view.stored.copy()
    values = stored[field].reshape(-1)
    values[np.flatnonzero(values)[0]] -= 1
    with pytest.raises(seatview.InvalidInput, match="contradict"):
        view.game.decode(view.game.encode(SeatView(view.game, stored)))
