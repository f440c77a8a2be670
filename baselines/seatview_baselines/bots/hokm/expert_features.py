"""Version 2 of Hokm's features, which `expert` reads: ranks among the cards left, and odds on the trick."""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Moves,
    Record,
    bit,
    clear,
    copy,
    count,
    has,
    kernel,
    local,
    local_array,
    members,
)
from seatview.core.cards import OF_SUIT, SUIT, SUITS
from seatview.games.hokm.actions import PLAY, TRUMP
from seatview.games.hokm.ranking import ABOVE, beating
from seatview.games.hokm.rules import SEATS, TRICKS_TO_WIN, playable
from seatview.games.hokm.view import View
from seatview_baselines.bots.hokm.beliefs import BELOW, Beliefs, form_beliefs, holds_any
from seatview_baselines.networks.features import Features, Figure, figures

NEXT, PARTNER, PREVIOUS = 1, 2, 3
OTHERS = SEATS - 1
TOPS = 4  # the highest cards left of a suit are told apart up to this
HALVED = 0.5 ** np.arange(14)


class Suit(Record):
    is_led: Figure
    length: Figure
    is_void: Figure
    out: Figure
    tops: Annotated[Array, figures(TOPS)]  # whether the seat holds each of the highest cards left
    winners: Figure  # its cards that none out can top
    guarded: Figure  # those that outlast the higher ones
    strength: Figure
    voids: Annotated[Array, figures(OTHERS)]
    lengths: Annotated[Array, figures(OTHERS)]
    top_with_next: Figure  # the highest card out
    top_with_partner: Figure


class Odds(Record):
    """On the trick, with a certain card as its best so far."""

    is_ours: Figure
    overtakes: Annotated[Array, figures(OTHERS)]  # by seat still to play, with a card of the suit led
    ruffs: Annotated[Array, figures(OTHERS)]
    partner_wins: Figure
    we_win: Figure


class Context(Record):
    position: Annotated[Array, figures(SEATS)]  # in the trick
    hakem: Annotated[Array, figures(SEATS)]
    tricks: Annotated[Array, figures(2)]
    one_to_go: Annotated[Array, figures(2)]
    none_yet: Annotated[Array, figures(2)]
    lead: Figure  # in tricks, times how late it is
    trumps_suffice: Figure
    winners_suffice: Figure
    likely_tricks: Figure
    partner_leads: Figure
    best_is_trump: Figure
    can_take: Figure
    cheapest_odds: Figure
    best_odds: Figure
    trumps: Suit
    longest: Suit
    middle: Suit
    shortest: Suit


class Move(Record):
    suit: Suit
    odds: Odds
    is_trump: Figure
    takes: Figure
    cheapest_taker: Figure
    odds_lost: Figure  # against the move with the best
    above_out: Annotated[Array, figures(TOPS - 1)]
    share_above: Figure
    above_own: Figure
    is_lowest: Figure  # or takes the same tricks as the lowest
    is_alone: Figure
    gap_below: Figure  # cards out between it and the next lower one held
    gap_above: Figure
    guards: Figure  # the guarded cards that go with it
    leads: Annotated[Array, figures(SEATS)]  # of this suit, by seat
    partner_discards: Figure
    opponents_discard: Figure


@kernel
def _guarded(cards: int, out: int) -> int:
    """How many cards of a suit win a trick if the higher ones that are out fall one at a time."""
    total, length = 0, count(cards)
    for card in members(cards):
        total += count(ABOVE[card] & (out | cards)) < length
    return total


@kernel
def _describe_suit(view: View, beliefs: Beliefs, suit: int, record: Suit) -> None:
    cards, out = view.hand & OF_SUIT[suit], beliefs.out & OF_SUIT[suit]
    record.is_led, record.is_void = suit == view.led, cards == 0
    record.length, record.out = count(cards) / 3 - 0.5, count(out) / 5 - 1
    record.guarded = _guarded(cards, out) / 2
    for card in members(cards):
        place = count(ABOVE[card] & (out | cards))
        if place < TOPS:
            record.tops[place] = 1
        record.winners += (ABOVE[card] & out == 0) / 2
        record.strength += HALVED[count(ABOVE[card] & out)] / 2
    for seat in range(1, SEATS):
        record.voids[seat - 1] = beliefs.is_void[seat, suit]
        record.lengths[seat - 1] = beliefs.length[seat, suit] / 2 - 0.75
    for card in members(out):
        if not ABOVE[card] & out:
            record.top_with_next = beliefs.holds[NEXT, card]
            record.top_with_partner = beliefs.holds[PARTNER, card]


@kernel
def _describe_hand(view: View, suits: Array, context: Context) -> None:
    """The side suits go by length, so that their names do not matter."""
    trump = max(view.trump, 0)
    first, second, third = (trump + 1) % SUITS, (trump + 2) % SUITS, (trump + 3) % SUITS
    if _is_longer(suits[second], suits[first]):
        first, second = second, first
    if _is_longer(suits[third], suits[second]):
        second, third = third, second
    if _is_longer(suits[second], suits[first]):
        first, second = second, first
    copy(context.trumps, suits[trump])
    copy(context.longest, suits[first])
    copy(context.middle, suits[second])
    copy(context.shortest, suits[third])

    for side in range(2):
        context.tricks[side], context.none_yet[side] = view.tricks[side] / 3 - 1, view.tricks[side] == 0
        context.one_to_go[side] = view.tricks[side] == TRICKS_TO_WIN - 1
    context.lead = (view.tricks[0] - view.tricks[1]) / (count(view.hand) + 1) ** 0.5
    winners = strength = 0.0
    for suit in range(SUITS):
        winners += 2 * suits[suit].winners
        strength += 2 * suits[suit].strength
    needed = max(TRICKS_TO_WIN - view.tricks[0], 1)  # training plays on after the seventh
    context.trumps_suffice, context.winners_suffice = 2 * suits[trump].winners >= needed, winners >= needed
    context.likely_tricks = strength / needed - 0.5


