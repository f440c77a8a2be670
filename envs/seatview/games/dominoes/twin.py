"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt, swap_about

_SWAPS = 60


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Swap tiles that the seat has not seen, keeping each swap under which every move is still legal."""
    hands = [list(hand) for hand in played.position["hands"]]
    stock = list(played.position["stock"])
    drawers = [mover for mover, move in played.moves if move == "draw"]
    places = [
        (hand, index) for other, hand in enumerate(hands) if other != seat for index in range(len(hand))
    ]
    places += [(stock, index) for index in range(len(stock)) if drawers[index : index + 1] != [seat]]

    swap_about(places, _SWAPS, lambda: _can_be_played(rules, hands, stock, played), rng)
    return redealt(played, rng, hands=hands, stock=stock)


def _can_be_played(rules: Any, dealt: list[list[str]], stock: list[str], played: Played) -> bool:
    hands, undrawn = [set(hand) for hand in dealt], iter(stock)
    if rules.opening and played.deal == 0:  # "highest"
        top = max(set().union(*hands), key=lambda t: (t[0] == t[2], int(t[0]) + int(t[2]), t[2]))
        opened = [move for _, move in played.moves[:1]]
        if top not in hands[played.position["first"]] or opened not in ([], [f"open {top}"]):
            return False
    ends: list[str] = []
    for mover, move in played.moves:
        verb, *words = move.split()
        hand = hands[mover]
        if verb in ("pass", "draw"):
            if any(end in tile for tile in hand for end in ends):
                return False
            if verb == "draw":
                hand.add(next(undrawn))
        elif words[0] in hand:
            hand.remove(words[0])
            ends += words[0].split("-")
            for joined in words[2:] * 2:  # the number leaves both the line's ends and the tile's
                ends.remove(joined)
        else:
            return False
    return True
