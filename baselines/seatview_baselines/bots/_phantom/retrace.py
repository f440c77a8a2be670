"""From a sampled world of a phantom game back to the empty board."""

from seatview.core import Moves, Rng, copy, count, kernel, local, offer
from seatview.games._phantom.boards import CELLS, SEATS
from seatview.games._phantom.rules import State, step


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """The world has each seat's tries in order, and the rules say whose turn comes next."""
    for seat in range(SEATS):
        past.placed[seat] = past.found[seat] = 0
        for place in range(CELLS):
            past.tries[seat, place] = 0
    past.to_move = world.first
    replay = local(State)
    copy(replay, past)
    for _ in range(_tries(world, 0) + _tries(world, 1)):
        action = world.tries[replay.to_move, _tries(replay, replay.to_move)]
        offer(moves, action)
        step(replay, action)


@kernel
def _tries(state: State, seat: int) -> int:
    return count(state.placed[seat] | state.found[seat])
