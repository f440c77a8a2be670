"""The bot with conventions. It values each move by what it does, and by what the others will read into it.

The weights are roughly in points. They were tuned by self-play in the standard game, mostly with two seats.
"""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Bits,
    Moves,
    Record,
    Rng,
    array,
    copy_items,
    count,
    kernel,
    local,
    local_array,
    members,
)
from seatview.core.base import MAX_ACTIONS
from seatview.games.hanabi.actions import DISCARD, PLAY, meaning
from seatview.games.hanabi.board import allowed
from seatview.games.hanabi.cards import CARD_OF, CARDS, COLOR, OF_CARD, PACK, RANK
from seatview.games.hanabi.options import PLACES, SEATS
from seatview.games.hanabi.rules import touched_by
from seatview.games.hanabi.view import View
from seatview_baselines.bot import NoParams
from seatview_baselines.bots.hanabi.conventions import Notes, chop, read_hint, read_silence, take_notes
from seatview_baselines.bots.hanabi.counting import cards_needed, is_one_card, surely, unseen_copies

# The loss of a copy: if it is critical, or else needed; and for each rank above it.
LOSS_CRITICAL, LOSS_CRITICAL_ABOVE = 1.8, 0.8
LOSS_NEEDED, LOSS_NEEDED_ABOVE, LOSS_PLAYABLE = 0.12, 0.09, 0.15
# The share of that which counts: with three copies left, or with another in sight of the mover.
ONE_OF_THREE, OWN_SPARE, OTHERS_SPARE = 0.7, 0.5, 0.04

# A play of its own. It gains less for each rank, and more if another seat holds the card that follows.
PLAY_GAIN, PLAY_RANK, PLAY_LEADS_ON, PLAY_LAST_ROUND = 1.15, 0.1, 0.55, 2.3
MISPLAY, MISPLAY_LAST_ROUND, MISPLAY_LAST_LIFE = 7.6, 0.4, 1000.0
# A hint costs more when tokens are few, and a discard when the stock can hardly spare a draw.
TOKEN, TOKEN_SCARCE, SEAT_FURTHER = 0.5, 1.2, 0.07
HASTE, HASTE_DECAY = 0.96, 0.55

# Another seat's beliefs about its cards.
SURE_PLAY, SURE_PLAY_RANK, SURE_PLAY_LEADS_ON, ANY_SURE_PLAY = 0.88, 0.03, 0.1, 0.19
DUPLICATE_PLAY, SURE_DISCARD, FALSE_PLAY, FALSE_BELIEF, CONFUSION = 0.58, 0.16, 6.0, 4.1, 0.23
CHOP_NEXT, CHOP_LATER = 1.04, 0.22  # shares of the loss of the card that it would discard
# For each nat that it lacks about a card.
DOUBT_DEAD, DOUBT_NEEDED, DOUBT_CRITICAL, DOUBT_PLAYABLE, DOUBT_SOON = 0.031, 0.077, 0.075, 0.043, 0.024

_LOG = np.log(np.maximum(np.arange(PACK + 1), 1))


class Outlook(Record):
    """What the mover knows besides the notes."""

    unseen: Bits
    in_sight: Bits  # the copies in the other hands
    leading_on: Bits  # the cards whose next rank another seat holds
    losses: Annotated[Array, array(np.float64, CARDS)]


