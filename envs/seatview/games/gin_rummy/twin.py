"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt, shuffle_into


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Deal again every card that was not dealt to the seat, drawn by it or turned up at the start.

    A card that the opponent throws must reach it in time. Its pickups came from the pile, so they stay.
    """
    hands = [list(hand) for hand in played.position["hands"]]
    stock = list(played.position["stock"])
    places = [(hands[1 - seat], index) for index in range(len(hands[1 - seat]))]  # the opponent's, so far
    unseen = list(hands[1 - seat])
    depth = 1  # below the upcard
    for mover, move in played.moves:
        verb, _, card = move.partition(" ")
        if verb == "draw":
            if mover != seat:
                places.append((stock, depth))
                unseen.append(stock[depth])
            depth += 1
        elif card in unseen:
            unseen.remove(card)
            where, index = places.pop(rng.integers(len(places)))
            where[index] = card

    places += [(stock, index) for index in range(depth, len(stock))]
    shuffle_into(places, unseen + stock[depth:], rng)
    return redealt(played, rng, hands=hands, stock=stock)
