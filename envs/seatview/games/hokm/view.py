"""What a seat knows of a deal of Hokm. Every trick can be read back from it."""

from typing import Annotated

import numpy as np

from seatview.core import Array, copy, kernel, local, local_array
from seatview.core.base import (
    SEAT,
    SIDE,
    BaseView,
    Moves,
    is_showdown,
    offer,
    seat_after,
    seen_from,
    side_of,
)
from seatview.core.bits import count, has, members
from seatview.core.cards import CARD, CARDS, SUIT, SUIT_LABELS, SUITS
from seatview.core.schema import NONE, Axis, Choice, Count, Order, Set
from seatview.core.series import ranked
from seatview.games.hokm.actions import PLAY, TRUMP
from seatview.games.hokm.ranking import OF_SUITS
from seatview.games.hokm.rules import (
    HAND,
    SEATS,
    SEEN_FIRST,
    TRICKS_TO_WIN,
    Rules,
    State,
    is_decided,
    play_card,
    playable,
)

A_SUIT = Axis("suit", SUITS, SUIT_LABELS)


class View(BaseView):
    rules: Rules
    hand: Annotated[int, Set(CARD, doc="The seat's own cards, as far as it has seen them.")]
    first_five: Annotated[int, Set(CARD, doc="For the Hakem alone: the cards that it saw before trump.")]
    hakem: Annotated[int, Choice(SEAT, doc="Who names trump and leads the first trick.")]
    trump: Annotated[int, Choice(A_SUIT, optional=True, doc="Trump, once it is named.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    trick: Annotated[int, Set(CARD, doc="The cards of the trick in progress.")]
    led: Annotated[int, Choice(A_SUIT, optional=True, doc="The suit led to that trick.")]
    tricks: Annotated[Array, Count(TRICKS_TO_WIN, per=SIDE, doc="Tricks won in this deal.")]
    played: Annotated[Array, Order(CARD, doc="The cards played in this deal, that trick included.")]
    played_by: Annotated[Array, Set(CARD, per=SEAT, doc="Who played which.")]
    voids: Annotated[Array, Set(A_SUIT, per=SEAT, doc="The suits that each seat has failed to follow.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules, side = state.rules, side_of(state.rules, seat)
    if seat == state.hakem:
        view.first_five = state.first_five[seat]
    view.hand = view.first_five if state.trump == NONE else state.hands[seat]
    view.hakem = seen_from(rules, seat, state.hakem)
    view.to_move = NONE if state.done else seen_from(rules, seat, state.to_move)
    view.trump, view.trick, view.led = state.trump, state.trick, state.led
    view.tricks[0], view.tricks[1] = state.tricks[side], state.tricks[1 - side]
    for card in range(CARDS):
        view.played[card] = state.played[card]
    for place in range(SEATS):
        other = seat_after(rules, seat, place)
        view.played_by[place] = state.played_by[other]
        view.voids[place] = state.voids[other]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move != 0:
        return
    if view.trump == NONE:
        for suit in range(SUITS):
            offer(moves, TRUMP + suit)
    else:
        for card in members(playable(view.hand, view.led)):
            offer(moves, PLAY + card)


@kernel
def all_played(view: View) -> int:
    return view.played_by[0] | view.played_by[1] | view.played_by[2] | view.played_by[3]


@kernel
def replay(view: View, state: State) -> bool:
    """Play the view's cards again in a state that has no hands yet; False if they break a rule."""
    order = local_array(np.int64, CARDS)
    length = ranked(view.played, order)
    state.hakem = state.to_move = view.hakem
    state.trump, state.led = view.trump, NONE
    for place in range(length):
        card = order[place]
        if state.trump == NONE or is_decided(state) or has(state.voids[state.to_move], SUIT[card]):
            return False
        play_card(state, card)
    return length >= 0


@kernel
def plausible(view: View) -> bool:
    state = local(State)
    copy(state.rules, view.rules)
    if not replay(view, state):
        return False
    for seat in range(SEATS):
        if view.played_by[seat] != state.played_by[seat] or view.voids[seat] != state.voids[seat]:
            return False
    seen = view.hand | view.played_by[0]
    return (
        view.trick == state.trick
        and view.led == state.led
        and view.tricks[0] == state.tricks[0]
        and view.tricks[1] == state.tricks[1]
        and view.to_move == (NONE if view.done else state.to_move)
        and is_showdown(view) == is_decided(state)
        and not view.hand & (all_played(view) | OF_SUITS[view.voids[0]])
        and count(view.first_five) == (SEEN_FIRST if view.hakem == 0 else 0)
        and not view.first_five & ~seen
        and (seen == view.first_five if view.trump == NONE else count(seen) == HAND)
    )
