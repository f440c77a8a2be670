"""What the networks of duel's expert are told of a position."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, array, kernel
from seatview.core.bits import first_few, has
from seatview.games.duel.rules import ELEMENTS, SEATS, SWITCH, TEAM, State, beats, play_turn

HEALTH = 6  # the most that the inputs tell apart
_LONG = 16  # turns; a limit that is further off hardly ever matters
_CREATURE = HEALTH + ELEMENTS + 1  # its health, its element and whether it is unseen
_SIDE = TEAM * _CREATURE + TEAM + 2 * ELEMENTS  # then the active one's place in the team, and the hints
INPUTS = SEATS * _SIDE + 2


class Hints(Record):
    """What the moves so far suggest: a seat that leaves a creature on the bench may have no use for it."""

    # Turns on which a creature stayed unseen: by seat, whether it was outmatched, and the foe's element.
    passed_over: Annotated[Array, array(np.int8, SEATS, 2, ELEMENTS)]


@kernel
def _on_the_field(state: State, seat: int) -> int:
    return state.elements[seat, state.active[seat]]  # type: ignore[no-any-return]


@kernel
def play_and_note(state: State, hints: Hints, move_0: int, move_1: int) -> None:
    for seat in range(SEATS):
        own, foes, move = _on_the_field(state, seat), _on_the_field(state, 1 - seat), (move_0, move_1)[seat]
        if move < SWITCH or has(state.entered[seat], move - SWITCH):
            hints.passed_over[seat, int(beats(foes, own)), foes] += 1
    play_turn(state, move_0, move_1)


@kernel
def benched(state: State, seat: int, place: int) -> int:
    """The slot of the living creature at this place on the bench, counted from 0, or -1."""
    for slot in range(TEAM):
        if slot != state.active[seat] and state.health[seat, slot] > 0:
            if place == 0:
                return slot
            place -= 1
    return -1


@kernel
def describe(state: State, hints: Hints, seat: int, sees_all: bool, inputs: Array) -> None:
    """Write the inputs for a seat. The elements form a cycle, so each is counted from the foe's on the field.

    Only the critic of the recipe `sees_all`, which adds the elements of the foe's unseen creatures.
    """
    for index in range(INPUTS):
        inputs[index] = 0.0
    origin = _on_the_field(state, 1 - seat)
    for side in range(SEATS):
        owner, at = seat ^ side, side * _SIDE
        earlier = 0
        for place in range(TEAM):
            slot = benched(state, owner, place - 1) if place else state.active[owner]
            if slot >= 0:
                is_seen = has(state.entered[owner], slot)
                for point in range(state.health[owner, slot]):
                    inputs[at + point] = 1.0
                if is_seen or sees_all or owner == seat:
                    inputs[at + HEALTH + (state.elements[owner, slot] - origin) % ELEMENTS] = 1.0
                inputs[at + HEALTH + ELEMENTS] = not is_seen
                earlier += slot < state.active[owner]
            at += _CREATURE
        inputs[at + earlier] = 1.0
        if state.entered[owner] != first_few(TEAM):
            for outmatched in range(2):
                for element in range(ELEMENTS):
                    turns = hints.passed_over[owner, outmatched, (origin + element) % ELEMENTS]
                    inputs[at + TEAM + outmatched * ELEMENTS + element] = turns / (turns + 1)
    turns_left = min(state.rules.turns - state.turn, _LONG)
    inputs[INPUTS - 2], inputs[INPUTS - 1] = 2 / turns_left, 1 - turns_left / _LONG
