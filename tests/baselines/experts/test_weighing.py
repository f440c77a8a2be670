import numpy as np
import pytest

import seatview
from seatview.core import kernel
from seatview.errors import InvalidInput
from seatview_baselines.experts.weighing import WeighingPolicy
from tests.table import playing, stacked

GAME = seatview.load("goofspiel(cards=4)")


@kernel
def by_table(view, moves, table, weights):
    for index in range(moves.count):
        weights[moves.actions[index]] = table[moves.actions[index]]


def a_deal():
    return stacked([obs for _, obs, _ in playing(seatview.env(GAME), 0)])


def test_each_legal_move_is_played_in_proportion_to_its_weight():
    obs, table = a_deal(), np.arange(5.0)
    weights = obs["action_mask"] * table
    stated = WeighingPolicy(GAME, by_table, table).probabilities(obs)
    assert stated == pytest.approx(weights / weights.sum(axis=1, keepdims=True))


def test_a_mask_of_another_turn_is_refused():
    obs = a_deal()
    with pytest.raises(InvalidInput, match="does not belong"):
        WeighingPolicy(GAME, by_table, np.ones(5)).probabilities(
            obs | {"action_mask": obs["action_mask"][::-1]}
        )


def test_a_view_with_no_weight_is_refused():
    with pytest.raises(InvalidInput):
        WeighingPolicy(GAME, by_table, np.zeros(5)).probabilities(a_deal())
