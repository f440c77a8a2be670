"""What a seat knows of a game of battleship. Every shot and its answer can be read back from it."""

from typing import Annotated

import numpy as np

from seatview.core import Array, copy, kernel, local, local_array
from seatview.core.base import SEAT, BaseView, Moves, is_showdown, offer
from seatview.core.schema import NONE, Axis, Bag, Choice, Count, Order
from seatview.core.series import ranked
from seatview.games.battleship.grid import (
    MAX_CELLS,
    MAX_PLACES,
    MAX_SIZE,
    PLACE,
    cell_labels,
    first_shot,
    list_places,
)
from seatview.games.battleship.rules import (
    CELLS,
    FLAG,
    HIT,
    MAX_SHIPS,
    SEATS,
    SUNK,
    UNTRIED,
    Rules,
    State,
    cells_of_first,
    fire,
    lay_ship,
    lengths,
    next_to_place,
    ship_count,
)


def _ships(rules: Rules) -> int:
    return len(lengths(rules))


def _longest(rules: Rules) -> int:
    return max(rules.ships)


def _most_alike(rules: Rules) -> int:
    return max(map(lengths(rules).count, lengths(rules)))


def _shows_kinds(rules: Rules) -> bool:
    return rules.on_sink != FLAG


PAIR = Axis(SEAT.name, SEATS, range(SEATS))  # SEAT has room for six, and these fields are large
CELL = Axis("cell", MAX_CELLS, lambda rules: cell_labels(rules.size))
SINKING = Axis("sinking", MAX_SHIPS, lambda rules: range(_ships(rules)))
LENGTH = Axis("length", MAX_SIZE, lambda rules: range(1, _longest(rules) + 1))


class View(BaseView):
    rules: Rules
    hand: Annotated[Array, Order(CELL, doc="The seat's own fleet, ship by ship, each from its top left.")]
    first: Annotated[int, Choice(PAIR, doc="Who places first and fires first.")]
    to_move: Annotated[int, Choice(PAIR, optional=True, doc="Whose turn it is.")]
    placed: Annotated[Array, Count(_ships, per=PAIR, doc="Ships placed so far.")]
    shots: Annotated[Array, Order(CELL, per=PAIR, doc="The shots that each seat has fired.")]
    answers: Annotated[
        Array,
        Count(SUNK, per=(PAIR, CELL), doc="To each seat's shots: 1 miss, 2 hit, 3 sunk; 0 for no shot."),
    ]
    sunk_lengths: Annotated[
        Array,
        Count(
            _longest, per=(PAIR, SINKING), when=_shows_kinds, doc="The ships that each seat sank, in turn."
        ),
    ]
    afloat: Annotated[
        Array,
        Bag(LENGTH, _most_alike, per=PAIR, when=_shows_kinds, doc="Each seat's ships that are not sunk."),
    ]
    wrecks: Annotated[
        Array,
        Count(
            _ships,
            per=CELL,
            when=lambda rules: rules.on_sink == CELLS,
            doc="The enemy's sunk ships: 1 on the cells of the first to sink, and so on.",
        ),
    ]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules = state.rules
    view.first = state.first ^ seat
    view.to_move = NONE if state.done else state.to_move ^ seat
    _copy_cells(view.hand, state.hands[seat])
    if rules.on_sink == CELLS:
        _copy_cells(view.wrecks, state.wrecks[seat])
    for who in range(SEATS):
        other = who ^ seat
        view.placed[who] = state.placed[other]
        _copy_cells(view.shots[who], state.shots[other])
        _copy_cells(view.answers[who], state.answers[other])
        if rules.on_sink != FLAG:
            for ship in range(ship_count(rules)):
                view.afloat[who, rules.ships[ship] - 1] += 1
            for sinking in range(state.sinkings[other]):
                view.sunk_lengths[who, sinking] = state.sunk_lengths[other, sinking]
                view.afloat[1 - who, state.sunk_lengths[other, sinking] - 1] -= 1


@kernel
def _copy_cells(target: Array, source: Array) -> None:
    for cell in range(MAX_CELLS):
        target[cell] = source[cell]


