"""Action ids: wait, take, draw, buy, pass, the discards, a lay for each three and four, and the adds.

An add names the card and the way that it joins. Groups that take the same card in the same way are then
left open to the same cards whichever gets it, so the choice among them is no choice.
"""

import re
from itertools import combinations_with_replacement

import numpy as np

from seatview.core import Array, cards
from seatview.core.bits import members, set_of
from seatview.core.cards import ACE, CARDS, LABELS, RANK, RANKS, SUIT, SUITS
from seatview.games.contract_rummy.groups import COPIES, FOUR, LAST_START, STARTS, THREE, card_at

_SUITINGS = [
    suits
    for suits in combinations_with_replacement(range(SUITS), THREE)
    if max(map(suits.count, suits)) <= COPIES
]
SUITINGS = len(_SUITINGS)  # the different threes of one rank

_THREES = [[suit * RANKS + rank for suit in suits] for rank in range(RANKS) for suits in _SUITINGS]
_FOURS = [[card_at(SUIT[start], RANK[start] + 1 + step) for step in range(FOUR)] for start in members(STARTS)]
_ANY = [[card] for card in range(CARDS)]
_BELOW = [[card] for card in range(CARDS) if RANK[card] < LAST_START]
_ABOVE = [[card] for card in range(CARDS) if RANK[card] >= FOUR or RANK[card] == ACE]

TAKE, DRAW, BUY, PASS, DISCARD = range(1, 6)
LAY_THREE = DISCARD + CARDS
LAY_FOUR = LAY_THREE + len(_THREES)
ADD_TO_THREE = LAY_FOUR + len(_FOURS)
ADD_BELOW = ADD_TO_THREE + CARDS
ADD_ABOVE = ADD_BELOW + len(_BELOW)

_WITH_CARDS = [
    (form, played)
    for form, kind in (
        ("discard {}", _ANY),
        ("lay {}", _THREES + _FOURS),
        ("add {} to three", _ANY),
        ("add {} below", _BELOW),
        ("add {} above", _ABOVE),
    )
    for played in kind
]

NAMES = (
    *("take", "draw", "buy", "pass"),
    *(form.format(" ".join(LABELS[card] for card in played)) for form, played in _WITH_CARDS),
)

# By action: the first card that it names, and those that it names at least once and twice.
_PLAYED: list[list[int]] = [[]] * DISCARD + [played for _, played in _WITH_CARDS]
FIRST_CARD = np.array([played[0] if played else 0 for played in _PLAYED])
PLAYS_ONCE = np.array([set_of(played) for played in _PLAYED])
PLAYS_TWICE = np.array([set_of(card for card in played if played.count(card) > 1) for played in _PLAYED])


def _by_card(first: int, kind: list[list[int]]) -> Array:
    actions = np.zeros(CARDS, np.int64)
    actions[[played[0] for played in kind]] = first + np.arange(len(kind))
    return actions


# By card: the action that lays the four which it starts, and those that add it to a four.
FOUR_FROM, BELOW, ABOVE = _by_card(LAY_FOUR, _FOURS), _by_card(ADD_BELOW, _BELOW), _by_card(ADD_ABOVE, _ABOVE)


def tidy(text: str) -> str:
    """As for any card game, and the cards of a lay may come in any order."""
    typed = cards.tidy(text)
    if lay := re.fullmatch(r"lay((?:.[shdc])+)", typed):
        return "lay" + "".join(sorted(re.findall("..", lay[1])))
    return typed
