"""Faces, and the ladder: a table's bids from lowest to highest, whose rungs are numbered from 0.

Action ids are wait, liar, and then the rungs, so a higher bid always has a higher id.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np

from seatview.core import contract
from seatview.core.bits import has
from seatview.core.record import Array
from seatview.core.table import MAX_SEATS

FACES = 6
FACE_LABELS = tuple("123456")
ONE = 0  # faces are numbered from 0

MAX_DICE = 6
MAX_QUANTITY = MAX_DICE * MAX_SEATS
MAX_RUNGS = MAX_QUANTITY * FACES
WORD, WORDS = 64, 4  # a set of rungs is too large for one integer

TOP, PERUDO, PLAIN = range(3)  # where ones rank
LIAR, BID = 1, 2  # action ids: `BID + rung` makes a bid


@cache
def ladder(ones: int, all_dice: int) -> list[tuple[int, int]]:
    """Every (quantity, face) of a table that starts with so many dice, lowest first."""

    def rank(bid: tuple[int, int]) -> tuple[int, int]:
        quantity, face = bid
        if face != ONE or ones == PLAIN:
            return bid
        return (2 * quantity if ones == PERUDO else quantity), FACES

    return sorted(product(range(1, all_dice + 1), range(FACES)), key=rank)


def bid_label(quantity: int, face: int) -> str:
    return f"{quantity}x{FACE_LABELS[face]}"


def rungs_in(bids: Iterable[int]) -> list[int]:
    """The rungs of a set, lowest first. For Python only."""
    return [WORD * place + rung for place, word in enumerate(bids) for rung in range(WORD) if has(word, rung)]


def tidy(text: str) -> str:
    """Reads a multiplication sign or a star as the `x` of `2x5`."""
    return re.sub(r"[*\u00d7\u2715\u2716]", "x", contract.tidy(text))


def _tables() -> tuple[Array, Array]:
    bids = np.zeros((PLAIN + 1, MAX_QUANTITY + 1, MAX_RUNGS, 2), np.int8)
    above = np.zeros((PLAIN + 1, MAX_QUANTITY + 1, MAX_QUANTITY + 1, FACES), np.uint8)
    for ones, dice, seats in product(range(PLAIN + 1), range(1, MAX_DICE + 1), range(2, MAX_SEATS + 1)):
        rungs = np.array(ladder(ones, dice * seats))
        bids[ones, dice * seats, : len(rungs)] = rungs
        above[ones, dice * seats, rungs[:, 0], rungs[:, 1]] = np.arange(len(rungs)) + 1
    return bids, above


# For kernels, by `ones` and all dice: each rung's quantity and face, and the rung above a quantity and face.
BID_AT, RUNG_ABOVE = _tables()
