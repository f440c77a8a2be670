"""Sampled worlds of duel, against a list of all the benches that fit."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from tests.table import deal, same

ELEMENTS = ("fire", "water", "grass")


@pytest.mark.parametrize(
    ("moves", "worlds"),
    [
        ((), 9),
        (("switch 2",), 9),
        (("strike", "switch 3"), 3),
        (("strike", "strike") * 2, 3),  # the second creature has come in for a fallen one
        (("ambush", "switch 3", "strike", "switch 2"), 1),
    ],
)
def test_the_foes_team_is_uniform_among_those_that_give_the_same_view(moves, worlds):
    def table(team):
        return deal("duel", "water fire grass", team).play(*moves)

    real, rng = table("fire grass water"), np.random.default_rng(0)
    fitting = {team for team in product(ELEMENTS, repeat=3) if same(table(team).obs(0), real.obs(0))}
    view = real.view(0)
    counts = Counter(tuple(real.game.sample_world(view, rng).view(1).hand) for _ in range(200 * worlds))
    assert counts.keys() == fitting
    assert len(fitting) == worlds
    assert worlds == 1 or chisquare(list(counts.values())).pvalue > 1e-4


def test_a_world_keeps_the_viewers_pending_move_and_has_no_other():
    table, rng = deal("duel").play("switch 2"), np.random.default_rng(0)
    first, second = (table.game.sample_world(table.view(seat), rng) for seat in range(2))
    assert (first.to_move, first.view(0).pending, first.view(1).pending) == (1, "switch 2", None)
    assert (second.to_move, second.view(0).pending, second.view(1).pending) == (0, None, None)
