"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Roll the other cups again. A bid is legal whatever the bidder holds, so the moves stand."""
    hands = [
        hand if owner == seat else [str(pips) for pips in rng.integers(1, rules.faces + 1, len(hand))]
        for owner, hand in enumerate(played.position["hands"])
    ]
    return redealt(played, rng, hands=hands)
