"""Battleship for two seats, on a square grid.

The first seat places its whole fleet in secret, then the other; or both fleets are drawn at random. Ships
lie straight and may touch. The seats then take turns to fire one shot, which is answered miss, hit or sunk.
Sinking the last ship wins, and scores the winner's own ship cells that are not hit.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Small, array, kernel, local_array
from seatview.core.base import BaseRules, BaseState, award_deal, stream
from seatview.core.contract import Setup
from seatview.core.options import OneOf, Whole, Wholes
from seatview.core.rng import Rng, below
from seatview.core.secrets import HiddenFromOwner, Private
from seatview.errors import InvalidInput
from seatview.games.battleship.grid import MAX_CELLS, MAX_SIZE, PLACE, action_names, course, first_shot

SEATS = 2
MAX_SHIPS = 10

PLAYERS, RANDOM = range(2)
CELLS, KIND, FLAG = range(3)
UNTRIED, MISS, HIT, SUNK = range(4)
FLEET, FIRST = range(2)  # purposes of random streams


class Rules(BaseRules):
    size: Annotated[int, Whole(10, 1, MAX_SIZE, "The rows, and the columns, of each grid.")]
    ships: Annotated[
        Array, Wholes((5, 4, 3, 3, 2), 1, MAX_SIZE, MAX_SHIPS, "The ships' lengths, in the order of placing.")
    ]
    placement: Annotated[
        int, OneOf(("players", "random"), "Whether the seats place their fleets, or chance.")
    ]
    on_sink: Annotated[
        int, OneOf(("cells", "kind", "flag"), "A sinking shows the ship's cells, its length, or no more.")
    ]


def _tells_lengths(state: "State") -> bool:
    return state.rules.on_sink != FLAG


def _tells_cells(state: "State") -> bool:
    return state.rules.on_sink == CELLS


class State(BaseState):
    rules: Rules
    # By the seat that owns the fleet.
    placed: Annotated[Array, array(np.int8, SEATS)]
    places: Annotated[Array, array(np.int16, SEATS, MAX_SHIPS), Private()]
    damage: Annotated[Array, array(np.int8, SEATS, MAX_SHIPS), Private()]
    ship_at: Annotated[Array, array(np.int8, SEATS, MAX_CELLS), Private()]  # from 1; 0 is water
    # Each cell's rank in the fleet, from 1.
    hands: Annotated[Array, array(np.int8, SEATS, MAX_CELLS), Private()]
    # By the seat that fires.
    fired: Annotated[Array, array(np.int8, SEATS)]
    hits: Annotated[Array, array(np.int8, SEATS)]
    sinkings: Annotated[Array, array(np.int8, SEATS)]
    sunk_lengths: Annotated[Array, array(np.int8, SEATS, MAX_SHIPS), HiddenFromOwner(until=_tells_lengths)]
    shots: Annotated[Array, array(np.int8, SEATS, MAX_CELLS)]  # each cell's rank among the shots, from 1
    answers: Annotated[Array, array(np.int8, SEATS, MAX_CELLS)]
    # Which sinking took each cell, from 1.
    wrecks: Annotated[Array, array(np.int8, SEATS, MAX_CELLS), HiddenFromOwner(until=_tells_cells)]
    first: Small


def lengths(rules: Rules) -> list[int]:
    """The `ships` option, for Python."""
    return [length for length in rules.ships if length]


def setup(rules: Rules) -> Setup:
    size, earlier = rules.size, 0
    for ship, length in enumerate(lengths(rules), 1):
        if length > size:
            raise InvalidInput(f"A ship of length {length} cannot fit on a grid of size {size}.")
        # The rows hold this many berths that share no cell, and each earlier cell blocks only one of them.
        berths = size * (size // length)
        if earlier >= berths:
            raise InvalidInput(
                f"The fleet may not fit on a grid of size {size}: ship {ship}, of length {length}, is sure "
                f"of a place only if the ships before it have fewer than {berths} cells, and they have "
                f"{earlier}. Use a larger size or fewer ships, and list the longest first."
            )
        earlier += length
    return Setup(SEATS, SEATS, action_names(size), points=(0, earlier), scores=(0, earlier))


@kernel
def ship_count(rules: Rules) -> int:
    ships = 0
    for length in rules.ships:
        ships += length > 0
    return ships


@kernel
def cells_of_first(rules: Rules, ships: int) -> int:
    """How many cells the first so many ships have."""
    cells = 0
    for ship in range(ships):
        cells += rules.ships[ship]
    return cells


@kernel
def deal(state: State) -> None:
    """A match is one deal, so the state is always blank here."""
    state.first = below(stream(state, FIRST, 0), SEATS)
    if state.rules.placement == RANDOM:
        for seat in range(SEATS):
            fill_fleet(state, seat, stream(state, FLEET, seat))
    state.to_move = next_to_place(state.rules, state.first, state.placed)


@kernel
def fill_fleet(state: State, seat: int, rng: Rng) -> None:
    """Place at random the ships that this seat has not placed."""
    places = local_array(np.int16, MAX_SHIPS)
    for ship in range(state.placed[seat]):
        places[ship] = state.places[seat, ship]
    scatter(state.rules, rng, places, state.placed[seat])
    for ship in range(state.placed[seat], ship_count(state.rules)):
        lay_ship(state, seat, places[ship])


@kernel
def scatter(rules: Rules, rng: Rng, places: Array, kept: int) -> None:
    """Keep the first places of a fleet and draw the rest, with the same chance for every legal fleet.

    An overlap starts the whole draw again: moving only the last ship would favour some fleets. `setup`
    makes sure that a legal fleet exists.
    """
    size, ships, taken = rules.size, ship_count(rules), local_array(np.bool_, MAX_CELLS)
    ship = 0
    while ship < ships:
        if ship == 0:
            for cell in range(MAX_CELLS):
                taken[cell] = False
        length = rules.ships[ship]
        if ship >= kept:
            line, along = below(rng, size), below(rng, size - length + 1)
            down = length > 1 and below(rng, 2) == 1
            places[ship] = size * size + along * size + line if down else line * size + along
        cell, step = course(size, places[ship])
        overlaps = False
        for _ in range(length):
            overlaps |= taken[cell]
            taken[cell] = True
            cell += step
        ship = 0 if overlaps else ship + 1


@kernel
def next_to_place(rules: Rules, first: int, placed: Array) -> int:
    """Who moves before any shot. Once both fleets are placed, it is the first seat, to fire."""
    ships = ship_count(rules)
    return 1 - first if placed[first] == ships and placed[1 - first] < ships else first


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    rules, seat = state.rules, state.to_move
    if action < first_shot(rules.size):
        lay_ship(state, seat, action - PLACE)
        state.to_move = next_to_place(rules, state.first, state.placed)
        return
    fire(state, seat, action - first_shot(rules.size))
    if state.sinkings[seat] == state.placed[1 - seat]:
        award_deal(state, seat, cells_of_first(rules, MAX_SHIPS) - state.hits[1 - seat])
    else:
        state.to_move = 1 - seat


@kernel
def lay_ship(state: State, seat: int, place: int) -> None:
    """Put the seat's next ship in this place."""
    ship = state.placed[seat]
    state.placed[seat] += 1
    state.places[seat, ship] = place
    cell, step = course(state.rules.size, place)
    before = cells_of_first(state.rules, ship)
    for part in range(state.rules.ships[ship]):
        state.ship_at[seat, cell + part * step] = ship + 1
        state.hands[seat, cell + part * step] = before + part + 1


@kernel
def fire(state: State, seat: int, cell: int) -> None:
    target = 1 - seat
    state.fired[seat] += 1
    state.shots[seat, cell] = state.fired[seat]
    ship = state.ship_at[target, cell] - 1
    if ship < 0:
        state.answers[seat, cell] = MISS
        return
    length = state.rules.ships[ship]
    state.hits[seat] += 1
    state.damage[target, ship] += 1
    if state.damage[target, ship] < length:
        state.answers[seat, cell] = HIT
        return
    state.answers[seat, cell] = SUNK
    state.sunk_lengths[seat, state.sinkings[seat]] = length
    state.sinkings[seat] += 1
    bow, step = course(state.rules.size, state.places[target, ship])
    for part in range(length):
        state.wrecks[seat, bow + part * step] = state.sinkings[seat]
