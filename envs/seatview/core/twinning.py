"""What the games' twins have in common. It moves labels about, and knows no rule and no view."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from seatview.core.contract import Played

Place = tuple[list[str], int]
"""A hand or the stock, and an index into it."""


def redealt(played: Played, rng: np.random.Generator, **parts: Any) -> Played:
    """The same moves under a new seed, from a position with these `hands` or this `stock`."""
    return replace(played, seed=int(rng.integers(2**62)), position={**played.position, **parts})


def shuffle_into(places: Sequence[Place], labels: list[str], rng: np.random.Generator) -> None:
    rng.shuffle(labels)
    for (where, index), label in zip(places, labels, strict=True):
        where[index] = label


def swap_about(
    places: Sequence[Place], tries: int, still_fits: Callable[[], bool], rng: np.random.Generator
) -> None:
    """Swap the labels in random pairs of places, and take back each swap that spoils the deal."""
    for one, other in rng.integers(len(places), size=(tries, 2)):
        (here, i), (there, j) = places[one], places[other]
        here[i], there[j] = there[j], here[i]
        if not still_fits():
            here[i], there[j] = there[j], here[i]
