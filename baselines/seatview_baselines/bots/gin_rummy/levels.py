"""The three levels. Each knocks as soon as it can, with the least deadwood."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, kernel, local_array
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, members, set_of, without
from seatview.core.cards import CARDS, OF_RANK, RANK, SUIT
from seatview.core.options import Real
from seatview.core.rng import Rng
from seatview.core.schema import NONE
from seatview.games.gin_rummy.actions import DISCARD, DRAW, KNOCK, PASS, TAKE
from seatview.games.gin_rummy.melds import RUN_STARTS, VALUE, deadwood, unmelded, value_of
from seatview.games.gin_rummy.rules import DISCARDING, FIRST_UPCARD, may_discard
from seatview.games.gin_rummy.view import View, unseen
from seatview_baselines.bot import NoParams, best_index

MOST_HELD = 11
NO_KNOCK = 0
_NEVER = 1e9  # more than any hand costs


def _in_suit(*steps: int) -> Array:
    """By card: the set of the cards of its suit that lie these steps from it."""
    return np.array(
        [
            set_of(c for c in range(CARDS) if c - card in steps and SUIT[c] == SUIT[card])
            for card in range(CARDS)
        ]
    )


# By card.
SAME_RANK = OF_RANK[RANK] & ~(1 << np.arange(CARDS, dtype=np.int64))
MATCHING = SAME_RANK | _in_suit(-2, -1, 1, 2)  # the cards that can share a meld of three with it
STARTS_OVER = _in_suit(-2, -1, 0) & RUN_STARTS  # where the runs of three that hold it begin


@kernel
def leave_upcard(view: View) -> int:
    return PASS if view.phase == FIRST_UPCARD else DRAW


@kernel
def best_knock(view: View, moves: Moves) -> int:
    best, least = NO_KNOCK, view.knock_limit + 1
    for index in range(moves.count):
        if moves.actions[index] >= KNOCK:
            left = deadwood(without(view.hand, moves.actions[index] - KNOCK))
            if left < least:
                best, least = moves.actions[index], left
    return best


@kernel
def top_value(cards: int) -> int:
    """The highest value among the cards; 0 if there are none."""
    most = 0
    for card in members(cards):
        most = max(most, VALUE[card])
    return most


@kernel
def _left_after_taking(view: View, loose: int) -> int:
    """The deadwood once the dearest of these unmelded cards, the upcard aside, is thrown."""
    return value_of(loose) - top_value(without(loose, view.upcard))


@kernel
def upcard_knocks(view: View) -> bool:
    """Whether the upcard allows a knock, and a better one than the hand has without it."""
    left = _left_after_taking(view, unmelded(view.hand | bit(view.upcard)))
    return left <= view.knock_limit and left < deadwood(view.hand)


@kernel
def upcard_is_sure_gain(view: View) -> bool:
    """Whether the upcard lowers the deadwood, and melds or allows a knock."""
    loose = unmelded(view.hand | bit(view.upcard))
    left = _left_after_taking(view, loose)
    return (left <= view.knock_limit or not has(loose, view.upcard)) and left < deadwood(view.hand)


@kernel
def _throw_best(cards: int, merits: Array, rng: Rng) -> int:
    """Discard the one of these cards with most merit. `merits` lists them lowest card first."""
    place = best_index(merits, count(cards), rng)
    for card in members(cards):
        if place == 0:
            return DISCARD + card
        place -= 1
    return DISCARD


@kernel
def easy(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    loose = unmelded(view.hand)
    if view.phase != DISCARDING:
        matches = loose & MATCHING[view.upcard]
        return TAKE if matches or upcard_is_sure_gain(view) else leave_upcard(view)
    knock = best_knock(view, moves)
    if knock != NO_KNOCK:
        return knock
    spare = may_discard(loose, view.just_taken) or may_discard(view.hand, view.just_taken)
    merits = local_array(np.float64, MOST_HELD)
    for place, card in enumerate(members(spare)):
        merits[place] = -count(loose & MATCHING[card])
    return _throw_best(spare, merits, rng)


@kernel
def medium(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    if view.phase != DISCARDING:
        return TAKE if upcard_is_sure_gain(view) else leave_upcard(view)
    knock = best_knock(view, moves)
    if knock != NO_KNOCK:
        return knock
    spare, merits = may_discard(view.hand, view.just_taken), local_array(np.float64, MOST_HELD)
    for place, card in enumerate(members(spare)):
        merits[place] = -deadwood(without(view.hand, card))
    return _throw_best(spare, merits, rng)


class HardParams(Record):
    hope: Annotated[float, Real(0.7, 0.0, 10.0, "How much each live out lightens a card at the start.")]
    fade: Annotated[float, Real(0.6, 0.0, 10.0, "How fast that hope fades with the turns.")]
    burden: Annotated[float, Real(2.0, 0.0, 100.0, "What an unmelded card costs beyond its value.")]
    margin: Annotated[float, Real(1.0, 0.0, 100.0, "By how much the upcard must beat the average draw.")]
    caution: Annotated[float, Real(4.0, 0.0, 100.0, "The cost of a discard, for each pickup it matches.")]
    danger: Annotated[float, Real(0.5, 0.0, 100.0, "The same for each unseen card that it matches.")]


@kernel
def cost_of(view: View, loose: int, live: int, params: HardParams) -> float:
    """What unmelded cards weigh on a hand. A live out is an unseen card that melds two of them."""
    one_short = (live & loose >> 1 & loose >> 2) | (loose & live >> 1 & loose >> 2)
    one_short |= loose & loose >> 1 & live >> 2
    hope, total = params.hope / (1.0 + params.fade * view.turns), 0.0
    for card in members(loose):
        outs = count(one_short & STARTS_OVER[card])
        if loose & SAME_RANK[card]:
            outs += count(live & SAME_RANK[card])
        total += (VALUE[card] + params.burden) / (1.0 + hope * outs)
    return total


@kernel
def discard_cost(view: View, loose: int, live: int, card: int, params: HardParams) -> float:
    """The cost of the unmelded cards that a discard leaves, and of what it may do for the opponent."""
    risk = params.caution * count(view.picked_up[1] & MATCHING[card])
    risk += params.danger * count(live & MATCHING[card])
    return cost_of(view, without(loose, card), live, params) + risk


@kernel
def best_discard(view: View, hand: int, taken: int, live: int, params: HardParams) -> tuple[int, float]:
    """The card to throw from eleven, and the cost of doing so."""
    loose = unmelded(hand)
    best, least = NONE, _NEVER
    for card in members(may_discard(loose, taken) or may_discard(hand, taken)):
        left = loose if has(loose, card) else unmelded(without(hand, card))
        cost = discard_cost(view, left, live, card, params)
        if cost < least:
            best, least = card, cost
    return best, least


@kernel
def upcard_gain(view: View, params: HardParams) -> float:
    """How much lower the upcard leaves the hand's cost than an unseen card does on average."""
    live, total = unseen(view), 0.0
    for card in members(live):
        total += best_discard(view, view.hand | bit(card), NONE, without(live, card), params)[1]
    return (
        total / count(live) - best_discard(view, view.hand | bit(view.upcard), view.upcard, live, params)[1]
    )


@kernel
def _end_turn(view: View, moves: Moves, params: HardParams) -> int:
    knock = best_knock(view, moves)
    return knock or DISCARD + best_discard(view, view.hand, view.just_taken, unseen(view), params)[0]


@kernel
def hard(view: View, moves: Moves, params: HardParams, rng: Rng) -> int:
    if view.phase == DISCARDING:
        return _end_turn(view, moves, params)
    return TAKE if upcard_knocks(view) or upcard_gain(view, params) > params.margin else leave_upcard(view)


@kernel
def hasty(view: View, moves: Moves, params: HardParams, rng: Rng) -> int:
    """`hard` without its average over the unseen cards, which takes most of its time."""
    if view.phase == DISCARDING:
        return _end_turn(view, moves, params)
    return TAKE if upcard_is_sure_gain(view) else leave_upcard(view)
