"""Training on gin rummy."""

from typing import Annotated

from seatview.core import Array, Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, members, without
from seatview.core.schema import NONE
from seatview.games.gin_rummy.actions import DISCARD, KNOCK, TAKE
from seatview.games.gin_rummy.melds import (
    FACE_VALUE,
    VALUE,
    deadwood,
    in_runs,
    in_sets,
    unmelded,
    value_of,
)
from seatview.games.gin_rummy.rules import DISCARDING, PHASES, STOCK
from seatview.games.gin_rummy.view import View, in_pile, unseen
from seatview_baselines.bots.gin_rummy.levels import MATCHING, SAME_RANK, top_value
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

TAKES, LEAVES, DISCARDS, KNOCKS = range(4)
PHASE_COUNT = len(PHASES)

NEAR = MATCHING & ~SAME_RANK  # by card: those of its suit within two steps


class Hand(Record):
    """Ten cards, and what one draw from the unseen cards would make of them."""

    deadwood: Figure
    over_limit: Figure
    can_knock: Figure
    is_gin: Figure
    loose: Figure
    dearest: Figure
    outs: Figure  # unseen cards that would meld
    gain: Figure  # in deadwood, from those, on average
    hopeful: Figure  # the value of the loose cards that an out would meld
    knock_chance: Figure


class Context(Record):
    phase: Annotated[Array, figures(PHASE_COUNT)]
    stock: Figure
    near_wall: Figure
    limit: Figure
    picked_up: Annotated[Array, figures(2)]
    foes_discards: Figure  # their mean value
    unseen_value: Figure
    best: Hand  # with the least deadwood that a move leaves


class Move(Record):
    kind: Annotated[Array, figures(4)]
    hand: Hand
    extra_deadwood: Figure  # over the best
    extra_outs: Figure
    extra_gain: Figure
    value: Figure  # of the card thrown or taken, as are the rest
    is_melded: Figure
    same_rank_live: Figure
    near_live: Figure
    foe_may_meld: Figure
    foe_melds: Figure
    same_rank_picked: Figure
    near_picked: Figure
    same_rank_refused: Figure
    near_refused: Figure


@kernel
def _melds_with(cards: int, card: int) -> bool:
    return has(in_runs(cards | bit(card)) | in_sets(cards | bit(card)), card)


@kernel
def _melding(cards: int, live: int) -> int:
    """Those of the live cards that make a meld with some of these."""
    outs = 0
    for card in members(live):
        outs |= bit(card) * _melds_with(cards, card)
    return outs


@kernel
def _describe_hand(view: View, cards: int, live: int, outs: int, hand: Hand) -> None:
    loose, limit = unmelded(cards), view.knock_limit
    points, dearest = value_of(loose), top_value(loose)
    melding = gain = hopeful = knocks = 0
    for card in members(outs):
        left = unmelded(cards | bit(card))
        if not has(left, card):
            after = value_of(left) - top_value(left)
            melding, gain, hopeful = melding + 1, gain + points - after, hopeful | loose & ~left
            knocks += after <= limit
    for card in members(live & ~outs if points - dearest < limit else 0):
        knocks += points - dearest + VALUE[card] <= limit
    hand.deadwood, hand.over_limit = points / 30, min(points - limit, 10) / 10
    hand.can_knock, hand.is_gin = points <= limit, points == 0
    hand.loose, hand.dearest = count(loose) / 5, dearest / FACE_VALUE
    hand.outs, hand.gain, hand.hopeful = melding / 5, gain / count(live) / 3, value_of(hopeful) / 20
    hand.knock_chance = (knocks / count(live)) ** 0.5


@kernel
def _describe_card(view: View, card: int, live: int, move: Move) -> None:
    picked, refused = view.picked_up[1], view.discarded_by[1] | view.declined[1] & in_pile(view)
    move.value, move.is_melded = VALUE[card] / FACE_VALUE, not has(unmelded(view.hand | bit(card)), card)
    move.same_rank_live, move.near_live = count(live & SAME_RANK[card]) / 3, count(live & NEAR[card]) / 4
    move.foe_may_meld, move.foe_melds = _melds_with(live | picked, card), _melds_with(picked, card)
    move.same_rank_picked, move.near_picked = count(picked & SAME_RANK[card]), count(picked & NEAR[card])
    move.same_rank_refused = count(refused & SAME_RANK[card]) / 2
    move.near_refused = count(refused & NEAR[card]) / 2


@kernel
def _least_deadwood(eleven: int, kept: int) -> int:
    """The best ten of these cards, by deadwood alone, with the card `kept` among them."""
    best, least = 0, 0
    for card in members(eleven if kept == NONE else without(eleven, kept)):
        points = deadwood(without(eleven, card))
        if best == 0 or points < least:
            best, least = without(eleven, card), points
    return best


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    live, is_discarding = unseen(view), view.phase == DISCARDING
    held = view.hand if is_discarding else view.hand | bit(view.upcard)
    outs, best = _melding(held, live), context.best
    shortest = _least_deadwood(held, view.just_taken if is_discarding else view.upcard)
    _describe_hand(view, shortest if is_discarding else view.hand, live, outs, best)
    context.phase[view.phase], context.limit = 1, view.knock_limit / 10
    context.stock, context.near_wall = 2 * view.stock_count / STOCK - 1, 3 / max(view.stock_count, 1)
    context.picked_up[0], context.picked_up[1] = count(view.picked_up[0]) / 2, count(view.picked_up[1]) / 2
    context.foes_discards = value_of(view.discarded_by[1]) / max(count(view.discarded_by[1]), 1) / FACE_VALUE
    context.unseen_value = value_of(live) / count(live) - 6.5

    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        if action >= DISCARD:
            card = action - (KNOCK if action >= KNOCK else DISCARD)
            kind, left = KNOCKS if action >= KNOCK else DISCARDS, without(view.hand, card)
        else:
            card = view.upcard
            kind, left = (TAKES, shortest) if action == TAKE else (LEAVES, view.hand)
        move.kind[kind] = 1
        _describe_hand(view, left, live, outs, move.hand)
        _describe_card(view, card, live, move)
        move.extra_deadwood = 4 * (move.hand.deadwood - best.deadwood)
        move.extra_outs, move.extra_gain = 2 * (move.hand.outs - best.outs), 2 * (move.hand.gain - best.gain)


PRESET = Preset(
    {
        "network": "moves",
        "hidden": (64, 64),
        "move_hidden": (64, 32),
        "greedy": True,
        "clone": "heuristic",
        "entropy": 0.03,
    },
    Features(1, Context, Move, describe),
)
