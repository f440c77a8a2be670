"""Fixed positions of battleship. A hand is a fleet, or its first few ships, and is already placed."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array, driver
from seatview.core.base import stream
from seatview.core.contract import Position
from seatview.core.positions import Labels, given_hands, read_first, refuse_stock
from seatview.core.schema import in_order
from seatview.core.text import plural
from seatview.errors import InvalidInput
from seatview.games.battleship.grid import MAX_CELLS, cell_labels, tidy
from seatview.games.battleship.rules import (
    FLEET,
    MAX_SHIPS,
    RANDOM,
    SEATS,
    Rules,
    State,
    fill_fleet,
    lay_ship,
    lengths,
    next_to_place,
)

_ITEM = re.compile(r"(?:place)?([a-z]\d+)(across|down)?[,;]*")

Item = tuple[list[int], str]
"""Some cells, and what they are: one cell of a ship (""), a whole "ship", or a bow and "across" or "down"."""


def position(state: State) -> Position:
    labels = cell_labels(state.rules.size)
    return {
        "hands": [[labels[cell] for cell in in_order(hand)] for hand in state.hands],
        "first": state.first,
    }


def arrange(states: Array, position: Position) -> None:
    refuse_stock(position)
    rules = Rules.read(states["rules"][0])
    fleets = [
        _read_fleet(rules, hand, f"Hand {seat}") for seat, hand in enumerate(given_hands(position, SEATS))
    ]
    places = np.zeros((1, SEATS, MAX_SHIPS), np.int64)
    for seat, fleet in enumerate(fleets):
        places[0, seat, : len(fleet)] = fleet
    states["first"] = read_first(position, SEATS, states["first"].item())
    launch(states, places, np.array([list(map(len, fleets))]), rules.placement == RANDOM)


@driver
def launch(states: Array, places: Array, given: Array, fill: bool) -> None:
    """In games before the first move, replace each fleet with its `given` places, and if `fill` the rest."""
    for row in range(len(states)):
        state = states[row]
        for seat in range(SEATS):
            state.placed[seat] = 0
            for cell in range(MAX_CELLS):
                state.hands[seat, cell] = state.ship_at[seat, cell] = 0
            for ship in range(given[row, seat]):
                lay_ship(state, seat, places[row, seat, ship])
            if fill:
                fill_fleet(state, seat, stream(state, FLEET, seat))
        state.to_move = next_to_place(state.rules, state.first, state.placed)


def _read_fleet(rules: Rules, hand: Any, where: str) -> list[int]:
    """The places of as many ships as the hand gives."""
    size, labels = rules.size, cell_labels(rules.size)
    items = _items(hand, Labels("cell", labels, tidy), where)
    places: list[int] = []
    taken: set[int] = set()
    for cells, form in items:
        if len(places) == len(lengths(rules)):
            raise InvalidInput(f"{where} has more than the fleet's {plural(len(places), 'ship')}.")
        length = lengths(rules)[len(places)]
        ship = f"{where}: ship {len(places) + 1}, of length {length},"
        if not form:
            rest = list(islice(items, length - 1))
            cells = cells + [more[0] for more, other_form in rest if not other_form]
        if form in ("across", "down"):
            row, column = divmod(cells[0], size)
            if (row if form == "down" else column) + length > size:
                raise InvalidInput(f"{ship} leaves the grid from {labels[cells[0]]} {form}.")
            cells = [cells[0] + part * (size if form == "down" else 1) for part in range(length)]
        named = " ".join(labels[cell] for cell in cells)
        if len(cells) != length:
            raise InvalidInput(f"{ship} is given {plural(len(cells), 'cell')}: {named or 'none'}.")
        bow, cells = min(cells), sorted(cells)
        across = cells == list(range(bow, bow + length)) and bow % size + length <= size
        if not across and cells != list(range(bow, bow + length * size, size)):
            raise InvalidInput(f"{ship} is not one straight, unbroken line: {named}.")
        if shared := taken.intersection(cells):
            raise InvalidInput(f"{ship} overlaps an earlier ship at {labels[min(shared)]}.")
        taken.update(cells)
        places.append(bow if across else bow + size * size)
    return places


def _items(hand: Any, labels: Labels, where: str) -> Iterator[Item]:
    if hand is None:
        return
    hand = hand.tolist() if isinstance(hand, np.ndarray) else hand
    if not isinstance(hand, str | list | tuple):
        raise InvalidInput(f"{where} must be a list of cells or of ships, not {shown(hand)}.")
    for entry in [hand] if isinstance(hand, str) else hand:
        if isinstance(entry, list | tuple | np.ndarray):
            yield labels.numbers(entry, where), "ship"
        elif isinstance(entry, str) and not _ITEM.sub("", tidy(entry)):
            yield from (([labels.number(cell.upper())], way) for cell, way in _ITEM.findall(tidy(entry)))
        else:
            raise InvalidInput(
                f'{where} has {shown(entry)}, not cells such as "B3" or ships such as "B3 across".'
            )
