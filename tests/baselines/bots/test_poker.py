"""The bots of Kuhn and Leduc poker."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import deal, stacked, turns

GAMES = pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])


def stated(table, policy="heuristic"):
    chances = baselines.load(policy, table.game).probabilities(table.obs())
    return {name: round(p, 9) for name, p in zip(table.game.action_names, chances.tolist(), strict=True) if p}


@pytest.mark.parametrize(
    ("hands", "moves", "bet"),
    [("K J", "", 1), ("Q J", "", 0), ("J Q", "", 0.25), ("K Q", "bet", 0.5), ("K J", "bet", 0)],
)
def test_how_often_the_heuristic_bets_in_kuhn(hands, moves, bet):
    assert stated(deal("kuhn_poker", *hands.split()).play(*moves.split())).get("bet", 0) == bet


@pytest.mark.parametrize(
    ("hand", "moves", "expected"),
    [
        ("KH", "call", {"raise": 1}),
        ("JH", "call", {"call": 0.9, "raise": 0.1}),
        ("QH", "raise", {"call": 1}),
        ("JH", "raise", {"fold": 1}),
        ("QH", "call call raise", {"raise": 1}),
        ("KH", "call call raise", {"call": 0.8, "fold": 0.2}),
        ("JH", "call call raise", {"fold": 1}),
        ("QH", "call call call raise raise", {"call": 1}),
    ],
)
def test_what_the_heuristic_does_in_leduc_with_a_queen_to_come(hand, moves, expected):
    assert stated(deal("leduc_poker", "KS", hand, stock="QS").play(*moves.split())) == expected


@pytest.mark.parametrize(("name", "exact"), [("kuhn_poker", 1 / 16), ("leduc_poker", 0.506333)])
def test_the_heuristics_exploitability_is_the_one_in_the_docs(name, exact):
    assert baselines.exploitability(name, "heuristic").exploitability == pytest.approx(exact, abs=1e-6)


@GAMES
def test_the_heuristic_plays_as_it_states(name):
    bot, rng = baselines.load("heuristic", name), np.random.default_rng(0)
    for obs in turns(seatview.load(name), 40):
        played = np.bincount(bot.act_batch(stacked([obs] * 1000), rng), minlength=len(obs["action_mask"]))
        assert played / 1000 == pytest.approx(bot.probabilities(obs), abs=0.06)


def test_it_states_that_a_seat_waits_and_refuses_a_wrong_mask():
    table, bot = deal("kuhn_poker"), baselines.load("heuristic", "kuhn_poker")
    assert bot.probabilities(table.obs(1)).tolist() == [1, 0, 0]
    with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
        bot.probabilities(table.obs(0) | {"action_mask": table.obs(1)["action_mask"]})


@GAMES
@pytest.mark.parametrize("policy", ["heuristic", "pimc", "ismcts(simulations=100)"])
def test_each_bot_wins_chips_from_random(name, policy):
    assert baselines.evaluate(name, policy, "random", deals=1000).points_ci[0] > 0


@pytest.mark.parametrize("policy", ["pimc", "ismcts"])
def test_a_search_plays_for_chips_and_so_folds_a_lost_hand(policy):
    assert deal("kuhn_poker", "K", "J").play("bet").choices(policy) == {"pass"}
