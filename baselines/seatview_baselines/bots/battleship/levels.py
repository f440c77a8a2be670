"""Bots for battleship. Each gives every cell a merit and fires at the best; all place fleets at random."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Record, array, kernel, local, local_array
from seatview.core.base import Moves
from seatview.core.bits import members
from seatview.core.options import Real, Whole
from seatview.core.rng import Rng, below, uniform
from seatview.core.schema import NONE
from seatview.core.series import ranked
from seatview.games.battleship.berths import GROUPS
from seatview.games.battleship.grid import (
    MAX_CELLS,
    MAX_PLACES,
    MAX_SIZE,
    PLACE,
    course,
    first_shot,
    list_places,
)
from seatview.games.battleship.rules import CELLS, FLAG, HIT, KIND, MAX_SHIPS, MISS, SUNK, scatter, ship_count
from seatview.games.battleship.view import View, is_placing, own_places
from seatview.games.battleship.worlds import MAX_TRIES, Fleet, Survey, is_clear, propose, take_survey
from seatview_baselines.bot import NO_MOVE, Baselines, BotSpec, NoParams, best_index
from seatview_baselines.bots.battleship.expert import EXPERT
from seatview_baselines.search.pimc import COMBINE, MAX_SAMPLES, VOTE


def _firing_by(rate: Callable[[View, Any, Rng, Array], bool]) -> Callable[[View, Moves, Any, Rng], int]:
    """A bot from a kernel, (view, params, rng, merits), which adds to merits or finds that no fleet fits."""

    @kernel
    def choose(view: View, moves: Moves, params: Any, rng: Rng) -> int:
        if is_placing(view):
            return _place_at_random(view, rng)
        merits, shot = local_array(np.float64, MAX_CELLS), first_shot(view.rules.size)
        for cell in range(MAX_CELLS):
            merits[cell] = 0.0
        if not rate(view, params, rng, merits):
            return NO_MOVE
        of_moves = local_array(np.float64, MAX_CELLS)
        for index in range(moves.count):
            of_moves[index] = merits[moves.actions[index] - shot]
        return moves.actions[best_index(of_moves, moves.count, rng)]

    return choose


@kernel
def _place_at_random(view: View, rng: Rng) -> int:
    """The next ship of a whole random fleet, so that every legal fleet comes out equally often."""
    places = local_array(np.int16, MAX_SHIPS)
    own_places(view, places)
    scatter(view.rules, rng, places, view.placed[0])
    return PLACE + places[view.placed[0]]


class Chart(Record):
    """The enemy's grid as a player marks it."""

    closed: Annotated[Array, array(np.int16, MAX_CELLS)]  # a miss, or a cell of a sunk ship
    wounded: Annotated[Array, array(np.int16, MAX_CELLS)]  # a hit on a ship afloat
    afloat: Annotated[Array, array(np.int16, MAX_SIZE + 1)]  # by length


@kernel
def _mark(view: View, chart: Chart, guess: bool) -> None:
    """Fill in a chart. Where sinkings do not show their cells, either guess them or leave the hits open."""
    rules = view.rules
    for cell in range(MAX_CELLS):
        answer = view.answers[0, cell]
        chart.closed[cell] = (answer == MISS) | (answer == SUNK) | (view.wrecks[cell] > 0)
        chart.wounded[cell] = (answer == HIT) & (view.wrecks[cell] == 0)
    for length in range(1, MAX_SIZE + 1):
        chart.afloat[length] = view.afloat[1, length - 1]
    if rules.on_sink == FLAG:
        for ship in range(ship_count(rules)):
            chart.afloat[rules.ships[ship]] += 1
    if rules.on_sink == CELLS or not guess:
        return
    cells, sinkings = local_array(np.int16, MAX_CELLS), 0
    for shot in range(ranked(view.shots[0], cells)):
        if view.answers[0, cells[shot]] != SUNK:
            continue
        if rules.on_sink == KIND:
            _close_wreck(view, cells[shot], view.sunk_lengths[0, sinkings], chart)
        else:
            for length in range(MAX_SIZE, 0, -1):
                if chart.afloat[length] and _close_wreck(view, cells[shot], length, chart):
                    chart.afloat[length] -= 1
                    break
        sinkings += 1


