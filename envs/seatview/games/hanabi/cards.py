"""The cards, and sets of their copies.

A card is `5 * color + rank`, both counted from 0, under any options. A *copy* is one of the 50 physical
cards. A set of copies is an integer, so the probability that an unseen card is of some kind is a ratio of
two counts of bits.
"""

import numpy as np

from seatview.core import Array, first_few, highest, kernel, members, set_of, without
from seatview.games.hanabi.options import COLORS, RANKS, Rules, copies, copies_of_rank

COLOR_LABELS = "RYGWB"
COLOR_NAMES = ("red", "yellow", "green", "white", "blue")
CARDS = COLORS * RANKS
LABELS = tuple(f"{color}{rank + 1}" for color in COLOR_LABELS for rank in range(RANKS))
COLOR, RANK = (part.copy() for part in np.divmod(np.arange(CARDS), RANKS))

CARD_OF = np.repeat(np.arange(CARDS), (3, 2, 2, 2, 1) * COLORS)  # by copy
PACK = len(CARD_OF)


def _copies_where(chosen: Array) -> int:
    return set_of(np.flatnonzero(chosen))


# Sets of copies: by card, by set of colours, and by set of ranks.
OF_CARD = np.array([_copies_where(np.equal(CARD_OF, card)) for card in range(CARDS)])
OF_COLORS = np.array([_copies_where(np.isin(COLOR[CARD_OF], [*members(s)])) for s in range(2**COLORS)])
OF_RANKS = np.array([_copies_where(np.isin(RANK[CARD_OF], [*members(s)])) for s in range(2**RANKS)])
_SECOND_COPIES = set_of(copy for copy in range(1, PACK) if CARD_OF[copy] == CARD_OF[copy - 1])


def pack_labels(rules: Rules) -> list[str]:
    """A label for each copy in the pack."""
    kept = (card for card in range(CARDS) if COLOR[card] < rules.colors and RANK[card] < rules.ranks)
    return [LABELS[card] for card in kept for _ in range(copies_of_rank(rules, RANK[card]))]


@kernel
def whole_pack(rules: Rules) -> int:
    """The set of the copies that this variant uses."""
    pack, top = fitting(first_few(rules.colors), first_few(rules.ranks)), rules.ranks - 1
    return pack & ~(_SECOND_COPIES & OF_RANKS[1 << top]) if copies(rules, top) == 1 else pack


@kernel
def fitting(colors: int, ranks: int) -> int:
    """The set of the copies that have one of these colours and one of these ranks."""
    return OF_COLORS[colors] & OF_RANKS[ranks]


@kernel
def less_one(pool: int, card: int) -> int:
    """The set less one copy of this card, if it has any."""
    return without(pool, highest(pool & OF_CARD[card])) if pool & OF_CARD[card] else pool
