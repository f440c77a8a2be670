"""The afterstates of gin rummy: ten cards after a discard or a knock, or before a draw from the stock."""

from functools import partial
from typing import Annotated

import numpy as np

from seatview.core import Array, Moves, Record, clear, copy, kernel, local, offer
from seatview.core.bits import bit, count, has, members, set_of, without
from seatview.core.schema import NONE
from seatview.games.gin_rummy.actions import DISCARD, KNOCK, TAKE
from seatview.games.gin_rummy.melds import (
    FACE_VALUE,
    VALUE,
    deadwood,
    unmelded,
    value_of,
)
from seatview.games.gin_rummy.rules import DISCARDING, FIRST_UPCARD, MAX_DEADWOOD, STOCK, WALL, may_discard
from seatview.games.gin_rummy.view import View, in_pile
from seatview_baselines.bot import Expert
from seatview_baselines.bots._rummy.afterstates import BY_VALUE, Afterstates
from seatview_baselines.bots._rummy.policy import AfterstatePolicy
from seatview_baselines.bots.gin_rummy.beliefs import WAYS, Beliefs, completes, guess, melding, read_opponent
from seatview_baselines.bots.gin_rummy.features import NEAR
from seatview_baselines.bots.gin_rummy.levels import MATCHING, SAME_RANK, leave_upcard, top_value
from seatview_baselines.bots.gin_rummy.payoffs import FAR, payoff, plays_for_the_deal, to_go
from seatview_baselines.networks.features import Figure, figures

MOST_BONUS = 60  # a larger one is played as this
_BREAKS_MELD = 14  # the most deadwood, over the least, that a discard from a meld may leave
_LOOSE_COUNTS = 8  # are told apart
_LOW, _HIGH = 4, 8  # values
_LOW_CARDS = set_of(np.flatnonzero(VALUE <= _LOW))
_FADING = 0.75 ** np.arange(STOCK + 1)  # by a discard's depth in the pile


class Table(Record):
    """What all afterstates of a decision share."""

    for_the_deal: Figure
    to_go: Annotated[Array, figures(2)]  # in a match, by seat, as are the next two
    within_a_gin: Annotated[Array, figures(2)]
    within_a_knock: Annotated[Array, figures(2)]
    limit: Figure
    gin_bonus: Figure
    undercut_bonus: Figure
    stock: Figure
    near_wall: Figure
    is_last_turn: Figure
    early: Figure
    pickups: Figure  # the opponent's, as are the next six
    any_pickup: Figure
    last_discard: Figure
    recent_discards: Figure
    cheapest_discard: Figure
    low_discards: Figure
    hidden_value: Figure
    low_live: Figure


class Outlook(Record):
    """What the next draw may bring. An out is an unseen card that would lower the deadwood by melding."""

    drop: Figure  # in deadwood, on average
    drop_by_outs: Figure
    outs: Figure
    out_chance: Figure
    high_outs: Figure  # which the opponent is likely to throw
    betrayed_outs: Figure  # which match a pickup, so that it is not
    new_meld_chance: Figure
    knock_chance: Figure
    low_chance: Figure
    near_gin_chance: Figure
    gin_chance: Figure
    gin_outs: Figure
    hopeless: Figure  # loose cards that no out melds
    hopeless_value: Figure
    dearest_hopeless: Figure
    prospects: Figure  # unseen cards that match those
    burden: Annotated[Array, figures(2)]  # the loose cards, lightened by their outs: by value, and by number


class Danger(Record):
    """Of the card that the opponent may take."""

    value: Figure
    makes_set: Figure
    makes_run: Figure
    extends: Figure
    costs: Figure  # all three, by its value
    same_rank_held: Figure
    near_held: Figure
    same_rank_refused: Figure
    near_refused: Figure


class Row(Record):
    rough_value: Figure
    table: Table
    knocks: Figure
    draws: Figure
    passes: Figure
    deadwood: Figure
    low_deadwood: Figure
    knocked_with: Figure
    can_knock: Figure
    over_limit: Figure
    loose: Annotated[Array, figures(_LOOSE_COUNTS)]
    dearest: Figure
    lays_off: Figure  # the deadwood that the opponent's melds are likely to take
    exposed: Figure  # the opponent's that these melds are
    shown: Figure
    outlook: Outlook
    danger: Danger


