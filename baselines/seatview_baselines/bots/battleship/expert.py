"""Battleship's expert: rules over the odds of every berth, and fleets that cover the grid about evenly."""

from pathlib import Path
from typing import Annotated

import numpy as np

from seatview.core import Array, Moves, Record, array, kernel, local, local_array
from seatview.engine.game import Game
from seatview.games.battleship.berths import UNHIT
from seatview.games.battleship.grid import MAX_CELLS, MAX_SIZE, PLACE, course, first_shot
from seatview.games.battleship.view import View, is_placing
from seatview.games.battleship.worlds import Odds, Survey, reckon, take_survey
from seatview_baselines.bot import Expert
from seatview_baselines.experts.weighing import WeighingPolicy

# These were tuned on the shots that it takes to sink random fleets.
HUNT = 0.25  # the worth of the best cell to hunt on, beside the chance to hit a wounded ship
LATTICE = 0.17  # the bonus of a cell on the best lattice
RIM = 0.14  # and on each edge, which costs nothing against random fleets and gains against hidden ones

TILT = 1.25  # how far its own ships shun the middle; with much more, it pays to search the edges first

SHARPNESS = 300  # a shot is played in proportion to this power of its merit, so only near ties are mixed
_DIAGONALS = 2 * MAX_SIZE
_NEAR = 0.97  # of the best merit; any less would be played next to never
_LIKELY = 0.1  # a ship that is less likely to be unhit does not decide the lattice


class Hunt(Record):
    """For the ships that have no hit."""

    merits: Annotated[Array, array(np.float64, MAX_CELLS)]
    cover: Annotated[Array, array(np.int64, MAX_SIZE + 1, MAX_CELLS)]  # berths, by length and cell


@kernel
def _places_over(size: int, length: int, along: int) -> int:
    """How many places in one empty line cover this cell of it."""
    return min(along, size - length) - max(along - length + 1, 0) + 1


@kernel
def _weigh_placements(view: View, moves: Moves, weights: Array) -> None:
    """Random ships cover the middle most, so a place is the likelier the less that others cover its cells."""
    size, length = view.rules.size, view.rules.ships[view.placed[0]]
    for index in range(moves.count):
        bow, step = course(size, moves.actions[index] - PLACE)
        cover = 0
        for part in range(length):
            row, column = divmod(bow + part * step, size)
            cover += _places_over(size, length, row) + _places_over(size, length, column)
        weights[moves.actions[index]] = cover**-TILT


@kernel
def _rate_hunt(size: int, survey: Survey, odds: Odds, hunt: Hunt) -> None:
    """Each berth shares one vote among its cells, so the ship with the most room left to hide counts most."""
    berths, shortest = survey.berths, 1
    for length in range(size, 0, -1):
        if odds.unhit[length] == 0:
            continue
        for berth in range(berths.counts[UNHIT + length]):
            bow, step = course(size, berths.places[UNHIT + length, berth])
            for part in range(length):
                hunt.cover[length, bow + part * step] += 1
        for cell in range(size * size):
            hunt.merits[cell] += odds.unhit[length] / length * hunt.cover[length, cell]
        if odds.unhit[length] >= _LIKELY:
            shortest = length
    _favour_a_lattice(size, shortest, hunt)


@kernel
def _favour_a_lattice(size: int, length: int, hunt: Hunt) -> None:
    """Every `length`th diagonal, of either slope, meets each berth of that length exactly once.

    The best such lattice gathers the berths on the fewest cells, which shows in the squares of their counts.
    """
    rising, falling = local_array(np.int64, _DIAGONALS), local_array(np.int64, _DIAGONALS)
    for diagonal in range(2 * size):
        rising[diagonal] = falling[diagonal] = 0
    for row in range(size):
        for column in range(size):
            square = hunt.cover[length, row * size + column] ** 2
            rising[row + column] += square
            falling[size + row - column] += square
    best = max(_add_up_lattices(rising, size, length), _add_up_lattices(falling, size, length))
    for row in range(size):
        for column in range(size):
            is_on_best = best in (rising[row + column], falling[size + row - column])
            edges = (row in (0, size - 1)) + (column in (0, size - 1))
            hunt.merits[row * size + column] *= 1 + LATTICE * is_on_best + RIM * edges


@kernel
def _add_up_lattices(diagonals: Array, size: int, length: int) -> int:
    """Give each diagonal the total of its lattice, and return the highest."""
    best = 0
    for first in range(length):
        total = 0
        for diagonal in range(first, 2 * size, length):
            total += diagonals[diagonal]
        for diagonal in range(first, 2 * size, length):
            diagonals[diagonal] = total
        best = max(best, total)
    return best


@kernel
def _weigh(view: View, moves: Moves, unused: int, weights: Array) -> None:
    if is_placing(view):
        _weigh_placements(view, moves, weights)
        return
    size, survey, odds, hunt = view.rules.size, local_array(Survey, 1)[0], local(Odds), local(Hunt)
    if not take_survey(view, survey):
        return
    reckon(size, survey, odds)
    _rate_hunt(size, survey, odds, hunt)
    best_hunt, best, shots = 1e-9, 0.0, weights[first_shot(size) :]
    for cell in range(size * size):
        best_hunt = max(best_hunt, hunt.merits[cell])
    for index in range(moves.count):
        cell = moves.actions[index] - first_shot(size)
        shots[cell] = odds.wounded[cell] + HUNT * hunt.merits[cell] / best_hunt + 1e-12
        best = max(best, shots[cell])
    for cell in range(size * size):
        shots[cell] = (shots[cell] / best) ** SHARPNESS if shots[cell] >= _NEAR * best else 0.0


def _make(game: Game, folder: Path) -> WeighingPolicy:
    return WeighingPolicy(game, _weigh, 0)


EXPERT = Expert("Hunts hardest for the ship that hides best, and spreads its own fleet evenly.", _make)
