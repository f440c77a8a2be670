"""What a hand is collecting for the goal, and the best way to lay a hand that holds it."""

import numpy as np

from seatview.core import Bits, Large, Record, kernel
from seatview.core.bits import bit, count, has, lowest, members, set_of, without
from seatview.core.cards import ACE, CARDS, OF_RANK, RANK, SUIT
from seatview.games.contract_rummy.actions import FOUR_FROM, LAY_THREE, PLAYS_ONCE, SUITINGS
from seatview.games.contract_rummy.groups import (
    AT,
    FOUR,
    FOUR_CARDS,
    FOURS,
    HIGH_ACE,
    JOINS,
    LOW_ACE,
    NO_FOUR,
    THREE,
    THREES,
    VALUE,
    less,
    of_ranks,
    pairs_and_threes,
    starts_by_place,
    whole_fours,
)
from seatview.games.contract_rummy.view import View, after_playing, can_play, open_ends, still_to_lay

# What a group is worth, by the cards held of it. Each further card is harder to come by.
FOUR_WORTH = np.array([0, 0, 2, 6, 11])
PAIR_WORTH, THREE_WORTH = 3, 8
THIRD_CARD = 4  # the least that a group gains by a third or fourth card

_A_CARD_LEFT = 1000  # above any sum of values, so that fewer cards left always come first


def _neighbours(card: int, steps: tuple[int, ...]) -> int:
    places = (LOW_ACE, HIGH_ACE) if RANK[card] == ACE else (RANK[card] + 1,)
    near = [place + step for place in places for step in steps if LOW_ACE <= place + step <= HIGH_ACE]
    return set_of(lowest(int(AT[SUIT[card], place])) for place in near)


# By card, within its suit and with an ace at either end.
NEXT_TO = np.array([_neighbours(card, (-1, 1)) for card in range(CARDS)])
ONE_APART = np.array([_neighbours(card, (-2, 2)) for card in range(CARDS)])
# By card: what a four takes next, after this card has joined it below or above.
THEN_BELOW = np.array([_neighbours(card, (-1,)) * (RANK[card] != ACE) for card in range(CARDS)])
THEN_ABOVE = np.array([_neighbours(card, (1,)) * (RANK[card] != ACE) for card in range(CARDS)])


class Plan(Record):
    worth: Large
    whole: Large  # groups that are complete
    missing: Large  # cards, counting a group with one card as not begun
    needed: Bits  # cards of which every copy is in a group
    in_whole: Bits  # those of them in a complete group


@kernel
def _likely_fours(cards: int, needed: int, barred: int, leave_room: bool) -> int:
    """The starts of the fours that lack least. To leave room for threes, those that lack one more too."""
    if needed <= 0:
        return bit(NO_FOUR)
    a, b, c, d = starts_by_place(cards)
    whole = a & b & c & d & ~barred
    three = (a & b & (c | d) | c & d & (a | b)) & ~barred
    two = (a & b | c & d | (a | b) & (c | d)) & ~barred
    if whole:
        return three if leave_room else whole
    if three:
        return two if leave_room else three
    return (two | bit(NO_FOUR) * leave_room) if two else bit(NO_FOUR)


@kernel
def make_plan(once: int, twice: int, goal: int, plan: Plan) -> None:
    """Choose the groups to collect: the likely fours in every order, and the best ranks of what is left."""
    threes, fours = THREES[goal], FOURS[goal]
    plan.worth = -1
    for a in members(_likely_fours(once, fours, 0, threes > 0)):
        in_a = once & FOUR_CARDS[a]
        once_a, twice_a = less(once, twice, in_a)
        for b in members(_likely_fours(once_a, fours - 1, JOINS[a], False)):
            in_b = once_a & FOUR_CARDS[b]
            once_b, twice_b = less(once_a, twice_a, in_b)
            in_c = once_b & FOUR_CARDS[lowest(_likely_fours(once_b, fours - 2, JOINS[a] | JOINS[b], False))]
            pairs, sets = pairs_and_threes(once_b, twice_b) if threes else (0, 0)
            made = min(count(sets), threes)
            begun = min(count(pairs), threes) - made
            worth = THREE_WORTH * made + PAIR_WORTH * begun
            worth += FOUR_WORTH[count(in_a)] + FOUR_WORTH[count(in_b)] + FOUR_WORTH[count(in_c)]
            if worth <= plan.worth:
                continue
            plan.worth, plan.whole = worth, made
            plan.missing = THREE * (threes - made) - 2 * begun + FOUR * fours
            plan.in_whole = of_ranks(_cheapest(sets, made))
            plan.needed = plan.in_whole | of_ranks(_cheapest(pairs & ~sets, begun))
            plan.needed = once & (plan.needed | ~less(once_b, twice_b, in_c)[0])
            for held in (in_a, in_b, in_c):
                plan.missing -= count(held)
                if count(held) == FOUR:
                    plan.whole += 1
                    plan.in_whole |= held
            plan.in_whole &= plan.needed


