"""Action ids: wait, take, draw, pass, then a discard and a knock for each card."""

from seatview.core.cards import CARDS, LABELS

TAKE, DRAW, PASS, DISCARD = 1, 2, 3, 4
KNOCK = DISCARD + CARDS

NAMES = ("take", "draw", "pass", *(f"{verb} {label}" for verb in ("discard", "knock") for label in LABELS))
