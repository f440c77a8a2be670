"""The recipe of the phantom games: CFR+ for seats that forget the order of their tries.

Histories that end with the same cells placed and found then play on alike. So the billions of them merge into
a graph of some hundred thousand states, and an iteration is one pass down that and one pass up.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

import seatview
from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, driver
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.games._phantom.boards import CELL_SETS, CELLS, SEATS
from seatview.games._phantom.rules import PLACE
from seatview_baselines.bots._phantom.expert import BOARDS, FILE, ROWS, row_of, table_name
from seatview_baselines.experts.lookup import in_parts, save_compressed
from seatview_baselines.solvers.table_policy import in_proportion

ITERATIONS = 200
TREMBLE = 1e-3  # the share of random tries, which leads play to every state and so teaches a move there
PARTS = 255
_OVER = -1
_POWERS = 3 ** np.arange(CELLS)
_UNTRIED = np.arange(ROWS)[:, np.newaxis] // _POWERS % 3 == 0


class Graph(NamedTuple):
    """The states in order of their number of tries. Each has an edge for each cell that it may try."""

    rows: Array
    """[state] What the seat to move knows, as a row of the table."""
    first_edges: Array
    cells: Array
    """[edge]"""
    targets: Array
    rewards: Array
    """[edge] Of seat 0."""


def make_tables(name: str, folder: Path, effort: float) -> None:
    games = [seatview.load(name, abrupt=abrupt) for abrupt in (False, True)]
    solved = {table_name(game): solve(build_graph(game), math.ceil(ITERATIONS * effort)) for game in games}
    save_compressed(folder / FILE, solved)


def build_graph(game: Game) -> Graph:
    tables, layers, known = Tables(game, 1), [], 0
    tables.reset(0, None)
    while len(tables.rows):
        movers, known = tables.to_move(tables.rows), known + len(tables.rows)
        rows = row_of(movers, *(tables.states[cells][tables.rows, movers] for cells in ("placed", "found")))
        sources, cells = np.nonzero(_UNTRIED[rows])
        after = tables.branch(sources, PLACE + cells).states
        going_on = np.flatnonzero(~after["done"])
        keys = np.hstack([after["placed"], after["found"]])[going_on] @ CELL_SETS ** np.arange(2 * SEATS)
        _, distinct, merged = np.unique(keys, return_index=True, return_inverse=True)
        targets = np.full(len(cells), _OVER, np.int32)
        targets[going_on] = known + merged
        layers.append((rows, cells.astype(np.int8), targets, after["rewards"][:, 0].astype(np.float32)))
        tables = tables.branch(sources[going_on[distinct]], PLACE + cells[going_on[distinct]])
    rows, *edges = map(np.concatenate, zip(*layers, strict=True))
    return Graph(rows, np.cumsum(np.append(0, _UNTRIED[rows].sum(axis=1))), *edges)


def solve(graph: Graph, iterations: int) -> Array:
    """[row, cell] The weights of the average strategy. Rows that no game reaches are left blank."""
    used = np.unique(graph.rows)
    regrets, average, played = np.zeros((3, ROWS, CELLS))
    legal, own_reach = _UNTRIED[used], np.zeros(ROWS)
    played[used] = uniform = in_proportion(regrets[used], legal)
    reach, values = np.zeros((2, len(graph.rows)))
    for iteration in range(1, iterations + 1):
        stop_if_asked()
        for seat in range(SEATS):
            mine = used // BOARDS == seat
            rows = used[mine]
            _fill_own_reach(rows, played, own_reach)
            _add_regrets(graph, seat, played, own_reach, regrets, reach, values)
            regrets[rows] = np.maximum(regrets[rows], 0)
            strategy = in_proportion(regrets[rows], legal[mine])
            average[rows] += iteration**2 * own_reach[rows, np.newaxis] * strategy
            played[rows] = (1 - TREMBLE) * strategy + TREMBLE * uniform[mine]
    weights = np.zeros((ROWS, CELLS), np.uint8)
    weights[used] = in_parts(in_proportion(average[used], legal), PARTS)
    return weights


@driver
def _fill_own_reach(rows: Array, played: Array, own_reach: Array) -> None:
    """The probability that the seat tries each row's cells, in any order. The rows come in rising order."""
    for index in range(len(rows)):
        row = rows[index]
        own_reach[row] = row % BOARDS == 0
        for cell in range(CELLS):
            result = row // _POWERS[cell] % 3
            if result:
                before = row - result * _POWERS[cell]
                own_reach[row] += own_reach[before] * played[before, cell]


@driver
def _add_regrets(
    graph: Graph, seat: int, played: Array, own_reach: Array, regrets: Array, reach: Array, values: Array
) -> None:
    """A state counts by its probability, over that of the seat's own tries."""
    rows, first_edges, cells, targets, rewards = graph
    for state in range(len(rows)):
        reach[state] = state == 0
    for state in range(len(rows)):
        for edge in range(first_edges[state], first_edges[state + 1]):
            if targets[edge] != _OVER:
                reach[targets[edge]] += reach[state] * played[rows[state], cells[edge]]
    for state in range(len(rows) - 1, -1, -1):
        row, value = rows[state], 0.0
        for edge in range(first_edges[state], first_edges[state + 1]):
            value += played[row, cells[edge]] * (
                rewards[edge] if targets[edge] == _OVER else values[targets[edge]]
            )
        values[state] = value
        if row // BOARDS == seat:
            weight = reach[state] / own_reach[row] * (-1 if seat else 1)
            for edge in range(first_edges[state], first_edges[state + 1]):
                after = rewards[edge] if targets[edge] == _OVER else values[targets[edge]]
                regrets[row, cells[edge]] += weight * (after - value)
