"""Rules of thumb for Hokm. Nothing is left to chance: of two equal choices it takes the first."""

from typing import Annotated

from seatview.core import Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, lowest, members
from seatview.core.cards import ALL_CARDS, OF_SUIT, SUIT, SUITS
from seatview.core.options import Switch
from seatview.core.rng import Rng
from seatview.core.schema import NONE
from seatview.games.hokm.actions import PLAY, TRUMP
from seatview.games.hokm.ranking import ABOVE, HEIGHT, OF_SUITS, beating
from seatview.games.hokm.rules import SEATS, playable
from seatview.games.hokm.view import View, all_played

NEXT, PARTNER, PREVIOUS = 1, 2, 3

LENGTH = 10  # a card's worth to a trump suit, on top of its height
TEN = 8  # the height from which a card is an honour

# Reasons to lead a suit. Within one, the shorter suit comes first.
INTO_A_RUFF, IDLE_TRUMP, PLAIN, PARTNERS_RUFF, SURE_WINNER, DRAW_TRUMPS = range(0, 120, 20)

# What makes a card worth keeping, on top of its height.
KEEP_WINNER, KEEP_TRUMP = 20, 100


class Params(Record):
    memory: Annotated[bool, Switch(True, "Use the cards of earlier tricks, and the voids shown.")]
    cover: Annotated[bool, Switch(False, "Overtake a partner's low card that the last seat may beat.")]


@kernel
def choose(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    if view.trump == NONE:
        return TRUMP + _best_suit(view.hand)
    # All memory enters here: the cards that are still out, and those of them that each seat may hold.
    out = ALL_CARDS & ~view.hand & ~(all_played(view) if params.memory else view.trick)
    with_next = _may_hold(view, NEXT, out, params.memory)
    if view.led != NONE:
        return PLAY + _follow(view, out, with_next, params.cover)
    with_partner = _may_hold(view, PARTNER, out, params.memory)
    with_previous = _may_hold(view, PREVIOUS, out, params.memory)
    return PLAY + _lead(view.hand, view.trump, out, with_next, with_partner, with_previous)


@kernel
def _may_hold(view: View, seat: int, out: int, memory: bool) -> int:
    return out & ~OF_SUITS[view.voids[seat]] if memory else out


@kernel
def _best_suit(hand: int) -> int:
    best, most = 0, 0
    for suit in range(SUITS):
        worth = 0
        for card in members(hand & OF_SUIT[suit]):
            worth += LENGTH + HEIGHT[card]
        if worth > most:
            best, most = suit, worth
    return best


@kernel
def _ruffs(cards: int, suit: int, trump: int) -> bool:
    """Whether a seat that may hold these cards is out of the suit, and may have a trump."""
    return not cards & OF_SUIT[suit] and cards & OF_SUIT[trump] != 0


@kernel
def _lead(hand: int, trump: int, out: int, with_next: int, with_partner: int, with_previous: int) -> int:
    with_foes, best, most = with_next | with_previous, 0, -100
    for suit in range(SUITS):
        cards = hand & OF_SUIT[suit]
        if not cards:
            continue
        winners = 0
        for card in members(cards):
            if not ABOVE[card] & with_foes:
                winners |= bit(card)

        if suit == trump:
            is_long = 2 * count(cards) > count(out & OF_SUIT[trump])
            reason = DRAW_TRUMPS if is_long and with_foes & OF_SUIT[trump] else IDLE_TRUMP
        elif _ruffs(with_next, suit, trump) or _ruffs(with_previous, suit, trump):
            reason = INTO_A_RUFF
        elif winners:
            reason = SURE_WINNER
        else:
            reason = PARTNERS_RUFF if _ruffs(with_partner, suit, trump) else PLAIN
        if reason - count(cards) > most:
            best, most = winners or cards, reason - count(cards)
    return _cheapest(best, hand, trump, out)


@kernel
def _follow(view: View, out: int, with_next: int, cover: bool) -> int:
    hand, trump, position = view.hand, view.trump, count(view.trick)
    cards, best = playable(hand, view.led), lowest(view.trick & OF_SUIT[view.led])
    for card in members(view.trick):
        if has(beating(best, trump), card):
            best = card
    # The next seat is the only opponent still to play. It is taken to follow suit unless it cannot.
    replies = 0 if position == SEATS - 1 else playable(with_next, view.led)
    takers = cards & beating(best, trump)

    is_weak = HEIGHT[best] < TEN and replies & beating(best, trump) != 0
    if has(view.played_by[PARTNER], best) and not (cover and is_weak):
        return _cheapest(cards & ~takers or cards, hand, trump, out)

    # The cards that leave the fewest replies, and fewer than a partner's low card does.
    fewest = count(replies & beating(best, trump)) - has(view.played_by[PARTNER], best)
    strongest = 0
    for card in members(takers):
        threats = count(replies & beating(card, trump))
        if threats < fewest:
            strongest, fewest = 0, threats
        if threats == fewest:
            strongest |= bit(card)
    if position == 1 and fewest > 0 and cards & OF_SUIT[view.led]:
        strongest = 0  # the partner plays last, so a card that may be beaten is better kept
    return _cheapest(strongest or cards, hand, trump, out)


@kernel
def _cheapest(cards: int, hand: int, trump: int, out: int) -> int:
    """The card that is missed least: low, from a short suit, and neither a trump nor the highest left."""
    best, least = 0, 1000
    for card in members(cards):
        worth = HEIGHT[card] + count(hand & OF_SUIT[SUIT[card]])
        worth += KEEP_TRUMP * (SUIT[card] == trump) + KEEP_WINNER * (ABOVE[card] & out == 0)
        if worth < least:
            best, least = card, worth
    return best
