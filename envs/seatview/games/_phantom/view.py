"""What a seat knows: its own tries. The end shows no board, whose stones would tell of lost turns."""

from typing import Annotated

from seatview import core
from seatview.core import SEAT, Array, Axis, Choice, Flag, Moves, Series, Set, bit, count, has, kernel
from seatview.games._phantom.boards import CELLS, LABELS
from seatview.games._phantom.rules import PLACE, Rules, State

CELL = Axis("cell", CELLS, LABELS)


class View(core.BaseView):
    rules: Rules
    first: Annotated[int, Choice(SEAT, doc="Who moved first: 0 for `player_0`, and 1 for `player_1`.")]
    on_turn: Annotated[bool, Flag(doc="The seat is to try a cell.")]
    placed: Annotated[int, Set(CELL, doc="Where its tries succeeded: its own stones.")]
    found: Annotated[int, Set(CELL, doc="Where they failed: the opponent's stones that it knows of.")]
    tries: Annotated[Array, Series(CELL, core.places("try", CELLS), doc="Its own tries.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    view.first, view.on_turn = state.first ^ seat, state.to_move == seat and not state.deal_over
    view.placed, view.found = state.placed[seat], state.found[seat]
    for place in range(CELLS):
        view.tries[place] = state.tries[seat, place]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.on_turn:
        tried, listed = view.placed | view.found, 0
        for cell in range(CELLS):  # all nine, since a loop of varying length is mispredicted at its end
            moves.actions[listed] = PLACE + cell
            listed += not has(tried, cell)
        moves.count = listed


@kernel
def plausible(view: View) -> bool:
    """Each cell was tried once at most, and had one result."""
    length, tried = core.length(view.tries), 0
    for place in range(length):
        tried |= bit(view.tries[place] - PLACE)
    if view.on_turn and (view.done or length == CELLS):
        return False
    return count(tried) == length and tried == view.placed | view.found and not view.placed & view.found
