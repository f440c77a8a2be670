import pytest

import seatview
from tests.table import deal


@pytest.mark.parametrize(
    ("moves", "chips", "shown"),
    [
        ("pass pass", -1, ["K"]),
        ("bet bet", -2, ["K"]),
        ("pass bet bet", -2, ["K"]),
        ("bet pass", 1, []),
        ("pass bet pass", -1, []),
    ],
)
def test_the_five_ways_that_a_queen_meets_the_king(moves, chips, shown):
    table = deal("kuhn_poker", "Q", "K").play(*moves.split())
    assert (table.done, table.rewards, table.view(0).shown) == (True, (chips, -chips), shown)


def test_seat_0_always_opens():
    env = seatview.env("kuhn_poker")
    assert {(env.reset(seed=seed), env.agent_selection)[1] for seed in range(20)} == {"player_0"}
    with pytest.raises(seatview.InvalidInput, match="seats of this game are fixed"):
        deal("kuhn_poker", first=1)


def test_the_stock_is_the_card_that_stays_out():
    for seed in range(6):
        table = deal("kuhn_poker", " j ", stock="k", seed=seed)
        assert (table.view(0).hand, table.view(1).hand) == (["J"], ["Q"])


def test_a_fold_is_told_as_one_and_shows_no_card():
    table = deal("kuhn_poker", "Q", "J").play("pass", "bet", "pass")
    assert table.env.history("player_0") == [
        "You were dealt Q, and act first.",
        "You passed.",
        "Opponent bet.",
        "You passed (a fold).",
        "Points: you 0, opponent 1.",
        "Opponent won.",
    ]
    assert "Opponent's card" not in str(table.view(0))
    assert table.env.render(reveal=True).endswith("player_0: Q\nplayer_1: J\nNot dealt: K")
