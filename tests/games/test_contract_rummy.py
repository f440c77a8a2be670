"""The rules of contract rummy, position by position."""

from dataclasses import replace

import numpy as np
import pytest

import seatview
from seatview.core import kernel
from seatview.games.contract_rummy import SPEC
from seatview.games.contract_rummy.audits import check_lays
from seatview.games.contract_rummy.view import total
from seatview.games.contract_rummy.view import view as fair_view
from tests.table import deal, playing, same

TWO_THREES = "7S 7S 7H 9C 9D 9S 2H 4D JC KD"
LOOSE = "AS 3S 5S 2D 6D 8D TH QH 4C KC"
OTHER = "AH 3H 5H 2C 6C 8C TD QD 4S KS"


def lays(table):
    return {move for move in table.legal if move.startswith("lay")}


def draw(table):
    """The seat on turn draws, and nobody buys."""
    table.play("draw")
    while "pass" in table.legal:
        table.play("pass")
    return table


def draw_and_throw(table):
    return draw(table).play(f"discard {table.view().gained[-1]}")


@pytest.mark.parametrize(
    ("goal", "hand"),
    [
        (1, "7S 7S 7H, 9S 9D 9C"),
        (2, "7S 7H 7D, 5S 6S 7S 8S"),
        (3, "AH 2H 3H 4H, JH QH KH AH"),
        (4, "AS AH AD, 2S 2H 2D, KS KS KD"),
        (5, "3S 3H 3D, 9S 9H 9D, 2C 3C 4C 5C"),
        (6, "QS QH QD, 2C 3C 4C 5C, 2C 3C 4C 5C"),
        (7, "2C 3C 4C 5C, 7C 8C 9C TC, 4C 5C 6C 7C"),
    ],
)
def test_each_goal_is_laid_a_group_a_step(goal, hand):
    groups = hand.split(", ")
    table = deal(f"contract_rummy(round={goal})", hand, stock="6D").play("take")
    assert table.view().hand_counts == ([11, 10, 10] if goal <= 3 else [13, 12, 12])
    for group in groups:
        assert table.view().down == []
        table.play(f"lay {group}")
    assert (table.view(0).down, table.view(1).down, lays(table)) == ([0], [2], set())


@pytest.mark.parametrize(
    ("goal", "hand"),
    [
        (1, "7S 7S 7H 7H 7D 7D 2C 4C 9H JH"),  # threes of one rank
        (2, "7S 7H 7D 5S 6S 8S 2C 4C 9H JH"),  # one card in two groups
        (3, "2S 3S 4S 5S 6S 7S 8S 9S 2C 4C"),  # fours that join
        (3, "QS KS AS 2S 5H 6H 7H 8H 2C 4C"),  # round the corner
        (3, "AS 2S 3S 4S JS QS KS 8H 2C 4C"),  # one ace at both ends
    ],
)
def test_these_are_no_goal(goal, hand):
    assert lays(deal(f"contract_rummy(round={goal})", hand, stock="KD").play("take")) == set()


def test_no_lay_leads_to_a_dead_end():
    table = deal("contract_rummy(round=2)", "7S 7H 7D 7C 5S 6S 8S 2C 4C JH", stock="KD").play("take")
    assert lays(table) == {"lay 7H 7D 7C", "lay 5S 6S 7S 8S"}
    assert table.play("lay 7c 7♥ 7D").legal == {"lay 5S 6S 7S 8S"}


def test_a_partly_laid_goal_is_private():
    table = deal("contract_rummy", TWO_THREES, stock="7D").play("take")
    before = [table.obs(seat) for seat in (1, 2)]
    table.play("lay 7S 7H 7D")
    assert all(same(table.obs(seat), obs) for seat, obs in zip((1, 2), before, strict=True))
    assert "laying, as yet unseen, [7S 7H 7D]" in str(table.view())
    seen = table.play("lay 9S 9D 9C").view(1)
    assert (seen.threes[2], seen.hand_counts[2], seen.known[2]) == (
        ["7S", "9S", "7H", "7D", "9D", "9C"],
        5,
        [],
    )


