"""`hidden_hands`, and the example that is built on it."""

from types import SimpleNamespace

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from examples import kuhn_poker
from seatview.core import Played, hidden_hands


def test_the_example_is_kuhn_poker():
    assert baselines.exploitability(kuhn_poker.SPEC, "random").exploitability == pytest.approx(11 / 24)


def test_hidden_hands_suits_larger_games_too():
    parts, rules = hidden_hands("abcdefg", size=2), SimpleNamespace(seats=3)
    starts = list(parts["starts"](rules))
    assert len({repr(start) for start in starts}) == len(starts) == 21 * 10 * 3 * 3
    rng = np.random.default_rng(0)
    for number, start in enumerate(starts[::7]):
        seat, dealt = number % 3, list(map(set, start["hands"]))
        hands = list(map(set, parts["twin"](rules, Played(0, start, []), seat, rng).position["hands"]))
        assert (hands[seat], len(set.union(*hands)), hands == dealt) == (dealt[seat], 6, False)


def test_a_position_is_checked():
    env = seatview.env(kuhn_poker.SPEC)
    for position, complaint in (({"hands": ["K", "K"]}, "2 times"), ({"stock": "K"}, "no stock")):
        with pytest.raises(seatview.InvalidInput, match=complaint):
            env.reset(options=position)