@kernel
def _close_wreck(view: View, last: int, length: int, chart: Chart) -> bool:
    """Take the line of earlier hits through a sinking shot that were fired most recently, if there is one."""
    size, latest, best_bow, best_step = view.rules.size, 0, 0, 0
    for along, step in ((last % size, 1), (last // size, size)):
        for before in range(max(0, along + length - size), min(along, length - 1) + 1):
            bow, recency = last - before * step, 0
            for cell in range(bow, bow + length * step, step):
                if cell != last and not (chart.wounded[cell] and view.shots[0, cell] < view.shots[0, last]):
                    recency = 0
                    break
                recency += view.shots[0, cell]
            if recency > latest:
                latest, best_bow, best_step = recency, bow, step
    if latest:
        for cell in range(best_bow, best_bow + length * best_step, best_step):
            chart.closed[cell], chart.wounded[cell] = True, False
    return latest > 0


@kernel
def _longest_line(chart: Chart, size: int, cell: int) -> int:
    """The most wounded cells that lie in a row next to this one, in any one direction."""
    longest = 0
    row, column = divmod(cell, size)
    for step, room in ((1, size - 1 - column), (-1, column), (size, size - 1 - row), (-size, row)):
        line = 0
        while line < room and chart.wounded[cell + (line + 1) * step]:
            line += 1
        longest = max(longest, line)
    return longest


@kernel
def _colour(size: int, cell: int) -> int:
    """0 or 1, as on a checkerboard."""
    return (cell // size + cell % size) % 2


class EasyParams(Record):
    follow: Annotated[float, Real(0.6, 0.0, 1.0, "The chance that it fires next to a hit, when it has one.")]


@kernel
def _easy(view: View, params: EasyParams, rng: Rng, merits: Array) -> bool:
    if uniform(rng) < params.follow:
        size, chart = view.rules.size, local(Chart)
        _mark(view, chart, True)
        for cell in range(size * size):
            merits[cell] = _longest_line(chart, size, cell) > 0
    return True


@kernel
def _medium(view: View, params: NoParams, rng: Rng, merits: Array) -> bool:
    size, chart = view.rules.size, local(Chart)
    _mark(view, chart, True)
    for cell in range(size * size):
        line = _longest_line(chart, size, cell)
        merits[cell] = 1 + min(line, 2) if line else _colour(size, cell)
    return True


class HardParams(Record):
    favour: Annotated[float, Real(20.0, 1.0, 1000.0, "Each further hit multiplies a place's count by this.")]


@kernel
def _hard(view: View, params: HardParams, rng: Rng, merits: Array) -> bool:
    chart = local(Chart)
    _mark(view, chart, True)
    if not _count_places(view.rules.size, chart, params.favour, merits):  # it guessed a wreck wrongly
        _mark(view, chart, False)
        _count_places(view.rules.size, chart, params.favour, merits)
    return True


@kernel
def _count_places(size: int, chart: Chart, favour: float, merits: Array) -> bool:
    """Count the places through a hit or, failing those, all places. False if there is none at all."""
    places, wounds = local_array(np.int16, MAX_PLACES), 0
    for cell in range(MAX_CELLS):
        wounds += chart.wounded[cell]
    for least_hits in range(min(wounds, 1), -1, -1):
        found = False
        for length in range(1, size + 1):
            if not chart.afloat[length]:
                continue
            for index in range(list_places(size, length, chart.closed, places)):
                bow, step = course(size, places[index])
                hits = 0
                for part in range(length * least_hits):
                    hits += chart.wounded[bow + part * step]
                if least_hits <= hits < length:  # a ship with every cell hit would have sunk
                    found, weight = True, chart.afloat[length] * favour**hits
                    for part in range(length):
                        merits[bow + part * step] += weight
        if found:
            return True
    return False


class PimcParams(Record):
    samples: Annotated[int, Whole(400, 1, MAX_SAMPLES, "Whole fleets sampled for each shot.")]
    combine: Annotated[int, COMBINE]
    parity: Annotated[
        float, Real(0.05, 0.0, 1.0, "The edge of one checkerboard colour, with no hit to chase.")
    ]


class Tally(Record):
    weights: Annotated[Array, array(np.float64, GROUPS, MAX_PLACES)]  # by berth


@kernel
def _pimc(view: View, params: PimcParams, rng: Rng, merits: Array) -> bool:
    survey, tally, fleet = local_array(Survey, 1)[0], local(Tally), local(Fleet)
    if not take_survey(view, survey):
        return False
    found = False
    for tries in range(1, MAX_TRIES):
        weight = propose(survey, rng, fleet)  # a mean can take every proposal, by its weight
        if weight > 0:
            found = True
            if params.combine == VOTE:
                merits[_any_target(view, survey, fleet, rng)] += weight
            else:
                for ship in members(survey.ships):
                    _spread(survey, fleet, ship, weight, tally)
        if found and tries >= params.samples:
            break
    berths = survey.berths
    for group in range(GROUPS):
        for berth in range(berths.counts[group]):
            bow, step = course(view.rules.size, berths.places[group, berth])
            for part in range(berths.lengths[group, berth]):
                merits[bow + part * step] += tally.weights[group, berth]
    _keep_to_one_colour(view, params.parity, merits)
    return found


@kernel
def _any_target(view: View, survey: Survey, fleet: Fleet, rng: Rng) -> int:
    """A random cell of the fleet that has not been fired at. In one world, all of those are equally good."""
    berths, target, seen = survey.berths, 0, 0
    for ship in members(survey.ships):
        group, berth = fleet.groups[ship], fleet.indices[ship]
        bow, step = course(view.rules.size, berths.places[group, berth])
        for part in range(berths.lengths[group, berth]):
            if not view.shots[0, bow + part * step]:
                seen += 1
                if below(rng, seen) == 0:
                    target = bow + part * step
    return target


@kernel
def _keep_to_one_colour(view: View, edge: float, merits: Array) -> None:
    """Settle near ties for the colour of the first shot: misses on one colour leave fewer gaps to search."""
    size, chart, colour = view.rules.size, local(Chart), NONE
    _mark(view, chart, True)
    for cell in range(size * size):
        if chart.wounded[cell]:
            return
        if view.shots[0, cell] == 1:
            colour = _colour(size, cell)
    for cell in range(size * size):
        if _colour(size, cell) == colour:
            merits[cell] *= 1 + edge


@kernel
def _spread(survey: Survey, fleet: Fleet, ship: int, weight: float, tally: Tally) -> None:
    """Share a ship's weight among all the berths that it could have while the rest of the fleet stays.

    These fleets are as likely as the sampled one, so the mean is the same and the noise far less.
    """
    berths, group, own = survey.berths, fleet.groups[ship], fleet.indices[ship]
    north, south = fleet.north & ~berths.north[group, own], fleet.south & ~berths.south[group, own]
    hits, length = berths.hits[group, own], berths.lengths[group, own]
    could, room = local_array(np.float64, MAX_PLACES), 0
    for berth in range(berths.counts[group]):
        alike = (berths.hits[group, berth] == hits) & (berths.lengths[group, berth] == length)
        fits = alike & is_clear(berths, group, berth, north, south)
        could[berth] = fits
        room += fits
    share = weight / room
    for berth in range(berths.counts[group]):
        tally.weights[group, berth] += share * could[berth]


_HARD = BotSpec(
    "Fires at the cell that most places of the ships afloat cover.", _firing_by(_hard), HardParams
)

BASELINES = Baselines(
    bots={
        "easy": BotSpec("Fires at random, and follows up a hit loosely.", _firing_by(_easy), EasyParams),
        "medium": BotSpec("Hunts on a checkerboard, and follows lines of hits.", _firing_by(_medium)),
        "hard": _HARD,
        "heuristic": _HARD,
        "pimc": BotSpec(
            "Fires at the likeliest cell over whole sampled fleets.", _firing_by(_pimc), PimcParams
        ),
    },
    expert=EXPERT,
    search_defaults={
        "ismcts": {"simulations": 100},
        # A playout is long and one shot decides little, so it only settles the expert's near ties.
        "search": {"budget": 3000, "moves": 2, "floor": 0.2, "margin": 2.0, "step": 1000.0, "guesses": 1},
    },
)
