import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
import seatview_baselines as baselines
from tests.games.test_phantom import after
from tests.table import legal_ids, stacked


@pytest.mark.parametrize(
    ("game", "cells", "best"),
    [
        ("phantom_ttt", "", "B2"),
        ("phantom_ttt", "A1 C2 A2 B3", "A3"),  # its own line
        ("phantom_ttt", "A1 C2 A2 A1 A2 B1 C3", "A3"),  # a line that it knows the other to have begun
        ("dark_hex", "A1 A3 B1 C1 C3", "B2"),  # the second seat joins the columns
        ("dark_hex", "A1 C1 A2 C2", "A3"),
    ],
)
def test_the_heuristic_completes_and_blocks_chains(game, cells, best):
    table = after(game, cells)
    probabilities = baselines.load("heuristic", game).probabilities(table.obs())
    assert probabilities[table.game.action_id(f"place {best}")] == probabilities.max() > 0.25


@pytest.mark.parametrize("game", ["phantom_ttt", "dark_hex(abrupt=True)"])
def test_the_heuristic_plays_as_its_probabilities_say(game):
    obs, bot = after(game, "A1 B1 B1 C3").obs(), baselines.load("heuristic(power=1)", game)
    actions, legal = bot.act_batch(stacked([obs] * 5000), np.random.default_rng(0)), legal_ids(obs)
    counts = np.bincount(actions, minlength=10)[legal]
    assert chisquare(counts, 5000 * bot.probabilities(obs)[legal]).pvalue > 0.001
    assert chisquare(counts).pvalue < 1e-9


def test_the_heuristic_waits_off_turn_and_refuses_another_observations_mask():
    table, bot = after("dark_hex", "B2"), baselines.load("heuristic", "dark_hex")
    assert bot.probabilities(table.obs(0)).tolist() == [1] + [0] * 9
    with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
        bot.probabilities(table.obs(0) | {"action_mask": table.obs(1)["action_mask"]})


@pytest.mark.parametrize("bot", ["pimc", "ismcts"])
def test_a_search_takes_a_certain_win_in_the_second_seat(bot):
    """It has found the three stones that the other can have, so B2 is free, and joins A2 to C2."""
    table = after("dark_hex", "B1 A2 B3 C2 A1 B1 B3 A1")
    assert table.choices(bot, times=5) == {"place B2"}