@kernel
def _shown(view: View, hand: int) -> int:
    """The cards of an afterstate's hand that came from the pile."""
    return hand & (view.picked_up[0] | ~view.hand)


@kernel
def _describe_table(view: View, beliefs: Beliefs, table: Table) -> None:
    table.for_the_deal, table.limit = plays_for_the_deal(view), view.knock_limit / 10
    for seat in range(2):
        lacking = to_go(view, seat)
        table.to_go[seat] = lacking / FAR
        table.within_a_gin[seat] = min(max(55 - lacking, 0) / 30, 1.0)
        table.within_a_knock[seat] = max(25 - lacking, 0) / 25
    table.gin_bonus = min(view.rules.gin_bonus, MOST_BONUS) / 25
    table.undercut_bonus = min(view.rules.undercut_bonus, MOST_BONUS) / 25
    table.stock, table.near_wall = view.stock_count / STOCK, 3 / (view.stock_count + 1)
    table.is_last_turn, table.early = view.stock_count == WALL, 4 / (4 + view.turns)
    table.pickups, table.any_pickup = count(view.picked_up[1]) / 2, view.picked_up[1] != 0

    height, cheapest = count(in_pile(view)) + (view.just_taken != NONE), FACE_VALUE
    recent, mass, table.last_discard = 0.1 * FACE_VALUE, 0.1, 1
    for card in members(beliefs.thrown):
        cheapest, place = min(cheapest, VALUE[card]), height if card == view.just_taken else view.pile[card]
        if place:
            weight = _FADING[min(height - place, STOCK)]
            recent, mass = recent + weight * VALUE[card], mass + weight
        if place == height:
            table.last_discard = VALUE[card] / FACE_VALUE
    table.recent_discards, table.cheapest_discard = recent / mass / FACE_VALUE, cheapest / FACE_VALUE
    table.low_discards = count(beliefs.thrown & _LOW_CARDS) / 2
    table.low_live = count(beliefs.live & _LOW_CARDS) / 8
    for card in members(beliefs.live):
        table.hidden_value += beliefs.held[card] * VALUE[card] / 40


@kernel
def _describe_outlook(view: View, beliefs: Beliefs, hand: int, loose: int, outlook: Outlook) -> None:
    points, dearest, candidates = value_of(loose), top_value(loose), melding(hand)
    outs = hopeful = 0
    drop = knocks = low = 0.0
    for card in members(beliefs.live):
        chance, after = beliefs.drawn[card], points - max(dearest - VALUE[card], 0)
        if has(candidates, card):
            left = unmelded(hand | bit(card))
            melded = value_of(left) - top_value(left)
            if melded < after:
                after, outs, hopeful = melded, outs | bit(card), hopeful | loose & ~left
                outlook.drop_by_outs += chance * (points - after) / 3
                outlook.out_chance += 5 * chance
                outlook.high_outs += (VALUE[card] >= _HIGH) / 3
                outlook.betrayed_outs += _shown(view, hand) & MATCHING[card] != 0
                outlook.new_meld_chance += 5 * chance * (count(left) < count(loose))
                outlook.near_gin_chance += 5 * chance * (count(left) <= 2)
                outlook.gin_chance += 10 * chance * (after == 0)
                outlook.gin_outs += (after == 0) / 3
        drop += chance * (points - after)
        knocks += chance * (after <= view.knock_limit)
        low += chance * (after <= _LOW)
    outlook.drop, outlook.knock_chance, outlook.low_chance = drop / 5, knocks**0.5, low**0.5
    hopeless = loose & ~hopeful
    outlook.outs, outlook.hopeless = count(outs) / 5, count(hopeless) / 4
    outlook.hopeless_value, outlook.dearest_hopeless = value_of(hopeless) / 20, top_value(hopeless) / 10
    for card in members(loose):
        own_outs = count(outs & MATCHING[card] & melding(loose) & ~melding(without(loose, card)))
        outlook.burden[0] += VALUE[card] / (1 + own_outs) / 20
        outlook.burden[1] += 1 / (1 + own_outs) / 4
        if has(hopeless, card):
            outlook.prospects += count(beliefs.live & MATCHING[card]) / 15


