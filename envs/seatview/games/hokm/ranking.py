"""Which card beats which. The pack numbers the ace lowest, and here it ranks highest."""

import numpy as np

from seatview.core import kernel
from seatview.core.bits import members, set_of
from seatview.core.cards import CARDS, OF_SUIT, RANK, RANKS, SUIT, SUITS

# By card: from 0 for a two to 12 for an ace, and the set of the higher cards of its suit.
HEIGHT = (RANK - 1) % RANKS
ABOVE = np.array(
    [set_of(c for c in members(OF_SUIT[SUIT[card]]) if HEIGHT[c] > HEIGHT[card]) for card in range(CARDS)]
)

# By set of suits: all their cards.
OF_SUITS = np.array([sum(OF_SUIT[suit] for suit in members(suits)) for suits in range(2**SUITS)])


@kernel
def beating(card: int, trump: int) -> int:
    """The set of cards that take a trick from this card, when it is the best so far."""
    return ABOVE[card] if SUIT[card] == trump else ABOVE[card] | OF_SUIT[trump]
