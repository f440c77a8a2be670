"""The options of Hanabi, and the sizes that follow from them."""

import inspect
from typing import Annotated

from seatview.core import BaseRules, Whole, kernel

SEATS, COLORS, RANKS, PLACES, HINTS = 5, 5, 5, 5, 15  # the most that any variant has
TURNS = 112  # `longest_game` with two seats, one card each and every hint token


class Rules(BaseRules):
    seats: Annotated[int, Whole(2, 2, SEATS, "Players, all on one side.")]
    colors: Annotated[int, Whole(COLORS, 1, COLORS, "Colours in the pack: the first so many of RYGWB.")]
    ranks: Annotated[int, Whole(RANKS, 1, RANKS, "Ranks in each colour.")]
    hand_size: Annotated[int, Whole(0, 0, PLACES, "Cards in a hand. 0 is 5, or 4 with four or five seats.")]
    hints: Annotated[int, Whole(8, 0, HINTS, "Hint tokens, at the start and at most.")]
    lives: Annotated[int, Whole(3, 1, 10, "The misplay that takes the last life ends the game at 0.")]


@kernel
def hand_size(rules: Rules) -> int:
    if rules.hand_size:
        return rules.hand_size
    return 5 if rules.seats < 4 else 4


@kernel
def copies(rules: Rules, rank: int) -> int:
    """How many cards of this rank, counted from 0, each colour has."""
    if rank == 0:
        return 3
    return 1 if rank == rules.ranks - 1 else 2


# The same two, for Python.
places_in_hand, copies_of_rank = inspect.unwrap(hand_size), inspect.unwrap(copies)


def pack_size(rules: Rules) -> int:
    return rules.colors * sum(copies_of_rank(rules, rank) for rank in range(rules.ranks))


def stock_size(rules: Rules) -> int:
    """After the deal."""
    return pack_size(rules) - rules.seats * places_in_hand(rules)


def longest_game(rules: Rules) -> int:
    """Every draw, a hint for each token and for each draw but the last, and then the last round."""
    return max(2 * stock_size(rules) - 1, 0) + rules.hints + rules.seats
