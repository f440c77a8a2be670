"""How likely a hand is to come by each group of the goal, given the cards that are still unseen."""

from typing import Annotated

import numpy as np

from seatview.core import NONE, Array, Bits, Record, array, kernel, local_array
from seatview.core.bits import bit, count, highest, lowest, members
from seatview.core.cards import CARDS, OF_RANK, RANKS, SUITS
from seatview.games.contract_rummy.groups import (
    ACES,
    COPIES,
    FOUR,
    FOUR_CARDS,
    FOURS,
    JOINS,
    MAX_GROUPS,
    THREE,
    THREES,
    as_sets,
    less,
    of_ranks,
    pairs_and_threes,
    ranks_of,
    starts_by_place,
)
from seatview.games.contract_rummy.view import View, count_unseen

# By unseen copies: the chance of getting one of them in the next few turns.
_COMES = 1 - 0.87 ** np.arange(COPIES * SUITS + 1)
_FRESH_FOUR, _FRESH_THREE = 0.04, 0.12  # the chance of a group that is not begun
_KINGS = int(OF_RANK[-1])


class Supply(Record):
    """The unseen cards."""

    once: Bits
    twice: Bits
    of_card: Annotated[Array, array(np.float64, CARDS)]  # the chance of getting it
    of_rank: Annotated[Array, array(np.float64, RANKS)]


class Prospects(Record):
    """By group of the goal, with the fours first. A group is begun with two cards."""

    names: Annotated[Array, array(np.int64, MAX_GROUPS)]  # a four's start or a three's rank, or NONE
    once: Annotated[Array, array(np.int64, MAX_GROUPS)]  # the cards held for it
    twice: Annotated[Array, array(np.int64, MAX_GROUPS)]
    lacking: Annotated[Array, array(np.int64, MAX_GROUPS)]
    outs: Annotated[Array, array(np.int64, MAX_GROUPS)]  # the cards after which it would lack fewer
    chances: Annotated[Array, array(np.float64, MAX_GROUPS)]  # of this group, or another in its place


@kernel
def beside(cards: int) -> int:
    """The cards that are next to any of these in a suit."""
    above = (cards & ~_KINGS) << 1 | (cards & _KINGS) >> RANKS - 1
    return above | (cards & ~ACES) >> 1 | (cards & ACES) << RANKS - 1


@kernel
def matching(goal: int, cards: int) -> int:
    """The cards that would begin a group of the goal with one of these."""
    return of_ranks(ranks_of(cards)) * (THREES[goal] > 0) | beside(cards) * (FOURS[goal] > 0)


@kernel
def survey_supply(view: View, supply: Supply) -> None:
    unseen = local_array(np.int16, CARDS)
    count_unseen(view, unseen)
    supply.once, supply.twice = as_sets(unseen)
    for card in range(CARDS):
        supply.of_card[card] = _COMES[unseen[card]]
    for rank in range(RANKS):
        supply.of_rank[rank] = _COMES[unseen_copies(supply, OF_RANK[rank])]


@kernel
def unseen_copies(supply: Supply, cards: int) -> int:
    return count(supply.once & cards) + count(supply.twice & cards)


@kernel
def draw_chance(supply: Supply, cards: int) -> float:
    return unseen_copies(supply, cards) / max(unseen_copies(supply, supply.once), 1)


@kernel
def weigh_prospects(goal: int, once: int, twice: int, supply: Supply, prospects: Prospects) -> None:
    """Choose the likeliest groups in turn, and then each again, from the cards that the others leave."""
    fours, groups = FOURS[goal], FOURS[goal] + THREES[goal]
    for group in range(MAX_GROUPS):
        prospects.names[group], prospects.once[group], prospects.twice[group] = NONE, 0, 0
    for turn in range(2 * groups - 1):
        group = turn if turn < groups else turn - groups
        left, doubled, barred = once, twice, 0
        for other in range(groups):
            if other != group and prospects.names[other] != NONE:
                left, doubled = without_group(left, doubled, prospects, other)
                if (other < fours) == (group < fours):
                    barred |= JOINS[prospects.names[other]] if other < fours else bit(prospects.names[other])
        if group < fours:
            _choose_four(left, barred, supply, prospects, group)
        else:
            _choose_three(left, doubled, barred, supply, prospects, group)


@kernel
def without_group(once: int, twice: int, prospects: Prospects, group: int) -> tuple[int, int]:
    once, twice = less(once, twice, prospects.once[group])
    return less(once, twice, prospects.twice[group])


@kernel
def spare_and_fitting(goal: int, once: int, twice: int, prospects: Prospects) -> tuple[int, int, int]:
    """The hand without its groups, and the cards that could be added to those that lack one card or none."""
    fits = 0
    for group in range(FOURS[goal] + THREES[goal]):
        once, twice = without_group(once, twice, prospects, group)
        name = prospects.names[group]
        if name != NONE and prospects.lacking[group] <= 1:
            fits |= beside(FOUR_CARDS[name]) & ~FOUR_CARDS[name] if group < FOURS[goal] else OF_RANK[name]
    return once, twice, fits


@kernel
def _choose_four(cards: int, barred: int, supply: Supply, prospects: Prospects, group: int) -> None:
    a, b, c, d = starts_by_place(cards)
    chosen, likeliest, fails, lacking, outs = NONE, 0.0, 1 - _FRESH_FOUR, FOUR - 1, 0
    for start in members((a & b | c & d | (a | b) & (c | d)) & ~barred):
        missing, chance = FOUR_CARDS[start] & ~cards, 1.0
        for card in members(missing):
            chance *= supply.of_card[card]
        fails *= 1 - chance
        if chance > likeliest:
            chosen, likeliest = start, chance
        if chance and count(missing) <= lacking:
            lacking, outs = count(missing), missing | outs * (count(missing) == lacking)
    prospects.names[group], prospects.once[group] = (
        chosen,
        0 if chosen == NONE else cards & FOUR_CARDS[chosen],
    )
    prospects.lacking[group], prospects.outs[group], prospects.chances[group] = lacking, outs, 1 - fails


@kernel
def _choose_three(
    once: int, twice: int, barred: int, supply: Supply, prospects: Prospects, group: int
) -> None:
    pairs, threes = pairs_and_threes(once, twice)
    if threes & ~barred:
        chosen, fails, lacking, outs = highest(threes & ~barred), 0.0, 0, 0
    else:
        chosen, likeliest, fails = NONE, 0.0, 1 - _FRESH_THREE
        for rank in members(pairs & ~barred):
            fails *= 1 - supply.of_rank[rank]
            if supply.of_rank[rank] > likeliest:
                chosen, likeliest = rank, supply.of_rank[rank]
        lacking, outs = 1 + (chosen == NONE), of_ranks(pairs & ~barred)
    held, doubled = (0, 0) if chosen == NONE else (once & OF_RANK[chosen], twice & OF_RANK[chosen])
    while count(held) + count(doubled) > THREE:
        held, doubled = less(held, doubled, bit(lowest(held & ~doubled or held)))
    prospects.names[group], prospects.once[group], prospects.twice[group] = chosen, held, doubled
    prospects.lacking[group], prospects.outs[group], prospects.chances[group] = lacking, outs, 1 - fails
