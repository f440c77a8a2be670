"""The pack of 52. A card is `suit * 13 + rank`, with the ace as rank 0, and sets of cards are bit sets."""

import re
import unicodedata

import numpy as np

from seatview.core import contract
from seatview.core.bits import members, set_of
from seatview.core.positions import Labels
from seatview.core.schema import Axis
from seatview.core.text import listed

RANK_LABELS = tuple("A23456789TJQK")
SUIT_LABELS = tuple("SHDC")
RANKS, SUITS = len(RANK_LABELS), len(SUIT_LABELS)
ACE, KING = 0, RANKS - 1

CARDS = SUITS * RANKS
ALL_CARDS = set_of(range(CARDS))
LABELS = tuple(rank + suit for suit in SUIT_LABELS for rank in RANK_LABELS)

# By card.
RANK = np.arange(CARDS) % RANKS
SUIT = np.arange(CARDS) // RANKS

# The set of the cards of each suit, and of each rank.
OF_SUIT = np.array([set_of(range(suit * RANKS, (suit + 1) * RANKS)) for suit in range(SUITS)])
OF_RANK = np.array([set_of(range(rank, CARDS, RANKS)) for rank in range(RANKS)])

CARD = Axis("card", CARDS, LABELS)

# The filled and the hollow suit signs, and the selectors that ask for a sign as text or as an emoji.
_SIGNS = str.maketrans("\u2660\u2665\u2666\u2663\u2664\u2661\u2662\u2667", "SHDCSHDC", "\ufe0e\ufe0f")
_TEN = re.compile(r"(?<!\d)10(?=\s*[shdc])", re.IGNORECASE)
# With the suit first there is no space inside: `d 7` is more likely the start of `discard 7H` than 7D.
_SUIT_FIRST = r"([shdc])(10|[a2-9tjqk])"
_RANK_FIRST = r"(?:10|[a2-9tjqk]) ?[shdc]"
_CARDS_TYPED = re.compile(rf"(?<![a-z0-9])(?:(?:{_RANK_FIRST})+|((?:{_SUIT_FIRST})+))(?![a-z0-9])")


def tidy(text: str) -> str:
    """Reads `10H` and `HT` as `TH`, and a suit's sign as its letter, in a label or in an action's name."""
    letters = unicodedata.normalize("NFKC", text).translate(_SIGNS).casefold()
    return contract.tidy(_TEN.sub("T", _CARDS_TYPED.sub(_ranks_first, letters)))


def _ranks_first(cards: re.Match[str]) -> str:
    return re.sub(_SUIT_FIRST, r"\2\1", cards[1]) if cards[1] else cards[0]


CARD_READER = Labels("card", LABELS, tidy)


def cards_text(cards: int) -> str:
    """A set of cards by suit and then rank, such as `AS 7H TH`; `none` if it is empty."""
    return listed(LABELS[card] for card in members(cards))
