"""Goofspiel for two seats.

Each seat holds the cards 1 to N, and the prizes 1 to N are turned up in random or descending order. For
each prize both seats bid a card at the same time. The higher bid scores the prize, and a tie discards it.
More points win.

In sets and as indices, cards and prizes are numbered from 0. A bid is the card's face value, which is also
its action id, so 0 stands for no bid.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Small, array, kernel
from seatview.core.base import BaseRules, BaseState, best_sides, finish_deal, stream
from seatview.core.bits import bit, first_few, members, without
from seatview.core.contract import Setup
from seatview.core.options import OneOf, Whole
from seatview.core.rng import shuffle
from seatview.core.secrets import Hidden, Private

SEATS = 2
MAX_CARDS = 13
LABELS = tuple(str(value) for value in range(1, MAX_CARDS + 1))
NO_BID = 0
SHOWN, HIDDEN = range(2)
RANDOM, DESCENDING = range(2)
SHUFFLE = 0  # the purpose of the one random stream


class Rules(BaseRules):
    cards: Annotated[int, Whole(MAX_CARDS, 3, MAX_CARDS, "The cards in each hand, and the prizes.")]
    bids: Annotated[int, OneOf(("shown", "hidden"), "Whether a turn shows both bids, or only who won.")]
    prizes: Annotated[int, OneOf(("random", "descending"), "The order in which the prizes are turned up.")]


def _bids_are_shown(state: "State") -> bool:
    return state.rules.bids == SHOWN


def _prizes_known(state: "State") -> int:
    return state.turn + 1 if state.rules.prizes == RANDOM else MAX_CARDS


class State(BaseState):
    rules: Rules
    # A card stays here while its bid is pending.
    hands: Annotated[Array, array(np.int64, SEATS), Private(until=_bids_are_shown)]
    won: Annotated[Array, array(np.int64, SEATS)]
    # Every prize, in the order of the turns.
    stock: Annotated[Array, array(np.int16, MAX_CARDS), Hidden(except_first=_prizes_known)]
    # By prize, of the finished turns.
    bids: Annotated[Array, array(np.int16, SEATS, MAX_CARDS), Private(until=_bids_are_shown)]
    pending: Annotated[Array, array(np.int16, SEATS), Private()]
    totals: Annotated[Array, array(np.int16, SEATS)]
    turn: Small  # how many are finished


def labels(rules: Rules) -> tuple[str, ...]:
    return LABELS[: rules.cards]


def all_points(rules: Rules) -> int:
    return rules.cards * (rules.cards + 1) // 2


def setup(rules: Rules) -> Setup:
    points = (0, all_points(rules))
    return Setup(SEATS, SEATS, [f"bid {label}" for label in labels(rules)], points=points, scores=points)


@kernel
def face_value(card: int) -> int:
    """Of a card or a prize."""
    return card + 1


@kernel
def card_of(bid: int) -> int:
    return bid - 1


@kernel
def worth(prizes: int) -> int:
    """The points of a set of prizes."""
    total = 0
    for prize in members(prizes):
        total += face_value(prize)
    return total


@kernel
def descending_turn(rules: Rules, prize: int) -> int:
    """The turn of a prize, counted from 0, if the highest comes first."""
    return rules.cards - 1 - prize


@kernel
def deal(state: State) -> None:
    """There is one deal in an episode, so all else starts at zero."""
    cards = state.rules.cards
    for seat in range(SEATS):
        state.hands[seat] = first_few(cards)
    for prize in range(cards):
        state.stock[prize if state.rules.prizes == RANDOM else descending_turn(state.rules, prize)] = prize
    if state.rules.prizes == RANDOM:
        shuffle(stream(state, SHUFFLE, 0), state.stock, cards)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    state.pending[state.to_move] = action
    state.to_move += 1
    if state.to_move == SEATS:
        state.to_move = 0
        settle_turn(state)


@kernel
def settle_turn(state: State) -> None:
    prize = state.stock[state.turn]
    for seat in range(SEATS):
        bid = state.pending[seat]
        state.hands[seat] = without(state.hands[seat], card_of(bid))
        state.bids[seat, prize] = bid
        if bid > state.pending[1 - seat]:
            state.won[seat] |= bit(prize)
            state.totals[seat] += face_value(prize)
    state.pending[0] = state.pending[1] = NO_BID
    state.turn += 1

    if state.turn == state.rules.cards:
        finish_deal(state, best_sides(state.rules, state.totals))
        for seat in range(SEATS):
            state.points[seat] = state.totals[seat]
