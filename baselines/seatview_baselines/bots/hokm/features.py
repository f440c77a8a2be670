"""Training on Hokm."""

from typing import Annotated

from seatview.core import Array, Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, lowest, members
from seatview.core.cards import ALL_CARDS, OF_SUIT, RANKS, SUIT, SUITS
from seatview.core.schema import NONE
from seatview.games.hokm.actions import PLAY, TRUMP
from seatview.games.hokm.ranking import ABOVE, HEIGHT, OF_SUITS, beating
from seatview.games.hokm.rules import SEATS, TRICKS_TO_WIN, playable
from seatview.games.hokm.view import View, all_played
from seatview_baselines.bots.hokm import expert_features
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

NEXT, PARTNER = 1, 2
OTHERS = SEATS - 1
FEW = 4  # counts of cards are told apart up to this


class Context(Record):
    position: Annotated[Array, figures(SEATS)]  # in the trick
    hakem: Annotated[Array, figures(SEATS)]
    tricks: Annotated[Array, figures(2)]
    one_to_go: Annotated[Array, figures(2)]
    own_trumps: Figure
    trumps_out: Figure
    no_trumps: Annotated[Array, figures(OTHERS)]
    trump_strength: Figure
    top_trumps: Figure
    top_cards: Figure
    strength: Figure
    own_voids: Figure
    follows: Figure
    trump_led: Figure
    led_out: Figure
    void_in_led: Annotated[Array, figures(OTHERS)]
    partner_leads: Figure
    best_is_trump: Figure
    above_best: Annotated[Array, figures(FEW)]
    replies_to_best: Figure
    can_take: Figure


class Move(Record):
    is_trump: Figure
    height: Figure
    above_out: Annotated[Array, figures(FEW)]
    share_above: Figure
    above_own: Figure
    is_lowest: Figure
    gap_below: Figure  # cards out between it and the next lower one held
    gap_above: Figure
    holds_top: Figure
    length: Figure
    is_alone: Figure
    strength: Figure
    suit_out: Figure
    voids: Annotated[Array, figures(OTHERS)]
    ruffs: Annotated[Array, figures(OTHERS)]
    played: Annotated[Array, figures(OTHERS)]
    highest_played: Annotated[Array, figures(OTHERS)]
    takes: Figure
    cheapest_taker: Figure
    replies: Figure
    no_reply: Figure


@kernel
def _strength(cards: int, out: int) -> float:
    """Each card counts half as much for each higher one that is out."""
    total = 0.0
    for card in members(cards):
        total += 1 / bit(count(ABOVE[card] & out))
    return total


@kernel
def _tops(cards: int, out: int) -> int:
    total = 0
    for card in members(cards):
        total += ABOVE[card] & out == 0
    return total


@kernel
def _describe_suit(view: View, suit: int, out: int, move: Move) -> None:
    cards = view.hand & OF_SUIT[suit]
    move.length, move.is_alone = count(cards) / 4, count(cards) == 1
    move.strength, move.holds_top = _strength(cards, out) / 2, _tops(cards, out) > 0
    move.suit_out = count(out & OF_SUIT[suit]) / 8
    for seat in range(1, SEATS if view.trump != NONE else 0):
        may_hold, played = out & ~OF_SUITS[view.voids[seat]], view.played_by[seat] & OF_SUIT[suit]
        move.voids[seat - 1] = may_hold & OF_SUIT[suit] == 0
        move.ruffs[seat - 1] = may_hold & OF_SUIT[suit] == 0 and may_hold & OF_SUIT[view.trump] != 0
        move.played[seat - 1] = count(played) / 3
        for card in members(played):
            move.highest_played[seat - 1] = max(move.highest_played[seat - 1], (HEIGHT[card] + 1) / RANKS)


