"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt, swap_about

_SWAPS = 200


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Swap cards that the seat has not seen, keeping each swap under which every move is still legal.

    A swap within one hand changes which five came first.
    """
    hands = [list(hand) for hand in played.position["hands"]]
    seen = 13 if played.moves else 5 if seat == played.position["first"] else 0
    places = [
        (hand, index) for owner, hand in enumerate(hands) for index in range(seen * (owner == seat), 13)
    ]
    plays = [(mover, move.split()[1]) for mover, move in played.moves[1:]]
    swap_about(places, _SWAPS, lambda: _can_be_played(hands, plays), rng)
    if played.moves and seat != played.position["first"]:
        rng.shuffle(hands[seat])  # only the Hakem learns which of its cards came first
    return redealt(played, rng, hands=hands)


def _can_be_played(dealt: list[list[str]], plays: list[tuple[int, str]]) -> bool:
    hands = [set(hand) for hand in dealt]
    for number, (mover, card) in enumerate(plays):
        led = plays[number - number % 4][1][1]
        if card not in hands[mover] or (card[1] != led and any(held[1] == led for held in hands[mover])):
            return False
        hands[mover].remove(card)
    return True
