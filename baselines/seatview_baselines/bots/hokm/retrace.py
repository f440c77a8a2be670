"""Read a whole deal of Hokm back from a world."""

import numpy as np

from seatview.core import NONE, Moves, Rng, kernel, local_array, offer, ranked
from seatview.core.cards import CARDS
from seatview.games.hokm.actions import PLAY, TRUMP
from seatview.games.hokm.rules import SEATS, State


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """Go back to before trump was named."""
    if world.trump == NONE:
        return
    offer(moves, TRUMP + world.trump)
    order = local_array(np.int64, CARDS)
    for place in range(ranked(world.played, order)):
        offer(moves, PLAY + order[place])
        past.played[order[place]] = 0
    for seat in range(SEATS):
        past.hands[seat] |= world.played_by[seat]
        past.played_by[seat] = past.voids[seat] = 0
    past.trick = past.cards_played = past.tricks[0] = past.tricks[1] = 0
    past.trump = past.led = NONE
    past.to_move = world.hakem
