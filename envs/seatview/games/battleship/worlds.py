"""Guess the enemy's fleet: uniformly among all fleets that would have given the viewer its answers.

A fleet is built in stages: some ship takes the first hit that is not yet covered, and when none is left the
other ships take berths without a hit. A survey counts the ways to finish from each stage, as if ships could
overlap on cells that nobody has fired at. A proposal follows those counts but steps round the overlaps, and
its weight is the share of the ways that were left open to it. To accept it with that chance is exact.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Large, Record, array, copy, kernel, local, local_array
from seatview.core.bits import count, first_few, lowest, members, without
from seatview.core.rng import Rng, below, mix, pick, uniform
from seatview.core.schema import NONE
from seatview.games.battleship.berths import UNHIT, Berths, find_berths
from seatview.games.battleship.grid import MAX_CELLS, MAX_PLACES, MAX_SIZE, course
from seatview.games.battleship.rules import MAX_SHIPS, State
from seatview.games.battleship.view import View, own_places, replay

MAX_STAGES = 2**14
SLOTS = 2 * MAX_STAGES
EXACT_TRIES = 2000  # after so many refusals, one of the refused fleets is taken, by weight
MAX_TRIES = 2_000_000  # without one whole fleet, after which the view counts as made up


class Survey(Record):
    """A stage is the hits still to cover and the ships still to place, in one bit set: see `_stage`."""

    berths: Berths
    ships: Bits
    of_length: Annotated[Array, array(np.int64, MAX_SIZE + 1)]  # sets of ships
    lengths: Annotated[Array, array(np.int64, MAX_SHIPS)]
    reached: Large
    stages: Annotated[Array, array(np.int64, MAX_STAGES)]
    ways: Annotated[Array, array(np.float64, MAX_STAGES)]
    slots: Annotated[Array, array(np.int16, SLOTS)]  # a hash table of indices into `stages`


class Fleet(Record):
    """Each ship's berth, as a group and an index in it, and all the cells that they take."""

    groups: Annotated[Array, array(np.int64, MAX_SHIPS)]
    indices: Annotated[Array, array(np.int64, MAX_SHIPS)]
    north: Bits
    south: Bits


class Odds(Record):
    """Means over the fleets that a survey counts."""

    wounded: Annotated[Array, array(np.float64, MAX_CELLS)]  # by cell: ships on it that have a hit
    unhit: Annotated[Array, array(np.float64, MAX_SIZE + 1)]  # by length: ships that have none


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    survey, fleet = local_array(Survey, 1)[0], local(Fleet)  # a survey is too large to clear
    if not (take_survey(view, survey) and draw_fleet(survey, rng, fleet)):
        return False
    places = local_array(np.int16, MAX_SHIPS)
    for ship in members(survey.ships):
        places[ship] = survey.berths.places[fleet.groups[ship], fleet.indices[ship]]
    replay(view, 0, places, state)
    own_places(view, places)
    replay(view, 1, places, state)
    state.first, state.to_move = view.first, max(view.to_move, 0)
    return True


@kernel
def draw_fleet(survey: Survey, rng: Rng, fleet: Fleet) -> bool:
    proposal, total = local(Fleet), 0.0
    for tries in range(1, MAX_TRIES):
        weight = propose(survey, rng, proposal)
        total += weight
        accepted = survey.reached < MAX_STAGES and uniform(rng) < weight  # a cut survey bounds no weight
        if accepted or uniform(rng) * total < weight:
            copy(fleet, proposal)
        if accepted or (tries >= EXACT_TRIES and total > 0):
            return True
    return False


@kernel
def take_survey(view: View, survey: Survey) -> bool:
    """Find every stage, and count its ways. False if there is no way to cover the hits."""
    berths = survey.berths
    find_berths(view, berths)
    survey.ships = first_few(view.placed[1])
    for length in range(MAX_SIZE + 1):
        survey.of_length[length] = 0
    for ship in members(survey.ships):
        survey.lengths[ship] = view.rules.ships[ship]
        survey.of_length[view.rules.ships[ship]] |= 1 << ship
    for slot in range(SLOTS):
        survey.slots[slot] = NONE

    survey.reached = index = 0
    _reach(survey, _stage(berths.all_hits, survey.ships))
    while index < survey.reached:
        stage = survey.stages[index]
        if stage >> MAX_SHIPS:
            for berth in range(berths.counts[lowest(stage >> MAX_SHIPS)]):
                after, alike = _advance(survey, stage, berth)
                if alike:
                    _reach(survey, after)
        index += 1

    shares = local_array(np.float64, MAX_PLACES)
    for index in range(survey.reached - 1, -1, -1):  # each stage leads only to later ones
        stage = survey.stages[index]
        if stage >> MAX_SHIPS:
            survey.ways[index] = _weigh_berths(survey, stage, 0, 0, shares)
        else:
            survey.ways[index] = 1.0
            for ship in members(stage):
                survey.ways[index] *= berths.counts[UNHIT + survey.lengths[ship]]
    return survey.reached > 0 and survey.ways[0] > 0