@kernel
def _is_longer(one: Suit, other: Suit) -> bool:
    return one.length > other.length or (one.length == other.length and one.strength > other.strength)


@kernel
def _describe_odds(view: View, beliefs: Beliefs, led: int, best: int, is_ours: bool, odds: Odds) -> None:
    takers, trumps = beating(best, view.trump), OF_SUIT[view.trump] & ~OF_SUIT[led]
    to_play, stands, no_ruff = OTHERS - count(view.trick), 1.0, 1.0
    for seat in range(1, to_play + 1):
        overtakes = holds_any(beliefs, seat, takers & OF_SUIT[led])
        ruffs = beliefs.is_void[seat, led] * holds_any(beliefs, seat, takers & trumps)
        odds.overtakes[seat - 1], odds.ruffs[seat - 1] = overtakes, ruffs
        if seat != PARTNER:
            stands, no_ruff = stands * max(1 - overtakes - ruffs, 0.0), no_ruff * (1 - ruffs)
    if to_play >= PARTNER:
        higher, tops = takers & OF_SUIT[led] & beliefs.out, 0.0
        for card in members(higher):  # the partner has this card, and no opponent who plays on has a higher
            above = ABOVE[card] & higher
            if count(above) < TOPS:
                tops += beliefs.holds[PARTNER, card] * (
                    HALVED[2 * count(above)] if to_play < OTHERS else not above
                )
        odds.partner_wins = min(tops * no_ruff + odds.ruffs[PARTNER - 1] * (1 + no_ruff) / 2, 1.0)
    odds.is_ours = is_ours
    odds.we_win = is_ours * stands + (1 - is_ours * stands) * odds.partner_wins


@kernel
def _describe_card(view: View, beliefs: Beliefs, card: int, move: Move) -> None:
    suit = OF_SUIT[SUIT[card]]
    cards, out = view.hand & suit, beliefs.out & suit
    above = count(ABOVE[card] & out)
    if above < TOPS - 1:
        move.above_out[above] = 1
    move.is_trump, move.is_alone = SUIT[card] == view.trump, cards == bit(card)
    move.share_above, move.above_own = above / max(count(out), 1), count(ABOVE[card] & cards) / 3
    gap_below, gap_above, between = BELOW[card] & out, ABOVE[card] & out, 0
    for other in members(BELOW[card] & cards):
        gap_below &= ABOVE[other]
        between |= BELOW[card] & ABOVE[other] & out
    for other in members(ABOVE[card] & cards):
        gap_above &= BELOW[other]
    move.gap_below, move.gap_above = count(gap_below) ** 0.5 / 2, count(gap_above) ** 0.5 / 2
    move.is_lowest = between == 0
    move.guards = _guarded(cards, out) - _guarded(cards & ~bit(card), out)
    for seat in range(SEATS):
        move.leads[seat] = count(beliefs.leads[seat] & suit) / 2
    move.partner_discards = count(beliefs.discards[PARTNER] & suit) / 2
    move.opponents_discard = count((beliefs.discards[NEXT] | beliefs.discards[PREVIOUS]) & suit) / 2


@kernel
def _describe_trick(view: View, moves: Moves, beliefs: Beliefs, context: Context, rows: Array) -> None:
    takers, as_it_stands = view.hand, local(Odds)
    if view.led != NONE:
        best = beliefs.best_card
        takers = playable(view.hand, view.led) & beating(best, view.trump)
        context.partner_leads, context.best_is_trump = beliefs.best_seat == PARTNER, SUIT[best] == view.trump
        _describe_odds(view, beliefs, view.led, best, beliefs.best_seat == PARTNER, as_it_stands)
        context.can_take, context.cheapest_odds = takers != 0, as_it_stands.we_win
    for index in range(moves.count):
        card, move = moves.actions[index] - PLAY, rows[index]
        if has(takers, card):
            _describe_odds(view, beliefs, SUIT[card] if view.led == NONE else view.led, card, True, move.odds)
            move.takes, move.cheapest_taker = view.led != NONE, view.led != NONE and not takers & BELOW[card]
        else:
            copy(move.odds, as_it_stands)
        context.best_odds = max(context.best_odds, move.odds.we_win)
    for index in range(moves.count):
        rows[index].odds_lost = context.best_odds - rows[index].odds.we_win


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    beliefs, suits = local(Beliefs), local_array(Suit, SUITS)
    form_beliefs(view, beliefs)
    for suit in range(SUITS):
        clear(suits[suit])
        _describe_suit(view, beliefs, suit, suits[suit])
    context.hakem[view.hakem] = 1
    _describe_hand(view, suits, context)
    if view.trump == NONE:
        for index in range(moves.count):
            copy(rows[index].suit, suits[moves.actions[index] - TRUMP])
        return
    context.position[count(view.trick)] = 1
    for index in range(moves.count):
        card = moves.actions[index] - PLAY
        copy(rows[index].suit, suits[SUIT[card]])
        _describe_card(view, beliefs, card, rows[index])
    _describe_trick(view, moves, beliefs, context, rows)


FEATURES = Features(2, Context, Move, describe)
