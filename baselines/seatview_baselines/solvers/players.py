"""A tree as a game between two players, in flat arrays for compiled code.

A policy is a function of the observation alone, and seats can share observations. `pair_up` chooses the two
players so that what they learn can be stored as one such policy.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from seatview.core import Array
from seatview_baselines.solvers.tree import EMPTY, SEATS, Tree

_ROUNDING = 1e-12  # of a sum of payoffs, as a share of the largest


class Player(NamedTuple):
    """One player's states and legal sequences, in a numbering of its own. A state follows its parent's.

    The indices are unsigned, so that compiled code need not look for negative ones.
    """

    starts: Array
    """[state + 1] The sequences of a state run from its start to that of the next."""
    parents: Array
    """[state] The sequence that leads to it."""
    sequences: Array
    """[sequence] Its number in the tree."""
    rows: Array
    """[sequence + 1] With the next two, the player's payoffs as a compressed sparse row matrix."""
    columns: Array
    """The other player's sequences."""
    payoffs: Array


@dataclass(frozen=True)
class Pairing:
    players: tuple[Player, Player]
    """They learn against each other, the first one first."""
    response_game: tuple[Player, Player]
    """A policy in both seats, and a responder who knows its seat and whose payoff is the exploitability."""

    @property
    def confuses_seats(self) -> bool:
        """Whether seats with different roles share observations. Then the response game is solved."""
        return self.players is self.response_game


def pair_up(tree: Tree) -> Pairing:
    """The first mover and the other, as in OpenSpiel; failing that the seats; or else the response game."""
    size = 1 + tree.obs["action_mask"].size
    own, other = tree.endings.astype(np.int64)
    # The responder has a second copy of the sequences for seat 1.
    responses = np.concatenate([own, np.where(other == EMPTY, EMPTY, other + size - 1)])
    halves = np.concatenate([-tree.payoffs, tree.payoffs]) / SEATS
    response_game = _players(tree, np.concatenate([other, own]), responses, halves)

    if _share_a_state(tree, own, other) and not _is_symmetric(tree, size):
        return Pairing(response_game, response_game)
    swapped = tree.openers == 1
    first, second = np.where(swapped, other, own), np.where(swapped, own, other)
    if _share_a_state(tree, first, second):
        return Pairing(_players(tree, own, other, tree.payoffs), response_game)
    return Pairing(
        _players(tree, first, second, np.where(swapped, -tree.payoffs, tree.payoffs)), response_game
    )


def _is_symmetric(tree: Tree, size: int) -> bool:
    """Whether swapping the seats' sequences negates every payoff. Then what suits one seat suits both."""
    matrix = sparse.csr_array((tree.payoffs, (tree.endings[0], tree.endings[1])), shape=(size, size))
    return bool(abs(matrix + matrix.T).max() <= _ROUNDING * abs(tree.payoffs).max())


def _share_a_state(tree: Tree, one: Array, other: Array) -> bool:
    return bool((_on_the_way(tree, one) & _on_the_way(tree, other)).any())


def _on_the_way(tree: Tree, sequences: Array) -> Array:
    """bool [copy, state] The states at which these sequences make a choice."""
    states, actions = tree.obs["action_mask"].shape
    met = np.zeros((SEATS, states), bool)
    met.reshape(-1)[(sequences[sequences != EMPTY] - 1) // actions] = True
    for layer in reversed(tree.layers[1:]):
        copies, places = np.nonzero(met[:, layer])
        met[copies, (tree.parents[layer[places]] - 1) // actions] = True
    return met


def _players(tree: Tree, first: Array, second: Array, payoffs: Array) -> tuple[Player, Player]:
    """From each ending's two sequences and the first player's payoff. Equal endings become one."""
    (one, rows), (other, columns) = _renumbered(tree, first), _renumbered(tree, second)
    matrix = sparse.csr_array((payoffs, (rows, columns)), shape=(len(one[-1]), len(other[-1])))
    matrix.eliminate_zeros()
    return _player(one, matrix), _player(other, sparse.csr_array(-matrix.T))


def _player(choices: tuple[Array, Array, Array], matrix: sparse.csr_array) -> Player:
    starts, parents, sequences, rows, columns = (
        indices.astype(np.uint32) for indices in (*choices, matrix.indptr, matrix.indices)
    )
    return Player(starts, parents, sequences, rows, columns, matrix.data)


def _renumbered(tree: Tree, endings: Array) -> tuple[tuple[Array, Array, Array], Array]:
    """The `starts`, `parents` and `sequences` of the player who has these endings, and their new numbers."""
    masks = tree.obs["action_mask"]
    copies, states = np.nonzero(_on_the_way(tree, endings))
    counts = masks.sum(axis=1)[states]
    # States with as many actions stand together, so that the processor foresees how long each loop is.
    order = np.lexsort((counts, tree.depths()[states]))
    offsets, states = copies[order] * masks.size, states[order]

    places, actions = np.nonzero(masks[states])
    sequences = 1 + states[places] * masks.shape[1] + actions
    numbers = np.zeros(1 + SEATS * masks.size, np.int64)
    numbers[sequences + offsets[places]] = 1 + np.arange(len(sequences))
    parents = numbers[np.where(tree.parents[states] == EMPTY, EMPTY, tree.parents[states] + offsets)]
    starts = np.concatenate([[1], 1 + counts[order].cumsum()])
    return (starts, parents, np.concatenate([[EMPTY], sequences])), numbers[endings]
