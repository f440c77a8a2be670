"""Training on battleship."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, array, kernel, local, local_array
from seatview.core.base import Moves
from seatview.games.battleship.grid import MAX_CELLS, MAX_PLACES, PLACE, course, first_shot, list_places
from seatview.games.battleship.rules import FLAG, HIT, MISS, SUNK, UNTRIED, cells_of_first, ship_count
from seatview.games.battleship.view import View, is_placing
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

WOUNDS = 3  # places are told apart by whether they cover no open hit, one, or more


class Context(Record):
    placing: Figure
    length: Figure  # of the ship to place
    first: Figure
    shots: Figure
    hits: Annotated[Array, figures(2)]  # by seat, as a share of the fleet
    sunk: Annotated[Array, figures(2)]
    open_hits: Figure
    best_places: Annotated[Array, figures(WOUNDS)]


class Move(Record):
    """A shot. A placement has the mean over its cells of `inward`, and `beside` for its own ships."""

    places: Annotated[Array, figures(WOUNDS)]  # of the ships afloat, through the cell, against the best cell
    is_best: Annotated[Array, figures(WOUNDS)]
    colour: Figure  # on a checkerboard, against most earlier shots
    inward: Figure
    on_edge: Figure
    beside: Figure  # hits next to it


class Tally(Record):
    places: Annotated[Array, array(np.float32, WOUNDS, MAX_CELLS)]


@kernel
def _is_wounded(view: View, cell: int) -> bool:
    return view.answers[0, cell] == HIT and view.wrecks[cell] == 0


@kernel
def _count_places(view: View, tally: Tally) -> None:
    size, closed, places = (
        view.rules.size,
        local_array(np.int16, MAX_CELLS),
        local_array(np.int16, MAX_PLACES),
    )
    wounded = local_array(np.int16, MAX_CELLS)
    for cell in range(size * size):
        wounded[cell] = _is_wounded(view, cell)
        closed[cell] = view.answers[0, cell] != UNTRIED and not wounded[cell]
    for length in range(1, size + 1):
        ships = view.afloat[1, length - 1]
        for ship in range(ship_count(view.rules) if view.rules.on_sink == FLAG else 0):
            ships += view.rules.ships[ship] == length
        for index in range(list_places(size, length, closed, places) if ships else 0):
            bow, step = course(size, places[index])
            hits = 0
            for part in range(length):
                hits += wounded[bow + part * step]
            for part in range(length):
                tally.places[min(hits, WOUNDS - 1), bow + part * step] += ships * max(hits - 1, 1) ** 2


@kernel
def _describe_cell(size: int, cell: int, marked: Array, weight: float, move: Move) -> None:
    row, column = divmod(cell, size)
    down, across = min(row, size - 1 - row), min(column, size - 1 - column)
    move.inward += weight * (2 * (down + across) / size - 1)
    move.on_edge += weight * ((down == 0) + (across == 0))
    for step, room in ((1, size - 1 - column), (-1, column), (size, size - 1 - row), (-size, row)):
        if room and marked[cell + step]:
            move.beside += weight


@kernel
def _describe_placements(view: View, moves: Moves, context: Context, rows: Array) -> None:
    size, length = view.rules.size, view.rules.ships[view.placed[0]]
    context.placing, context.length = 1, length / 3
    for index in range(moves.count):
        bow, step = course(size, moves.actions[index] - PLACE)
        for part in range(length):
            _describe_cell(size, bow + part * step, view.hand, 1 / length, rows[index])


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    context.first = view.first == 0
    if is_placing(view):
        _describe_placements(view, moves, context, rows)
        return
    size, ships, tally, shot = (
        view.rules.size,
        ship_count(view.rules),
        local(Tally),
        first_shot(view.rules.size),
    )
    hit, fleet, odd = local_array(np.int16, MAX_CELLS), cells_of_first(view.rules, ships), 0
    _count_places(view, tally)
    for cell in range(size * size):
        hit[cell] = view.answers[0, cell] > MISS
        odd += (view.answers[0, cell] == MISS) * (2 * ((cell // size + cell % size) % 2) - 1)
        context.open_hits += _is_wounded(view, cell) / 2
        for seat in range(2):
            context.hits[seat] += (view.answers[seat, cell] > MISS) * 2 / fleet
            context.sunk[seat] += (view.answers[seat, cell] == SUNK) * 2 / ships
    context.shots = 2 - 2 * moves.count / size**2

    for wounds in range(WOUNDS):
        places, most = tally.places[wounds], 0.0
        for index in range(moves.count):
            most = max(most, places[moves.actions[index] - shot])
        context.best_places[wounds] = most**0.5 / 3
        for index in range(moves.count if most else 0):
            share = places[moves.actions[index] - shot] / most
            rows[index].places[wounds], rows[index].is_best[wounds] = share * share, share == 1
    for index in range(moves.count):
        cell = moves.actions[index] - shot
        rows[index].colour = np.sign(odd) * ((cell // size + cell % size) % 2 - 0.5)
        _describe_cell(size, cell, hit, 1.0, rows[index])


PRESET = Preset(
    {
        "network": "moves",
        "hidden": (32, 32),
        "move_hidden": (16,),
        "clone": "heuristic",
        "clone_share": 0.4,
        "num_envs": 256,
        "rollout": 32,
        "minibatch": 256,
        "clone_learning_rate": 0.02,
        # One shot decides so little that, without a magnet at the clone, noise undoes the warm start.
        "learning_rate": 3e-4,
        "magnet": 0.1,
        "entropy": 0.0,
        "score_deals": 100,
    },
    Features(1, Context, Move, describe),
)
