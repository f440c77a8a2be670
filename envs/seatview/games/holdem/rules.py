"""Texas hold'em: two cards each, five on the board and four rounds of betting. The best five cards win."""

from typing import Annotated

import numpy as np

from seatview.core import (
    MAX_SEATS,
    NONE,
    Array,
    CardState,
    Private,
    Public,
    WideState,
    array,
    bit,
    count,
    deal_hands,
    finish_deal,
    has,
    kernel,
    local_array,
    lowest,
    members,
    turn_up,
)
from seatview.core.cards import CARDS
from seatview.games.holdem.betting import Betting, act, button, goes_to_showdown, next_among, post_blinds
from seatview.games.holdem.options import RIVER, Rules
from seatview.games.holdem.ranking import strength

HOLE_CARDS = 2
STREETS = 3
STREET_CARDS = (3, 1, 1)  # the flop, the turn and the river
BOARD_CARDS = sum(STREET_CARDS)


def _are_shown(state: "State") -> list[bool]:
    return [state.showdown and has(state.betting.live, seat) for seat in range(MAX_SEATS)]


class State(WideState, CardState):
    rules: Rules
    hands: Annotated[Array, array(np.int64, MAX_SEATS), Private(until=_are_shown)]
    board: Annotated[Array, array(np.int64, STREETS), Public()]
    betting: Betting


@kernel
def deal(state: State) -> None:
    deal_hands(state, CARDS, HOLE_CARDS)
    post_blinds(state.betting, state.rules, state.first)
    state.to_move = state.betting.to_move


@kernel
def board_cards(board: Array, streets: int = STREETS) -> int:
    """The set of the cards of the first few streets."""
    cards = 0
    for street in range(streets):
        cards |= board[street]
    return cards


@kernel
def step(state: State, action: int) -> None:
    betting = state.betting
    act(betting, state.rules, action)
    state.showdown = goes_to_showdown(betting)
    for street in range(RIVER if state.showdown else betting.round):
        while count(state.board[street]) < STREET_CARDS[street]:
            state.board[street] |= turn_up(state)
    if betting.to_move == NONE:
        _settle(state)
    else:
        state.to_move = betting.to_move


@kernel
def _settle(state: State) -> None:
    finish_deal(state, 0)
    share_out(state, board_cards(state.board), state.points)
    for seat in range(state.rules.seats):
        state.points[seat] -= state.betting.stakes[seat]
        if state.points[seat] > 0:
            state.winners |= bit(seat)


@kernel
def share_out(state: State, board: int, takings: Array) -> None:
    """Add to each seat's takings what it gets of the pots, the main pot first, with this board."""
    stakes, claimants = state.betting.stakes, int(state.betting.live)
    strengths = local_array(np.int64, MAX_SEATS)
    for seat in members(claimants):
        strengths[seat] = strength(state.hands[seat] | board) if state.showdown else 0
    on_button = button(state.rules, state.first)

    shared = 0  # of each seat's stake
    while claimants:
        winners = _strongest(claimants, strengths)
        level = stakes[lowest(winners)]
        for seat in members(winners):
            level = min(level, stakes[seat])
        pot = 0
        for seat in range(state.rules.seats):
            pot += max(min(stakes[seat], level) - shared, 0)
            if stakes[seat] <= level:
                claimants &= ~bit(seat)
        for seat in members(winners):
            takings[seat] += pot // count(winners)
        takings[next_among(winners, on_button)] += pot % count(winners)  # the odd chips
        shared = level


@kernel
def _strongest(seats: int, strengths: Array) -> int:
    best, strongest = -1, 0
    for seat in members(seats):
        if strengths[seat] > best:
            best, strongest = strengths[seat], 0
        if strengths[seat] == best:
            strongest |= bit(seat)
    return strongest
