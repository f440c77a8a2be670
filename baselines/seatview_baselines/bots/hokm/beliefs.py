"""Who is likely to hold each card that is out, by the voids shown and the way that each seat has played."""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Bits,
    Record,
    Small,
    array,
    bit,
    count,
    has,
    kernel,
    local_array,
    members,
    ranked,
    seat_after,
)
from seatview.core.cards import ALL_CARDS, CARDS, OF_SUIT, SUIT, SUITS
from seatview.games.hokm.ranking import ABOVE, OF_SUITS, beating
from seatview.games.hokm.rules import HAND, SEATS
from seatview.games.hokm.view import View, all_played

BELOW = OF_SUIT[SUIT] & ~ABOVE & ~(1 << np.arange(CARDS, dtype=np.int64))  # by card: lower ones of its suit

# Factors on the odds that a seat holds a card. They are rough, since a network learns how far to trust them.
NAMED = 1.5  # a trump, with the Hakem
DOUBTED = 0.4  # a card that it would probably have played in place of another
DENIED = 0.15  # a card with which it would surely have taken a trick
_FITS = 3  # rounds of scaling the odds to the sizes of the hands


class Beliefs(Record):
    """The arrays are by seat, and the viewer's own row of `holds` is unused."""

    out: Bits
    best_card: Small  # of the trick in progress
    best_seat: Small
    doubted: Annotated[Array, array(np.int64, SEATS)]
    denied: Annotated[Array, array(np.int64, SEATS)]
    leads: Annotated[Array, array(np.int64, SEATS)]  # the cards that it has led
    discards: Annotated[Array, array(np.int64, SEATS)]  # those that it has played off the suit led
    holds: Annotated[Array, array(np.float32, SEATS, CARDS)]  # the probability
    is_void: Annotated[Array, array(np.float32, SEATS, SUITS)]
    length: Annotated[Array, array(np.float32, SEATS, SUITS)]  # the expected number of cards


@kernel
def form_beliefs(view: View, beliefs: Beliefs) -> None:
    """Fill a blank record. Until trump is named, it tells only which cards are out."""
    beliefs.out = ALL_CARDS & ~view.hand & ~all_played(view)
    if view.trump == NONE:
        return
    _read_tricks(view, beliefs)
    _share_cards(view, beliefs)
    for seat in range(1, SEATS):
        for suit in range(SUITS):
            none, length = np.float32(1), np.float32(0)
            for card in members(beliefs.out & OF_SUIT[suit]):
                none *= np.float32(1) - beliefs.holds[seat, card]
                length += beliefs.holds[seat, card]
            beliefs.is_void[seat, suit], beliefs.length[seat, suit] = none, length


@kernel
def holds_any(beliefs: Beliefs, seat: int, cards: int) -> float:
    """The probability, as if each card were dealt on its own."""
    none = np.float32(1)
    for card in members(cards & beliefs.out):
        none *= np.float32(1) - beliefs.holds[seat, card]
    return 1.0 - float(none)


@kernel
def _read_tricks(view: View, beliefs: Beliefs) -> None:
    order = local_array(np.int64, CARDS)
    seat, led, best, winner, unplayed = view.hakem, 0, 0, view.hakem, ALL_CARDS
    for place in range(ranked(view.played, order)):
        card, position = order[place], place % SEATS
        if position == 0:
            seat, led, best = winner, SUIT[card], card
            beliefs.leads[seat] |= bit(card)
            if led != view.trump and count(ABOVE[card] & unplayed) > 1:
                beliefs.doubted[seat] |= _top_of(unplayed & OF_SUIT[led])
        else:
            seat = seat_after(view.rules, seat, 1)
            takers = beating(best, view.trump) & OF_SUIT[led if SUIT[card] == led else view.trump]
            if SUIT[card] != led:
                beliefs.discards[seat] |= bit(card)
            if has(takers, card):
                if position == SEATS - 1 or SUIT[card] != led:
                    beliefs.doubted[seat] |= takers & BELOW[card]
                best, winner = card, seat
            else:
                beliefs.doubted[seat] |= BELOW[card]
                if (seat - winner) % 2:
                    _read_a_duck(beliefs, seat, position, takers & unplayed, SUIT[card] == led)
        unplayed &= ~bit(card)
    beliefs.best_card, beliefs.best_seat = best, winner


@kernel
def _read_a_duck(beliefs: Beliefs, seat: int, position: int, takers: int, followed: bool) -> None:
    """The seat has left the trick to an opponent, though any of `takers` would have led it."""
    if position == SEATS - 1:
        beliefs.denied[seat] |= takers
        return
    if followed:
        beliefs.denied[seat] |= _top_of(takers)
    if position > 1 or not followed:
        beliefs.doubted[seat] |= takers


@kernel
def _top_of(cards: int) -> int:
    """The set of the highest of some cards of one suit."""
    for card in members(cards):
        if not cards & ABOVE[card]:
            return bit(card)
    return 0


@kernel
def _share_cards(view: View, beliefs: Beliefs) -> None:
    """Iterative proportional fitting: each card has one holder, and each hand its size."""
    holds, scale = beliefs.holds, local_array(np.float32, SEATS)
    for seat in range(1, SEATS):
        possible = beliefs.out & ~OF_SUITS[view.voids[seat]]
        for card in members(possible):
            holds[seat, card] = 1
        for card in members(possible & OF_SUIT[view.trump] if seat == view.hakem else 0):
            holds[seat, card] = NAMED
        for card in members(possible & beliefs.doubted[seat] & ~beliefs.denied[seat]):
            holds[seat, card] *= DOUBTED
        for card in members(possible & beliefs.denied[seat]):
            holds[seat, card] *= DENIED
        scale[seat] = HAND - count(view.played_by[seat])
    for _ in range(_FITS):
        with_next = with_partner = with_previous = tiny = np.float32(1e-9)
        for card in members(beliefs.out):
            first, second = holds[1, card] * scale[1], holds[2, card] * scale[2]
            third = holds[3, card] * scale[3]
            share = np.float32(1) / (first + second + third + tiny)
            holds[1, card], holds[2, card], holds[3, card] = first * share, second * share, third * share
            with_next += holds[1, card]
            with_partner += holds[2, card]
            with_previous += holds[3, card]
        scale[1] = (HAND - count(view.played_by[1])) / with_next
        scale[2] = (HAND - count(view.played_by[2])) / with_partner
        scale[3] = (HAND - count(view.played_by[3])) / with_previous
