"""From a sampled world of Leduc poker back to its deal."""

from seatview.core import Moves, Rng, kernel, length, lowest, offer
from seatview.games.leduc_poker.game import ANTE, State


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    for each_round in range(len(world.betting)):
        for turn in range(length(world.betting[each_round])):
            offer(moves, world.betting[each_round, turn])
            past.betting[each_round, turn] = 0
    if world.board:  # it goes back on top of the stock
        past.stock.cards |= world.board
        past.stock.stacked[0], past.stock.height, past.board = lowest(world.board), 1, 0
    past.stakes[0] = past.stakes[1] = ANTE
    past.to_move = world.first