@kernel
def is_placing(view: View) -> bool:
    """Whether the viewer has a ship left to place."""
    return view.placed[0] < ship_count(view.rules)


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move != 0:
        return
    size = view.rules.size
    if is_placing(view):
        places = local_array(np.int16, MAX_PLACES)
        for index in range(list_places(size, view.rules.ships[view.placed[0]], view.hand, places)):
            offer(moves, PLACE + places[index])
        return
    # Half the cells are tried, in no pattern, so a branch here would be mispredicted at every other one.
    listed, shot = 0, first_shot(size)
    for cell in range(size * size):
        moves.actions[listed] = shot + cell
        listed += view.answers[0, cell] == UNTRIED
    moves.count = listed


@kernel
def own_places(view: View, places: Array) -> bool:
    """Read the places of the viewer's ships from its hand. False if they are not straight ships."""
    rules, size, cells = view.rules, view.rules.size, local_array(np.int16, MAX_CELLS)
    if ranked(view.hand, cells) != cells_of_first(rules, view.placed[0]):
        return False
    for ship in range(view.placed[0]):
        before, length = cells_of_first(rules, ship), rules.ships[ship]
        bow = cells[before]
        down = length > 1 and cells[before + 1] == bow + size
        if not down and bow % size + length > size:
            return False
        for part in range(length):
            if cells[before + part] != bow + part * (size if down else 1):
                return False
        places[ship] = bow + down * size * size
    return True


@kernel
def replay(view: View, seat: int, places: Array, state: State) -> bool:
    """Lay a fleet against this seat and fire the seat's shots at it. False if they are in no order."""
    for ship in range(view.placed[1 - seat]):
        lay_ship(state, 1 - seat, places[ship])
    cells = local_array(np.int16, MAX_CELLS)
    fired = ranked(view.shots[seat], cells)
    for shot in range(fired):
        fire(state, seat, cells[shot])
    return fired >= 0


@kernel
def plausible(view: View) -> bool:
    """Whether an enemy fleet fits the viewer's own answers is left to the sampler."""
    rules, ships = view.rules, ship_count(view.rules)
    state, places = local(State), local_array(np.int16, MAX_SHIPS)
    copy(state.rules, rules)
    if not (own_places(view, places) and replay(view, 1, places, state)):
        return False
    fired, hits, sinkings = ranked(view.shots[0], local_array(np.int16, MAX_CELLS)), 0, 0
    misfit = False
    for cell in range(MAX_CELLS):  # with no early return, it compiles to vector instructions
        answer = view.answers[0, cell]
        misfit |= view.answers[1, cell] != state.answers[1, cell]
        misfit |= (answer == UNTRIED) != (view.shots[0, cell] == 0)
        misfit |= (view.wrecks[cell] != 0) & (answer < HIT)
        hits += answer >= HIT
        sinkings += answer == SUNK
    hull = cells_of_first(rules, ships)
    if (
        misfit
        or fired < 0
        or sinkings > ships
        or hits > hull - (ships - sinkings)
        or fired - hits > rules.size**2 - hull
    ):
        return False
    if rules.on_sink != FLAG and not _kinds_agree(view, sinkings, state):
        return False

    lead = state.fired[1] - fired if view.first else fired - state.fired[1]
    if view.placed[0] == ships and view.placed[1] == ships:
        mover = view.first ^ lead
    elif fired == 0 and state.fired[1] == 0:
        mover = next_to_place(rules, view.first, view.placed)
    else:
        return False
    return (
        0 <= lead <= 1
        and view.to_move == (NONE if view.done else mover)
        and view.deals == is_showdown(view) == (sinkings == ships) + (state.sinkings[1] == ships)
    )


@kernel
def _kinds_agree(view: View, sinkings: int, state: State) -> bool:
    """Whether each fleet is its ships afloat and those sunk. `state` holds the opponent's shots."""
    for sinking in range(MAX_SHIPS):
        if view.sunk_lengths[1, sinking] != state.sunk_lengths[1, sinking]:
            return False
        if (view.sunk_lengths[0, sinking] > 0) != (sinking < sinkings):
            return False
    for seat in range(SEATS):
        for length in range(1, MAX_SIZE + 1):
            left = 0
            for ship in range(MAX_SHIPS):
                left += (view.rules.ships[ship] == length) - (view.sunk_lengths[1 - seat, ship] == length)
            if view.afloat[seat, length - 1] != left:
                return False
    return True
