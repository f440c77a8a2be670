"""Kernels for the arrays behind a view's fields. A series is items counted from 1, then zeros."""

from seatview._compiler.jit import kernel
from seatview._compiler.record import Array
from seatview.core.base import BaseRules, seat_after
from seatview.core.bits import members
from seatview.core.schema import NONE

_SET_SIZE = 56


@kernel
def length(series: Array) -> int:
    """How many items a series holds.

    Args:
        series: Items counted from 1, and then zeros, as a `Series` field is stored.
    """
    for place in range(len(series)):
        if not series[place]:
            return place
    return len(series)


@kernel
def append(series: Array, item: int) -> None:
    """Add an item at the end of a series.

    Args:
        series: It must have room.
        item: 1 or more.
    """
    series[length(series)] = item


@kernel
def occurrences(series: Array, item: int) -> int:
    """How often an item stands in a series.

    Args:
        series: As for `length`.
        item: 1 or more.
    """
    total = 0
    for place in range(len(series)):
        total += series[place] == item
    return total


@kernel
def copy_items(target: Array, source: Array) -> None:
    """`target[:] = source`, which a kernel cannot write.

    Args:
        target: A contiguous array.
        source: Another of the same shape.
    """
    for place in range(target.size):
        target.flat[place] = source.flat[place]


@kernel
def copy_by_seat(target: Array, source: Array, rules: BaseRules, viewer: int) -> None:
    """Copy a figure for each seat into a view, where the viewer's own comes first.

    Args:
        target: The view's field.
        source: The state's member, by true seat.
        rules: The game's rules.
        viewer: The true seat whose view it is.
    """
    for seat in range(rules.seats):
        target[seat] = source[seat_after(rules, viewer, seat)]


@kernel
def filled(values: Array) -> int:
    """The set of the places that hold more than 0, in an array of up to 63. It takes no branch for each."""
    found = 0
    for place in range(len(values)):
        found |= int(values[place] > 0) << place
    return found


@kernel
def ranked(ranks: Array, items: Array) -> int:
    """List the items of an `Order` field, first to last, and return how many; -1 if it is no order.

    Args:
        ranks: The field as it is stored.
        items: Where the list is written. It needs room for every label.
    """
    length = 0
    for item in range(len(ranks)):
        length += ranks[item] > 0
    for place in range(length):
        items[place] = NONE
    for first in range(0, len(ranks), _SET_SIZE):
        part = ranks[first : first + _SET_SIZE]
        for item in members(filled(part)):  # a test of each item would be mispredicted at every other one
            if part[item] > length or items[part[item] - 1] != NONE:
                return -1
            items[part[item] - 1] = first + item
    return length
