"""Guess the hidden tiles: uniformly among all shuffles that would have given the viewer this view.

A seat gets its tiles in lots: the seven that it was dealt, and each run of draws. A pass or a draw shows
that no tile then in the hand fitted the ends, so each lot has a set of tiles that it can have held. Tiles
that were laid since are shared among the lots too, because who held them when changes the odds of the rest.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, Small, array, kernel, local, local_array
from seatview.core.base import is_showdown
from seatview.core.bits import bit, count, has, lowest, members
from seatview.core.dealing import MAX_HANDS, deal_out
from seatview.core.rng import Rng, shuffle
from seatview.core.schema import NONE
from seatview.games.dominoes.rules import HAND, State, holder_of_top_tile
from seatview.games.dominoes.tiles import ALL_TILES, OUTRANKING, TILES, showing_any, top_tile
from seatview.games.dominoes.view import View, on_table, trace_line

THE_STOCK = -1
_OPENER_TRIES = 200  # each finds the top tile in the opener's hand with a chance of a third or more


class Lots(Record):
    """Each seat's lots in the order that it got them, and last the stock."""

    sizes: Annotated[Array, array(np.int64, MAX_HANDS)]
    allowed: Annotated[Array, array(np.int64, MAX_HANDS)]
    owners: Annotated[Array, array(np.int64, MAX_HANDS)]
    dealt: Annotated[Array, array(np.int64, MAX_HANDS)]
    count: Small


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    line, open_after = local_array(np.int64, TILES), local_array(np.int64, TILES)
    laid = trace_line(view, line, open_after)
    _copy_what_is_known(view, line, laid, state)

    lots = local(Lots)
    hidden = unshown = ALL_TILES & ~view.hand & ~on_table(view)
    for seat in range(1, view.rules.seats):
        held = view.shown[seat] & hidden if is_showdown(view) else hidden
        _add_lots_of(view, seat, held, line, open_after, laid, lots)
        if is_showdown(view):
            unshown &= ~held
    _add_lot(lots, THE_STOCK, view.stock_count, unshown)

    others_tiles = ALL_TILES & ~view.hand & ~view.played_by[0]
    opener_unknown = view.forced_opening and laid == 0 and view.to_move > 0
    for _ in range(_OPENER_TRIES):
        if not deal_out(others_tiles, lots.count, lots.sizes, lots.allowed, rng, lots.dealt):
            return False
        _hand_out(lots, hidden, rng, state)
        if not opener_unknown or holder_of_top_tile(state) == view.to_move:
            return True
    return False


@kernel
def _add_lot(lots: Lots, owner: int, size: int, allowed: int) -> None:
    if size > 0 and lots.count < MAX_HANDS:
        lots.owners[lots.count], lots.sizes[lots.count], lots.allowed[lots.count] = owner, size, allowed
        lots.count += 1


@kernel
def _add_lots_of(
    view: View, seat: int, held: int, line: Array, open_after: Array, laid: int, lots: Lots
) -> None:
    """Go through the deal, narrowing what each lot of this seat can be. `held` may still be in its hand."""
    first_lot = lots.count
    to_come = held | view.played_by[seat]  # tiles that the seat has not laid so far
    dealt = to_come
    if view.forced_opening and laid > 0:
        dealt &= ~OUTRANKING[line[0]]
    elif view.forced_opening and view.to_move == 0:
        dealt &= ~OUTRANKING[top_tile(view.hand)]
    _add_lot(lots, seat, HAND, dealt)

    for place in range(laid):
        tile = line[place]
        to_come &= ~bit(tile)
        passed = has(view.passed_after[seat], tile)
        draws = 0 if has(view.played_by[seat], tile) else view.draws_after[tile]
        if not passed and not draws:
            continue
        # Only the last tile of a run of draws can fit, and not even that one if a pass follows.
        _add_lot(lots, seat, draws if passed else draws - 1, to_come)
        for lot in range(first_lot, lots.count):
            lots.allowed[lot] &= ~(showing_any(open_after[place]) & to_come)
        if not passed:
            _add_lot(lots, seat, 1, to_come & bit(line[place + 1]) if place + 1 < laid else to_come)


@kernel
def _hand_out(lots: Lots, hidden: int, rng: Rng, state: State) -> None:
    order = local_array(np.int8, TILES)
    for lot in range(lots.count):
        seat, tiles = lots.owners[lot], lots.dealt[lot]
        if seat != THE_STOCK and (lot == 0 or seat != lots.owners[lot - 1]):
            state.hands[seat] = tiles & hidden
            continue
        size = count(tiles)
        for place in range(size):
            order[place] = lowest(tiles)
            tiles &= ~bit(order[place])
        shuffle(rng, order, size)
        for place in range(size):
            if seat == THE_STOCK:
                state.stock[place] = order[place]
            else:
                state.hands[seat] |= bit(order[place]) & hidden
                state.draws[seat] += 1
                state.drawn[order[place]] = state.draws[seat]


@kernel
def _copy_what_is_known(view: View, line: Array, laid: int, state: State) -> None:
    state.hands[0] = view.hand
    state.ends[0], state.ends[1] = view.ends[0], view.ends[1]
    state.stock_count, state.joined_high, state.laid = view.stock_count, view.joined_high, laid
    state.first = state.to_move = 0 if view.to_move == NONE else view.to_move
    for tile in members(view.hand | on_table(view)):
        state.played[tile], state.draws_after[tile] = view.played[tile], view.draws_after[tile]
        state.drawn[tile] = view.drawn[tile]
        state.draws[0] += view.drawn[tile] > 0
    for seat in range(view.rules.seats):
        state.played_by[seat], state.passed_after[seat] = view.played_by[seat], view.passed_after[seat]
        state.stuck_on[seat], state.shown[seat] = view.stuck_on[seat], view.shown[seat]
        if laid > 0:
            state.last_tile = line[laid - 1]
            state.passes_in_a_row += has(view.passed_after[seat], state.last_tile)
            if has(view.played_by[seat], line[0]):
                state.first = seat
