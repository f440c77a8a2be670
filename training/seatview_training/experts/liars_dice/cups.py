"""Two cups of given sizes, and arithmetic on vectors with a figure for each way that a cup can fall."""

from typing import NamedTuple

import numpy as np

import seatview
from seatview._compiler import vectors
from seatview._compiler.vectors import LANES
from seatview.core import Array, driver, kernel
from seatview.games.liars_dice.bids import FACES, TOP, ladder
from seatview.games.liars_dice.hands import every_cup
from seatview.games.liars_dice.rules import matching
from seatview_baselines.bots.liars_dice.book import ROLES, Dice


class Cups(NamedTuple):
    """Figures by cup are in the order of `cup_number`, and padded with zeros to whole vectors."""

    dice: Array
    """[role]"""
    rolls: Array
    """[role] How many different cups there are."""
    widths: Array
    """[role] The same, with the padding."""
    priors: Array
    """[role, cup]"""
    exactly: Array
    """[role, face, number, cup] 1 if so many of the cup's dice count for the face."""
    at_least: Array
    bids: Array
    """[rung] Quantity and face."""


def new_cups(dice: Dice) -> Cups:
    games = [seatview.load("liars_dice", dice=held) for held in dice]
    listed = [every_cup(game.rules_record) for game in games]
    rolls = np.array([len(cups) for cups, _ in listed])
    widths = -(-rolls // LANES) * LANES
    priors, counts = np.zeros((ROLES, widths.max()), np.float32), np.full((ROLES, FACES, widths.max()), -1)
    for role, (cups, probabilities) in enumerate(listed):
        order = np.lexsort(cups.T)
        priors[role, : len(cups)] = probabilities[order]
        _count(games[role].compiled_rules, cups[order], counts[role])
    counts, numbers = counts[:, :, np.newaxis], np.arange(sum(dice) + 1)[:, np.newaxis]
    exactly, at_least = (counts == numbers).astype(np.float32), (counts >= numbers).astype(np.float32)
    return Cups(np.array(dice), rolls, widths, priors, exactly, at_least, np.array(ladder(TOP, sum(dice))))


@driver
def _count(rules: Array, cups: Array, counts: Array) -> None:
    for face in range(FACES):
        for number in range(len(cups)):
            counts[face, number] = matching(rules[0], cups[number], face)


def chances_true(cups: Cups, role: int) -> Array:
    """[rung, cup] By the cup's own dice alone."""
    quantities, faces = cups.bids.T
    needed = np.maximum(quantities[:, np.newaxis] - np.arange(cups.exactly.shape[2]), 0)
    others = (cups.at_least[1 - role] @ cups.priors[1 - role])[faces[:, np.newaxis], needed]
    return np.einsum("rn,rnc->rc", others, cups.exactly[role, faces])


@kernel
def dot(first: Array, second: Array, width: int) -> float:
    sums = vectors.zeros()
    for start in range(0, width, LANES):
        sums = vectors.add_product(sums, vectors.load(first, start), vectors.load(second, start))
    return vectors.total(sums)


@kernel
def multiply(first: Array, second: Array, third: Array, out: Array, width: int) -> float:
    """Write the product of all three, and return its sum."""
    sums = vectors.zeros()
    for start in range(0, width, LANES):
        two = vectors.add_product(vectors.zeros(), vectors.load(first, start), vectors.load(second, start))
        three = vectors.add_product(vectors.zeros(), two, vectors.load(third, start))
        vectors.store(out, start, three)
        sums = vectors.add(sums, three)
    return vectors.total(sums)


@kernel
def add_scaled(out: Array, figures: Array, factor: float, width: int) -> None:
    single = np.float32(factor)
    for cup in range(width):
        out[cup] += single * figures[cup]


@kernel
def fill(out: Array, figure: float, width: int) -> None:
    single = np.float32(figure)
    for cup in range(width):
        out[cup] = single


@kernel
def settle(cups: Cups, role: int, rung: int, others: Array, mass: float, sign: int, values: Array) -> None:
    """Write what each of a role's cups gets from a call of this bid: `sign` if it is true, or the opposite.

    `others` has the probability of each cup of the other role, and `mass` is their sum.
    """
    quantity, face = cups.bids[rung, 0], cups.bids[rung, 1]
    fill(values, -sign * mass, cups.widths[role])
    for held in range(max(quantity - cups.dice[1 - role], 0), min(quantity, cups.dice[role]) + 1):
        true = dot(others, cups.at_least[1 - role, face, quantity - held], cups.widths[1 - role])
        holds = (cups.exactly if held < quantity else cups.at_least)[role, face, held]
        add_scaled(values, holds, 2 * sign * true, cups.widths[role])
