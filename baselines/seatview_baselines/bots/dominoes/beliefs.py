"""Who is likely to hold each unseen tile, by each seat's passes, draws and choices of end."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Record, array, bit, has, kernel, local_array, members
from seatview.games.dominoes.rules import HAND, MAX_SEATS
from seatview.games.dominoes.tiles import ALL_TILES, HIGH, LOW, NUMBERS, PIPS, TILES
from seatview.games.dominoes.view import View, on_table, trace_line

THE_STOCK = 0  # it takes the viewer's row in `holds`

# Factors on the odds that a seat holds a tile. They are rough, since a network learns how far to trust them.
OPENED = 1.2  # for each time that the seat has made an end of one of its numbers
DECLINED = 0.75  # for each time that the seat has left one of its numbers and played on the other end
DOUBLE_DECLINED = 0.3  # for each time that the seat could have played this double
_FITS = 3  # rounds of scaling the odds to the sizes of the hands


class Beliefs(Record):
    """The arrays are by seat, and then by number or tile."""

    unseen: Bits
    opened: Annotated[Array, array(np.int8, MAX_SEATS, NUMBERS)]
    declined: Annotated[Array, array(np.int8, MAX_SEATS, NUMBERS)]
    chances: Annotated[Array, array(np.int8, MAX_SEATS, NUMBERS)]  # tiles got since it last lacked the number
    odds: Annotated[Array, array(np.float32, MAX_SEATS, NUMBERS)]
    double_odds: Annotated[Array, array(np.float32, MAX_SEATS, NUMBERS)]
    holds: Annotated[Array, array(np.float32, MAX_SEATS, TILES)]  # the probability


@kernel
def form_beliefs(view: View, beliefs: Beliefs) -> None:
    """Fill a blank record."""
    beliefs.unseen = ALL_TILES & ~view.hand & ~on_table(view)
    for seat in range(view.rules.seats):
        for number in range(NUMBERS):
            beliefs.odds[seat, number] = beliefs.double_odds[seat, number] = 1
            beliefs.chances[seat, number] = HAND
    line, open_after = local_array(np.int64, TILES), local_array(np.int64, TILES)
    for place in range(trace_line(view, line, open_after)):
        tile = line[place]
        for seat in range(view.rules.seats):
            if has(view.played_by[seat], tile):
                _read_choice(view, beliefs, seat, tile, open_after[place - 1] if place else 0)
            elif view.draws_after[tile]:  # the last tile drawn is played at once, unless the seat passes
                _read_lack(beliefs, seat, open_after[place], view.draws_after[tile] - 1)
            if has(view.passed_after[seat], tile):
                drew = view.draws_after[tile] > 0 and not has(view.played_by[seat], tile)
                _read_lack(beliefs, seat, open_after[place], int(drew))
    _share_tiles(view, beliefs)


@kernel
def holds_none(beliefs: Beliefs, seat: int, tiles: int) -> float:
    """The probability, as if each tile were dealt on its own."""
    none = 1.0
    for tile in members(tiles & beliefs.unseen):
        none *= 1.0 - beliefs.holds[seat, tile]
    return none


@kernel
def _read_choice(view: View, beliefs: Beliefs, seat: int, tile: int, ends: int) -> None:
    covered = HIGH[tile] if has(view.joined_high, tile) else LOW[tile]
    for number in members(bit(PIPS[tile] - covered) if ends else bit(LOW[tile]) | bit(HIGH[tile])):
        beliefs.opened[seat, number] += 1
        beliefs.odds[seat, number] *= OPENED
    for number in members(ends):
        beliefs.double_odds[seat, number] *= DOUBLE_DECLINED
        if number != covered:
            beliefs.declined[seat, number] += 1
            beliefs.odds[seat, number] *= DECLINED


@kernel
def _read_lack(beliefs: Beliefs, seat: int, ends: int, tiles_gained: int) -> None:
    for number in range(NUMBERS):
        beliefs.chances[seat, number] = (
            0 if has(ends, number) else beliefs.chances[seat, number] + tiles_gained
        )


@kernel
def _share_tiles(view: View, beliefs: Beliefs) -> None:
    """Iterative proportional fitting: each tile has one holder, and each hand its size."""
    holds, seats, unseen = beliefs.holds, view.rules.seats, beliefs.unseen
    for tile in members(unseen):
        low, high = LOW[tile], HIGH[tile]
        holds[THE_STOCK, tile] = 1
        for seat in range(1, seats):
            other_half = beliefs.double_odds[seat, low] if low == high else beliefs.odds[seat, high]
            chances = min(beliefs.chances[seat, low], beliefs.chances[seat, high])
            holds[seat, tile] = chances * beliefs.odds[seat, low] * other_half
    for _ in range(_FITS):
        for seat in range(seats):
            total = 1e-9
            for tile in members(unseen):
                total += holds[seat, tile]
            scale = (view.stock_count if seat == THE_STOCK else view.tiles_held[seat]) / total
            for tile in members(unseen):
                holds[seat, tile] *= scale
        for tile in members(unseen):
            share = 1 / (holds[0, tile] + holds[1, tile] + holds[2, tile] + holds[3, tile] + 1e-9)
            for seat in range(seats):
                holds[seat, tile] *= share
