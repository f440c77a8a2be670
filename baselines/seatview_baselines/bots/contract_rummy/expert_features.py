"""The figures by which the expert's network knows an afterstate of contract rummy."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Record, clear, copy, kernel, local
from seatview.core.bits import count, has, members, without
from seatview.core.cards import OF_RANK, RANK
from seatview.games.contract_rummy.groups import (
    FOURS,
    MAX_GROUPS,
    ROUNDS,
    THREES,
    VALUE,
    as_sets,
    holds_goal,
    pairs_and_threes,
)
from seatview.games.contract_rummy.rules import BUYING, PACK
from seatview.games.contract_rummy.view import View, open_ends
from seatview_baselines.bots.contract_rummy.payoffs import (
    match_chance,
    plays_for_the_deal,
    plays_for_the_match,
)
from seatview_baselines.bots.contract_rummy.plans import NEXT_TO, ONE_APART, best_layout, value_of
from seatview_baselines.bots.contract_rummy.prospects import (
    Prospects,
    Supply,
    beside,
    draw_chance,
    matching,
    spare_and_fitting,
    survey_supply,
    unseen_copies,
    weigh_prospects,
)
from seatview_baselines.networks.features import Figure, figures

_COUNTS = 5  # of cards lacking, or left over, that are told apart
_MOST_BUYS, _MOST_TURNS = 4, 30  # more are played as so many


class Rival(Record):
    is_down: Figure
    nearly_out: Figure
    cards: Figure
    pickups: Figure
    known_goers: Figure
    known_points: Figure
    match_chance: Figure


class Table(Record):
    """What all afterstates of a decision share."""

    goal: Annotated[Array, figures(ROUNDS)]
    seats: Figure
    buy_ahead: Figure
    for_the_deal: Figure
    for_the_match: Figure
    match_chance: Figure
    at_stake: Figure
    lead: Figure
    turns: Figure
    early: Figure
    stock: Figure
    refills: Figure
    wait: Figure  # of a buyer, for its turn
    is_down: Figure
    rivals_down: Figure
    nearest_out: Figure
    goer_chance: Figure  # of a draw
    next_seat: Rival
    previous_seat: Rival


class Progress(Record):
    """Toward the goal. The groups of each kind are in order, the likeliest first."""

    fours: Annotated[Array, figures(MAX_GROUPS)]  # the logarithm of the chance
    threes: Annotated[Array, figures(MAX_GROUPS)]
    hardest: Figure
    chance: Figure
    lacking: Annotated[Array, figures(_COUNTS)]
    all_lacking: Figure
    outs: Figure
    last_outs: Figure  # which complete the goal
    fresh_outs: Figure  # which pair with a spare card


class Leftovers(Record):
    """A stuck card is of no use for the goal, and could not be added to a group that is laid or planned."""

    goers: Figure
    stuck: Annotated[Array, figures(_COUNTS)]
    all_stuck: Figure
    points: Figure
    dearest: Figure
    goer_chance: Figure  # of a draw, with the planned groups
    bridges: Figure  # unseen cards that would carry a four to a stuck card
    wanted: Figure  # stuck cards that match the pickups of a seat that is not down
    in_play: Figure  # unseen cards that match stuck ones, and so may come to be laid
    pairs: Figure


class Danger(Record):
    """Of a card that the others may get."""

    value: Figure
    is_goer: Figure
    feeds: Figure  # by how near the next seat is to going out
    same_rank: Annotated[Array, figures(2)]  # pickups: of the next seat, and of those that may buy
    near: Annotated[Array, figures(2)]
    same_rank_unseen: Figure
    near_unseen: Figure


class Row(Record):
    rough_value: Figure
    table: Table
    draws: Figure
    buys: Figure
    passes: Figure
    lays: Figure
    buys_left: Figure
    cards: Figure
    points: Figure
    cushion: Figure  # the lead in the last round of a match, if the hand were counted now
    progress: Progress
    leftovers: Leftovers
    danger: Danger


class Survey(Record):
    """What is worked out once for a decision."""

    supply: Supply
    ends: Bits  # the cards that fit a four on the table
    goers: Bits  # those, and the cards that fit a three
    next_pickups: Bits  # of a seat that is not down
    buyers_pickups: Bits
    wanted: Bits  # the cards that match any such pickup
    table: Table


@kernel
def _describe_rival(view: View, seat: int, goers: int, rival: Rival) -> None:
    once, twice = as_sets(view.known[seat])
    rival.is_down, rival.cards = has(view.down, seat), view.hand_counts[seat] / 12
    rival.nearly_out = rival.is_down / max(view.hand_counts[seat] - count(once & goers), 1)
    rival.pickups, rival.known_goers = (count(once) + count(twice)) / 4, count(once & goers) / 2
    rival.known_points = (value_of(once) + value_of(twice)) / 40
    rival.match_chance = match_chance(view, seat, False) if plays_for_the_match(view) else 0.0


@kernel
def survey_table(view: View, survey: Survey) -> None:
    """Fill a blank record. Taking the top card changes nothing in it."""
    seats, table = view.rules.seats, survey.table
    survey_supply(view, survey.supply)
    if view.down:
        to_threes, below, above = open_ends(view)
        survey.ends, survey.goers = below | above, to_threes | below | above
    best_rival = view.scores[1]
    for seat in range(1, seats):
        best_rival = max(best_rival, view.scores[seat])
        if has(view.down, seat):
            table.nearest_out = max(table.nearest_out, 1 / view.hand_counts[seat])
            continue
        pickups = as_sets(view.known[seat])[0]
        survey.wanted |= matching(view.goal, pickups)
        if seat == 1:
            survey.next_pickups = pickups
        elif view.buys[seat] < view.rules.buys:
            survey.buyers_pickups |= pickups
    _describe_rival(view, 1, survey.goers, table.next_seat)
    _describe_rival(view, seats - 1, survey.goers, table.previous_seat)

    table.goal[view.goal], table.seats, table.buy_ahead = 1, (seats - 3) / 2, view.rules.buy_ahead != 0
    table.for_the_deal, table.for_the_match = plays_for_the_deal(view), plays_for_the_match(view)
    if plays_for_the_match(view):
        table.match_chance = match_chance(view, 0, False)
        table.lead = np.tanh((view.scores[0] - best_rival) / 150)
        table.at_stake = 4 * table.match_chance * (1 - table.match_chance)
    table.turns, table.early = min(view.turns / seats, _MOST_TURNS) / 10, seats / (seats + view.turns / 2)
    table.stock, table.refills = view.stock_count / PACK, view.refills
    table.wait = (seats - view.on_turn) / 2 if view.phase == BUYING else 0.0
    table.is_down, table.rivals_down = has(view.down, 0), count(without(view.down, 0)) / 2
    table.goer_chance = 3 * draw_chance(survey.supply, survey.goers)


@kernel
def _insert(ordered: Array, length: int, value: float) -> None:
    while length and ordered[length - 1] < value:
        ordered[length], length = ordered[length - 1], length - 1
    ordered[length] = value


@kernel
def _describe_progress(goal: int, once: int, twice: int, supply: Supply, row: Row) -> tuple[int, int, int]:
    """Return what `spare_and_fitting` does."""
    prospects, progress, fours = local(Prospects), row.progress, FOURS[goal]
    weigh_prospects(goal, once, twice, supply, prospects)
    is_ready = holds_goal(once, twice, THREES[goal], fours, 0, 0)  # which the prospects may have missed
    log_chance, lacking, outs = 0.0, 0, 0
    spare, doubled, fits = spare_and_fitting(goal, once, twice, prospects)
    for group in range(0 if is_ready else fours + THREES[goal]):
        lacking, outs = lacking + prospects.lacking[group], outs | prospects.outs[group]
        logarithm = np.log(prospects.chances[group]) / 2
        log_chance, progress.hardest = log_chance + logarithm, min(progress.hardest, logarithm)
        if group < fours:
            _insert(progress.fours, group, logarithm)
        else:
            _insert(progress.threes, group - fours, logarithm)
    row.rough_value, progress.chance = log_chance / 8, np.exp(log_chance)
    progress.lacking[min(lacking, _COUNTS - 1)], progress.all_lacking = 1, lacking / 4
    progress.outs = unseen_copies(supply, outs) / 12
    progress.last_outs = progress.outs * (lacking == 1)
    progress.fresh_outs = unseen_copies(supply, matching(goal, spare)) / 25 * (lacking > 0)
    return spare, doubled, fits


@kernel
def _describe_stuck(goal: int, survey: Survey, once: int, twice: int, fits: int, left: Leftovers) -> None:
    supply, stuck = survey.supply, count(once) + count(twice)
    left.stuck[min(stuck, _COUNTS - 1)], left.all_stuck = 1, stuck / 5
    left.points = (value_of(once) + value_of(twice)) / 40
    for card in members(once):
        left.dearest = max(left.dearest, VALUE[card] / 10)
    left.goer_chance = 3 * draw_chance(supply, survey.goers | fits)
    left.wanted = count(once & survey.wanted) / 2
    left.in_play = unseen_copies(supply, matching(goal, once)) / (6 * stuck + 1)
    if THREES[goal]:
        left.pairs += count(pairs_and_threes(once, twice)[0]) / 2
    if FOURS[goal]:
        left.pairs += count(once & beside(once)) / 4
        left.bridges = unseen_copies(supply, (survey.ends | fits) & beside(once)) / 3


@kernel
def describe_hand(view: View, survey: Survey, once: int, twice: int, row: Row) -> None:
    """Fill all of a row but the kind of move and its danger."""
    clear(row)
    copy(row.table, survey.table)
    points, spare, doubled, fits = value_of(once) + value_of(twice), once, twice, 0
    row.cards, row.points = (count(once) + count(twice)) / 12, points / 100
    if not has(view.down, 0):
        row.buys_left = min(view.rules.buys - view.buys[0], _MOST_BUYS) / 3
        spare, doubled, fits = _describe_progress(view.goal, once, twice, survey.supply, row)
    if row.progress.lacking[0]:
        _, stuck, stuck_twice = best_layout(view, once, twice)
    else:
        stuck, stuck_twice = spare & ~(fits | survey.goers), doubled & ~(fits | survey.goers)
    row.leftovers.goers = (count(spare) + count(doubled) - count(stuck) - count(stuck_twice)) / 3
    _describe_stuck(view.goal, survey, stuck, stuck_twice, fits, row.leftovers)
    row.rough_value -= (row.leftovers.all_stuck + row.leftovers.points) / 20
    if view.goal == ROUNDS - 1 and row.table.for_the_match:
        row.cushion = np.tanh(3 * row.table.lead - points / 50)


@kernel
def describe_danger(view: View, survey: Survey, card: int, danger: Danger) -> None:
    danger.value, danger.is_goer = VALUE[card] / 10, has(survey.goers, card)
    danger.feeds = danger.is_goer * survey.table.next_seat.nearly_out
    same_rank = OF_RANK[RANK[card]] if THREES[view.goal] else 0
    adjacent, gapped = (NEXT_TO[card], ONE_APART[card]) if FOURS[view.goal] else (0, 0)
    for index, pickups in enumerate((survey.next_pickups, survey.buyers_pickups)):
        danger.same_rank[index] = min(count(pickups & same_rank), 2)
        if not has(pickups, card):
            danger.near[index] = count(pickups & adjacent) + count(pickups & gapped) / 2
    supply = survey.supply
    danger.same_rank_unseen = unseen_copies(supply, same_rank) / 6
    danger.near_unseen = unseen_copies(supply, adjacent) / 5 + unseen_copies(supply, gapped) / 10
