"""A deterministic bot for contract rummy. Each of its options is one decision, for experiments."""

from typing import Annotated

from seatview.core import Bits, Record, kernel, local
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, members, without
from seatview.core.cards import CARDS, OF_RANK, RANK
from seatview.core.options import OneOf, Switch
from seatview.core.rng import Rng
from seatview.games.contract_rummy.actions import ABOVE, ADD_TO_THREE, BELOW, BUY, DISCARD, DRAW, PASS, TAKE
from seatview.games.contract_rummy.groups import FOURS, THREES, VALUE, as_sets, holds_goal
from seatview.games.contract_rummy.rules import BUYING, DRAWING
from seatview.games.contract_rummy.view import View, is_laying, open_ends
from seatview_baselines.bots.contract_rummy.plans import (
    NEXT_TO,
    ONE_APART,
    THEN_ABOVE,
    THEN_BELOW,
    THIRD_CARD,
    Plan,
    best_layout,
    make_plan,
)

FOR_THE_GOAL, FOR_A_GROUP, NEVER = range(3)
WEAK, STRONG, NO_EVIDENCE = range(3)

FREE_BUYS = 2
EARLY_TURNS = 4  # of each seat
FEW_LEFT = 2  # cards, after the discard

# Reasons to keep a card, against the points that it counts.
SAME_RANK, ADJACENT, GAPPED = 8.0, 8.0, 5.0
IN_PLAN, IN_WHOLE_GROUP = 30.0, 60.0
GOER = 40.0
MATCHES_PICKUP = 3.0
REFUSED = 1000.0
HURRY = 0.125  # what is left of a card's use once another seat is down


class Params(Record):
    third_buy: Annotated[int, OneOf(("goal", "group", "never"), "What a third buy must complete.")]
    delay_to_buy: Annotated[bool, Switch(False, "Stay off the table while it has buys to make.")]
    pickup_evidence: Annotated[
        int, OneOf(("weak", "strong", "none"), "How firmly it keeps cards that match another seat's pickups.")
    ]


class Outlook(Record):
    """What bears on every discard from one hand."""

    once: Bits
    twice: Bits
    spare: Bits  # the cards to choose among
    goers: Bits
    matching: Bits
    plan: Plan


