"""Every cup that a seat can roll: 252 of them with five dice."""

from itertools import combinations_with_replacement

import numpy as np

from seatview.core import Array, Hands
from seatview.games.liars_dice.bids import FACES
from seatview.games.liars_dice.rules import Rules


def every_cup(rules: Rules) -> tuple[Array, Array]:
    """How many dice show each face, and the multinomial probability of that."""
    rolls = combinations_with_replacement(range(rules.faces), rules.dice)
    cups = np.array([np.bincount(roll, minlength=FACES) for roll in rolls])
    factorials = np.cumprod([1, *range(1, rules.dice + 1)])
    orders = factorials[rules.dice] / factorials[cups].prod(axis=1)
    return cups, orders / rules.faces**rules.dice


HANDS = Hands("cups", every_cup, showdown=("called_quantity", "called_face", "caller"), closing=("liar",))
