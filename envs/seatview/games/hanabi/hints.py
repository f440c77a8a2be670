"""What the hints leave open about a hand's colours or ranks: five bits for each place, in one integer."""

import inspect

import numpy as np

from seatview.core import first_few, kernel, members
from seatview.games.hanabi.options import PLACES

WIDTH = 5
_FIRST_OF_EACH = sum(1 << WIDTH * place for place in range(PLACES))
# By set of places: all their bits.
_OF_PLACES = np.array([sum(first_few(WIDTH) << WIDTH * p for p in members(s)) for s in range(2**PLACES)])


@kernel
def open_at(hand: int, place: int) -> int:
    """The set of the values that the card in this place may have."""
    return hand >> WIDTH * place & first_few(WIDTH)


values_at = inspect.unwrap(open_at)  # the same, for Python


@kernel
def with_new_card(hand: int, place: int, values: int) -> int:
    """With a card in this empty place that may have any of so many values."""
    return hand | first_few(values) << WIDTH * place


@kernel
def after_hint(hand: int, value: int, touched: int) -> int:
    """The cards in this set of places have the value, and the others do not."""
    return hand & (_FIRST_OF_EACH << value ^ ~_OF_PLACES[touched])


@kernel
def without_card(hand: int, place: int) -> int:
    """The newer cards move down."""
    older = first_few(WIDTH * place)
    return hand & older | hand >> WIDTH & ~older