@kernel
def reckon(size: int, survey: Survey, odds: Odds) -> None:
    """Fill in blank odds, with no sampling: count the ways to each stage, and multiply by those from it."""
    berths, ways_to = survey.berths, local_array(np.float64, MAX_STAGES)
    for index in range(survey.reached):
        ways_to[index] = 0.0 if index else 1 / survey.ways[0]
    for index in range(survey.reached):
        stage = survey.stages[index]
        if not stage >> MAX_SHIPS:
            for ship in members(stage):
                odds.unhit[survey.lengths[ship]] += ways_to[index] * survey.ways[index]
            continue
        group = lowest(stage >> MAX_SHIPS)
        for berth in range(berths.counts[group]):
            after, alike = _advance(survey, stage, berth)
            later = survey.slots[_slot_of(survey, after)]
            if alike and later != NONE:
                ways_to[later] += alike * ways_to[index]
                bow, step = course(size, berths.places[group, berth])
                for part in range(berths.lengths[group, berth]):
                    odds.wounded[bow + part * step] += alike * ways_to[index] * survey.ways[later]


@kernel
def _stage(hits: int, ships: int) -> int:
    return hits << MAX_SHIPS | ships


@kernel
def _advance(survey: Survey, stage: int, berth: int) -> tuple[int, int]:
    """The stage after this berth takes the first open hit, and how many ships could lie in it.

    Ships of one length are alike, so the lowest of them stands for whichever it is.
    """
    hits = stage >> MAX_SHIPS
    covered = survey.berths.hits[lowest(hits), berth]
    alike = stage & survey.of_length[survey.berths.lengths[lowest(hits), berth]]
    if covered & ~hits or not alike:
        return stage, 0
    return without(stage & ~_stage(covered, 0), lowest(alike)), count(alike)


@kernel
def _slot_of(survey: Survey, stage: int) -> int:
    slot = mix(stage, 0) & (SLOTS - 1)
    while survey.slots[slot] != NONE and survey.stages[survey.slots[slot]] != stage:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


@kernel
def _reach(survey: Survey, stage: int) -> None:
    slot = _slot_of(survey, stage)
    if survey.slots[slot] == NONE and survey.reached < MAX_STAGES and _has_cells_enough(survey, stage):
        survey.slots[slot], survey.stages[survey.reached] = survey.reached, stage
        survey.reached += 1


@kernel
def _ways(survey: Survey, stage: int) -> float:
    """For a stage that found no room in the survey any guess will do: the weights make up for it."""
    index = survey.slots[_slot_of(survey, stage)]
    return 1.0 * _has_cells_enough(survey, stage) if index == NONE else survey.ways[index]


@kernel
def _has_cells_enough(survey: Survey, stage: int) -> bool:
    """Whether the ships left could take the open hits, when each one afloat keeps a cell that is not hit."""
    hits, ships = stage >> MAX_SHIPS, stage & survey.ships
    afloat, cells = count(ships) - count(hits & survey.berths.sinkings), 0
    for ship in members(ships):
        cells += survey.lengths[ship]
    return afloat >= 0 and count(hits) <= cells - afloat


@kernel
def _weigh_berths(survey: Survey, stage: int, north: int, south: int, shares: Array) -> float:
    """The ways on from a stage that keep off these cells: as running totals by berth, and in all."""
    berths, group, total = survey.berths, lowest(stage >> MAX_SHIPS), 0.0
    for berth in range(berths.counts[group]):
        after, alike = _advance(survey, stage, berth)
        if alike and is_clear(berths, group, berth, north, south):
            total += alike * _ways(survey, after)
        shares[berth] = total
    return total


@kernel
def is_clear(berths: Berths, group: int, berth: int, north: int, south: int) -> bool:
    return (berths.north[group, berth] & north | berths.south[group, berth] & south) == 0


@kernel
def propose(survey: Survey, rng: Rng, fleet: Fleet) -> float:
    """Draw a fleet that fits, and return its weight; 0 at a dead end. By weight, fleets are uniform."""
    berths, shares = survey.berths, local_array(np.float64, MAX_PLACES)
    stage, left, weight = survey.stages[0], survey.ships, 1.0
    fleet.north = fleet.south = 0
    while stage >> MAX_SHIPS:
        group, total = (
            lowest(stage >> MAX_SHIPS),
            _weigh_berths(survey, stage, fleet.north, fleet.south, shares),
        )
        if total == 0:
            return 0.0
        weight *= total / _ways(survey, stage)
        drawn, berth = uniform(rng) * total, 0
        while shares[berth] <= drawn:
            berth += 1
        ship = pick(rng, left & survey.of_length[berths.lengths[group, berth]])
        _moor(berths, ship, group, berth, fleet)
        stage, left = _advance(survey, stage, berth)[0], without(left, ship)

    weight /= _ways(survey, stage)
    for length in range(MAX_SIZE, 0, -1):  # the longest first, which meets the fewest dead ends
        group = UNHIT + length
        for ship in members(left & survey.of_length[length]):
            north, south, room = fleet.north, fleet.south, 0
            for berth in range(berths.counts[group]):
                room += is_clear(berths, group, berth, north, south)
            if room == 0:
                return 0.0
            weight *= room
            berth = below(rng, berths.counts[group])
            while not is_clear(berths, group, berth, north, south):
                berth = below(rng, berths.counts[group])
            _moor(berths, ship, group, berth, fleet)
    return weight


@kernel
def _moor(berths: Berths, ship: int, group: int, berth: int, fleet: Fleet) -> None:
    fleet.groups[ship], fleet.indices[ship] = group, berth
    fleet.north |= berths.north[group, berth]
    fleet.south |= berths.south[group, berth]
