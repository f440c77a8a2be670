"""The bids that led to a sampled world."""

from seatview.core import Moves, Rng, kernel, offer
from seatview.core.bits import first_few
from seatview.games.goofspiel.rules import MAX_CARDS, NO_BID, SEATS, State


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """A world has every bid and the order of the prizes, so this goes back to the deal."""
    past.turn = past.to_move = 0
    for seat in range(SEATS):
        past.hands[seat], past.pending[seat] = first_few(world.rules.cards), NO_BID
        past.won[seat] = past.totals[seat] = 0
        for prize in range(MAX_CARDS):
            past.bids[seat, prize] = NO_BID
    for turn in range(world.turn):
        for seat in range(SEATS):
            offer(moves, world.bids[seat, world.stock[turn]])
    if world.pending[0] != NO_BID:
        offer(moves, world.pending[0])
