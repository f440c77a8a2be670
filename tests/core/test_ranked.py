"""`ranked` against sorting, for arrays on both sides of the size of a set."""

import numpy as np
import pytest

from seatview.core import driver, ranked


@driver
def list_items(ranks, items):
    return ranked(ranks, items)


@pytest.mark.parametrize("size", [2, 28, 56, 57, 100, 130])
def test_an_order_is_listed_and_a_gap_or_a_tie_is_none(size):
    rng = np.random.default_rng(size)
    for length in range(size + 1):
        order, ranks, items = rng.permutation(size)[:length], np.zeros(size, np.int16), np.full(size + 1, 999)
        ranks[order] = np.arange(1, length + 1)
        assert list_items(ranks, items) == length
        assert items[: length + 1].tolist() == [*order, 999]
        for wrong in (length + 1, length - 1) if length > 1 else ():
            ranks[order[-1]] = wrong
            assert list_items(ranks, items) == -1
