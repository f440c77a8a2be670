"""From a sampled world of liar's dice back to the roll."""

from seatview.core import NONE, Moves, Rng, kernel, offer
from seatview.games.liars_dice.bids import BID, WORDS
from seatview.games.liars_dice.rules import State, rungs, was_bid


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    for rung in range(rungs(world.rules)):
        if was_bid(world.bids, rung):
            offer(moves, BID + rung)
    for word in range(WORDS):
        past.bids[word] = 0
    past.quantity, past.face, past.to_move = 0, NONE, world.opener
