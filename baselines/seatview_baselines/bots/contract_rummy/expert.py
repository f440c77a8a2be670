"""The afterstates of contract rummy: a hand that has discarded, bought or passed, or is to draw or lay."""

from functools import partial

from seatview.core import Array, Moves, kernel, local, offer
from seatview.core.bits import bit, count, has, members, without
from seatview.games.contract_rummy.actions import BUY, DISCARD, DRAW, PASS, TAKE
from seatview.games.contract_rummy.groups import FOURS, THREES, as_sets, less
from seatview.games.contract_rummy.rules import BUYING, DRAWING, PLAYING
from seatview.games.contract_rummy.view import View, is_laying
from seatview_baselines.bot import Expert
from seatview_baselines.bots._rummy.afterstates import BY_VALUE, Afterstates
from seatview_baselines.bots._rummy.policy import AfterstatePolicy
from seatview_baselines.bots.contract_rummy.beliefs import guess
from seatview_baselines.bots.contract_rummy.expert_features import (
    Row,
    Survey,
    describe_danger,
    describe_hand,
    survey_table,
)
from seatview_baselines.bots.contract_rummy.heuristic import best_add, has_goal, with_card
from seatview_baselines.bots.contract_rummy.payoffs import payoff
from seatview_baselines.bots.contract_rummy.plans import best_layout
from seatview_baselines.bots.contract_rummy.prospects import (
    Prospects,
    matching,
    weigh_prospects,
    without_group,
)


@kernel
def _sort_out(view: View, survey: Survey, once: int, twice: int) -> tuple[int, int]:
    """The cards of which a copy is in no group, and those of which one is in no complete group."""
    if has(view.down, 0):
        return once, once
    prospects, spare, loose = local(Prospects), (once, twice), (once, twice)
    weigh_prospects(view.goal, once, twice, survey.supply, prospects)
    for group in range(FOURS[view.goal] + THREES[view.goal]):
        spare = without_group(spare[0], spare[1], prospects, group)
        if not prospects.lacking[group]:
            loose = without_group(loose[0], loose[1], prospects, group)
    return spare[0], loose[0] or once


@kernel
def _offer_turns(view: View, survey: Survey, once: int, twice: int, choices: Moves, rows: Array) -> None:
    """Each way to end the turn with this hand. If it includes the top card, each is a reason to take that."""
    is_taking, (spare, loose) = view.phase == DRAWING, _sort_out(view, survey, once, twice)
    if not has(view.down, 0) and has_goal(view, once, twice):
        row = rows[choices.count]
        describe_hand(view, survey, once, twice, row)
        row.lays, row.rough_value = 1, row.rough_value + 0.1
        offer(choices, TAKE if is_taking else best_layout(view, once, twice)[0])
    useless = spare & ~twice & ~matching(view.goal, without(once, view.top)) if is_taking else 0
    if useless and has(useless, view.top) and not view.down:  # until then its low value is no reason
        return
    for card in members(without(loose, view.top) if is_taking else loose):
        row, (left, doubled) = rows[choices.count], less(once, twice, bit(card))
        describe_hand(view, survey, left, doubled, row)
        # A take must improve on the hand in row 0, or the seats could learn to pass cards round for ever.
        if not is_taking or row.rough_value > rows[0].rough_value:
            describe_danger(view, survey, card, row.danger)
            offer(choices, TAKE if is_taking else DISCARD + card)


@kernel
def _by_rule(view: View, once: int, twice: int) -> int:
    """It adds all that it can, takes what it can add, and never puts off going out."""
    if has(view.down, 0):
        if view.phase == PLAYING:
            return best_add(view, once)
        return TAKE if best_add(view, bit(view.top)) else BY_VALUE
    if view.phase == DRAWING:
        once, twice = with_card(once, twice, view.top)
    is_bound = view.phase == PLAYING and is_laying(view, once, twice)
    if is_bound or (view.phase != BUYING and has_goal(view, once, twice)):
        lay, left, doubled = best_layout(view, once, twice)
        if is_bound or count(left) + count(doubled) <= 1:
            return lay if view.phase == PLAYING else TAKE
    return BY_VALUE


@kernel
def describe(view: View, choices: Moves, rows: Array) -> int:
    once, twice = as_sets(view.hand)
    action = _by_rule(view, once, twice)
    if action != BY_VALUE:
        return action
    survey = local(Survey)
    survey_table(view, survey)
    if view.phase == PLAYING:
        _offer_turns(view, survey, once, twice, choices, rows)
        return BY_VALUE

    declining, (more, doubled) = rows[0], with_card(once, twice, view.top)
    describe_hand(view, survey, once, twice, declining)
    describe_danger(view, survey, view.top, declining.danger)
    declining.draws, declining.passes = view.phase == DRAWING, view.phase == BUYING
    offer(choices, DRAW if view.phase == DRAWING else PASS)
    if view.phase == DRAWING:
        _offer_turns(view, survey, more, doubled, choices, rows)
    else:
        describe_hand(view, survey, more, doubled, rows[1])
        rows[1].buys = 1
        offer(choices, BUY)
    declining.rough_value += 0.03
    return BY_VALUE


AFTERSTATES = Afterstates(Row, describe, payoff, guess)

EXPERT = Expert(
    "Values the hand that each move leaves, with a network from self-play. Minds the score.",
    partial(AfterstatePolicy, AFTERSTATES),
)
