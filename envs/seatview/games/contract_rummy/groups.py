"""Goals, threes and fours, and the solver that says whether a hand holds a goal.

With two packs a hand is two sets of cards: those held at least `once`, and those held `twice`. A four is
known by its start, its lowest card. A place in a suit runs from 1, the low ace, to 14, the high ace.
"""

import numpy as np

from seatview.core import Array, kernel
from seatview.core.bits import bit, count, first_few, members, set_of
from seatview.core.cards import ACE, CARDS, OF_RANK, RANK, RANKS, SUIT, SUITS

COPIES = 2
THREE, FOUR = 3, 4
MAX_GROUPS = 3
LOW_ACE, HIGH_ACE = 1, RANKS + 1
LAST_START = HIGH_ACE - FOUR  # as a rank: the jack

GOALS = (
    "two threes",
    "a three and a four",
    "two fours",
    "three threes",
    "two threes and a four",
    "a three and two fours",
    "three fours",
)
ROUNDS = len(GOALS)

# By goal.
THREES = np.array([2, 1, 0, 3, 2, 1, 0])
FOURS = np.array([0, 1, 2, 0, 1, 2, 3])
DEALT = np.array([10, 10, 10, 12, 12, 12, 12])

# By card.
VALUE = np.where(RANK == ACE, 15, np.minimum(RANK + 1, 10))


def card_at(suit: int, place: int) -> int:
    return suit * RANKS + (place - 1) % RANKS


def _span(suit: int, low: int, high: int) -> int:
    return set_of(card_at(suit, place) for place in range(low, high + 1) if LOW_ACE <= place <= HIGH_ACE)


# By suit and place: the set of the card there, which is empty one step beyond either ace.
AT = np.array([[_span(suit, place, place) for place in range(HIGH_ACE + 2)] for suit in range(SUITS)])

ACES, JACKS = int(OF_RANK[ACE]), int(OF_RANK[LAST_START])
STARTS = set_of(card for card in range(CARDS) if RANK[card] <= LAST_START)
NO_FOUR = CARDS  # stands in for a start when the goal needs no further four
ONE_SUIT = first_few(RANKS)
_EVERY_SUIT = ACES  # times a set of ranks, it gives all their cards

# By start: the four's cards, and the starts of the fours that would join it end to end.
FOUR_CARDS = np.array([*(_span(SUIT[c], RANK[c] + 1, RANK[c] + FOUR) for c in range(CARDS)), 0])
JOINS = np.array(
    [
        set_of(other for other in members(STARTS) if SUIT[other] == suit and abs(other - start) == FOUR)
        for start, suit in enumerate([*SUIT, SUITS])
    ]
)


@kernel
def start_of(suit: int, low: int) -> int:
    """The start of a four whose lowest card is at this place."""
    return suit * RANKS + low - 1


@kernel
def as_sets(bag: Array) -> tuple[int, int]:
    """From a count for each card to the sets `once` and `twice`."""
    once = twice = 0
    for card in range(CARDS):
        once |= int(bag[card] > 0) << card
        twice |= int(bag[card] > 1) << card
    return once, twice


@kernel
def less(once: int, twice: int, cards: int) -> tuple[int, int]:
    """The hand without one copy of each of these cards."""
    return once & ~cards | twice & cards, twice & ~cards


@kernel
def ranks_of(cards: int) -> int:
    return (cards | cards >> RANKS | cards >> 2 * RANKS | cards >> 3 * RANKS) & ONE_SUIT


@kernel
def of_ranks(ranks: int) -> int:
    return ranks * _EVERY_SUIT


@kernel
def pairs_and_threes(once: int, twice: int) -> tuple[int, int]:
    """The ranks of which the hand has two cards or more, and three or more."""
    singles = pairs = threes = 0
    for suit in range(SUITS):
        for cards in (once, twice):
            ranks = cards >> suit * RANKS & ONE_SUIT
            threes |= pairs & ranks
            pairs |= singles & ranks
            singles |= ranks
    return pairs, threes


@kernel
def starts_by_place(cards: int) -> tuple[int, int, int, int]:
    """The starts of the fours whose first card is among these, and the same for the other three places."""
    last = cards >> 3 & ~JACKS | (cards & ACES) << LAST_START
    return cards & STARTS, cards >> 1 & STARTS, cards >> 2 & STARTS, last & STARTS


@kernel
def whole_fours(cards: int, needed: int, barred: int) -> int:
    """The starts of the fours that could be laid next; NO_FOUR alone if none is needed."""
    if needed <= 0:
        return bit(NO_FOUR)
    first, second, third, fourth = starts_by_place(cards)
    return first & second & third & fourth & ~barred


@kernel
def holds_goal(once: int, twice: int, threes: int, fours: int, used_ranks: int, barred: int) -> bool:
    """Whether the hand has so many threes, of different unused ranks, and so many fours, no two joining.

    Threes of different ranks never compete for a card, so only the fours need a search.
    """
    for a in members(whole_fours(once, fours, barred)):
        once_a, twice_a = less(once, twice, FOUR_CARDS[a])
        for b in members(whole_fours(once_a, fours - 1, barred | JOINS[a])):
            once_b, twice_b = less(once_a, twice_a, FOUR_CARDS[b])
            # The one goal with a third four has no threes.
            if whole_fours(once_b, fours - 2, barred | JOINS[a] | JOINS[b]) and (
                threes <= 0 or count(pairs_and_threes(once_b, twice_b)[1] & ~used_ranks) >= threes
            ):
                return True
    return False
