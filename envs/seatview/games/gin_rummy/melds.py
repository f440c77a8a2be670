"""Melds and deadwood.

Once the sets are chosen, nothing is left to choose: every other card that lies in a sequence of three or
more joins a run. So the search is over the sets alone, and only those that compete with a run for a card.
"""

import numpy as np

from seatview.core import kernel, local_array
from seatview.core.bits import count, first_few, lowest, members, set_of, without
from seatview.core.cards import CARDS, OF_RANK, RANK, RANKS, SUITS

MELD = 3  # the fewest cards in one
FACE_VALUE = 10
VALUE = np.minimum(RANK + 1, FACE_VALUE)

RUN_STARTS = set_of(card for card in range(CARDS) if RANK[card] <= RANKS - MELD)
ONE_SUIT = first_few(RANKS)
EVERY_SUIT = int(OF_RANK[0])  # times a set of ranks, it gives the cards of those ranks

# By the set of ranks held in one suit: their total value.
_SUIT_VALUE = ((np.arange(1 << RANKS)[:, np.newaxis] >> np.arange(RANKS) & 1) @ VALUE[:RANKS]).astype(np.int8)

_MAX_WAYS = 72  # eleven cards hold two fours, with six uses each, and a three, with two
_TIE_SCALE = 16  # more than the cards in a hand


@kernel
def value_of(cards: int) -> int:
    total = 0
    for suit in range(SUITS):
        total += _SUIT_VALUE[cards >> suit * RANKS & ONE_SUIT]
    return total


@kernel
def in_runs(cards: int) -> int:
    """Those of the cards that lie in a sequence of three or more."""
    starts = cards & cards >> 1 & cards >> 2 & RUN_STARTS
    return starts | starts << 1 | starts << 2


@kernel
def in_sets(cards: int) -> int:
    """Those of the cards whose rank is there three or four times."""
    spades, hearts, diamonds, clubs = cards, cards >> RANKS, cards >> 2 * RANKS, cards >> 3 * RANKS
    ranks = (spades & hearts & (diamonds | clubs)) | (diamonds & clubs & (spades | hearts))
    return cards & (ranks & ONE_SUIT) * EVERY_SUIT


@kernel
def best_sets(hand: int, table_runs: int, table_fits: int) -> int:
    """The cards to put in sets, for the least deadwood; of equal choices, the one with most cards in sets.

    The hand, of at most eleven cards, may lay off on the runs `table_runs` and shed the cards `table_fits`.
    """
    sets = in_sets(hand)
    contested = sets & in_runs(hand | table_runs)
    if not contested:
        return sets

    ways, total = local_array(np.int64, _MAX_WAYS), 1
    ways[0] = sets
    while contested:
        group = sets & OF_RANK[RANK[lowest(contested)]]
        contested &= ~group
        for way in range(total):
            ways[total] = ways[way] & ~group
            total += 1
            if count(group) > MELD:
                for spared in members(group):
                    ways[total] = without(ways[way], spared)
                    total += 1

    best, least = sets, 0
    for way in range(total):
        rest = hand & ~ways[way]
        cost = _TIE_SCALE * value_of(rest & ~in_runs(rest | table_runs) & ~table_fits) + count(rest)
        if way == 0 or cost < least:
            best, least = ways[way], cost
    return best


@kernel
def unmelded(hand: int) -> int:
    """The cards that the best melds leave over."""
    rest = hand & ~best_sets(hand, 0, 0)
    return rest & ~in_runs(rest)


@kernel
def deadwood(hand: int) -> int:
    return value_of(unmelded(hand))


@kernel
def fitting(sets: int) -> int:
    """The cards that can be laid off on these sets."""
    fits = 0
    for card in members(sets):
        fits |= OF_RANK[RANK[card]]
    return fits & ~sets
