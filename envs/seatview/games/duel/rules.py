"""A duel between two teams of three creatures.

Each creature is of fire, water or grass, and its element is hidden until it enters the field. On each turn
both seats choose at once: strike, ambush, or switch to a creature on the bench. Switches come first, and
then both blows land together. A strike hurts by the match-up of the elements. An ambush hurts more, but only
a foe that has just switched. When a team is wiped out, or at the turn limit, more health in total wins.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Small, array, kernel
from seatview.core.base import WAIT, BaseRules, BaseState, best_sides, finish_deal, stream
from seatview.core.bits import bit, has
from seatview.core.contract import Setup
from seatview.core.options import Whole
from seatview.core.rng import below
from seatview.core.secrets import Private

SEATS = 2
TEAM = 3
MAX_TURNS = 60
MAX_HEALTH = 30

ELEMENT_LABELS = ("fire", "water", "grass")  # each beats the one before it, and the first beats the last
ELEMENTS = len(ELEMENT_LABELS)

STRIKE, AMBUSH, SWITCH = 1, 2, 3  # SWITCH + slot brings in that creature
MOVE_LABELS = ("strike", "ambush", *(f"switch {slot + 1}" for slot in range(TEAM)))

DEAL = 0  # the purpose of the one random stream


class Rules(BaseRules):
    health: Annotated[int, Whole(6, 1, MAX_HEALTH, "What each creature starts with.")]
    strong: Annotated[int, Whole(3, 0, MAX_HEALTH, "The damage of a strike with the better element.")]
    even: Annotated[int, Whole(2, 0, MAX_HEALTH, "The damage of a strike with the same element.")]
    weak: Annotated[int, Whole(1, 0, MAX_HEALTH, "The damage of a strike with the worse element.")]
    ambush: Annotated[int, Whole(4, 0, MAX_HEALTH, "The damage of an ambush on a foe that switches.")]
    turns: Annotated[int, Whole(30, 1, MAX_TURNS, "The turn limit.")]


def _has_entered(state: "State") -> list[list[bool]]:
    return [[has(slots, slot) for slot in range(TEAM)] for slots in state.entered]


class State(BaseState):
    rules: Rules
    elements: Annotated[Array, array(np.int8, SEATS, TEAM), Private(until=_has_entered)]
    health: Annotated[Array, array(np.int8, SEATS, TEAM)]
    active: Annotated[Array, array(np.int8, SEATS)]
    entered: Annotated[Array, array(np.int8, SEATS)]  # the set of slots that have been on the field
    moves: Annotated[Array, array(np.int8, SEATS, MAX_TURNS)]
    turn: Small  # how many are over
    # Seat 0's move while seat 1 chooses, and else WAIT.
    pending: Annotated[Small, Private(owner=lambda state: 0)]


def setup(rules: Rules) -> Setup:
    most = TEAM * rules.health
    return Setup(SEATS, SEATS, MOVE_LABELS, points=(0, most), scores=(0, most))


@kernel
def beats(element: int, other: int) -> bool:
    return element == other + 1 or element == other + 1 - ELEMENTS


@kernel
def strike_damage(rules: Rules, element: int, target: int) -> int:
    if element == target:
        return rules.even
    return rules.strong if beats(element, target) else rules.weak


@kernel
def total_health(health: Array, seat: int) -> int:
    total = 0
    for slot in range(TEAM):
        total += health[seat, slot]
    return total


@kernel
def can_enter(health: Array, active: Array, seat: int, slot: int) -> bool:
    """Whether this creature is alive and on the bench."""
    return health[seat, slot] > 0 and slot != active[seat]


@kernel
def deal(state: State) -> None:
    rng = stream(state, DEAL, 0)
    for seat in range(SEATS):
        for slot in range(TEAM):
            state.elements[seat, slot] = below(rng, ELEMENTS)
    line_up(state)


@kernel
def line_up(state: State) -> None:
    """Put the teams of a blank state on the field: all in full health, and the first of each active."""
    for seat in range(SEATS):
        for slot in range(TEAM):
            state.health[seat, slot] = state.rules.health
        _enter(state, seat, 0)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    if state.to_move == 0:
        state.pending, state.to_move = action, 1
    else:
        play_turn(state, state.pending, action)
        state.pending, state.to_move = WAIT, 0


@kernel
def play_turn(state: State, move_0: int, move_1: int) -> None:
    state.moves[0, state.turn], state.moves[1, state.turn] = move_0, move_1
    state.turn += 1
    if move_0 >= SWITCH:
        _enter(state, 0, move_0 - SWITCH)
    if move_1 >= SWITCH:
        _enter(state, 1, move_1 - SWITCH)

    by_0, by_1 = _damage(state, 0, move_0, move_1), _damage(state, 1, move_1, move_0)
    _hurt(state, 1, by_0)
    _hurt(state, 0, by_1)

    left_0, left_1 = total_health(state.health, 0), total_health(state.health, 1)
    if left_0 == 0 or left_1 == 0 or state.turn == state.rules.turns:
        finish_deal(state, 0)
        state.points[0], state.points[1] = left_0, left_1
        state.winners = best_sides(state.rules, state.points)


@kernel
def _enter(state: State, seat: int, slot: int) -> None:
    state.active[seat] = slot
    state.entered[seat] |= bit(slot)


@kernel
def _damage(state: State, seat: int, move: int, answer: int) -> int:
    if move == STRIKE:
        foe = 1 - seat
        own, target = state.elements[seat, state.active[seat]], state.elements[foe, state.active[foe]]
        return strike_damage(state.rules, own, target)
    return state.rules.ambush if move == AMBUSH and answer >= SWITCH else 0


@kernel
def _hurt(state: State, seat: int, damage: int) -> None:
    """Damage beyond a creature's health is lost. The first one alive replaces a creature that falls."""
    active = state.active[seat]
    state.health[seat, active] = max(state.health[seat, active] - damage, 0)
    if state.health[seat, active] == 0:
        for slot in range(TEAM):
            if state.health[seat, slot] > 0:
                _enter(state, seat, slot)
                return