@kernel
def _describe_danger(beliefs: Beliefs, card: int, danger: Danger) -> None:
    danger.makes_set, danger.makes_run = completes(beliefs, card, 0), completes(beliefs, card, WAYS)
    danger.value, danger.extends = VALUE[card] / FACE_VALUE, beliefs.extends[card]
    danger.costs = danger.value * (danger.makes_set + danger.makes_run + danger.extends)
    for other in members(SAME_RANK[card]):
        danger.same_rank_held += beliefs.held[other]
    for other in members(NEAR[card]):
        danger.near_held += beliefs.held[other]
    danger.same_rank_refused = count(beliefs.refused & SAME_RANK[card]) / 2
    danger.near_refused = count(beliefs.refused & NEAR[card]) / 2


@kernel
def _describe_hand(view: View, beliefs: Beliefs, table: Table, hand: int, knocks: bool, row: Row) -> None:
    loose = unmelded(hand)
    points = value_of(loose)
    clear(row)
    copy(row.table, table)
    row.rough_value, row.deadwood, row.low_deadwood = -points / 100, points / 30, min(points, 12) / 10
    row.can_knock, row.over_limit = points <= view.knock_limit, min(points - view.knock_limit, 10) / 10
    for card in members(melding(hand & ~loose) & beliefs.live):
        row.exposed += beliefs.held[card] * VALUE[card] / 10
    if knocks:
        row.rough_value, row.knocks, row.knocked_with = row.rough_value + 0.3, 1, points / 5
        return
    row.loose[min(count(loose), _LOOSE_COUNTS - 1)], row.dearest = 1, top_value(loose) / FACE_VALUE
    row.shown = count(_shown(view, hand)) / 2
    for card in members(loose):
        row.lays_off += beliefs.extends[card] * VALUE[card] / 10
    _describe_outlook(view, beliefs, hand, loose, row.outlook)


@kernel
def describe(view: View, choices: Moves, rows: Array) -> int:
    """A take is valued by each way to end the turn after it. Gin is never passed over."""
    is_discarding = view.phase == DISCARDING
    eleven = view.hand if is_discarding else view.hand | bit(view.upcard)
    spare = may_discard(eleven, view.just_taken if is_discarding else view.upcard)
    least, shortest = MAX_DEADWOOD + 1, NONE
    for card in members(spare):
        points = deadwood(without(eleven, card))
        if points < least:
            least, shortest = points, card
    if least == 0:
        return KNOCK + shortest if is_discarding else TAKE

    beliefs, table, loose = local(Beliefs), local(Table), unmelded(eleven)
    read_opponent(view, beliefs)
    _describe_table(view, beliefs, table)
    if least <= view.knock_limit:
        _describe_hand(view, beliefs, table, without(eleven, shortest), True, rows[choices.count])
        offer(choices, KNOCK + shortest if is_discarding else TAKE)
    # A take must lower the deadwood, or two seats could learn to pass cards to and fro for ever.
    most = MAX_DEADWOOD if is_discarding else deadwood(view.hand) - 1
    for card in members(spare if least <= most else 0):
        points = deadwood(without(eleven, card))
        if points <= most and (has(loose, card) or points <= least + _BREAKS_MELD):
            _describe_hand(view, beliefs, table, without(eleven, card), False, rows[choices.count])
            _describe_danger(beliefs, card, rows[choices.count].danger)
            offer(choices, DISCARD + card if is_discarding else TAKE)
    if not is_discarding:
        row = rows[choices.count]
        _describe_hand(view, beliefs, table, view.hand, False, row)
        row.rough_value += row.outlook.drop / 20
        row.draws, row.passes = view.phase != FIRST_UPCARD, view.phase == FIRST_UPCARD
        if row.passes and view.first == 0:
            _describe_danger(beliefs, view.upcard, row.danger)
        offer(choices, leave_upcard(view))
    return BY_VALUE


AFTERSTATES = Afterstates(Row, describe, payoff, guess)

EXPERT = Expert(
    "Values the hand that each move leaves, with a network from self-play. Minds the score.",
    partial(AfterstatePolicy, AFTERSTATES),
)
