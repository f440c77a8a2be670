"""The strength of a poker hand. A set of ranks has the two as bit 0 and the ace as bit 12."""

from seatview.core import bit, count, first_few, highest, kernel
from seatview.core.cards import RANKS

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
CATEGORIES = (
    "high card",
    "a pair",
    "two pair",
    "three of a kind",
    "a straight",
    "a flush",
    "a full house",
    "four of a kind",
    "a straight flush",
)
HAND = 5  # the cards that count
ALL_RANKS = first_few(RANKS)


@kernel
def ranks_in(cards: int, suit: int) -> int:
    """The ranks that these cards have of one suit. The pack has its ace lowest, so it moves to the top."""
    ranks = cards >> suit * RANKS & ALL_RANKS
    return ranks >> 1 | (ranks & 1) << RANKS - 1


@kernel
def ranks_of(cards: int) -> int:
    return ranks_in(cards | cards >> RANKS | cards >> 2 * RANKS | cards >> 3 * RANKS, 0)


@kernel
def best(ranks: int, how_many: int) -> int:
    """The highest few of these ranks."""
    for _ in range(count(ranks) - how_many):
        ranks &= ranks - 1
    return ranks


@kernel
def straights(ranks: int) -> int:
    """The set of straights among these ranks, from the one that begins with the ace as 0."""
    row = ranks << 1 | ranks >> RANKS - 1
    return row & row >> 1 & row >> 2 & row >> 3 & row >> 4


@kernel
def _value(category: int, ranks: int, kickers: int) -> int:
    return (category << RANKS | ranks) << RANKS | kickers


@kernel
def category(value: int) -> int:
    """Of a `strength`."""
    return value >> 2 * RANKS


@kernel
def strength(cards: int) -> int:
    """A number for the best five of at most seven cards. The higher wins, and equal ones split the pot."""
    a, b, c, d = ranks_in(cards, 0), ranks_in(cards, 1), ranks_in(cards, 2), ranks_in(cards, 3)
    for suited in (a, b, c, d):
        if count(suited) >= HAND:  # which leaves too few cards for a full house or four of a kind
            if straights(suited):
                return _value(STRAIGHT_FLUSH, highest(straights(suited)), 0)
            return _value(FLUSH, best(suited, HAND), 0)

    ranks, quads = a | b | c | d, a & b & c & d
    pairs = a & b | c & d | (a | b) & (c | d)  # the ranks that are held twice or more
    trips = a & b & (c | d) | c & d & (a | b)
    if quads:
        return _value(QUADS, quads, best(ranks & ~quads, 1))
    if trips and count(pairs) > 1:
        top = bit(highest(trips))
        return _value(FULL_HOUSE, top, best(pairs & ~top, 1))
    if straights(ranks):
        return _value(STRAIGHT, highest(straights(ranks)), 0)
    if trips:
        return _value(TRIPS, trips, best(ranks & ~trips, 2))
    pairs = best(pairs, 2)
    return _value(HIGH_CARD + count(pairs), pairs, best(ranks & ~pairs, HAND - 2 * count(pairs)))
