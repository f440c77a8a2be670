"""The worlds that Kuhn and Leduc poker guess, for the seat that acts second: a world seats it as 0."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from tests.table import deal


def played_on(table, *moves, worlds=300):
    """The seat's last view of each guessed world, after these moves."""
    view, rng = table.view(), np.random.default_rng(0)
    for _ in range(worlds):
        world = table.game.sample_world(view, rng)
        assert (world.view(0), world.to_move) == (view, 0)
        for move in moves:
            world.step(table.game.action_id(move))
        yield world.view(0)


def test_in_kuhn_either_unseen_card_is_as_likely():
    seen = Counter(end.shown[0] for end in played_on(deal("kuhn_poker", "J", "Q").play("bet"), "bet"))
    assert seen.keys() == {"J", "K"}
    assert chisquare(list(seen.values())).pvalue > 0.01


def test_in_leduc_every_opponents_card_and_board_are_as_likely_whatever_was_stacked():
    table = deal("leduc_poker", "JS", "KH", stock="QS").play("raise")
    seen = Counter((*end.shown, *end.board) for end in played_on(table, "call", "call", "call"))
    assert seen.keys() == set(permutations(["JS", "JH", "QS", "QH", "KS"], 2))
    assert chisquare(list(seen.values())).pvalue > 0.01


@pytest.mark.parametrize("opening", [["raise"], ["call", "call", "raise"]])
def test_the_opponent_opens_the_second_round_of_a_world_too(opening):
    table = deal("leduc_poker", "JS", "KH", stock="QS").play(*opening)
    moves = ["call", "raise", "fold"] if opening == ["raise"] else ["fold"]
    assert {tuple(end.winners) for end in played_on(table, *moves, worlds=5)} == {(1,)}
