from pathlib import Path

import pytest

import seatview
from seatview.games.leduc_poker import game
from tests.table import deal

CHECKED_DOWN = ["call"] * 4


@pytest.mark.parametrize(
    ("hands", "board", "chips"),
    [(("KS", "QS"), "JS", 1), (("KS", "JH"), "JS", -1), (("QS", "QH"), "KS", 0), (("JS", "QS"), "KH", -1)],
)
def test_a_pair_beats_a_high_card_and_suits_do_not_count(hands, board, chips):
    table = deal("leduc_poker", *hands, stock=board).play(*CHECKED_DOWN)
    assert (table.done, table.rewards, table.view(0).shown) == (True, (chips, -chips), [hands[1]])


def test_a_round_has_two_raises_of_2_and_then_of_4():
    table = deal("leduc_poker", "KS", "QS", stock="JS")
    for stakes in [3, 5], [9, 13]:
        assert (table.to_move, table.legal) == (0, {"call", "raise"})
        assert table.play("raise").legal == {"fold", "call", "raise"}
        assert (table.play("raise").legal, table.view(0).stakes) == ({"fold", "call"}, stakes)
        table.play("call")
    assert table.rewards == (13, -13)


def test_a_fold_loses_what_the_seat_had_put_in_and_shows_nothing():
    table = deal("leduc_poker", "KS", "JS").play("raise", "raise", "fold")
    assert (table.rewards, table.view(0).shown, table.view(0).board) == ((-3, 3), [], [])


def test_the_board_card_does_not_depend_on_the_betting():
    def boards(*moves):
        return [
            deal("leduc_poker", "KS", "KH", seed=seed).play(*moves).view(0).board[0] for seed in range(30)
        ]

    assert boards("call", "call") == boards("call", "raise", "raise", "call")
    assert set(boards("call", "call")) == {"JS", "JH", "QS", "QH"}


@pytest.mark.parametrize(
    "stock", ["QH JS", " qh,js ", "Q\u2665 J\u2660", "HQ SJ", "\u2665q \u2660j", ["Q H", "j s"], ("qH",)]
)
def test_the_board_is_the_top_of_the_stock_however_it_is_typed(stock):
    table = deal("leduc_poker", "k\u2660", ["HK"], stock=stock).play("call", "call")
    assert (table.view(0).hand, table.view(1).hand, table.view(0).board) == (["KS"], ["KH"], ["QH"])


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ({"hands": ["KD"]}, "not a card of this game"),
        ({"hands": ["KS"], "stock": "ks"}, "KS 2 times"),
        ({"hands": ["KS KH"]}, "a hand holds 1"),
        ({"stock": "JS JH QS QH KS"}, "it holds 4"),
        ({"first": 1}, "fixed"),
    ],
)
def test_a_wrong_position_is_refused(position, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        seatview.env("leduc_poker").reset(options=position)


def test_a_stacked_stock_does_not_outlast_its_episode():
    env, fresh = deal("leduc_poker", stock="JS JH QS QH").env, seatview.env("leduc_poker")
    for seed in range(5):
        env.reset(seed=seed), fresh.reset(seed=seed)
        assert env.state().tolist() == fresh.state().tolist()


def test_the_text_and_the_history():
    table = deal("leduc_poker", "KS", "QH", stock="QS").play("call", "raise", "call", "raise")
    assert str(table.view(1)).splitlines() == [
        "Round 1: opponent checked, you raised 2, opponent called",
        "Board: QS",
        "Round 2: opponent raised 4",
        "Chips put in: you 3, opponent 7",
        "Your card: QH",
    ]
    assert table.play("call").env.history("player_1") == [
        "You were dealt QH, and act second.",
        "Opponent checked.",
        "You raised 2.",
        "Opponent called.",
        "QS was turned up.",
        "Opponent raised 4.",
        "You called.",
        "Opponent showed KS.",
        "Points: you 7, opponent 0.",
        "You won.",
    ]


def test_the_whole_game_fits_in_100_lines_from_one_import():
    lines = Path(game.__file__).read_text("utf-8").splitlines()
    assert len(lines) <= 100
    assert [line for line in lines if "import" in line and "seatview" in line] == [
        "from seatview import core"
    ]
