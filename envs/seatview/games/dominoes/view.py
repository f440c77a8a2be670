"""What a seat knows of a deal of dominoes. The whole course of play can be read back from it."""

from typing import Annotated

import numpy as np

from seatview.core import Array, kernel, local_array
from seatview.core.base import SEAT, BaseView, Moves, is_showdown, seat_after, seen_from
from seatview.core.bits import bit, count, has, members
from seatview.core.schema import NONE, Axis, Choice, Count, Flag, Order, Set
from seatview.core.series import filled, ranked
from seatview.games.dominoes import tiles
from seatview.games.dominoes.rules import (
    HAND,
    MAX_DRAWS,
    STOCK,
    Rules,
    State,
    is_forced,
    join,
    most_held,
    offer_moves,
)
from seatview.games.dominoes.tiles import HIGH, LOW, TILES

TILE = Axis("tile", TILES, tiles.LABELS)
NUMBER = Axis("number", tiles.NUMBERS, range(tiles.NUMBERS))
END = Axis("end", 2, range(2))


def _drawing(rules: Rules) -> bool:
    return rules.draw


class View(BaseView):
    rules: Rules
    hand: Annotated[int, Set(TILE, doc="The seat's own tiles.")]
    ends: Annotated[Array, Choice(NUMBER, per=END, optional=True, doc="The open ends, the lower first.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    forced_opening: Annotated[bool, Flag(doc="This deal opens with the top tile held.")]
    tiles_held: Annotated[Array, Count(most_held, per=SEAT, doc="The size of each hand.")]
    stock_count: Annotated[int, Count(STOCK, doc="Tiles in the stock.")]
    played: Annotated[Array, Order(TILE, doc="The tiles on the table, as they were laid.")]
    played_by: Annotated[Array, Set(TILE, per=SEAT, doc="Who laid which.")]
    joined_high: Annotated[int, Set(TILE, doc="The tiles that joined the line by their high half.")]
    passed_after: Annotated[Array, Set(TILE, per=SEAT, doc="Each pass, by the last tile laid before it.")]
    stuck_on: Annotated[
        Array, Set(NUMBER, per=SEAT, doc="The ends on which each seat has passed, or made its latest draw.")
    ]
    draws_after: Annotated[
        Array,
        Count(MAX_DRAWS, per=TILE, when=_drawing, doc="Tiles drawn by the next seat after each was laid."),
    ]
    drawn: Annotated[Array, Order(TILE, when=_drawing, doc="The tiles that this seat drew.")]
    shown: Annotated[Array, Set(TILE, per=SEAT, doc="The hands at the end of the last finished deal.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules = state.rules
    view.hand = state.hands[seat]
    view.ends[0], view.ends[1] = state.ends[0], state.ends[1]
    view.to_move = NONE if state.done else seen_from(rules, seat, state.to_move)
    view.forced_opening = is_forced(rules, state.deals - (state.done and not state.forfeit))
    view.stock_count = state.stock_count
    view.joined_high = state.joined_high
    for tile in range(TILES):
        view.played[tile] = state.played[tile]
    for place in range(rules.seats):
        other = seat_after(rules, seat, place)
        view.tiles_held[place] = count(state.hands[other])
        view.played_by[place] = state.played_by[other]
        view.passed_after[place] = state.passed_after[other]
        view.stuck_on[place] = state.stuck_on[other]
        view.shown[place] = state.shown[other]
    if rules.draw:
        for tile in range(TILES):
            view.draws_after[tile] = state.draws_after[tile]
        for tile in members(state.hands[seat] | state.played_by[seat]):
            view.drawn[tile] = state.drawn[tile]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move == 0:
        offer_moves(view.rules, view.deals, view.hand, view.ends, view.stock_count, moves)


@kernel
def on_table(view: View) -> int:
    """The set of tiles that have been laid."""
    return view.played_by[0] | view.played_by[1] | view.played_by[2] | view.played_by[3]


@kernel
def trace_line(view: View, line: Array, open_after: Array) -> int:
    """List the tiles as they were laid, and the set of ends that each left open.

    Return how many there are, or -1 if they make no line with the ends that the view shows.
    """
    ends = local_array(np.int16, 2)
    ends[0] = ends[1] = NONE
    laid = ranked(view.played, line)
    for place in range(laid):
        tile = line[place]
        end = HIGH[tile] if has(view.joined_high, tile) else LOW[tile]
        if place == 0:
            ends[0], ends[1] = LOW[tile], HIGH[tile]
        elif has(open_after[place - 1], end):
            join(ends, tile, end)
        else:
            return -1
        open_after[place] = bit(ends[0]) | bit(ends[1])
    return laid if ends[0] == view.ends[0] and ends[1] == view.ends[1] else -1


@kernel
def draws_by(view: View, seat: int) -> int:
    """How many tiles a seat has drawn. It draws only after its opponent has laid a tile."""
    total = 0
    if view.rules.draw:
        for tile in members(on_table(view) & ~view.played_by[seat]):
            total += view.draws_after[tile]
    return total


@kernel
def _draws_fit(view: View, table: int, scratch: Array) -> bool:
    return (
        not filled(view.draws_after) & ~table
        and not filled(view.drawn) & ~(view.hand | view.played_by[0])
        and ranked(view.drawn, scratch) == draws_by(view, 0)
    )


@kernel
def plausible(view: View) -> bool:
    line, open_after = local_array(np.int64, TILES), local_array(np.int64, TILES)
    laid, table = trace_line(view, line, open_after), on_table(view)
    if laid != count(table) or view.hand & table or view.joined_high & ~table:
        return False
    if filled(view.played) != table or (view.rules.draw and not _draws_fit(view, table, line)):
        return False

    accounted = view.stock_count + laid
    for seat in range(view.rules.seats):
        held = view.tiles_held[seat]
        accounted += held
        laid -= count(view.played_by[seat])
        if (
            held != HAND + draws_by(view, seat) - count(view.played_by[seat])
            or view.passed_after[seat] & ~table
        ):
            return False
        if (held == 0 and not view.done) or (is_showdown(view) and held != count(view.shown[seat])):
            return False
    return (
        accounted == TILES
        and laid == 0
        and view.tiles_held[0] == count(view.hand)
        and (view.to_move == NONE) == view.done
        and view.forced_opening == is_forced(view.rules, view.deals - is_showdown(view))
    )