def test_the_audit_catches_a_view_that_counts_laid_cards_early():
    @kernel
    def leaky(state, seat, view):
        fair_view(state, seat, view)
        if seat != state.on_turn:
            view.turns += total(state.threes[state.on_turn]) > 0 and state.down == 0

    game = seatview.load(replace(SPEC, view=leaky))
    assert not check_lays(game, None, 0, 3).passed


def test_cards_are_added_to_any_seats_groups_once_down():
    mine, theirs = "7S 7H 7D TS JS QS KS AS 2S 9D", "9S 9H 9C 4D 5D 6D 7D 9S 8S 7C"
    table = deal("contract_rummy(round=2)", mine, theirs, stock="3D 2H")
    assert not any(move.startswith("add") for move in table.play("take").legal)
    table.play("lay 7S 7H 7D", "lay TS JS QS KS", "add AS above")
    assert table.legal == {"discard 2S", "discard 9D", "discard 3D"}
    table.play("discard 3D", "take", "lay 9S 9H 9C", "lay 4D 5D 6D 7D")
    assert {move for move in table.legal if move.startswith("add")} == {
        "add 9S to three",
        "add 9S below",
        "add 7C to three",
        "add 3D below",
    }
    table.play("add 9S below", "add 8S below", "add 7C to three")
    assert "[7S 7H 7D 7C] [8S 9S TS JS QS KS AS]" in str(table.view())
    assert table.play("add 3D below").done
    assert table.points[:2] == (-11, 0)


def test_cards_left_count_against_and_the_lowest_count_wins():
    table = deal("contract_rummy", "7S 7S 7H 7H 7D 9C 9C 9D 9S KD", LOOSE, OTHER, stock="9H")
    table.play("take", "lay 7S 7S 7H", "lay 9D 9C 9C")
    table.play(*(f"add {card} to three" for card in ("7H", "7D", "9S", "9H")), "discard KD")
    assert (table.points, table.rewards) == ((0, -73, -73), (1, -0.5, -0.5))
    assert sorted(table.view(0).known[1]) == sorted(LOOSE.split())


def test_a_buyer_gets_the_discard_and_a_private_penalty_before_the_draw():
    table = deal("contract_rummy(seats=4)", TWO_THREES, LOOSE, OTHER, stock="JH 3C 5C 6H")
    table.play("draw", "pass", "pass", "pass", "discard KD", "draw")
    assert (table.to_move, table.view().on_turn, table.legal) == (2, 3, {"buy", "pass"})
    table.play("pass", "buy")
    assert (table.view(3).gained, table.view(1).gained) == (["KD", "5C"], ["6H"])
    seen = table.view(0)
    assert (seen.known[3], seen.buys, seen.hand_counts) == (["KD"], [0, 0, 0, 1], [10, 11, 10, 12])
    assert (seen.top, seen.dead, seen.to_move) == ("JH", True, 1)
    assert not table.play("discard 6H").view().dead


def test_nobody_is_asked_about_its_own_discard_once_down_or_without_buys():
    table = deal("contract_rummy(buys=1)", TWO_THREES, LOOSE, OTHER, stock="JH")
    table.play("take", "lay 7S 7S 7H", "lay 9S 9D 9C", "discard KD", "draw", "buy", "discard AS")
    assert table.play("draw").view().phase == "play"  # seat 0 is down, and seat 1 threw it
    assert table.play("discard AH", "draw").to_move == 1
    assert table.play("pass", "discard JC", "draw").view().phase == "play"  # seat 2 has used its buy


def test_memory_counts_copies():
    table = deal("contract_rummy", LOOSE, OTHER, "JH 9H", stock="JH")
    table.play("take", "discard AS", "take", "discard AH", "take", "discard JH", "take")
    assert table.view(1).known[2] == ["JH", "JH"] == [card for card in table.view(0).hand if card == "JH"]
    assert table.play("discard JH").view(1).known[2] == ["JH"]


