"""Hold'em in fixed positions. `test_holdem_oracle` compares random play with PokerKit."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from seatview.core import driver
from seatview.core.cards import LABELS
from seatview.games.holdem.all_ins import expected_points
from seatview.games.holdem.options import most_moves
from tests.table import deal

NO_LIMIT = "holdem(betting=no_limit)"
DRY = "2C 7D 9H JS 3C"
CHECKED_DOWN = ["call"] * 6


def no_limit(*stack, **options):
    return seatview.load(NO_LIMIT, seats=len(stack), stack=stack, **options)


def test_the_button_acts_first_before_the_flop_and_last_after_it():
    table = deal("holdem", "AS AH", "KS KH", stock=DRY)
    assert (table.to_move, table.legal) == (0, {"fold", "call", "raise"})
    assert (table.play("call").to_move, table.legal) == (1, {"call", "raise"})
    assert (table.play("check").to_move, table.view().board) == (1, [["9H", "7D", "2C"], [], []])
    assert table.play(*CHECKED_DOWN).rewards == (2, -2)


def test_the_button_acts_first_with_equal_blinds_too():
    assert deal("holdem(blinds=(2, 2))").to_move == 0


def test_a_limit_round_has_four_raises_and_the_last_two_rounds_double_them():
    table = deal("holdem", "AS AH", "KS KH", stock=DRY)
    for stake in 10, 18, 34, 50:
        assert table.play(*["raise"] * 4).legal == {"fold", "call"}
        assert table.play("call").view(0).stakes == [stake, stake]
    assert table.rewards == (50, -50)
    assert (table.game.rules_record.least_points, table.game.rules_record.most_points) == (-50, 50)


def test_a_raise_is_a_share_of_the_pot_after_the_call():
    table = deal(NO_LIMIT).play("raise 100%")
    assert table.view(0).stakes == [6, 2]
    assert table.play("raise 50%").view(0).stakes == [6, 12]


def test_a_raise_that_is_too_small_or_takes_the_whole_stack_is_not_offered():
    table = deal(no_limit(6, 200, raises=(25, 50, 100)))
    assert table.legal == {"fold", "call", "raise 50%", "all in"}


def test_a_short_all_in_does_not_reopen_the_betting():
    table = deal(no_limit(9, 200, 200)).play("raise 100%", "all in")  # to 7, and then to 9
    assert "all in" in table.legal  # the big blind has not acted yet
    assert table.play("call").legal == {"fold", "call"}


def test_side_pots_go_to_the_best_of_those_who_paid_for_them():
    table = deal(no_limit(10, 30, 100, 200), "AS AH", "KS KH", "QS QH", "4S 5H", stock=DRY)
    assert table.play("all in", "call", "call", "call").rewards == (30, 30, 40, -100)
    assert table.view(0).winners == [0, 1, 2]


def test_the_odd_chip_goes_to_the_first_winner_after_the_button():
    table = deal("holdem(seats=3)", "2S 3H", "2H 3D", "2D 3S", stock="AS KH QD JC TS")
    assert table.play("call", "fold", "call", *CHECKED_DOWN).rewards == (-1, 1, 0)


def test_deep_stacks_are_exact_to_the_chip():
    table = deal(no_limit(1_000_000, 999_999), "AS AH", "KS KH", stock=DRY).play("all in", "call")
    assert (table.rewards, table.view(1).stakes) == ((999_999, -999_999), [999_999, 1_000_000])


def test_a_folded_hand_is_never_shown():
    table = deal("holdem(seats=3)", "AS AH", "KS KH", "QS QH", stock=DRY).play("fold", "call", "call")
    table.play(*CHECKED_DOWN)
    assert (table.view(0).shown, table.view(2).shown) == ([["KS", "KH"], []], [["AS", "AH"], ["KS", "KH"]])
    assert "QS" not in " ".join([*table.env.history("player_0"), table.env.render("player_0")])
    assert deal("holdem", "AS AH", "KS KH").play("fold").view(0).shown == [[]]


def test_the_history_tells_every_chip():
    table = deal(no_limit(200, 20), "AS KH", "9S 9D", stock=DRY)
    table.play("raise 100%", "call", "check", "bet 50%", "All-in", "call")
    assert " ".join(table.env.history("player_0")) == (
        "You were dealt AS KH. You posted 1. Opponent posted 2. You raised to 6. Opponent called 4. "
        "The flop was 9H 7D 2C. Opponent checked. You bet 6. Opponent raised to 14 (all in). You called 8. "
        "The turn was JS. The river was 3C. You showed AS KH (high card). "
        "Opponent showed 9S 9D (three of a kind). Points: you -20, opponent 20. Opponent won."
    )


def test_a_forfeit_costs_the_most_that_a_seat_can_lose():
    env = seatview.env("holdem", seats=3, on_illegal="forfeit")
    env.reset(seed=0)
    env.step(0)
    assert list(env.rewards.values()) == [25, 25, -50]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"blinds": (2, 1)}, "the small blind and then the big one"),
        ({"blinds": 2}, "the small blind and then the big one"),
        ({"stack": (10, 20, 30)}, "one for each of 2 seats"),
        ({"stack": (1, 200)}, "leaves nobody a move"),
        ({"raises": (25,)}, 'needs betting="no_limit"'),
        ({"betting": "no limit", "raises": (50, 50)}, "must differ"),
        ({"betting": "No-Limit", "raises": (1,), "stack": 20_000}, "could outlast"),
    ],
)
def test_impossible_options_are_refused(options, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        seatview.load("holdem", **options)


@pytest.mark.parametrize(
    "game",
    [
        seatview.load("holdem", seats=6),
        no_limit(200, 200),
        no_limit(150, 200, raises=(1, 2, 3, 5, 10, 25, 50)),
        no_limit(*[20_000] * 6),
        no_limit(*range(999_995, 1_000_001), blinds=(1, 1), raises=(10, 20, 50)),
    ],
    ids=str,
)
@pytest.mark.parametrize("raise_every", [1, 2, 5])
def test_a_view_has_room_for_the_slowest_betting(game, raise_every):
    """The seats check round, and then raise by the least after as many calls as they can fit in."""
    table, since, moves = deal(game), 0, 0
    while not table.done:
        view, raises = table.view(), [each for each in table.view().legal_actions() if each > 2]
        number = ("preflop", "flop", "turn", "river").index(view.round)
        waited = since + 1 >= min(raise_every, game.num_seats - (view.raises[number] > 0))
        table.env.step(raises[0] if raises and waited else 2)
        since, moves = 0 if waited or table.view(0).round != view.round else since + 1, moves + 1
    assert len(table.view(0).betting) == moves <= most_moves(game.rules_record)
    if raise_every == 5 and game.num_seats == 6:
        assert moves > most_moves(game.rules_record) / 2


def test_a_sampled_world_deals_the_unseen_cards_uniformly():
    table = deal("holdem(seats=3)", "AS AH", stock=DRY).play("fold", "call", "call")
    rng, tallies = np.random.default_rng(0), [Counter(), Counter(), Counter()]
    for _ in range(1500):
        world = table.game.sample_world(table.view(), rng)
        world.step(2)
        world.step(2)
        for tally, cards in zip(
            tallies, (world.view(1).hand, world.view(2).hand, world.view(0).board[1]), strict=True
        ):
            tally.update(cards)
    for tally in tallies:
        assert set(tally) == set(LABELS) - {"AS", "AH", "2C", "7D", "9H"}
        assert chisquare(list(tally.values())).pvalue > 0.001


@driver
def settle(states, points):
    for row in range(len(states)):
        expected_points(states[row], points[row])


def expected(table):
    points = np.zeros((1, table.game.num_seats))
    settle(table.env.snapshot().tables.states, points)
    return points[0]


@pytest.mark.parametrize("known", [3, 4])
def test_an_all_in_after_the_flop_is_worth_the_mean_of_every_board(known):
    """With a side pot, and a folded hand whose cards cannot come."""
    game, hands, board = (
        no_limit(11, 40, 60, 60),
        ("AH KH", "9S 9D", "8C TC", "5H 6H"),
        ("2H", "7H", "9C", "JD"),
    )
    moves = ["call", "fold", "call", "call", *["call"] * 3 * (known - 3), "all in", "all in", "call"]
    rest = set(LABELS) - {*" ".join(hands).split(), *board[:known]}
    tables = (
        deal(game, *hands, stock=[*board[:known], *more]).play(*moves)
        for more in itertools.combinations(sorted(rest), 5 - known)
    )
    first = next(tables)
    assert expected(first) == pytest.approx(np.mean([first.rewards, *(each.rewards for each in tables)], 0))


def test_an_all_in_before_the_flop_is_worth_its_equity_whatever_came():
    """These aces take 81.26% of the pot against these kings."""
    tables = [deal(NO_LIMIT, "AS AH", "KD KC", seed=seed).play("all in", "call") for seed in range(100)]
    worths = np.array([expected(table) for table in tables])
    assert worths.sum(axis=1) == pytest.approx(0, abs=1e-9)
    assert worths[:, 0].mean() == pytest.approx(400 * 0.8126 - 200, abs=1.5)
    assert 0 < worths[:, 0].std() < 7 < 100 < np.std([table.rewards[0] for table in tables])


@pytest.mark.parametrize("moves", [["all in", "fold"], [*CHECKED_DOWN, "all in", "call"]])
def test_with_no_card_to_come_a_deal_is_worth_what_it_paid(moves):
    table = deal(NO_LIMIT, "AS AH", "KD KC", stock="KS 2C 7D 9H 3C").play(*moves)
    assert tuple(expected(table)) == table.rewards


def test_one_stack_for_all_plays_like_the_same_stack_for_each():
    assert seatview.load("holdem").plays_like(seatview.load("holdem", stack=(200, 200)))
    assert not seatview.load("holdem").plays_like(seatview.load("holdem", stack=(200, 100)))
