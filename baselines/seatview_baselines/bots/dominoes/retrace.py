"""Read a whole deal of dominoes back from a world."""

import numpy as np

from seatview.core import (
    NONE,
    Moves,
    Rng,
    has,
    kernel,
    local_array,
    members,
    offer,
    ranked,
    seat_after,
    without,
)
from seatview.games.dominoes.actions import DRAW, JOIN, OPEN, PASS
from seatview.games.dominoes.rules import HAND, State
from seatview.games.dominoes.tiles import HIGH, LOW, TILES


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """Go back to before the opening, with the drawn tiles on top of the stock in the order of their draws."""
    rules = world.rules
    for seat in range(rules.seats):
        past.hands[seat] |= world.played_by[seat]
        past.played_by[seat] = past.passed_after[seat] = past.stuck_on[seat] = past.draws[seat] = 0
    for tile in range(TILES):
        past.played[tile] = past.drawn[tile] = past.draws_after[tile] = 0
    past.joined_high = past.laid = past.passes_in_a_row = 0
    past.ends[0] = past.ends[1] = NONE
    past.stock_count = top = TILES - HAND * rules.seats
    past.to_move = world.first

    line = local_array(np.int64, TILES)
    for place in range(ranked(world.played, line)):
        tile = line[place]
        end = HIGH[tile] if has(world.joined_high, tile) else LOW[tile]
        offer(moves, JOIN[end, tile] if place > 0 else OPEN + tile)
        layer = _layer_of(world, tile)
        for _ in range(world.draws_after[tile]):
            top -= 1
            past.stock[top] = _take_back_draw(world, past, seat_after(rules, layer, 1))
            offer(moves, DRAW)
        for seat in range(rules.seats):
            if has(world.passed_after[seat], tile):
                offer(moves, PASS)


@kernel
def _layer_of(world: State, tile: int) -> int:
    seat = 0
    while not has(world.played_by[seat], tile):
        seat += 1
    return seat


@kernel
def _take_back_draw(world: State, past: State, seat: int) -> int:
    """Take the earliest of its draws out of a seat's hand."""
    earliest, when = 0, TILES
    for tile in members(past.hands[seat]):
        if 0 < world.drawn[tile] < when:
            earliest, when = tile, world.drawn[tile]
    past.hands[seat] = without(past.hands[seat], earliest)
    return earliest
