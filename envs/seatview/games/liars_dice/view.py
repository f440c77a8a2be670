"""What a seat knows of a deal of liar's dice.

Bids only rise and seats bid in turn, so the bids made and the opener give the whole auction, with who said
what.
"""

from typing import Annotated, Any, ClassVar

import numpy as np

from seatview.core import Array, kernel
from seatview.core.base import SEAT, BaseView, Moves, is_showdown, seat_after, seen_from
from seatview.core.schema import NONE, Axis, Bag, Choice, Count, Label, Set
from seatview.games.liars_dice.bids import FACES, MAX_RUNGS, ONE, PERUDO, WORDS, rungs_in
from seatview.games.liars_dice.rules import (
    Rules,
    State,
    bid_at,
    bid_labels,
    dice_in_play,
    face_labels,
    next_with_dice,
    offer_moves,
    rungs,
    was_bid,
)

FACE = Axis("face", FACES, face_labels)
RUNG = Axis("bid", MAX_RUNGS, bid_labels)


class Rungs(Set):
    """A set that runs on through several integers."""

    dtype: ClassVar[Any] = np.dtype((np.int64, (WORDS,)))

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        labels = self.labels(rules)
        return [labels[rung] for rung in rungs_in(value)]


def _dice(rules: Rules) -> int:
    return rules.dice


def _all_dice(rules: Rules) -> int:
    return rules.dice * rules.seats


class View(BaseView):
    rules: Rules
    hand: Annotated[Array, Bag(FACE, _dice, doc="The seat's own dice.")]
    dice_held: Annotated[Array, Count(_dice, per=SEAT, doc="The dice in each cup in this deal.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    opener: Annotated[int, Choice(SEAT, doc="Who bids first in this deal.")]
    bids: Annotated[Array, Rungs(RUNG, doc="The bids of this deal, lowest and so earliest first.")]
    quantity: Annotated[int, Count(_all_dice, doc="Of the bid that stands; 0 before the first.")]
    face: Annotated[int, Choice(FACE, optional=True, doc="Of the bid that stands.")]
    shown: Annotated[Array, Bag(FACE, _dice, per=SEAT, doc="The dice that the last call showed.")]
    called_quantity: Annotated[int, Count(_all_dice, doc="Of the last bid that was called.")]
    called_face: Annotated[int, Choice(FACE, optional=True, doc="Of the last bid that was called.")]
    caller: Annotated[int, Choice(SEAT, optional=True, doc="Who called it.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules = state.rules
    for face in range(FACES):
        view.hand[face] = state.cups[seat, face]
    for place in range(rules.seats):
        view.dice_held[place] = state.dice_held[seat_after(rules, seat, place)]
    view.to_move = NONE if state.done else seen_from(rules, seat, state.to_move)
    view.opener = seen_from(rules, seat, state.opener)
    for word in range(WORDS):
        view.bids[word] = state.bids[word]
    view.quantity, view.face = state.quantity, state.face

    view.called_face = view.caller = NONE
    if state.deals > 0:
        view.called_quantity, view.called_face = state.called_quantity, state.called_face
        view.caller = seen_from(rules, seat, state.caller)
        for place in range(rules.seats):
            for face in range(FACES):
                view.shown[place, face] = state.shown[seat_after(rules, seat, place), face]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move == 0:
        offer_moves(view.rules, dice_in_play(view.dice_held), view.quantity, view.face, moves)


@kernel
def _dice_in(cup: Array) -> int:
    total = 0
    for face in range(FACES):
        total += cup[face]
    return total


@kernel
def plausible(view: View) -> bool:
    return _cups_fit_the_score(view) and _bids_lead_here(view) and _last_call_fits(view)


@kernel
def _cups_fit_the_score(view: View) -> bool:
    playing = lost = just_lost = 0
    for seat in range(view.rules.seats):
        left = view.rules.dice + view.scores[seat]
        before_the_call = left - view.points[seat]
        if view.dice_held[seat] != (before_the_call if is_showdown(view) else left):
            return False
        if _dice_in(view.shown[seat]) != (before_the_call if view.deals else 0):
            return False
        playing += view.dice_held[seat] > 0
        lost -= view.scores[seat]
        just_lost -= view.points[seat]
    return (
        playing >= 2
        and lost == view.deals
        and just_lost == min(view.deals, 1)
        and view.dice_held[view.opener] > 0
        and view.dice_held[0] == _dice_in(view.hand)
    )


@kernel
def _bids_lead_here(view: View) -> bool:
    rules, in_play = view.rules, dice_in_play(view.dice_held)
    seat, quantity, face = view.opener, 0, NONE
    for rung in range(rungs(rules)):
        if was_bid(view.bids, rung):
            opening = quantity == 0
            quantity, face = bid_at(rules, rung)
            if quantity > in_play or (opening and face == ONE and rules.ones == PERUDO):
                return False
            seat = next_with_dice(rules, view.dice_held, seat)
    return (
        quantity == view.quantity
        and face == view.face
        and view.to_move == (NONE if view.done else seat)
        and (view.caller == seat or not is_showdown(view))
    )


@kernel
def _last_call_fits(view: View) -> bool:
    if view.deals == 0:
        return view.called_quantity == 0 and view.called_face == NONE and view.caller == NONE
    if view.called_quantity == 0 or view.called_face == NONE or view.caller == NONE:
        return False
    if not is_showdown(view):
        return True
    for face in range(FACES):
        if view.shown[0, face] != view.hand[face]:
            return False
    return view.called_quantity == view.quantity and view.called_face == view.face
