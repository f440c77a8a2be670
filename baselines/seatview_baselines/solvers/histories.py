"""Regrets summed history by history, in the order of a recursion over the tree.

The sequence form gives the same sums several times faster, but rounds them differently, and CFR+ magnifies
rounding: in Leduc poker it shows in the second digit after 1,000 iterations. In this order, which is
OpenSpiel's, CFR+ repeats the published figures of the small games exactly.
"""

from typing import NamedTuple

import numpy as np

from seatview.core import Array, kernel
from seatview.engine.game import Game
from seatview.engine.node import Node
from seatview_baselines.solvers.players import Pairing
from seatview_baselines.solvers.tree import Tree

MAX_HISTORIES = 20_000
_NO_CHOICE = 2  # in place of a seat, at a draw or a forced move


class Histories(NamedTuple):
    """Each history that has children is a node, and stands after the nodes below it."""

    seats: Array
    """[node] Who chooses, or _NO_CHOICE."""
    sequences: Array
    """[node] The player's sequence that ends with the first action."""
    chance: Array
    """[node] The probability of the draws on the way."""
    numbers: Array
    """[node] Its number among all histories. Its children have consecutive ones."""
    children: Array
    """[node, 2] The range of those."""
    values: Array
    """[history] Seat 0's return: given at an ending, and elsewhere worked out in each pass."""
    reach: Array
    """[history] To work in: the probability that the other seat plays to it."""


class _TooMany(Exception):
    pass


def list_histories(game: Game, tree: Tree, pairing: Pairing, wanted: bool) -> Histories:
    """They have no nodes unless they are wanted, and the game is small, with seat 0 always first."""
    nodes: list[tuple[int, int, float, int, int, int]] = []
    values = [0.0]
    firsts: list[dict[bytes, int]] = []

    def visit(node: Node, number: int, chance: float) -> None:
        if node.done:
            values[number] = node.returns[0]
            return
        moves, first = node.legal_actions() or range(node.num_outcomes), len(values)
        if first + len(moves) > MAX_HISTORIES:
            raise _TooMany
        values.extend([0.0] * len(moves))
        share = 1 / len(moves) if node.is_chance else 1.0
        for place, move in enumerate(moves):
            visit(node.child(move), first + place, chance * share)
        seat = _NO_CHOICE if node.to_move is None or len(moves) == 1 else node.to_move
        sequence = 0 if seat == _NO_CHOICE else firsts[seat][node.key()]
        nodes.append((seat, sequence, chance, number, first, first + len(moves)))

    if wanted and len(tree.payoffs) <= MAX_HISTORIES and not (tree.openers.any() or pairing.confuses_seats):
        keys = [game.key(observation) for observation in tree.obs["observation"]]
        for player in pairing.players:
            starts = player.starts[:-1]
            states = (player.sequences[starts] - 1) // game.num_actions
            firsts.append({keys[state]: start for state, start in zip(states, starts, strict=True)})
        try:
            visit(game.root(), 0, 1.0)
        except (_TooMany, RecursionError, KeyError):  # the last for a view that holds more than it encodes
            nodes.clear()
    table = np.array(nodes).reshape(-1, 6).T
    seats, sequences, _, numbers, *children = np.ascontiguousarray(table, np.uint32)
    ranges = np.stack(children, axis=1)
    return Histories(
        seats, sequences, table[2].copy(), numbers, ranges, np.array(values), np.ones(len(values))
    )


@kernel
def add_regrets(histories: Histories, seat: int, own: Array, other: Array, regrets: Array) -> None:
    """Add one iteration's regrets of this seat, given its own strategy and the other's."""
    seats, values, reach = histories.seats, histories.values, histories.reach
    for node in range(len(seats) - 1, -1, -1):
        sequence, here = histories.sequences[node], reach[histories.numbers[node]]
        first, stop = histories.children[node, 0], histories.children[node, 1]
        for child in range(first, stop):
            reach[child] = here * other[sequence + child - first] if seats[node] == 1 - seat else here

    for node in range(len(seats)):
        sequence, number, value = histories.sequences[node], histories.numbers[node], 0.0
        first, stop = histories.children[node, 0], histories.children[node, 1]
        strategy = own if seats[node] == seat else other
        for child in range(first, stop):
            share = 1 / (stop - first) if seats[node] == _NO_CHOICE else strategy[sequence + child - first]
            value += share * values[child]
        values[number] = value
        if seats[node] == seat:
            weight = reach[number] * histories.chance[node] * (1 - 2 * seat)
            for child in range(first, stop):
                regrets[sequence + child - first] += weight * (values[child] - value)