@kernel
def _cheapest(ranks: int, wanted: int) -> int:
    """So many of these ranks: the lowest, with aces last."""
    chosen = 0
    for _ in range(wanted):
        chosen |= bit(lowest(without(ranks & ~chosen, ACE) or bit(ACE)))
    return chosen


@kernel
def _after_adding(once: int, twice: int, to_threes: int, below: int, above: int) -> tuple[int, int]:
    """What is left of a hand when it has added all that it can, to the fours first."""
    while once & (below | above):
        card = lowest(once & (below | above))
        once, twice = less(once, twice, bit(card))
        if has(below, card):
            below = without(below, card) | THEN_BELOW[card]
        else:
            above = without(above, card) | THEN_ABOVE[card]
    return once & ~to_threes, twice & ~to_threes


@kernel
def value_of(cards: int) -> int:
    points = 0
    for card in members(cards):
        points += VALUE[card]
    return points


@kernel
def _dearest_three(once: int, twice: int, used_ranks: int, spared: int) -> int:
    """The lay that sheds most points, with as few of the spared cards as may be; 0 if there is none."""
    rank, most = -1, 0
    for other in members(pairs_and_threes(once, twice)[1] & ~used_ranks):
        shed = value_of(once & OF_RANK[other]) + value_of(twice & OF_RANK[other])
        if shed > most:
            rank, most = other, shed
    best, fewest = 0, THREE + 1
    for action in range(LAY_THREE + rank * SUITINGS, LAY_THREE + (rank + 1) * SUITINGS if most else 0):
        if can_play(once, twice, action) and count(PLAYS_ONCE[action] & spared) < fewest:
            best, fewest = action, count(PLAYS_ONCE[action] & spared)
    return best


@kernel
def best_layout(view: View, once: int, twice: int) -> tuple[int, int, int]:
    """The next lay of the way down that leaves least, and the hand left after adding; no lay is 0."""
    threes, fours, used_ranks, barred = still_to_lay(view, once, twice)
    to_threes, table_below, table_above = open_ends(view)
    best, least = (0, once, twice), np.inf
    for a in members(whole_fours(once, fours, barred)):
        once_a, twice_a = less(once, twice, FOUR_CARDS[a])
        for b in members(whole_fours(once_a, fours - 1, barred | JOINS[a])):
            once_b, twice_b = less(once_a, twice_a, FOUR_CARDS[b])
            for c in members(whole_fours(once_b, fours - 2, barred | JOINS[a] | JOINS[b])):
                left, doubled = less(once_b, twice_b, FOUR_CARDS[c])
                below, above, ranks, lay = table_below, table_above, used_ranks, 0
                for start in (a, b, c):
                    if start != NO_FOUR:
                        below |= THEN_BELOW[start]
                        above |= AT[SUIT[start], RANK[start] + FOUR + 1]
                for _ in range(threes):
                    lay = _dearest_three(left, doubled, ranks, below | above)
                    if lay:
                        left, doubled = after_playing(left, doubled, lay)
                        ranks |= bit((lay - LAY_THREE) // SUITINGS)
                if threes and not lay:
                    continue
                left, doubled = _after_adding(left, doubled, to_threes | of_ranks(ranks), below, above)
                cost = _A_CARD_LEFT * (count(left) + count(doubled)) + value_of(left) + value_of(doubled)
                if cost < least:
                    best, least = (FOUR_FROM[a] if fours else lay, left, doubled), cost
    return best
