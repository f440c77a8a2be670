"""Action ids, and the results that moves have.

The ids are those of the Hanabi Learning Environment plus one: discards, plays, colour hints, rank hints.
"""

import re

from seatview.core import kernel
from seatview.core.contract import tidy as plain
from seatview.games.hanabi.cards import CARDS, COLOR_LABELS, COLOR_NAMES
from seatview.games.hanabi.options import PLACES, Rules, hand_size, places_in_hand

DISCARD, PLAY, COLOR_HINT, RANK_HINT = range(4)  # the kinds of move

# A result is one of these plus the card that left the hand, or the last plus the set of places touched.
SHOWN, MISPLAYED, TOUCHED = 1, 1 + CARDS, 2 * CARDS
LAST_RESULT = TOUCHED + 2**PLACES - 1


def names(rules: Rules) -> list[str]:
    places, others = range(1, places_in_hand(rules) + 1), range(1, rules.seats)
    return [
        *(f"{verb} {place}" for verb in ("discard", "play") for place in places),
        *(f"hint {steps} {color}" for steps in others for color in COLOR_LABELS[: rules.colors]),
        *(f"hint {steps} {rank + 1}" for steps in others for rank in range(rules.ranks)),
    ]


def tidy(text: str) -> str:
    """It reads `hint 1 red` as `hint 1 R`, and the card `3R` as `R3`."""
    typed = plain(text)
    for name in COLOR_NAMES:
        typed = typed.replace(name, name[0])
    return re.sub(r"^(\d)([a-z])$", r"\2\1", typed)


@kernel
def discarding(rules: Rules, place: int) -> int:
    return 1 + place


@kernel
def playing(rules: Rules, place: int) -> int:
    return 1 + hand_size(rules) + place


@kernel
def hinting_color(rules: Rules, steps: int, color: int) -> int:
    return 1 + 2 * hand_size(rules) + (steps - 1) * rules.colors + color


@kernel
def hinting_rank(rules: Rules, steps: int, rank: int) -> int:
    return hinting_color(rules, rules.seats, 0) + (steps - 1) * rules.ranks + rank


@kernel
def meaning(rules: Rules, action: int) -> tuple[int, int, int]:
    """An action's kind, how many seats on its hand is, and its place, colour or rank."""
    if action < playing(rules, 0):
        return DISCARD, 0, action - discarding(rules, 0)
    if action < hinting_color(rules, 1, 0):
        return PLAY, 0, action - playing(rules, 0)
    if action < hinting_rank(rules, 1, 0):
        kind, choices, which = COLOR_HINT, rules.colors, action - hinting_color(rules, 1, 0)
    else:
        kind, choices, which = RANK_HINT, rules.ranks, action - hinting_rank(rules, 1, 0)
    steps = 1
    while which >= choices:  # quicker than a division
        steps, which = steps + 1, which - choices
    return kind, steps, which


@kernel
def card_in(result: int) -> int:
    """The card that a play or a discard showed."""
    return result - (MISPLAYED if result >= MISPLAYED else SHOWN)
