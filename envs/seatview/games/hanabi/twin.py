"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt, shuffle_into, swap_about

_SWAPS = 200


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Change the cards in the seat's hand and in the stock, so long as each hint touches the same places."""
    size = len(played.position["hands"][0])
    pack = [card for part in (*played.position["hands"], played.position["stock"]) for card in part]
    # From here on a card is its index in `pack`.
    hands = [list(range(size * each, size * (each + 1))) for each in range(rules.seats)]
    drawn, answers = size * rules.seats, []
    for mover, move in played.moves:
        verb, number, *named = move.split()
        if verb != "hint":
            del hands[mover][int(number) - 1]
            if drawn < len(pack):
                hands[mover].append(drawn)
                drawn += 1
        elif (mover + int(number)) % rules.seats == seat:
            answers += [(card, named[0], named[0] in pack[card]) for card in hands[seat]]

    def hints_hold() -> bool:
        return all((named in pack[card]) == touched for card, named, touched in answers)

    stock = [(pack, card) for card in range(drawn, len(pack))]
    if unseen := [(pack, card) for card in hands[seat]] + stock:
        swap_about(unseen, _SWAPS, hints_hold, rng)
    shuffle_into(stock, pack[drawn:], rng)
    dealt = [pack[size * each : size * (each + 1)] for each in range(rules.seats)]
    return redealt(played, rng, hands=dealt, stock=pack[size * rules.seats :])
