"""A sampled world of hold'em, back at its deal."""

from seatview.core import Moves, Rng, clear, kernel, members, offer
from seatview.games.holdem.betting import post_blinds
from seatview.games.holdem.rules import STREETS, State


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """The board goes back on top of the stock, so that it is turned up again."""
    stock = past.stock
    for street in range(STREETS - 1, -1, -1):
        for card in members(world.board[street]):
            stock.stacked[stock.height] = card
            stock.height += 1
        stock.cards |= world.board[street]
        past.board[street] = 0
    clear(past.betting)
    post_blinds(past.betting, world.rules, world.first)
    past.to_move = past.betting.to_move
    for turn in range(world.betting.turns):
        offer(moves, world.betting.moves[turn])
