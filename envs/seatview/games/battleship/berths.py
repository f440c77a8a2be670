"""The berths of the enemy's ships: the places in which one ship, taken alone, fits all the answers.

Every fact in the view but two is a fact about a single ship. It lies on no miss. If all its cells are hit,
the last of those shots was answered sunk, with its length and cells as far as they were shown; and no other
shot at it was. The two facts left are that ships do not overlap, and that together they cover every hit.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Record, array, kernel, local_array
from seatview.core.bits import bit, has, lowest
from seatview.games.battleship.grid import MAX_CELLS, MAX_PLACES, MAX_SIZE, course, list_places
from seatview.games.battleship.rules import CELLS, FLAG, HIT, MISS, SUNK
from seatview.games.battleship.view import View

MAX_HITS = 50  # more cells than any fleet that `setup` admits
HALF = MAX_CELLS // 2  # a set of cells is two bit sets, north and south

# Groups 0 to MAX_HITS - 1 hold the berths by their first hit, and group UNHIT + length those with none.
UNHIT = MAX_HITS - 1
GROUPS = MAX_HITS + MAX_SIZE


class Berths(Record):
    """Hits are numbered in the order of their cells, so that a set of them is one bit set."""

    all_hits: Bits
    sinkings: Bits  # the hits that were answered sunk
    counts: Annotated[Array, array(np.int64, GROUPS)]
    north: Annotated[Array, array(np.int64, GROUPS, MAX_PLACES)]
    south: Annotated[Array, array(np.int64, GROUPS, MAX_PLACES)]
    hits: Annotated[Array, array(np.int64, GROUPS, MAX_PLACES)]
    places: Annotated[Array, array(np.int16, GROUPS, MAX_PLACES)]
    lengths: Annotated[Array, array(np.int8, GROUPS, MAX_PLACES)]


@kernel
def find_berths(view: View, berths: Berths) -> None:
    size, hit_at = view.rules.size, local_array(np.int64, MAX_CELLS)
    missed, places = local_array(np.int16, MAX_CELLS), local_array(np.int16, MAX_PLACES)
    hits = berths.sinkings = 0
    for cell in range(size * size):
        missed[cell] = view.answers[0, cell] == MISS
        hit_at[cell] = bit(hits) if view.answers[0, cell] >= HIT else 0
        hits += view.answers[0, cell] >= HIT
        if view.answers[0, cell] == SUNK:
            berths.sinkings |= hit_at[cell]
    berths.all_hits = bit(hits) - 1
    for group in range(GROUPS):
        berths.counts[group] = 0

    listed = 0
    for ship in range(view.placed[1]):
        length = view.rules.ships[ship]
        if not has(listed, length):
            listed |= bit(length)
            for index in range(list_places(size, length, missed, places)):
                _add_if_it_fits(view, places[index], length, hit_at, berths)


@kernel
def _add_if_it_fits(view: View, place: int, length: int, hit_at: Array, berths: Berths) -> None:
    bow, step = course(view.rules.size, place)
    north = south = hits = 0
    for part in range(length):
        cell = bow + part * step
        hits |= hit_at[cell]
        if cell < HALF:
            north |= bit(cell)
        else:
            south |= bit(cell - HALF)
    if hits and not _fits_the_sinkings(view, bow, step, length):
        return
    group = lowest(hits) if hits else UNHIT + length
    index = berths.counts[group]
    berths.counts[group] += 1
    berths.north[group, index], berths.south[group, index], berths.hits[group, index] = north, south, hits
    berths.places[group, index], berths.lengths[group, index] = place, length


@kernel
def _fits_the_sinkings(view: View, bow: int, step: int, length: int) -> bool:
    hits = sinkings = wrecked = 0
    last = bow
    for part in range(length):
        cell = bow + part * step
        hits += view.answers[0, cell] >= HIT
        sinkings += view.answers[0, cell] == SUNK
        wrecked += view.wrecks[cell] > 0
        if view.wrecks[cell] != view.wrecks[bow]:
            return False
        if view.shots[0, cell] > view.shots[0, last]:
            last = cell
    if hits < length:
        return sinkings == 0 and wrecked == 0
    if sinkings != 1 or view.answers[0, last] != SUNK:
        return False
    if view.rules.on_sink == FLAG:
        return True
    earlier = sinkings_before(view, last)
    return view.sunk_lengths[0, earlier] == length and (
        view.rules.on_sink != CELLS or view.wrecks[bow] == earlier + 1
    )


@kernel
def sinkings_before(view: View, cell: int) -> int:
    """How many ships the viewer had sunk when it fired at this cell."""
    sinkings = 0
    for other in range(MAX_CELLS):
        sinkings += (view.answers[0, other] == SUNK) & (view.shots[0, other] < view.shots[0, cell])
    return sinkings