@kernel
def choose(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    once, twice = as_sets(view.hand)
    if view.phase == DRAWING:
        return TAKE if wants_top(view, once, twice, params) else DRAW
    if view.phase == BUYING:
        return BUY if _buys(view, once, twice, params) else PASS
    if has(view.down, 0):
        action = best_add(view, once)
        if action:
            return action
    elif is_laying(view, once, twice) or has_goal(view, once, twice):
        lay, left, doubled = best_layout(view, once, twice)
        if is_laying(view, once, twice) or not _holds_back(view, count(left) + count(doubled) - 1, params):
            return lay
    return DISCARD + _best_discard(view, once, twice, params)


@kernel
def has_goal(view: View, once: int, twice: int) -> bool:
    return holds_goal(once, twice, THREES[view.goal], FOURS[view.goal], 0, 0)


@kernel
def with_card(once: int, twice: int, card: int) -> tuple[int, int]:
    return once | bit(card), twice | once & bit(card)


@kernel
def wants_top(view: View, once: int, twice: int, params: Params) -> bool:
    if has(view.down, 0):
        to_threes, below, above = open_ends(view)
        return has(to_threes | below | above, view.top)
    more, doubled = with_card(once, twice, view.top)
    if has_goal(view, once, twice):
        _, left, left_twice = best_layout(view, once, twice)
        _, then, then_twice = best_layout(view, more, doubled)
        return count(then) + count(then_twice) <= count(left) + count(left_twice) and not has(then, view.top)
    if has_goal(view, more, doubled):
        return True
    return (
        gains(view, once, twice)[0] >= THIRD_CARD and _best_discard(view, more, doubled, params) != view.top
    )


@kernel
def gains(view: View, once: int, twice: int) -> tuple[int, int]:
    """What the top card would add to the hand's plan: in worth, and in complete groups."""
    before, after = local(Plan), local(Plan)
    make_plan(once, twice, view.goal, before)
    once, twice = with_card(once, twice, view.top)
    make_plan(once, twice, view.goal, after)
    return after.worth - before.worth, after.whole - before.whole


@kernel
def _buys(view: View, once: int, twice: int, params: Params) -> bool:
    if view.buys[0] < FREE_BUYS:
        return wants_top(view, once, twice, params)
    if view.buys[0] > FREE_BUYS or params.third_buy == NEVER or has_goal(view, once, twice):
        return False
    more, doubled = with_card(once, twice, view.top)
    return has_goal(view, more, doubled) or (
        params.third_buy == FOR_A_GROUP and gains(view, once, twice)[1] > 0
    )


@kernel
def _holds_back(view: View, left: int, params: Params) -> bool:
    """Whether to keep a complete goal in hand, if going down and discarding would leave so many cards."""
    if left <= 0:
        return False
    if params.delay_to_buy and view.buys[0] < min(FREE_BUYS, view.rules.buys):
        return True
    if view.down or left > FEW_LEFT or view.turns >= EARLY_TURNS * view.rules.seats:
        return False
    once = twice = 0  # the hand after its last discard
    for card in range(CARDS):
        once |= int(view.hand[card] - view.gained[card] > 0) << card
        twice |= int(view.hand[card] - view.gained[card] > 1) << card
    return not has_goal(view, once, twice)


@kernel
def best_add(view: View, once: int) -> int:
    """An add that makes way for another card if there is one, and to a three last; 0 if nothing fits."""
    to_threes, below, above = open_ends(view)
    action = 0
    for card in members(once & to_threes):
        action = ADD_TO_THREE + card
    for card in members(once & below):
        action = BELOW[card]
        if once & THEN_BELOW[card]:
            return action
    for card in members(once & above):
        action = ABOVE[card]
        if once & THEN_ABOVE[card]:
            return action
    return action


@kernel
def survey(view: View, once: int, twice: int, params: Params, outlook: Outlook) -> None:
    outlook.once, outlook.twice, outlook.spare = once, twice, once
    if view.down:
        to_threes, below, above = open_ends(view)
        outlook.goers = to_threes | below | above
    for seat in range(1, view.rules.seats if params.pickup_evidence != NO_EVIDENCE else 0):
        if not has(view.down, seat):  # a seat that is down collects nothing more
            for card in members(as_sets(view.known[seat])[0]):
                outlook.matching |= OF_RANK[RANK[card]] if THREES[view.goal] else 0
                outlook.matching |= NEXT_TO[card] | ONE_APART[card] if FOURS[view.goal] else 0
    if has(view.down, 0):
        return
    make_plan(once, twice, view.goal, outlook.plan)
    if has_goal(view, once, twice):
        outlook.spare = best_layout(view, once, twice)[1] or once


@kernel
def use_for_goal(goal: int, once: int, twice: int, plan: Plan, card: int) -> float:
    use = IN_PLAN * has(plan.needed, card)
    if THREES[goal]:
        use += SAME_RANK * min(count(once & OF_RANK[RANK[card]]) + count(twice & OF_RANK[RANK[card]]) - 1, 2)
    if FOURS[goal] and not has(twice, card):  # a second copy adds nothing to a four
        use += ADJACENT * count(once & NEXT_TO[card]) + GAPPED * count(once & ONE_APART[card])
    return use


@kernel
def discard_score(view: View, outlook: Outlook, card: int, params: Params) -> float:
    """The higher, the sooner the card goes."""
    score = VALUE[card] - GOER * has(outlook.goers, card)
    if has(outlook.matching, card):
        score -= REFUSED if params.pickup_evidence == STRONG else MATCHES_PICKUP
    if has(view.down, 0):
        return score
    plan = outlook.plan
    use = use_for_goal(view.goal, outlook.once, outlook.twice, plan, card)
    # Time is short once another seat is down, but one card short of the goal is no time to give up.
    if without(view.down, 0) and not (plan.missing <= 1 and has(plan.needed, card)):
        use *= HURRY
    return score - use - IN_WHOLE_GROUP * has(plan.in_whole, card)


@kernel
def _best_discard(view: View, once: int, twice: int, params: Params) -> int:
    outlook = local(Outlook)
    survey(view, once, twice, params, outlook)
    best, highest = -1, 0.0
    for card in members(outlook.spare):
        score = discard_score(view, outlook, card, params)
        if best < 0 or score > highest:
            best, highest = card, score
    return best
