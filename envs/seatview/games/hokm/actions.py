"""Action ids: wait, a trump for each suit, then a play for each card."""

from seatview.core import cards

TRUMP = 1
PLAY = TRUMP + cards.SUITS

NAMES = (*(f"trump {suit}" for suit in cards.SUIT_LABELS), *(f"play {card}" for card in cards.LABELS))
SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")

_SPELT_OUT = {f"trump{word}": f"trump{name[0]}" for name in SUIT_NAMES for word in (name, name[:-1])}


def tidy(text: str) -> str:
    """As for any card, and it reads `trump hearts` as `trump H`."""
    typed = cards.tidy(text)
    return _SPELT_OUT.get(typed, typed)
