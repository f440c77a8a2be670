"""The end of an abrupt game with one cell free, where most skeletons lie, settled without a walk.

The seats try in turn until one hits that cell. When each would hit it does not depend on the other, so all
that a seat needs of the other is the distribution of that time.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Large, Record, array, count, kernel, without
from seatview.games._phantom.boards import ALL_CELLS, CELLS
from seatview_baselines.bots._phantom.fits import add_failures, sequence_of
from seatview_baselines.bots._phantom.positions import Double


class Racer(Record):
    firsts: Annotated[Array, array(np.int64, CELLS)]  # [k] its list after k more failures
    stops: Annotated[Array, array(np.int64, CELLS)]
    hit_before: Annotated[Array, array(np.float64, CELLS + 2)]  # [k] the weight that hits in k tries or fewer
    choices: Large  # the tries before its last, which is forced
    reach: Double
    reward: Double  # if it hits first


@kernel
def time_hits(sequences: Array, fits: Array, racer: Racer, cell: int, free: int) -> int:
    """From the racer's first list and its reach, fill in the rest. Return where `fits` is then free."""
    racer.choices, total = CELLS - 1 - count(fits[racer.firsts[0]].tried), 0.0
    for k in range(racer.choices):
        if k:
            racer.firsts[k], stones = free, without(ALL_CELLS, cell)
            racer.stops[k] = free = add_failures(
                sequences, fits, racer.firsts[k - 1], racer.stops[k - 1], stones, free
            )
        for place in range(racer.firsts[k], racer.stops[k]):
            total += sequences[sequence_of(fits[place], cell)].weight
        racer.hit_before[k + 1] = total
    racer.hit_before[racer.choices + 1] = racer.hit_before[racer.choices + 2] = racer.reach
    return free


@kernel
def pay_hits(sequences: Array, fits: Array, racer: Racer, other: Racer, cell: int, behind: int) -> float:
    """Pay each hit what it gains over hitting last, and return what hitting last is worth.

    That sum is owed to the sequences with which the racer came here. `behind` is 1 if the other tries first.
    """
    stake, lost_if_last = racer.reward + other.reward, other.hit_before[racer.choices + behind]
    for k in range(racer.choices):
        gain = stake * (lost_if_last - other.hit_before[k + behind])
        for place in range(racer.firsts[k], racer.stops[k]):
            sequences[sequence_of(fits[place], cell)].value += gain
    return racer.reward * other.reach - stake * lost_if_last