def test_a_refill_keeps_the_top_card_and_the_third_ends_the_deal():
    table = deal("contract_rummy(buys=0)")
    while table.view().stock_count:
        draw_and_throw(table)
    before = table.view()
    after = draw(table).view()
    assert (after.refills, after.pile, after.stock_count) == (1, [before.top], len(before.pile) - 2)
    while not table.done:
        table.play("draw" if "draw" in table.legal else f"discard {table.view().gained[0]}")
    assert (table.view().refills, table.view().turns) == (3, 3 * 73)


def test_the_deal_ends_when_a_needed_draw_is_impossible():
    table = deal("contract_rummy(seats=5, round=7, buys=10)")
    while not table.done:
        table.play(min(table.legal))  # buy, else discard, else draw
    end = table.view()
    assert (end.stock_count, end.refills, sum(end.hand_counts)) == (0, 0, 104)


def test_the_deal_ends_after_300_turns_and_ties_share_the_win():
    table = deal("contract_rummy", LOOSE, OTHER, "AD AD KH KH QS QS JS JS TS TS", stock="2S")
    for _ in range(300):
        table.play("take", "discard 2S")
    assert (table.done, table.points, table.rewards) == (True, (-73, -73, -110), (0.5, 0.5, -1))


def test_a_match_plays_every_round_with_the_first_seat_rotating():
    env, openings, summed = seatview.env("contract_rummy", match=True, round=5), {}, np.zeros(3)
    for _ in playing(env, 0, "heuristic"):
        view = env.view("player_0")
        if view.deals not in openings:
            openings[view.deals] = view.goal, view.on_turn
            summed += view.points
            assert (view.known, view.buys, view.down, view.gained) == ([[]] * 3, [0] * 3, [], [])
    goals, firsts = zip(*openings.values(), strict=True)
    end = env.view("player_0")
    assert (len(set(goals)), goals[0], goals[-1]) == (7, "two threes", "three fours")
    assert [(first - firsts[0]) % 3 for first in firsts] == [0, 1, 2, 0, 1, 2, 0]
    assert end.scores == list(summed + end.points)
    assert end.winners == [np.argmax(end.scores)]


@pytest.mark.parametrize(
    ("game", "position", "cause"),
    [
        ("contract_rummy(seats=2)", {}, "seats must be a whole number from 3 to 5"),
        ("contract_rummy(round=8)", {}, "round must be a whole number from 1 to 7"),
        ("contract_rummy", {"hands": ["7S 7S"], "stock": "7S"}, "7S 3 times"),
        ("contract_rummy", {"hands": [f"{LOOSE} 9H"]}, "a hand holds 10"),
        ("contract_rummy", {"first": 3}, "first must be"),
    ],
)
def test_bad_input_is_named(game, position, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        seatview.env(game).reset(options=position)


def test_with_buy_ahead_a_buyer_claims_the_discard_before_the_seat_on_turn_can_take_it():
    table = deal("contract_rummy(buy_ahead=True)", stock="KD 2C 3C")
    assert (table.to_move, table.legal) == (1, {"buy", "pass"})
    assert "To move: you, to buy or pass, before previous can take it" in table.env.render()
    table.play("pass", "buy")
    assert (table.to_move, table.view(0).gained, table.view(2).gained) == (0, ["3C"], ["KD", "2C"])
    assert table.env.history("player_0")[2:] == [
        "KD was turned up, and offered to next.",
        "Next did not buy KD.",
        "Previous bought KD.",
        "Previous drew a card as the penalty.",
        "You drew 3C.",
    ]


def test_with_buy_ahead_a_card_that_no_buyer_wants_is_offered_only_once():
    table = deal("contract_rummy(buy_ahead=True)", stock="KD 2C").play("pass", "pass")
    assert (table.to_move, table.legal) == (0, {"take", "draw"})
    table.play("draw", "discard 2C")
    assert (table.to_move, table.legal) == (2, {"buy", "pass"})
    assert table.play("pass", "take").view(1).gained == ["2C"]
    assert deal("contract_rummy(buy_ahead=True, buys=0)").legal == {"take", "draw"}
