"""Hokm for four seats, 0 and 2 against 1 and 3, with 52 cards and the ace high.

The Hakem names trump having seen only its first five cards. Then all hold thirteen, and the Hakem leads.
A seat follows suit if it can. The highest trump takes the trick, or else the highest card of the suit led,
and its seat leads next. The first team to seven tricks wins the deal at once.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Small, array, kernel, local_array
from seatview.core.base import BaseRules, BaseState, award_deal, first_to, seat_after, side_of, stream
from seatview.core.bits import bit, has, without
from seatview.core.cards import CARDS, OF_SUIT, SUIT
from seatview.core.contract import Setup
from seatview.core.options import Whole
from seatview.core.rng import below, shuffle
from seatview.core.schema import NONE
from seatview.core.secrets import Hidden, Private
from seatview.games.hokm.actions import NAMES, PLAY, TRUMP
from seatview.games.hokm.ranking import beating

SEATS, TEAMS = 4, 2
HAND = 13
SEEN_FIRST = 5
TRICKS_TO_WIN = 7

# The points of a deal. A kot is seven tricks to none, and is worth more against the team that chose trump.
PLAIN_WIN, KOT, KOT_OF_THE_HAKEM = 1, 2, 3

SHUFFLE, FIRST = range(2)  # purposes of random streams


class Rules(BaseRules):
    target: Annotated[int, Whole(7, 1, 100, "The score that wins a match.")]


def _trump_is_named(state: "State") -> bool:
    return state.trump != NONE


def _is_hakem(state: "State") -> list[bool]:
    return [seat == state.hakem for seat in range(SEATS)]


class State(BaseState):
    rules: Rules
    # All thirteen from the start, seen or not.
    hands: Annotated[Array, array(np.int64, SEATS), Private(), Hidden(until=_trump_is_named)]
    # Only the Hakem's count in play.
    first_five: Annotated[Array, array(np.int64, SEATS), Private(), Hidden(until=_is_hakem)]
    played_by: Annotated[Array, array(np.int64, SEATS)]
    voids: Annotated[Array, array(np.int64, SEATS)]
    trick: Bits
    played: Annotated[Array, array(np.int8, CARDS)]  # by card: its place in the order of play, from 1
    tricks: Annotated[Array, array(np.int16, TEAMS)]
    cards_played: Small
    hakem: Small
    trump: Small
    led: Small
    best_card: Small  # of the trick so far
    best_seat: Small


def setup(rules: Rules) -> Setup:
    most = KOT_OF_THE_HAKEM
    return Setup(SEATS, TEAMS, NAMES, points=(0, most), scores=(0, rules.target - 1 + most))


@kernel
def deal(state: State) -> None:
    pack = local_array(np.int8, CARDS)
    for card in range(CARDS):
        pack[card] = card
        state.played[card] = 0
    shuffle(stream(state, SHUFFLE, 0), pack, CARDS)
    for seat in range(SEATS):
        hand = 0
        for place in range(HAND):
            if place == SEEN_FIRST:
                state.first_five[seat] = hand
            hand |= bit(pack[seat * HAND + place])
        state.hands[seat] = hand
        state.played_by[seat] = state.voids[seat] = 0
    state.trick = state.cards_played = state.tricks[0] = state.tricks[1] = 0
    state.trump = state.led = NONE

    if state.deals == 0:
        state.hakem = below(stream(state, FIRST, 0), SEATS)
    elif not has(state.winners, side_of(state.rules, state.hakem)):
        state.hakem = seat_after(state.rules, state.hakem, 1)
    state.to_move = state.hakem


@kernel
def playable(hand: int, led: int) -> int:
    """The cards of a hand that may be played. A seat that can follow suit must."""
    if led != NONE and hand & OF_SUIT[led]:
        return hand & OF_SUIT[led]
    return hand


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    if action < PLAY:
        state.trump = action - TRUMP
        return
    play_card(state, action - PLAY)
    if is_decided(state):
        score_deal(state, side_of(state.rules, state.best_seat))


@kernel
def play_card(state: State, card: int) -> None:
    seat = state.to_move
    state.hands[seat] = without(state.hands[seat], card)
    state.played_by[seat] |= bit(card)
    state.trick |= bit(card)
    state.cards_played += 1
    state.played[card] = state.cards_played

    if state.led == NONE:
        state.led, state.best_card, state.best_seat = SUIT[card], card, seat
    elif has(beating(state.best_card, state.trump), card):
        state.best_card, state.best_seat = card, seat
    if SUIT[card] != state.led:
        state.voids[seat] |= bit(state.led)

    if state.cards_played % SEATS == 0:
        state.tricks[side_of(state.rules, state.best_seat)] += 1
        state.trick, state.led, state.to_move = 0, NONE, state.best_seat
    else:
        state.to_move = seat_after(state.rules, seat, 1)


@kernel
def is_decided(state: State) -> bool:
    return max(state.tricks[0], state.tricks[1]) == TRICKS_TO_WIN


@kernel
def score_deal(state: State, side: int) -> None:
    if state.tricks[1 - side] > 0:
        award_deal(state, side, PLAIN_WIN)
    else:
        award_deal(state, side, KOT if side == side_of(state.rules, state.hakem) else KOT_OF_THE_HAKEM)


@kernel
def match_winners(state: State) -> int:
    return first_to(state, state.rules.target)
