"""Both roles' strategies as the solver holds them: at each node, a row of weights by cup for each move."""

from typing import NamedTuple

import numpy as np

from seatview.core import NONE, Array, kernel
from seatview_baselines.bots.liars_dice.book import CALL, ROLES, node_after, root_in
from seatview_training.experts.liars_dice.cups import Cups, chances_true, multiply, settle

FIRST_WEIGHT = 1e-6  # so small that the first regrets outweigh it
ILLEGAL = -10.0  # the value of a call before any bid


class Nodes(NamedTuple):
    """The shared nodes, the root, and room for the tree. Memory that is never written to costs nothing."""

    used: Array
    """[1] How many there are so far."""
    roles: Array
    lasts: Array
    children: Array
    starts: Array
    """[node] Its first row. One more entry marks the end."""
    alive: Array
    """[node] The set of moves that any cup makes. The rows of the others hold zeros."""
    weights: Array
    """[row, cup]"""
    scales: Array
    """[node, cup] 1 over the sum of the weights."""


def blank_nodes(cups: Cups, roles: Array, lasts: Array, tree: int, room: int) -> Nodes:
    """These nodes, of which the last `tree` are the tree's, and room for so many more."""
    rungs, width, count = len(cups.bids), cups.priors.shape[1], len(roles)
    starts = np.pad(np.cumsum(rungs - lasts.astype(np.int64)), (1, room))
    return Nodes(
        np.array([count]),
        np.pad(roles.astype(np.int64), (0, room)),
        np.pad(lasts.astype(np.int64), (0, room)),
        np.zeros((tree + room, rungs), np.uint16),
        starts,
        np.zeros(count + room, np.int64),
        np.zeros((starts[count] + room * rungs, width), np.float32),
        np.zeros((count + room, width), np.float32),
    )


def first_nodes(cups: Cups, room: int, floor: int) -> Nodes:
    """The shared nodes and the root. A cup starts with the moves from `floor` up that are likeliest right."""
    rungs = np.arange(len(cups.bids))
    lasts = np.repeat(rungs, rungs + 1)  # once for each bid before it, and for none
    roles = np.repeat([*range(ROLES), 0], [len(lasts)] * ROLES + [1])
    nodes = blank_nodes(cups, roles, np.append(np.tile(lasts, ROLES), NONE), 1, room)
    for role in range(ROLES):
        true = chances_true(cups, role)
        for last in range(NONE, len(rungs)):
            right = np.vstack([(1 - true[last]) * (last != NONE), true[last + 1 :]])
            right[1 : max(floor - last, 1)] = 0
            right[:, cups.rolls[role] :] = right[:, :1]
            weights = FIRST_WEIGHT * right * (right > 0.9 * right.max(axis=0))
            weights[CALL, ~weights.any(axis=0)] = FIRST_WEIGHT
            moves = np.flatnonzero(weights.any(axis=1))
            alike = np.flatnonzero((roles == role) & (nodes.lasts[: len(roles)] == last))
            nodes.weights[nodes.starts[alike, np.newaxis] + moves] = weights[moves]
            nodes.scales[alike], nodes.alive[alike] = 1 / weights.sum(axis=0), (1 << moves).sum()
    return nodes


@kernel
def is_shared(nodes: Nodes, node: int) -> bool:
    return node < root_in(nodes.children.shape[1])


@kernel
def moves_at(nodes: Nodes, node: int) -> int:
    return nodes.children.shape[1] - nodes.lasts[node]


@kernel
def after(nodes: Nodes, node: int, move: int) -> int:
    """The node to which a raise leads."""
    return node_after(nodes.children, node, nodes.roles[node], nodes.lasts[node], nodes.lasts[node] + move)


@kernel
def follow(nodes: Nodes, node: int, move: int, reach: Array, out: Array, width: int) -> float:
    """Write the probability that each cup gets here and makes the move, and return their sum."""
    return multiply(nodes.weights[nodes.starts[node] + move], nodes.scales[node], reach, out, width)


@kernel
def call(cups: Cups, nodes: Nodes, node: int, other: Array, mass: float, values: Array) -> None:
    """Write what each cup of the role to move gets by calling."""
    role, last = nodes.roles[node], nodes.lasts[node]
    if last == NONE:
        values[:] = ILLEGAL
    else:
        settle(cups, role, last, other, mass, -1, values)


@kernel
def be_called(cups: Cups, nodes: Nodes, node: int, other: Array, calls: Array, values: Array) -> float:
    """Write what each cup of the last bidder gets from being called, and return how likely that is."""
    role = nodes.roles[node]
    mass = follow(nodes, node, CALL, other, calls, cups.widths[role])
    settle(cups, 1 - role, nodes.lasts[node], calls, mass, 1, values)
    return mass
