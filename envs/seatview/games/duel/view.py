"""What a seat knows of a duel.

Every creature that has dealt or taken a blow has shown its element, so a view's moves can be played again
from the start. That is how a view is checked and how it is rewound.
"""

from typing import Annotated, Any

from seatview.core import Array, clear, copy, kernel, local
from seatview.core.base import WAIT, BaseView, Moves, is_showdown, offer
from seatview.core.bits import has
from seatview.core.schema import NONE, Axis, Choice, Count
from seatview.games.duel.rules import (
    AMBUSH,
    ELEMENT_LABELS,
    ELEMENTS,
    MAX_TURNS,
    MOVE_LABELS,
    SEATS,
    STRIKE,
    SWITCH,
    TEAM,
    Rules,
    State,
    can_enter,
    line_up,
    play_turn,
)

SEAT = Axis("seat", SEATS, range(SEATS))
SLOT = Axis("creature", TEAM, range(1, TEAM + 1))
ELEMENT = Axis("element", ELEMENTS, ELEMENT_LABELS)
MOVE = Axis("move", len(MOVE_LABELS), MOVE_LABELS)
TURN = Axis("turn", MAX_TURNS, lambda rules: range(rules.turns))


class PastMoves(Count):
    """Action ids in the observation, and the names of the moves made so far in `to_dict`."""

    def export(self, value: Any, rules: Any, depth: int = 0) -> Any:
        return [[MOVE_LABELS[move - STRIKE] for move in moves if move != WAIT] for moves in value]


class View(BaseView):
    rules: Rules
    hand: Annotated[Array, Choice(ELEMENT, per=SLOT, doc="The seat's own team.")]
    revealed: Annotated[
        Array,
        Choice(ELEMENT, optional=True, per=(SEAT, SLOT), doc="The creatures that have been on the field."),
    ]
    health: Annotated[Array, Count(lambda rules: rules.health, per=(SEAT, SLOT), doc="0 once it has fallen.")]
    active: Annotated[Array, Choice(SLOT, per=SEAT, doc="The creature on the field.")]
    turn: Annotated[int, Count(lambda rules: rules.turns, doc="Turns played so far.")]
    pending: Annotated[int, Choice(MOVE, optional=True, doc="The seat's own move, until the foe has chosen.")]
    moves: Annotated[
        Array,
        PastMoves(len(MOVE_LABELS), per=(SEAT, TURN), doc="Each past move's action id; 0 for turns to come."),
    ]


@kernel
def view(state: State, seat: int, view: View) -> None:
    for place in range(SEATS):
        owner = seat ^ place
        for slot in range(TEAM):
            shown = has(state.entered[owner], slot)
            view.revealed[place, slot] = state.elements[owner, slot] if shown else NONE
            view.health[place, slot] = state.health[owner, slot]
        view.active[place] = state.active[owner]
        for turn in range(MAX_TURNS):
            view.moves[place, turn] = state.moves[owner, turn]
    for slot in range(TEAM):
        view.hand[slot] = state.elements[seat, slot]
    view.turn = state.turn

    # A forfeit voids its turn, so the last view is the same in whichever order the seats were asked.
    has_chosen = seat == 0 and state.pending != WAIT and not state.done
    view.pending = state.pending - STRIKE if has_chosen else NONE


_show = view  # within the kernels below, `view` is an argument


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.pending == NONE:
        offer(moves, STRIKE)
        offer(moves, AMBUSH)
        for slot in range(TEAM):
            if can_enter(view.health, view.active, 0, slot):
                offer(moves, SWITCH + slot)


@kernel
def _allowed(state: State, seat: int, move: int) -> bool:
    if move >= SWITCH:
        return can_enter(state.health, state.active, seat, move - SWITCH)
    return move != WAIT


@kernel
def replay(view: View, turns: int, state: State) -> bool:
    """Play the view's first turns in a blank state, with the foe's unseen creatures as NONE.

    It returns False if a move is not legal.
    """
    copy(state.rules, view.rules)
    for slot in range(TEAM):
        state.elements[0, slot], state.elements[1, slot] = view.hand[slot], view.revealed[1, slot]
    line_up(state)
    for turn in range(turns):
        own, foes = view.moves[0, turn], view.moves[1, turn]
        if state.deal_over or not (_allowed(state, 0, own) and _allowed(state, 1, foes)):
            return False
        play_turn(state, own, foes)
    return True


@kernel
def rewind(view: View, turn: int, past: View) -> int:
    state = local(State)
    replay(view, min(turn, view.turn), state)
    clear(past)
    copy(past.rules, view.rules)
    _show(state, 0, past)
    return view.moves[0, turn] if turn < view.turn else WAIT


@kernel
def plausible(view: View) -> bool:
    state = local(State)
    return (
        replay(view, view.turn, state)
        and _field_fits(view, state)
        and _score_fits(view, state)
        and (view.pending == NONE or (not view.done and _allowed(state, 0, STRIKE + view.pending)))
    )


@kernel
def _field_fits(view: View, state: State) -> bool:
    for seat in range(SEATS):
        for slot in range(TEAM):
            shown = view.revealed[seat, slot]
            if (shown != NONE) != has(state.entered[seat], slot):
                return False
            if shown != NONE and shown != state.elements[seat, slot]:
                return False
            if view.health[seat, slot] != state.health[seat, slot]:
                return False
        for turn in range(view.turn, MAX_TURNS):
            if view.moves[seat, turn] != WAIT:
                return False
        if view.active[seat] != state.active[seat]:
            return False
    return True


@kernel
def _score_fits(view: View, state: State) -> bool:
    for seat in range(SEATS):
        if view.points[seat] != state.points[seat] or view.scores[seat] != state.points[seat]:
            return False
    return (
        state.deal_over == is_showdown(view)
        and view.deals == state.deal_over
        and (view.forfeit != 0 or view.winners == state.winners)
    )
