"""Block dominoes with the double-six set, for two seats or two teams, with or without drawing.

Each seat holds seven tiles. The first seat opens with any tile; then each in turn joins a tile to one of
the two open ends, or passes if it cannot. With `draw`, a stuck seat first draws until a tile fits or two
are left. Going out scores the other side's pips. If all pass in a row, the lighter side scores the
difference.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Small, array, kernel
from seatview.core.base import (
    BaseRules,
    BaseState,
    Moves,
    all_sides,
    award_deal,
    finish_deal,
    first_to,
    offer,
    seat_after,
    side_of,
    stream,
)
from seatview.core.bits import bit, has, members, without
from seatview.core.contract import Setup
from seatview.core.options import OneOf, Switch, Whole
from seatview.core.rng import below, shuffle
from seatview.core.schema import NONE
from seatview.core.secrets import Hidden, Private
from seatview.errors import InvalidInput
from seatview.games.dominoes.actions import DRAW, END_OF, JOIN, NAMES, OPEN, PASS, PLAY, TILE_OF
from seatview.games.dominoes.tiles import HIGH, LOW, PIPS, SHOWING, TILES, pips_in, top_tile

HAND = 7
MAX_SEATS = 4
STOCK = TILES - 2 * HAND
RESERVE = 2  # the last tiles of the stock are never drawn, so the other hand is never known for certain
MAX_DRAWS = STOCK - RESERVE

ANY, HIGHEST = range(2)
SHUFFLE, FIRST = range(2)  # purposes of random streams


class Rules(BaseRules):
    seats: Annotated[int, OneOf((2, 4), "Four seats play as partners, 0 and 2 against 1 and 3.")]
    draw: Annotated[bool, Switch(False, "A stuck seat draws from the stock. Two seats only.")]
    opening: Annotated[int, OneOf(("any", "highest"), "Whether the top tile held must open the first deal.")]
    target: Annotated[int, Whole(100, 1, 10_000, "The score that wins a match.")]


def _holders(state: "State") -> list[int]:
    """By tile: the seat that holds it or has played it."""
    had = [hand | played for hand, played in zip(state.hands, state.played_by, strict=True)]
    return [next((seat for seat, tiles in enumerate(had) if has(tiles, tile)), NONE) for tile in range(TILES)]


class State(BaseState):
    rules: Rules
    hands: Annotated[Array, array(np.int64, MAX_SEATS), Private(except_size=True)]
    played_by: Annotated[Array, array(np.int64, MAX_SEATS)]
    passed_after: Annotated[Array, array(np.int64, MAX_SEATS)]
    stuck_on: Annotated[Array, array(np.int64, MAX_SEATS)]
    shown: Annotated[Array, array(np.int64, MAX_SEATS)]
    joined_high: Bits
    stock: Annotated[Array, array(np.int8, TILES), Hidden()]  # the top is at `stock_count - 1`
    played: Annotated[Array, array(np.int8, TILES)]  # by tile: its place in the order of play, from 1
    # By tile: its place among its holder's draws, from 1.
    drawn: Annotated[Array, array(np.int8, TILES), Private(owner=_holders)]
    draws_after: Annotated[Array, array(np.int8, TILES)]
    draws: Annotated[Array, array(np.int8, MAX_SEATS)]
    ends: Annotated[Array, array(np.int16, 2)]  # the lower first
    stock_count: Small
    laid: Small
    last_tile: Small
    passes_in_a_row: Small
    first: Small


def most_held(rules: Rules) -> int:
    return HAND + MAX_DRAWS * rules.draw


def setup(rules: Rules) -> Setup:
    if rules.draw and rules.seats != 2:
        raise InvalidInput(
            "draw=True needs seats=2: with four seats every tile is dealt, and there is no stock."
        )
    most_points = int(np.sort(PIPS)[-most_held(rules) * rules.seats // 2 :].sum())
    return Setup(rules.seats, 2, NAMES, points=(0, most_points), scores=(0, rules.target - 1 + most_points))


@kernel
def is_forced(rules: Rules, deal: int) -> bool:
    """Whether the top tile held must open this deal."""
    return rules.opening == HIGHEST and deal == 0


@kernel
def deal(state: State) -> None:
    for tile in range(TILES):
        state.stock[tile] = tile
        state.played[tile] = state.drawn[tile] = state.draws_after[tile] = 0
    shuffle(stream(state, SHUFFLE, 0), state.stock, TILES)
    state.stock_count = TILES
    for seat in range(state.rules.seats):
        state.hands[seat] = state.played_by[seat] = state.passed_after[seat] = state.stuck_on[seat] = 0
        state.draws[seat] = 0
        for _ in range(HAND):
            take_from_stock(state, seat)
    state.joined_high = state.laid = state.passes_in_a_row = 0
    state.ends[0] = state.ends[1] = NONE

    if state.deals > 0:
        state.first = seat_after(state.rules, state.first, 1)
    elif state.rules.opening == HIGHEST:
        state.first = holder_of_top_tile(state)
    else:
        state.first = below(stream(state, FIRST, 0), state.rules.seats)
    state.to_move = state.first


@kernel
def holder_of_top_tile(state: State) -> int:
    top = bit(top_tile(state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]))
    seat = 0
    while not state.hands[seat] & top:
        seat += 1
    return seat


@kernel
def take_from_stock(state: State, seat: int) -> int:
    state.stock_count -= 1
    tile = state.stock[state.stock_count]
    state.hands[seat] |= bit(tile)
    return tile


@kernel
def offer_moves(rules: Rules, deal: int, hand: int, ends: Array, stock_count: int, moves: Moves) -> None:
    """The legal actions of the seat to move. A seat that can play must."""
    if ends[0] == NONE:
        for tile in members(bit(top_tile(hand)) if is_forced(rules, deal) else hand):
            offer(moves, OPEN + tile)
        return
    for side in range(1 if ends[0] == ends[1] else 2):
        for tile in members(hand & SHOWING[ends[side]]):
            offer(moves, JOIN[ends[side], tile])
    if moves.count == 0:
        offer(moves, DRAW if rules.draw and stock_count > RESERVE else PASS)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    seat = state.to_move
    if action == DRAW:
        draw_tile(state, seat)
        return
    if action == PASS:
        state.passes_in_a_row += 1
        state.passed_after[seat] |= bit(state.last_tile)
        state.stuck_on[seat] |= bit(state.ends[0]) | bit(state.ends[1])
    else:
        lay_tile(state, seat, action)

    if state.hands[seat] == 0:
        score_going_out(state, side_of(state.rules, seat))
    elif state.passes_in_a_row >= state.rules.seats:
        score_blocked_deal(state)
    else:
        state.to_move = seat_after(state.rules, seat, 1)


@kernel
def draw_tile(state: State, seat: int) -> None:
    state.draws[seat] += 1
    state.drawn[take_from_stock(state, seat)] = state.draws[seat]
    state.draws_after[state.last_tile] += 1
    state.stuck_on[seat] = bit(state.ends[0]) | bit(state.ends[1])  # earlier passes say nothing of this tile


@kernel
def lay_tile(state: State, seat: int, action: int) -> None:
    tile = TILE_OF[action]
    state.hands[seat] = without(state.hands[seat], tile)
    state.played_by[seat] |= bit(tile)
    state.laid += 1
    state.played[tile] = state.laid
    state.last_tile = tile
    state.passes_in_a_row = 0
    if action < PLAY:
        state.ends[0], state.ends[1] = LOW[tile], HIGH[tile]
    else:
        if END_OF[action] != LOW[tile]:
            state.joined_high |= bit(tile)
        join(state.ends, tile, END_OF[action])


@kernel
def join(ends: Array, tile: int, end: int) -> None:
    """The tile's other half takes the place of the end that it joins."""
    kept, new = ends[0] + ends[1] - end, PIPS[tile] - end
    ends[0], ends[1] = min(kept, new), max(kept, new)


@kernel
def pips_of_side(state: State, side: int) -> int:
    return pips_in(state.hands[side] | state.hands[side + 2])


@kernel
def score_going_out(state: State, side: int) -> None:
    award_deal(state, side, pips_of_side(state, 1 - side))
    show_hands(state)


@kernel
def score_blocked_deal(state: State) -> None:
    lead = pips_of_side(state, 1) - pips_of_side(state, 0)
    if lead == 0:
        finish_deal(state, all_sides(state.rules))
    else:
        award_deal(state, 0 if lead > 0 else 1, abs(lead))
    show_hands(state)


@kernel
def show_hands(state: State) -> None:
    for seat in range(state.rules.seats):
        state.shown[seat] = state.hands[seat]


@kernel
def match_winners(state: State) -> int:
    return first_to(state, state.rules.target)
