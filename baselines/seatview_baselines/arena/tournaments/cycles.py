"""Rings of policies in which each beats the next significantly, as in rock, paper, scissors."""

import math
from collections.abc import Mapping

import numpy as np

from seatview_baselines.arena.intervals import critical, spread_of
from seatview_baselines.arena.tournaments.graphs import shortest_cycles
from seatview_baselines.arena.tournaments.pairings import Pairing

RISK = 0.05  # of any false "beats" in the whole table


def find_cycles(
    cells: Mapping[tuple[int, int], Pairing], count: int, sides: int, figure: str = "wins"
) -> list[list[int]]:
    """A beats B if it does better alone against B than B does alone against it, on the same deals."""
    beats = np.zeros((count, count), bool)
    for (one, other), pairing in cells.items():
        if reverse := cells.get((other, one)):
            lead = pairing.figures()[figure] - reverse.figures()[figure]
            error = math.sqrt(spread_of(lead, 2 / sides) / len(lead))
            beats[one, other] = lead.mean() > critical(len(lead), RISK / math.comb(count, 2)) * error
    return shortest_cycles(beats)
