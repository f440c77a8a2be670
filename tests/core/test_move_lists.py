"""The vector forms of a list of moves against plain Python."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seatview.core import driver
from seatview.core.base import MAX_ACTIONS, Moves, listed_actions, offer
from seatview.core.move_lists import is_listed, offer_run, write_mask

ACTIONS = st.integers(1, MAX_ACTIONS - 1)


@driver
def fill(moves, singles, first, stop, mask, asked, listed):
    for action in singles:
        offer(moves[0], action)
    offer_run(moves[0], first, stop)
    write_mask(moves[0], mask)
    for index in range(len(asked)):
        listed[index] = is_listed(moves[0], asked[index])


@given(st.lists(ACTIONS, unique=True, max_size=80), ACTIONS, st.integers(-2, 70))
@example([], 5, 0)
@example([1], 2, 62)
@example([1], 3, 63)
@example([9, 8, 12], 13, 3)
@example([], 1, 64)
@example([], 1, 499)
@example(list(range(490, 0, -1)), 491, 9)
def test_singles_and_a_run_give_the_same_list_mask_and_answers(singles, first, length):
    run = range(first, min(first + length, MAX_ACTIONS))
    singles = [action for action in singles if action not in run]
    moves, mask = Moves.zeros(2), np.ones(MAX_ACTIONS, np.int8)
    moves["actions"][0] = np.arange(MAX_ACTIONS)  # left over from an earlier list
    asked = np.array([*range(-2, MAX_ACTIONS + 2), 2**16 + first, 2**32 + first])
    listed = np.empty(len(asked), np.bool_)
    fill(moves, np.array(singles, np.int64), run.start, run.stop, mask, asked, listed)

    expected = sorted([*singles, *run])
    assert listed_actions(moves, 0) == np.flatnonzero(mask).tolist() == (expected or [0])
    assert asked[listed].tolist() == expected
    assert not any(moves[1:].tobytes())


@pytest.mark.parametrize("size", range(2, 67))
def test_a_mask_of_any_short_size_is_written_whole_and_no_further(size):
    rng, nothing = np.random.default_rng(size), np.empty(0, np.int64)
    for count in 0, 1, size // 2, size - 1:
        moves, padded = Moves.zeros(1), np.full(size + 128, 7, np.int8)
        moves["actions"] = rng.integers(-(2**15), 2**15, MAX_ACTIONS)  # left over
        actions = rng.permutation(np.arange(1, size))[:count]
        fill(moves, actions, 1, 1, padded[64:-64], nothing, nothing.astype(np.bool_))
        assert padded[64:-64].tolist() == [action in (actions.tolist() or [0]) for action in range(size)]
        assert (padded[:64] == 7).all()
        assert (padded[-64:] == 7).all()