@kernel
def _describe_card(view: View, card: int, out: int, move: Move) -> None:
    suit = OF_SUIT[SUIT[card]]
    above, below = ABOVE[card], suit & ~ABOVE[card] & ~bit(card)
    move.is_trump, move.height = SUIT[card] == view.trump, HEIGHT[card] / 6 - 1
    move.above_out[min(count(above & out), FEW - 1)] = 1
    move.share_above = count(above & out) / max(count(suit & out), 1)
    move.above_own, move.is_lowest = count(above & view.hand) / 3, below & view.hand == 0
    gap_below, gap_above = below & out, above & out
    for other in members(below & view.hand):
        gap_below &= ABOVE[other]
    for other in members(above & view.hand):
        gap_above &= ~ABOVE[other]
    move.gap_below, move.gap_above = count(gap_below) ** 0.5 / 2, count(gap_above) ** 0.5 / 2


@kernel
def _describe_hand(view: View, out: int, context: Context) -> None:
    trumps = OF_SUIT[view.trump]
    for side in range(2):
        context.tricks[side] = view.tricks[side] / 3 - 1
        context.one_to_go[side] = view.tricks[side] == TRICKS_TO_WIN - 1
    context.own_trumps, context.trumps_out = count(view.hand & trumps) / 4, count(out & trumps) / 8
    context.trump_strength = _strength(view.hand & trumps, out) / 2
    context.strength = _strength(view.hand & ~trumps, out) / 3
    context.top_trumps = _tops(view.hand & trumps, out) / 2
    context.top_cards = _tops(view.hand & ~trumps, out) / 3
    for suit in range(SUITS):
        context.own_voids += (view.hand & OF_SUIT[suit] == 0) / 2
    for seat in range(1, SEATS):
        context.no_trumps[seat - 1] = out & trumps & ~OF_SUITS[view.voids[seat]] == 0


@kernel
def _describe_trick(view: View, moves: Moves, out: int, context: Context, rows: Array) -> None:
    trump, led = view.trump, OF_SUIT[view.led]
    best = lowest(view.trick & led)
    for card in members(view.trick):
        if has(beating(best, trump), card):
            best = card
    is_last = count(view.trick) == SEATS - 1
    replies = 0 if is_last else playable(out & ~OF_SUITS[view.voids[NEXT]], view.led)
    takers = playable(view.hand, view.led) & beating(best, trump)
    context.follows, context.trump_led = view.hand & led != 0, view.led == trump
    context.led_out, context.can_take = count(out & led) / 8, takers != 0
    context.partner_leads, context.best_is_trump = has(view.played_by[PARTNER], best), SUIT[best] == trump
    context.above_best[min(count(ABOVE[best] & out), FEW - 1)] = 1
    context.replies_to_best = count(replies & beating(best, trump)) ** 0.5 / 2
    for seat in range(1, SEATS):
        context.void_in_led[seat - 1] = out & led & ~OF_SUITS[view.voids[seat]] == 0
    for index in range(moves.count):
        card, move = moves.actions[index] - PLAY, rows[index]
        if has(takers, card):
            threats = count(replies & beating(card, trump))
            move.takes, move.cheapest_taker = 1, takers & ~ABOVE[card] == bit(card)
            move.replies, move.no_reply = threats**0.5 / 2, threats == 0


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    out = ALL_CARDS & ~view.hand & ~all_played(view)
    context.hakem[view.hakem] = 1
    if view.trump == NONE:
        context.strength = _strength(view.hand, out) / 3
        for index in range(moves.count):
            _describe_suit(view, moves.actions[index] - TRUMP, out, rows[index])
        return
    context.position[count(view.trick)] = 1
    _describe_hand(view, out, context)
    for index in range(moves.count):
        card = moves.actions[index] - PLAY
        _describe_suit(view, SUIT[card], out, rows[index])
        _describe_card(view, card, out, rows[index])
    if view.led != NONE:
        _describe_trick(view, moves, out, context, rows)


PRESET = Preset(
    {"network": "moves", "hidden": (64, 64), "move_hidden": (64, 32), "greedy": True},
    Features(1, Context, Move, describe),
    other_features=[expert_features.FEATURES],
)
