"""What a seat knows of a deal of gin rummy, and what the last knock turned face up."""

from typing import Annotated

import numpy as np

from seatview.core import Array, kernel, local_array
from seatview.core.base import SEAT, BaseView, Moves, is_showdown, seat_after, seen_from
from seatview.core.bits import bit, count, has
from seatview.core.cards import ALL_CARDS, CARD, CARDS
from seatview.core.schema import NONE, Axis, Choice, Count, Order, Set
from seatview.core.series import ranked
from seatview.games.gin_rummy.rules import (
    DISCARDING,
    HAND,
    MAX_KNOCK,
    MAX_TURNS,
    PHASES,
    SEATS,
    STOCK,
    WALL,
    Rules,
    State,
    offer_moves,
)

PHASE = Axis("phase", len(PHASES), PHASES)


class View(BaseView):
    rules: Rules
    hand: Annotated[int, Set(CARD, doc="The seat's own cards.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    first: Annotated[int, Choice(SEAT, doc="Who was offered the first upcard first.")]
    phase: Annotated[int, Choice(PHASE, optional=True, doc="What the seat to move has to decide.")]
    knock_limit: Annotated[int, Count(MAX_KNOCK, doc="The most deadwood for a knock in this deal.")]
    stock_count: Annotated[int, Count(STOCK, doc="Cards in the stock.")]
    turns: Annotated[int, Count(MAX_TURNS, doc="Turns finished in this deal, by both seats.")]
    upcard: Annotated[int, Choice(CARD, optional=True, doc="The top of the pile, until a take or a draw.")]
    just_taken: Annotated[int, Choice(CARD, optional=True, doc="The upcard taken in this turn.")]
    pile: Annotated[Array, Order(CARD, doc="The discard pile, from the bottom.")]
    discarded_by: Annotated[Array, Set(CARD, per=SEAT, doc="Who put which card in the pile.")]
    picked_up: Annotated[Array, Set(CARD, per=SEAT, doc="Cards taken from the pile and still held.")]
    declined: Annotated[Array, Set(CARD, per=SEAT, doc="Upcards left by a pass or a draw.")]
    knocker: Annotated[int, Choice(SEAT, optional=True, doc="Who knocked in the last finished deal.")]
    shown: Annotated[Array, Set(CARD, per=SEAT, doc="Both hands at that knock, without the knock card.")]
    shown_sets: Annotated[int, Set(CARD, doc="Those of them that were melded in sets.")]
    shown_runs: Annotated[int, Set(CARD, doc="Those that were melded in runs.")]
    laid_off: Annotated[int, Set(CARD, doc="Those that the defender laid off. The rest was deadwood.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules = state.rules
    view.hand = state.hands[seat]
    view.to_move = NONE if state.done else seen_from(rules, seat, state.to_move)
    view.first = seen_from(rules, seat, state.first)
    view.phase, view.knock_limit, view.turns = state.phase, state.knock_limit, state.turns
    view.stock_count, view.upcard, view.just_taken = state.stock_count, state.upcard, state.just_taken
    for card in range(CARDS):
        view.pile[card] = state.pile[card]
    for place in range(SEATS):
        other = seat_after(rules, seat, place)
        view.discarded_by[place], view.picked_up[place] = state.discarded_by[other], state.picked_up[other]
        view.declined[place], view.shown[place] = state.declined[other], state.shown[other]
    view.knocker = NONE if state.knocker == NONE else seen_from(rules, seat, state.knocker)
    view.shown_sets, view.shown_runs, view.laid_off = state.shown_sets, state.shown_runs, state.laid_off


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move == 0:
        offer_moves(view.phase, view.hand, view.just_taken, view.knock_limit, moves)


@kernel
def in_pile(view: View) -> int:
    """The set of cards in the pile. Only the bottom one can have no discarder, and then both declined it."""
    cards = view.discarded_by[0] | view.discarded_by[1] | (view.declined[0] & view.declined[1])
    return cards if view.upcard == NONE else cards | bit(view.upcard)


@kernel
def unseen(view: View) -> int:
    """The cards that may be in the stock."""
    return ALL_CARDS & ~view.hand & ~in_pile(view) & ~view.picked_up[1]


@kernel
def held_by_opponent(view: View) -> int:
    return HAND + (view.phase == DISCARDING and count(view.hand) == HAND)


@kernel
def ended_by_knock(view: View) -> bool:
    return is_showdown(view) and view.knocker != NONE


@kernel
def plausible(view: View) -> bool:
    return _cards_add_up(view) and _turn_can_go_on(view) and _knock_adds_up(view)


@kernel
def _cards_add_up(view: View) -> bool:
    order, pile, held = local_array(np.int64, CARDS), in_pile(view), held_by_opponent(view)
    piled = ranked(view.pile, order)
    if piled != count(pile) or (view.upcard != NONE and view.upcard != order[piled - 1]):
        return False
    for place in range(piled):
        if not has(pile, order[place]):
            return False
    return (
        not view.hand & pile
        and not view.picked_up[0] & ~view.hand
        and not view.picked_up[1] & (view.hand | pile)
        and not view.discarded_by[0] & view.discarded_by[1]
        and count(view.picked_up[1]) <= held
        and count(view.hand) + held == SEATS * HAND + (view.phase == DISCARDING)
        and count(view.hand) + held + piled + view.stock_count + ended_by_knock(view) == CARDS
    )


@kernel
def _turn_can_go_on(view: View) -> bool:
    if (view.to_move == NONE) != view.done or (view.phase == NONE) != is_showdown(view):
        return False
    if view.phase == NONE:
        return view.upcard == NONE and view.just_taken == NONE
    if view.turns == MAX_TURNS:
        return False
    if view.phase != DISCARDING:
        return view.upcard != NONE and view.just_taken == NONE and view.stock_count > WALL
    mover = 0 if count(view.hand) > HAND else 1
    return (
        (view.done or view.to_move == mover)
        and (view.just_taken == NONE or has(view.picked_up[mover], view.just_taken))
        and view.upcard == NONE
        and view.stock_count >= WALL
    )


@kernel
def _knock_adds_up(view: View) -> bool:
    mine, theirs, size = view.shown[0], view.shown[1], 0 if view.knocker == NONE else HAND
    if count(mine) != size or count(theirs) != size or mine & theirs:
        return False
    if (view.shown_sets | view.shown_runs | view.laid_off) & ~(mine | theirs):
        return False
    return not ended_by_knock(view) or (
        mine == view.hand and not theirs & in_pile(view) and not view.picked_up[1] & ~theirs
    )