@kernel
def choose(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    notes = local(Notes)
    take_notes(view, notes)
    values = local_array(np.float64, MAX_ACTIONS)
    value_moves(view, notes, moves, values)
    best = 0
    for index in range(moves.count):
        if values[index] > values[best]:
            best = index
    return moves.actions[best]


@kernel
def value_moves(view: View, notes: Notes, moves: Moves, values: Array) -> None:
    """Write a value for each move in the list, given the notes of the view's log."""
    outlook, hand, standing = local(Outlook), local_array(np.int64, PLACES), local_array(np.float64, SEATS)
    survey(view, notes, outlook)
    for seat in range(1, view.rules.seats):
        standing[seat] = _worth(view, notes, outlook, seat, notes.beliefs[seat])
    silent_discard = _silence(view, notes, outlook, DISCARD) - standing[1]
    silent_otherwise = _silence(view, notes, outlook, PLAY) - standing[1]
    spare_draws = max(view.stock + view.rules.seats - cards_needed(notes.tally), 0)
    haste = HASTE * HASTE_DECAY**spare_draws

    for index in range(moves.count):
        kind, seat, which = meaning(view.rules, moves.actions[index])
        if kind == PLAY:
            value = silent_otherwise + _play(view, notes, outlook, which)
        elif kind == DISCARD:
            value = silent_discard - haste - discard_loss(notes, outlook, which)
        else:
            value = -TOKEN - TOKEN_SCARCE / view.hints
            if seat > 1:
                value += silent_otherwise - SEAT_FURTHER * (seat - 1)
            if view.stock or seat < view.last_turns:
                copy_items(hand, notes.beliefs[seat])
                touched = touched_by(view.hands[seat - 1], view.held[seat], kind, which)
                read_hint(notes.tally, hand, view.held[seat], kind, which, touched)
                value += _worth(view, notes, outlook, seat, hand) - standing[seat]
        values[index] = value


@kernel
def survey(view: View, notes: Notes, outlook: Outlook) -> None:
    tally = notes.tally
    outlook.unseen = unseen_copies(view, tally)
    outlook.in_sight = tally.left & ~outlook.unseen
    for card in range(CARDS):
        copies, above = OF_CARD[card], view.rules.ranks - 1 - RANK[card]
        if copies & outlook.in_sight and RANK[card]:
            outlook.leading_on |= OF_CARD[card - 1]
        if copies & tally.critical:
            outlook.losses[card] = LOSS_CRITICAL + LOSS_CRITICAL_ABOVE * above
        elif not copies & tally.dead:
            loss = LOSS_NEEDED + LOSS_NEEDED_ABOVE * above + LOSS_PLAYABLE * (copies & tally.playable != 0)
            outlook.losses[card] = loss * (ONE_OF_THREE if count(copies & tally.left) > 2 else 1.0)


@kernel
def own_options(notes: Notes, outlook: Outlook, place: int) -> int:
    """What the conventions say that a card is, unless the cards in sight disprove it."""
    return notes.beliefs[0, place] & outlook.unseen or allowed(notes.board, 0, place) & outlook.unseen


@kernel
def _play(view: View, notes: Notes, outlook: Outlook, place: int) -> float:
    options, total, is_last_round = own_options(notes, outlook, place), 0.0, view.stock == 0
    for copy in members(options):
        card = CARD_OF[copy]
        if OF_CARD[card] & notes.tally.playable:
            total += PLAY_GAIN - PLAY_RANK * RANK[card] + PLAY_LAST_ROUND * is_last_round
            total += PLAY_LEADS_ON * (OF_CARD[card] & outlook.leading_on != 0)
        elif view.lives == 1:
            total -= MISPLAY_LAST_LIFE
        else:
            total -= MISPLAY_LAST_ROUND if is_last_round else MISPLAY + outlook.losses[card]
    return total / max(count(options), 1)


@kernel
def discard_loss(notes: Notes, outlook: Outlook, place: int) -> float:
    options, total = own_options(notes, outlook, place), 0.0
    for copy in members(options):
        card = CARD_OF[copy]
        total += outlook.losses[card] * (OWN_SPARE if OF_CARD[card] & outlook.in_sight else 1.0)
    return total / max(count(options), 1)


@kernel
def _silence(view: View, notes: Notes, outlook: Outlook, kind: int) -> float:
    """The worth of the next seat's beliefs after a move of this kind that is no hint to it."""
    hand = local_array(np.int64, PLACES)
    copy_items(hand, notes.beliefs[1])
    read_silence(notes, view.rules, kind, hand)
    return _worth(view, notes, outlook, 1, hand)


@kernel
def _worth(view: View, notes: Notes, outlook: Outlook, seat: int, hand: Array) -> float:
    """How well these beliefs serve another seat, given the cards that it really holds."""
    tally, claimed, value, has_play = notes.tally, _claimed(view, notes, seat), 0.0, False
    for place in range(view.held[seat]):
        card, belief = view.hands[seat - 1, place], hand[place]
        truth, is_sure_play = OF_CARD[card], surely(belief, tally.playable)
        if not belief:
            value -= CONFUSION
        elif not belief & truth:
            value -= FALSE_PLAY if is_sure_play and not truth & tally.playable else FALSE_BELIEF
        elif surely(belief, tally.dead):
            value += SURE_DISCARD
        else:
            value -= _doubt_weight(view, notes, card) * (_LOG[count(belief)] - _LOG[count(belief & truth)])
            if is_sure_play and truth & claimed:
                value -= DUPLICATE_PLAY
            elif is_sure_play:
                value += SURE_PLAY - SURE_PLAY_RANK * RANK[card]
                value += SURE_PLAY_LEADS_ON * (truth & outlook.leading_on != 0)
                claimed, has_play = claimed | truth, True
    at_risk = chop(tally, hand, view.held[seat])
    if view.stock and at_risk != NONE:
        card = view.hands[seat - 1, at_risk]
        loss = outlook.losses[card] * (OTHERS_SPARE if count(OF_CARD[card] & outlook.in_sight) > 1 else 1.0)
        value -= loss * (CHOP_NEXT if seat == 1 else CHOP_LATER)
    return value + ANY_SURE_PLAY * has_play


@kernel
def _claimed(view: View, notes: Notes, but: int) -> int:
    """The cards that the seats but this one are about to play, as far as the mover can tell."""
    claimed = 0
    for seat in range(view.rules.seats):
        for place in range(0 if seat == but else view.held[seat]):
            belief = notes.beliefs[seat, place]
            if not surely(belief, notes.tally.playable):
                continue
            if seat:
                claimed |= OF_CARD[view.hands[seat - 1, place]]
            elif is_one_card(belief):
                claimed |= belief
    return claimed


@kernel
def _doubt_weight(view: View, notes: Notes, card: int) -> float:
    tally, copies = notes.tally, OF_CARD[card]
    if copies & tally.dead:
        return DOUBT_DEAD
    weight = DOUBT_NEEDED + DOUBT_SOON * (RANK[card] == view.fireworks[COLOR[card]] + 1)
    return (
        weight
        + DOUBT_CRITICAL * (copies & tally.critical != 0)
        + DOUBT_PLAYABLE * (copies & tally.playable != 0)
    )
