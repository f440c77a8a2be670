"""Faces, and the ladder: a table's bids from lowest to highest, whose rungs are numbered from 0.

Action ids are wait, liar, and then the rungs, so a higher bid always has a higher id.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np

from seatview._support.moved import keep_old_names
from seatview.core import Array
from seatview.core.base import MAX_SEATS
from seatview.core.bits import has

FEWEST_FACES, FACES = 2, 6  # of a die; every cup has room for the most
FACE_LABELS = tuple("123456")
ONE = 0  # faces are numbered from 0

MAX_DICE = 6
MAX_QUANTITY = MAX_DICE * MAX_SEATS
MAX_RUNGS = MAX_QUANTITY * FACES
WORD, WORDS = 64, 4  # a set of rungs is too large for one integer

TOP, PERUDO, PLAIN = range(3)  # where ones rank
LIAR, BID = 1, 2  # action ids: `BID + rung` makes a bid


@cache
def ladder(ones: int, all_dice: int, faces: int = FACES) -> list[tuple[int, int]]:
    """Every (quantity, face) of a table that starts with so many dice, lowest first."""

    def rank(bid: tuple[int, int]) -> tuple[int, int]:
        quantity, face = bid
        if face != ONE or ones == PLAIN:
            return bid
        return (2 * quantity if ones == PERUDO else quantity), FACES

    return sorted(product(range(1, all_dice + 1), range(faces)), key=rank)


def bid_label(quantity: int, face: int) -> str:
    return f"{quantity}x{FACE_LABELS[face]}"


def rungs_in(bids: Iterable[int]) -> list[int]:
    """The rungs of a set, lowest first. For Python only."""
    return [WORD * place + rung for place, word in enumerate(bids) for rung in range(WORD) if has(word, rung)]


def _tables() -> tuple[Array, Array, Array]:
    numbers = np.zeros((PLAIN + 1, FACES + 1, MAX_QUANTITY + 1), np.int16)
    totals = {dice * seats for dice in range(1, MAX_DICE + 1) for seats in range(2, MAX_SEATS + 1)}
    ladders: list[Array] = []
    for ones, faces in product(range(PLAIN + 1), range(FEWEST_FACES, FACES + 1)):
        # In order of quantity, the longest ladder begins with each shorter one and can stand for it.
        for all_dice in sorted(totals) if ones == PERUDO else [MAX_QUANTITY]:
            numbers[ones, faces, all_dice if ones == PERUDO else slice(None)] = len(ladders)
            ladders.append(np.array(ladder(ones, all_dice, faces)))
    bids = np.zeros((len(ladders), MAX_RUNGS, 2), np.int8)
    above = np.zeros((len(ladders), MAX_QUANTITY + 1, FACES), np.uint8)
    for number, rungs in enumerate(ladders):
        bids[number, : len(rungs)] = rungs
        above[number, rungs[:, 0], rungs[:, 1]] = np.arange(len(rungs)) + 1
    return numbers, bids, above


# For kernels. A ladder's number, by `ones`, faces and all dice. Then, by that number, each rung's quantity
# and face, and the rung above a quantity and face.
LADDER, BID_AT, RUNG_ABOVE = _tables()


keep_old_names(__name__)
