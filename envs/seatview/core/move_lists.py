"""Lists of moves, 64 actions at a time.

A loop over a list ends at a place that the processor cannot foresee, which can cost more than a game's rules.
"""

import numpy as np

from seatview._compiler.jit import kernel
from seatview._compiler.record import Array
from seatview._compiler.simd import ACTION_LANES, match_series, write_flags, write_series
from seatview.core.base import MAX_ACTIONS, WAIT, Moves, offer
from seatview.core.bits import first_few, highest, lowest

_LAST_START = MAX_ACTIONS - ACTION_LANES


@kernel
def offer_run(moves: Moves, first: int, stop: int) -> None:
    """`offer` a run of consecutive actions, in less time than a loop takes.

    Args:
        moves: The list that `legal` is given.
        first: The first action.
        stop: One more than the last.
    """
    if stop - first > ACTION_LANES or moves.count > _LAST_START:
        for action in range(first, stop):
            offer(moves, action)
    else:
        write_series(moves.actions, moves.count, first, 1)
        moves.count += max(stop - first, 0)


@kernel
def is_listed(moves: Moves, action: int) -> bool:
    """Whether the action, which may be any integer, is in the list."""
    if not 0 <= action < MAX_ACTIONS:
        return False
    for block in range(0, moves.count, ACTION_LANES):
        start = min(block, _LAST_START)
        found = match_series(moves.actions, start, action, 0)
        if found:
            return start + lowest(found) < moves.count
    return False


@kernel
def write_mask(moves: Moves, mask: Array) -> None:
    """A short mask is written with no branch that depends on the moves."""
    if not 4 <= len(mask) <= ACTION_LANES:
        _write_any_mask(moves, mask)
    elif len(mask) > 32:
        write_flags(mask, moves.actions, moves.count, 64)
    elif len(mask) > 16:
        write_flags(mask, moves.actions, moves.count, 32)
    elif len(mask) > 8:
        write_flags(mask, moves.actions, moves.count, 16)
    else:
        write_flags(mask, moves.actions, moves.count, 8)
    mask[WAIT] = moves.count == 0


@kernel
def _write_any_mask(moves: Moves, mask: Array) -> None:
    """A run of consecutive actions at the end of the list is filled in at once."""
    for action in range(len(mask)):
        mask[action] = 0
    singles = moves.count
    if 0 < singles < ACTION_LANES:
        stop = moves.actions[singles - 1] + 1
        shift = stop - singles
        singles = highest(first_few(singles) & ~match_series(moves.actions, 0, shift, 1)) + 1
        run = mask[shift + singles : stop]
        for place in range(len(run)):
            run[place] = 1
        if singles <= 1:
            mask[moves.actions[0]] = 1
            return
    for index in range(singles):
        mask[np.uint16(moves.actions[index])] = 1  # unsigned, which spares the test for a negative index
