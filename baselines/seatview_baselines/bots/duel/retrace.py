"""The moves that led to a sampled world."""

from seatview.core import WAIT, Moves, Rng, kernel, offer
from seatview.games.duel.rules import SEATS, State, line_up


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """A world has both teams and every move, so this goes back to the deal."""
    for turn in range(world.turn):
        for seat in range(SEATS):
            offer(moves, world.moves[seat, turn])
            past.moves[seat, turn] = WAIT
    if world.pending != WAIT:
        offer(moves, world.pending)
    past.turn = past.to_move = past.entered[0] = past.entered[1] = 0
    past.pending = WAIT
    line_up(past)
