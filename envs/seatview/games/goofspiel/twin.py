"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from dataclasses import replace
from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt

_HIDDEN = 1  # the place of "hidden" among the values of `bids`
_RANDOM = 0  # and that of "random" among those of `prizes`
_SWAPS = 100


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Shuffle the face-down prizes, and change the opponent's pending bid and its hidden ones."""
    own = [int(move.split()[1]) for mover, move in played.moves if mover == seat]
    theirs = [int(move.split()[1]) for mover, move in played.moves if mover != seat]
    turns = min(len(own), len(theirs))
    cards = theirs + [card for card in range(1, rules.cards + 1) if card not in theirs]

    def same_result(turn: int, card: int) -> bool:
        return turn >= turns or np.sign(card - own[turn]) == np.sign(theirs[turn] - own[turn])

    if rules.bids == _HIDDEN:
        for one, other in rng.integers(rules.cards, size=(_SWAPS, 2)):
            if same_result(one, cards[other]) and same_result(other, cards[one]):
                cards[one], cards[other] = cards[other], cards[one]
    elif turns + 1 < rules.cards:
        cards[turns] = cards[rng.integers(turns + 1, rules.cards)]

    bids = iter(cards)
    moves = [(mover, move if mover == seat else f"bid {next(bids)}") for mover, move in played.moves]
    face_up, face_down = played.position["stock"][: turns + 1], played.position["stock"][turns + 1 :]
    if rules.prizes == _RANDOM:
        rng.shuffle(face_down)
    return redealt(replace(played, moves=moves), rng, stock=face_up + face_down)
