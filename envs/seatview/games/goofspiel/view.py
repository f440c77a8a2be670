"""What a seat knows of a deal of goofspiel, now and at each earlier turn.

Nothing here tells whether the opponent has bid on the prize that is up, so the view is the same for the seat
that is asked first and the seat that is asked second.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, clear, copy, kernel, local_array
from seatview.core.base import SEAT, WAIT, BaseView, Moves, best_sides, is_showdown, offer
from seatview.core.bits import bit, count, first_few, has, members
from seatview.core.schema import NONE, Axis, Choice, Count, Order, Set
from seatview.core.series import ranked
from seatview.games.goofspiel.rules import (
    DESCENDING,
    MAX_CARDS,
    NO_BID,
    SEATS,
    SHOWN,
    Rules,
    State,
    all_points,
    card_of,
    descending_turn,
    face_value,
    labels,
    worth,
)

CARD = Axis("card", MAX_CARDS, labels)
PRIZE = Axis("prize", MAX_CARDS, labels)


def _cards(rules: Rules) -> int:
    return rules.cards


def _shown(rules: Rules) -> bool:
    return rules.bids == SHOWN


class View(BaseView):
    rules: Rules
    hand: Annotated[int, Set(CARD, doc="The seat's own cards, with that of a pending bid.")]
    opponent_hand: Annotated[int, Set(CARD, when=_shown, doc="The cards that the opponent has not shown.")]
    prize: Annotated[int, Choice(PRIZE, optional=True, doc="The prize that is up; none after the end.")]
    prizes: Annotated[Array, Order(PRIZE, doc="The prizes turned up so far.")]
    bids: Annotated[Array, Count(_cards, per=PRIZE, doc="The seat's own bid in each finished turn.")]
    opponent_bids: Annotated[Array, Count(_cards, per=PRIZE, when=_shown, doc="The opponent's.")]
    pending: Annotated[int, Count(_cards, doc="The seat's own bid in this turn; 0 until it has bid.")]
    won: Annotated[Array, Set(PRIZE, per=SEAT, doc="The prizes won. A tie goes to neither seat.")]
    totals: Annotated[Array, Count(all_points, per=SEAT, doc="The points of those prizes.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    view.hand = state.hands[seat]
    for turn in range(min(state.turn + 1, state.rules.cards)):
        view.prizes[state.stock[turn]] = turn + 1
    for prize in range(MAX_CARDS):
        view.bids[prize] = state.bids[seat, prize]
    if state.rules.bids == SHOWN:
        view.opponent_hand = state.hands[1 - seat]
        for prize in range(MAX_CARDS):
            view.opponent_bids[prize] = state.bids[1 - seat, prize]
    view.won[0], view.won[1] = state.won[seat], state.won[1 - seat]
    view.totals[0], view.totals[1] = state.totals[seat], state.totals[1 - seat]

    # A forfeit voids its turn, so the last view is the same in whichever order the seats were asked.
    view.prize = NONE if state.done else state.stock[state.turn]
    view.pending = NO_BID if state.done else state.pending[seat]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.pending == NO_BID:
        for card in members(view.hand):
            offer(moves, face_value(card))


@kernel
def finished_turns(view: View) -> int:
    return view.rules.cards - count(view.hand)


@kernel
def rewind(view: View, turn: int, past: View) -> int:
    clear(past)
    copy(past.rules, view.rules)
    past.hand, past.prize = first_few(view.rules.cards), NONE
    if view.rules.bids == SHOWN:
        past.opponent_hand = past.hand
    for prize in range(view.rules.cards):
        rank = view.prizes[prize]
        if not 0 < rank <= turn + 1:
            continue
        past.prizes[prize] = rank
        if rank == turn + 1:
            past.prize = prize
        elif view.bids[prize] != NO_BID:
            _recall_turn(view, prize, past)
    return WAIT if past.prize == NONE else view.bids[past.prize]


@kernel
def _recall_turn(view: View, prize: int, past: View) -> None:
    past.bids[prize] = view.bids[prize]
    past.hand &= ~bit(card_of(view.bids[prize]))
    if view.rules.bids == SHOWN:
        past.opponent_bids[prize] = view.opponent_bids[prize]
        past.opponent_hand &= ~bit(card_of(view.opponent_bids[prize]))
    for seat in range(SEATS):
        if has(view.won[seat], prize):
            past.won[seat] |= bit(prize)
            past.totals[seat] += face_value(prize)


@kernel
def plausible(view: View) -> bool:
    order, turns = local_array(np.int64, MAX_CARDS), finished_turns(view)
    if ranked(view.prizes, order) != min(turns + 1, view.rules.cards):
        return False
    if view.rules.prizes == DESCENDING and not _prizes_descend(view):
        return False
    if is_showdown(view) != (turns == view.rules.cards):
        return False
    if view.prize != (NONE if view.done else order[turns]):
        return False
    if view.pending != NO_BID and (view.done or not has(view.hand, card_of(view.pending))):
        return False
    settled = 0
    for turn in range(turns):
        settled |= bit(order[turn])
    return (
        _bids_fit(view.rules, view.bids, view.hand, settled)
        and (
            view.rules.bids != SHOWN or _bids_fit(view.rules, view.opponent_bids, view.opponent_hand, settled)
        )
        and _results_fit(view, settled)
        and _score_fits(view)
    )


@kernel
def _prizes_descend(view: View) -> bool:
    for prize in range(view.rules.cards):
        if view.prizes[prize] and view.prizes[prize] != descending_turn(view.rules, prize) + 1:
            return False
    return True


@kernel
def _bids_fit(rules: Rules, bids: Array, hand: int, settled: int) -> bool:
    """Whether each card that has left the hand was bid on one of the settled prizes."""
    for prize in range(rules.cards):
        if (bids[prize] != NO_BID) != has(settled, prize):
            return False
    for prize in members(settled):
        if has(hand, card_of(bids[prize])):
            return False
        hand |= bit(card_of(bids[prize]))
    return hand == first_few(rules.cards)


@kernel
def _results_fit(view: View, settled: int) -> bool:
    if view.won[0] & view.won[1] or (view.won[0] | view.won[1]) & ~settled:
        return False
    if view.rules.bids == SHOWN:
        for prize in members(settled):
            lead = view.bids[prize] - view.opponent_bids[prize]
            if has(view.won[0], prize) != (lead > 0) or has(view.won[1], prize) != (lead < 0):
                return False
    return view.totals[0] == worth(view.won[0]) and view.totals[1] == worth(view.won[1])


@kernel
def _score_fits(view: View) -> bool:
    over = is_showdown(view)
    for seat in range(SEATS):
        points = view.totals[seat] if over else 0
        if view.points[seat] != points or view.scores[seat] != points:
            return False
    if over:
        return view.deals == 1 and view.winners == best_sides(view.rules, view.totals)
    return view.deals == 0 and (view.done or view.winners == 0)
