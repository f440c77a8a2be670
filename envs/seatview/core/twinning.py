"""What the games' twins have in common. It moves labels about, and knows no rule and no view."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from seatview.core.contract import Played

Place = tuple[list[str], int]
"""A hand or the stock, and an index into it."""


def redealt(played: Played, rng: np.random.Generator, **parts: Any) -> Played:
    """The same moves under a new seed, from another position.

    Args:
        played: The real deal.
        rng: It gives the seed.
        **parts: The `hands` or the `stock` to put in place of the real ones.
    """
    return replace(played, seed=int(rng.integers(2**62)), position={**played.position, **parts})


def shuffle_into(places: Sequence[Place], labels: list[str], rng: np.random.Generator) -> None:
    """Put labels into places in random order.

    Args:
        places: Each is a list, such as a hand or the stock, and an index into it.
        labels: One for each place. This list is shuffled too.
        rng: It gives the order.
    """
    rng.shuffle(labels)
    for (where, index), label in zip(places, labels, strict=True):
        where[index] = label


def swap_about(
    places: Sequence[Place], tries: int, still_fits: Callable[[], bool], rng: np.random.Generator
) -> None:
    """Swap the labels in random pairs of places, and take back each swap that spoils the deal.

    Args:
        places: Each is a list, such as a hand or the stock, and an index into it.
        tries: How many swaps to try.
        still_fits: Whether the lists, as they now stand, agree with what the seat has seen.
        rng: It picks the pairs.
    """
    for one, other in rng.integers(len(places), size=(tries, 2)):
        (here, i), (there, j) = places[one], places[other]
        here[i], there[j] = there[j], here[i]
        if not still_fits():
            here[i], there[j] = there[j], here[i]
