"""From a sampled world of Kuhn poker back to its deal."""

from seatview.core import Moves, Rng, kernel, length, offer
from seatview.games.kuhn_poker.game import ANTE, State


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    for turn in range(length(world.betting)):
        offer(moves, world.betting[turn])
        past.betting[turn] = 0
    past.stakes[0] = past.stakes[1] = ANTE
    past.to_move = world.first
