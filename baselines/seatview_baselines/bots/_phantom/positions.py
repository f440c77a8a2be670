"""The graph of positions, as the game's own `step` gives it.

A position is the board, the seat to move, and how many turns each seat has lost. Which cells a seat tried in
vain is left out, since it has no bearing on what can happen to the board.
"""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from seatview._compiler.record import Storage
from seatview.core import Array, Medium, Record, Small, Truth, array, bit, count, driver
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.games._phantom.boards import CELL_SETS, CELLS, SEATS
from seatview.games._phantom.rules import PLACE

FAILURE = CELLS  # in place of a cell: a try that fails and ends the turn
OVER = -1  # in place of a position
ON_TURN = bit(CELLS)  # see `Graph.beliefs`

Double: TypeAlias = Annotated[float, Storage(np.float64)]

_SIZES = np.array([count(cells) for cells in range(CELL_SETS)])


class Position(Record):
    first_edge: Medium
    last_edge: Medium
    placed: Annotated[Array, array(np.int16, SEATS)]
    to_move: Small
    failures: Small  # of the seat to move
    retries: Truth  # it can fail here and keep the turn
    is_race: Truth  # one cell is free, and a failure loses the turn


class Edge(Record):
    target: Medium
    cell: Medium
    reward: Double  # of the seat that moves


@dataclass(frozen=True)
class Graph:
    positions: Array
    """The start comes first."""
    edges: Array
    beliefs: Array
    """[seat, its placed cells, its found cells] ON_TURN and the cells that the other may hold; or 0 if the
    seat is never on turn with these."""


def build_graph(game: Game, start: Array) -> Graph:
    """All that can follow the one state in `start`, a turn at a time."""
    tables, layers, edges = Tables(game, 1), list[Array](), list[Array]()
    tables.restore(start)
    while len(tables.rows):
        positions, leaving, tables = _next_turn(tables)
        for bound in "first_edge", "last_edge":
            positions[bound] += sum(map(len, edges))
        layers.append(positions)
        leaving["target"][leaving["target"] != OVER] += sum(map(len, layers))
        edges.append(leaving)
    positions = np.concatenate(layers, dtype=Position.dtype)
    beliefs = np.zeros((SEATS, CELL_SETS, CELL_SETS), np.int16)
    _fill_beliefs(positions, beliefs)
    return Graph(positions, np.concatenate(edges, dtype=Edge.dtype), beliefs)


def _next_turn(tables: Tables) -> tuple[Array, Array, Tables]:
    """These positions, the edges that leave them, and one state for each position that those lead to."""
    states, movers = tables.states, tables.to_move(tables.rows)
    found = states["found"][tables.rows, movers]
    tried = states["placed"][tables.rows, movers] | found
    rows, cells = np.divmod(np.flatnonzero(~tried[:, np.newaxis] >> np.arange(CELLS) & 1), CELLS)
    after = tables.branch(rows, PLACE + cells).states
    failed = after["found"][np.arange(len(rows)), movers[rows]] != found[rows]
    retried = failed & (after["to_move"] == movers[rows])

    # One failure stands for all that lose the turn.
    labels = np.where(failed, FAILURE, cells)
    kept = np.unique(rows * (FAILURE + 1) + labels, return_index=True)[1]
    kept = kept[~retried[kept]]
    going_on = kept[~after["done"][kept]]
    keys = np.hstack([after["placed"][going_on], _SIZES[after["found"][going_on]]])
    _, distinct, targets = np.unique(keys @ CELL_SETS ** np.arange(2 * SEATS), True, True)

    edges, positions = Edge.zeros(len(kept)), Position.zeros(len(states))
    edges["target"], edges["cell"] = OVER, labels[kept]
    edges["target"][~after["done"][kept]] = targets
    edges["reward"] = after["rewards"][kept, movers[rows[kept]]]
    positions["first_edge"] = np.searchsorted(rows[kept], tables.rows)
    positions["last_edge"] = np.searchsorted(rows[kept], tables.rows, "right") - 1
    positions["placed"], positions["to_move"], positions["failures"] = states["placed"], movers, _SIZES[found]
    positions["retries"][rows[retried]] = True
    has_two_edges = positions["last_edge"] == positions["first_edge"] + 1
    positions["is_race"] = has_two_edges & (edges["cell"][positions["last_edge"]] == FAILURE)
    return positions, edges, tables.branch(rows[going_on[distinct]], PLACE + cells[going_on[distinct]])


@driver
def _fill_beliefs(positions: Array, beliefs: Array) -> None:
    """The order of a seat's tries rules out nothing more: the other may have placed the found cells first."""
    for index in range(len(positions)):
        position: Position = positions[index]
        own, others = position.placed[position.to_move], position.placed[1 - position.to_move]
        for found in range(CELL_SETS):
            if not found & ~others and (position.retries or count(found) == position.failures):
                beliefs[position.to_move, own, found] |= ON_TURN | others
