"""What the networks of duel's expert are told of a position."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, array, copy, kernel, local
from seatview.core.bits import first_few, has
from seatview.games.duel.rules import ELEMENTS, SEATS, STRIKE, SWITCH, TEAM, State, beats, play_turn

HEALTH = 6  # the most that the inputs tell apart
_LONG = 16  # turns; a limit that is further off hardly ever matters
_CREATURE = HEALTH + ELEMENTS + 1  # its health, its element and whether it is unseen
_KINDS = 3  # of move: strike, ambush and switch
_HISTORY = _KINDS + _KINDS * 2 * ELEMENTS  # the last move, and the hints
_SIDE = TEAM * _CREATURE + TEAM + _HISTORY  # with the active one's place in the team
_RACES = SEATS * _SIDE  # where they start: a result and a lead for each
INPUTS = _RACES + 2 * (1 + SEATS * (TEAM - 1)) + 2


class Hints(Record):
    """Each seat's moves so far, which betray its unseen creatures.

    A policy that is not told them cannot learn in self-play to keep its secrets.
    """

    # Counts by seat, kind of move, whether the seat was outmatched, and the foe's element.
    made: Annotated[Array, array(np.int8, SEATS, _KINDS, 2, ELEMENTS)]


@kernel
def _kind(move: int) -> int:
    return min(move, SWITCH) - STRIKE


@kernel
def _on_the_field(state: State, seat: int) -> int:
    return state.elements[seat, state.active[seat]]


@kernel
def play_and_note(state: State, hints: Hints, move_0: int, move_1: int) -> None:
    for seat in range(SEATS):
        own, foes, move = _on_the_field(state, seat), _on_the_field(state, 1 - seat), (move_0, move_1)[seat]
        hints.made[seat, _kind(move), int(beats(foes, own)), foes] += 1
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
def _race(state: State, seat: int, switcher: int, move: int) -> int:
    """The seat's lead at the end, if one seat makes this move and all the other moves are strikes."""
    end = local(State)
    copy(end, state)
    play_turn(end, STRIKE if switcher else move, move if switcher else STRIKE)
    while not end.deal_over:
        play_turn(end, STRIKE, STRIKE)
    return end.points[seat] - end.points[1 - seat]


@kernel
def _add_races(state: State, seat: int, weight: float, inputs: Array) -> None:
    """How the race of strikes ends, and what each switch would change. One point of health can turn it."""
    lead, at = _race(state, seat, seat, STRIKE), _RACES
    inputs[at] += weight * np.sign(lead)
    inputs[at + 1] += weight * lead / HEALTH
    for switcher in seat, 1 - seat:
        for place in range(TEAM - 1):
            slot, at = benched(state, switcher, place), at + 2
            if slot >= 0:
                after = _race(state, seat, switcher, SWITCH + slot)
                inputs[at] += weight * (np.sign(after) - np.sign(lead))
                inputs[at + 1] += weight * (after - lead) / HEALTH


@kernel
def _add_guessed_races(state: State, seat: int, inputs: Array) -> None:
    """The mean over three teams, in which each of the foe's unseen creatures is of each element once."""
    guess, foe = local(State), 1 - seat
    copy(guess, state)
    for shift in range(ELEMENTS):
        for slot in range(TEAM):
            if not has(state.entered[foe], slot):
                guess.elements[foe, slot] = (_on_the_field(state, foe) + shift + slot) % ELEMENTS
        _add_races(guess, seat, 1 / ELEMENTS, inputs)


@kernel
def _describe_history(state: State, hints: Hints, seat: int, origin: int, inputs: Array) -> None:
    if state.turn:
        inputs[_kind(state.moves[seat, state.turn - 1])] = 1.0
    at = _KINDS
    for kind in range(_KINDS):
        for outmatched in range(2):
            for element in range(ELEMENTS):
                turns = hints.made[seat, kind, outmatched, (origin + element) % ELEMENTS]
                inputs[at] = 2 * turns / (turns + 2)
                at += 1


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
            _describe_history(state, hints, owner, origin, inputs[at + TEAM :])
    if sees_all or state.entered[1 - seat] == first_few(TEAM):
        _add_races(state, seat, 1.0, inputs)
    else:
        _add_guessed_races(state, seat, inputs)
    turns_left = min(state.rules.turns - state.turn, _LONG)
    inputs[INPUTS - 2], inputs[INPUTS - 1] = 2 / turns_left, 1 - turns_left / _LONG
