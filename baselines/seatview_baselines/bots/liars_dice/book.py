"""A book is a strategy for two seats with given numbers of dice: the moves of each cup at each node.

An auction that matters enough has a node of its own in a tree. All others share a node with those that end in
the same two bids. Role 0 is the opener.
"""

from itertools import product
from math import comb
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seatview.core import NONE, Array, kernel
from seatview.errors import InvalidInput
from seatview.games.liars_dice.bids import BID, FACES, LIAR
from seatview.games.liars_dice.rules import was_bid
from seatview.games.liars_dice.view import View
from seatview_baselines.experts.lookup import load_compressed

FILE = "books.safetensors"
MOST_DICE = 5  # in a cup
ROLES = 2
CALL = 0  # a move. Any other raises by so many rungs
_CHOOSE = np.array([[comb(n, k) for k in range(MOST_DICE + 1)] for n in range(FACES + MOST_DICE)])

Dice = tuple[int, int]
"""By role."""

_SIZES = range(1, MOST_DICE + 1)
# In a match of two seats, whoever opens a later deal has just lost a die.
BOOKS = (*product(_SIZES[:-1], _SIZES), (MOST_DICE, MOST_DICE))


class Pages(NamedTuple):
    """What is stored of a book. The nodes' entries follow one another in `rising_order`."""

    roles: Array
    """[node] Who is to move."""
    lasts: Array
    """[node] The rung of the bid that stands, or NONE."""
    children: Array
    """[node of the tree, rung] The node after that bid, or 0 if it is a shared one."""
    sizes: Array
    """[node, cup], flat. How many moves the cup has there: none if its own bids never lead there."""
    moves: Array
    """[entry] Those moves, end to end."""
    weights: Array
    """[entry]"""


class Book(NamedTuple):
    pages: Pages
    first_sizes: Array
    """[node]"""
    first_entries: Array
    """[node]"""


def stored_name(dice: Dice, part: str) -> str:
    return f"{dice[0]}v{dice[1]} {part}"


def open_book(folder: Path, dice: Dice) -> Book:
    pages = Pages(*(load_compressed(folder / FILE, stored_name(dice, part)) for part in Pages._fields))
    if not _fits(pages, dice):
        raise InvalidInput(f"{folder / FILE} is damaged: its book for {dice} dice does not fit together.")
    return book_of(pages, dice)


def _fits(pages: Pages, dice: Dice) -> bool:
    """Kernels check no bounds."""
    rungs, nodes = sum(dice) * FACES, len(pages.roles)
    return bool(
        pages.children.shape == (nodes - root(rungs), rungs)
        and pages.children.max() < nodes == len(pages.lasts)
        and pages.roles.max() < ROLES
        and len(pages.sizes) == _cups(dice)[pages.roles].sum()
        and len(pages.moves) == len(pages.weights) == pages.sizes.sum()
    )


def book_of(pages: Pages, dice: Dice) -> Book:
    order = rising_order(pages.lasts)
    cups = _cups(dice)[pages.roles[order]]
    first_sizes, first_entries = np.empty((2, len(order)), np.int64)
    first_sizes[order] = cups.cumsum() - cups
    entries = np.add.reduceat(pages.sizes, first_sizes[order], dtype=np.int64)
    first_entries[order] = entries.cumsum() - entries
    return Book(pages._replace(weights=pages.weights.astype(np.uint16)), first_sizes, first_entries)


def _cups(dice: Dice) -> Array:
    return _CHOOSE[np.add(dice, FACES - 1), dice]


def rising_order(lasts: Array) -> Array:
    """Of the nodes, so that each comes after all that lead to it."""
    return np.argsort(lasts, kind="stable")


def root(rungs: int) -> int:
    """The first node of the tree. The shared nodes come before it."""
    return ROLES * rungs * (rungs + 1) // 2


root_in = kernel(root)


@kernel
def node_after(children: Array, node: int, role: int, last: int, rung: int) -> int:
    """Where a bid by this role leads. `last` is the rung of the bid before it, or NONE."""
    shared = root_in(children.shape[1])
    if node >= shared and children[node - shared, rung]:
        return int(children[node - shared, rung])
    return (1 - role) * shared // ROLES + rung * (rung + 1) // 2 + last - NONE


@kernel
def cup_number(cup: Array) -> int:
    """Its rank among cups of as many dice, in order of their highest dice."""
    number = counted = 0
    for face in range(FACES):
        for _ in range(cup[face]):
            number += _CHOOSE[face + counted, counted + 1]
            counted += 1
    return number


@kernel
def look_up(book: Book, view: View, weights: Array) -> None:
    """Write the weight of each of the seat's moves by action id, if the book has any."""
    pages, role, last = book.pages, 0, NONE
    rungs = pages.children.shape[1]
    node = root_in(rungs)
    for rung in range(rungs):
        if was_bid(view.bids, rung):
            node, role, last = node_after(pages.children, node, role, last, rung), 1 - role, rung
    place, first = book.first_sizes[node] + cup_number(view.hand), book.first_entries[node]
    for earlier in range(book.first_sizes[node], place):
        first += pages.sizes[earlier]
    for entry in range(first, first + pages.sizes[place]):
        move = pages.moves[entry]
        if last + move < rungs:
            weights[LIAR if move == CALL else BID + last + move] = pages.weights[entry]
