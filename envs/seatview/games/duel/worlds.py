"""Guess the foe's bench. A creature that has not entered has touched nothing, so every element fits."""

from seatview.core import kernel
from seatview.core.bits import bit
from seatview.core.rng import Rng, below
from seatview.core.schema import NONE
from seatview.games.duel.rules import ELEMENTS, MAX_TURNS, SEATS, STRIKE, TEAM, State
from seatview.games.duel.view import View


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    for slot in range(TEAM):
        shown = view.revealed[1, slot]
        state.elements[0, slot] = view.hand[slot]
        state.elements[1, slot] = below(rng, ELEMENTS) if shown == NONE else shown
    for seat in range(SEATS):
        for slot in range(TEAM):
            state.health[seat, slot] = view.health[seat, slot]
            if view.revealed[seat, slot] != NONE:
                state.entered[seat] |= bit(slot)
        state.active[seat] = view.active[seat]
        for turn in range(MAX_TURNS):
            state.moves[seat, turn] = view.moves[seat, turn]
    state.turn = view.turn
    if view.pending != NONE:
        state.pending, state.to_move = STRIKE + view.pending, 1
    return True
