"""The recipe of hold'em's expert: Monte Carlo CFR with external sampling, on the game's own betting.

Lanctot et al. (2009) describe the method. Later deals weigh more, as in linear CFR.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from seatview._support.console import progress_bar
from seatview.core import (
    MAX_SEATS,
    NONE,
    Array,
    Large,
    Record,
    Rng,
    array,
    below,
    bit,
    clear,
    copy,
    count,
    driver,
    first_few,
    has,
    highest,
    kernel,
    local,
    local_array,
    lowest,
    members,
    uniform,
)
from seatview.core.cards import ALL_CARDS, CARDS
from seatview.games.holdem.all_ins import list_cards, some_of
from seatview.games.holdem.betting import Betting, act, last_action, least_raise, post_blinds, price, to_call
from seatview.games.holdem.options import CALL, FOLD, LIMIT, MOST_MOVES, NO_LIMIT, ROUNDS, Rules
from seatview.games.holdem.rules import (
    BOARD_CARDS,
    HOLE_CARDS,
    STREET_CARDS,
    STREETS,
    State,
    board_cards,
    share_out,
)
from seatview_baselines.bots.holdem.abstraction import BUCKETS, SITUATIONS, bucket, situation
from seatview_baselines.bots.holdem.expert import (
    ANY_LIMIT,
    ANY_NO_LIMIT,
    COLUMNS,
    HEADS_UP_LIMIT,
    SIZES,
    blueprint_file,
)
from seatview_baselines.experts.arrays import save_arrays

ACTIONS = max(COLUMNS.values())
BLINDS = (50, 100)
_ROWS = 2**15  # for the situations that are met; the first is shared by any for which there is no room
_PARTS = 100  # of a run, each with its own weight
_TABLES = 500
_THOROUGH = 0.3  # the share of the walks that also try the moves which the strategy has given up
_FEWEST_VISITS = 40  # a strategy from fewer is noise


class Job(NamedTuple):
    deals: int
    most_keys: int
    stray_calls: float
    """How often another seat calls whatever it holds, so that the strategy learns to meet loose play."""
    rarest: float
    """A move that is rarer in the average strategy is dropped, as noise or a relic of the first deals."""


JOBS = {
    HEADS_UP_LIMIT: Job(3_000_000, 220_000, 0.0, 0.1),
    ANY_LIMIT: Job(500_000, 80_000, 0.03, 0.15),
    ANY_NO_LIMIT: Job(1_500_000, 120_000, 0.03, 0.15),
}


class Entry(Record):
    """Of one situation and bucket."""

    regrets: Annotated[Array, array(np.float32, ACTIONS)]
    played: Annotated[Array, array(np.float32, ACTIONS)]  # the sum of its strategies
    visits: Annotated[int, array(np.int32)]


class Solver(NamedTuple):
    rows: Array
    """By situation, or 0 until it is met."""
    entries: Array
    """By row times `BUCKETS`, plus bucket."""
    rows_used: Array
    is_fine: bool
    stray_calls: float


class Deal(Record):
    state: State
    buckets: Annotated[Array, array(np.int16, MAX_SEATS, ROUNDS)]  # NONE until one is needed


class Choice(Record):
    """A turn of the walking seat, whose moves are all tried."""

    betting: Betting
    entry: Large
    to_try: Large  # a set of columns
    column: Large  # the one that is being tried
    strategy: Annotated[Array, array(np.float64, ACTIONS)]
    values: Annotated[Array, array(np.float64, ACTIONS)]


@kernel
def _deal_cards(deal: Deal, rules: Rules, pack: Array, rng: Rng) -> None:
    state, top = deal.state, 0
    copy(state.rules, rules)
    some_of(pack, CARDS, BOARD_CARDS + HOLE_CARDS * rules.seats, rng)
    for street in range(STREETS):
        state.board[street] = pack[top : top + STREET_CARDS[street]].sum()
        top += STREET_CARDS[street]
    for seat in range(rules.seats):
        state.hands[seat] = pack[top : top + HOLE_CARDS].sum()
        top += HOLE_CARDS
        for each in range(ROUNDS):
            deal.buckets[seat, each] = NONE


@kernel
def _entry(solver: Solver, deal: Deal, betting: Betting) -> int:
    state, seat, now = deal.state, betting.to_move, betting.round
    number = situation(betting, state.rules, solver.is_fine)
    if not solver.rows[number] and solver.rows_used[0] < _ROWS:
        solver.rows[number] = solver.rows_used[0]
        solver.rows_used[0] += 1
    if deal.buckets[seat, now] == NONE:
        deal.buckets[seat, now] = bucket(state.hands[seat], board_cards(state.board, now), solver.is_fine)
    return solver.rows[number] * BUCKETS + deal.buckets[seat, now]


@kernel
def _match_regrets(entry: Entry, betting: Betting, rules: Rules, strategy: Array) -> int:
    """Write the current strategy, and return the set of the legal columns."""
    call, least, stack = to_call(betting), least_raise(betting, rules), betting.stacks[betting.to_move]
    legal, total, last = 0, 0.0, last_action(rules)
    for column in range(ACTIONS):
        strategy[column] = 0
        if FOLD + column <= last and price(rules, FOLD + column, betting.pot, call, least, stack) != NONE:
            legal |= bit(column)
            strategy[column] = max(entry.regrets[column], 0.0)
            total += strategy[column]
    if total:
        for column in members(legal):
            strategy[column] *= 1 / total
    else:  # an even mix would go all in so often that the others would learn to call with anything
        strategy[CALL - FOLD] = 1
    return legal


@kernel
def _let_others_move(solver: Solver, deal: Deal, walker: int, weight: float, rng: Rng) -> bool:
    """Sample their moves until it is the walker's turn. False if the deal ends for it before that."""
    betting, rules, strategy = deal.state.betting, deal.state.rules, local_array(np.float64, ACTIONS)
    while betting.to_move != walker:
        if betting.to_move == NONE or not has(betting.live, walker):
            return False
        entry: Entry = solver.entries[_entry(solver, deal, betting)]
        _match_regrets(entry, betting, rules, strategy)
        left, action = uniform(rng) - solver.stray_calls, CALL
        for column in range(ACTIONS):
            entry.played[column] += weight * weight * strategy[column]
            if strategy[column] and left >= 0:
                action = FOLD + column
                left -= strategy[column] * (1 - solver.stray_calls)
        act(betting, rules, action)
    return True


@kernel
def _winnings(state: State, seat: int) -> float:
    """In big blinds."""
    takings = local_array(np.int64, MAX_SEATS)
    takings[:] = 0
    if has(state.betting.live, seat):
        state.showdown = count(state.betting.live) > 1
        share_out(state, board_cards(state.board), takings)
    return (takings[seat] - state.betting.stakes[seat]) / BLINDS[1]


@kernel
def _open(choice: Choice, solver: Solver, deal: Deal, is_thorough: bool) -> None:
    copy(choice.betting, deal.state.betting)
    choice.entry, choice.column = _entry(solver, deal, choice.betting), NONE
    entry: Entry = solver.entries[choice.entry]
    choice.to_try = _match_regrets(entry, choice.betting, deal.state.rules, choice.strategy)
    if not is_thorough and entry.visits >= _FEWEST_VISITS:
        for column in range(ACTIONS):
            if not choice.strategy[column]:
                choice.to_try &= ~bit(column)


@kernel
def _close(choice: Choice, entry: Entry, weight: float) -> float:
    """Add to the regrets, and return the value of the turn."""
    value = 0.0
    for column in members(choice.to_try):
        value += choice.strategy[column] * choice.values[column]
    for column in members(choice.to_try):
        entry.regrets[column] += weight * (choice.values[column] - value)
    entry.visits += 1
    return value


@kernel
def _walk(solver: Solver, deal: Deal, walker: int, weight: float, rng: Rng) -> None:
    """Try each move of one seat against one sample of the others', depth first, from the deal's betting."""
    state, choices, depth = deal.state, local_array(Choice, MOST_MOVES), 0
    is_thorough = uniform(rng) < _THOROUGH
    while True:
        if _let_others_move(solver, deal, walker, weight, rng):
            _open(choices[depth], solver, deal, is_thorough)
            depth += 1
        else:
            value = _winnings(state, walker)
            while depth and choices[depth - 1].column == highest(choices[depth - 1].to_try):
                depth -= 1
                choices[depth].values[choices[depth].column] = value
                value = _close(choices[depth], solver.entries[choices[depth].entry], weight)
            if not depth:
                return
            choices[depth - 1].values[choices[depth - 1].column] = value
        choice: Choice = choices[depth - 1]
        choice.column = lowest(choice.to_try & ~first_few(choice.column + 1))
        copy(state.betting, choice.betting)
        act(state.betting, state.rules, FOLD + choice.column)


@driver
def _iterate(solver: Solver, tables: Array, deals: int, weight: float, streams: Array) -> None:
    deal, pack, rng = local(Deal), local_array(np.int64, CARDS), streams[0]
    list_cards(ALL_CARDS, pack)
    for _ in range(deals):
        rules = tables[below(rng, len(tables))]
        _deal_cards(deal, rules, pack, rng)
        for first in range(2):  # the buckets cost as much as a walk, so each deal serves twice
            for walker in range(rules.seats):
                deal.state.first = first
                clear(deal.state.betting)
                post_blinds(deal.state.betting, rules, first)
                _walk(solver, deal, walker, weight, rng)


def _tables(name: str) -> Array:
    """The rules that a blueprint is solved under. Most have equal, deep stacks."""
    rng, tables = np.random.default_rng(0), Rules.zeros(1 if name == HEADS_UP_LIMIT else _TABLES)
    tables["betting"] = NO_LIMIT if name == ANY_NO_LIMIT else LIMIT
    tables["blinds"], tables["raises"][:, : len(SIZES)] = BLINDS, SIZES
    tables["seats"], tables["stack"] = 2, 100 * BLINDS[1]
    if name != HEADS_UP_LIMIT:
        seats = (2, 2, 2, 2, 2, 3, 4, 5, 6, 6) if name == ANY_NO_LIMIT else (2, 3, 3, 4, 5, 6, 6)
        for table in tables:
            table["seats"] = rng.choice(seats)
            if rng.random() < 0.25 or (name == ANY_LIMIT and table["seats"] == 2):
                table["stack"] = BLINDS[1] * np.geomspace(2, 200, 50)[rng.integers(50, size=MAX_SEATS)]
            elif rng.random() < 0.3:
                table["stack"] *= 2
    return tables


def _blueprint(solver: Solver, job: Job, actions: int) -> dict[str, Array]:
    """The average strategy at the keys that were met most often, in bytes."""
    situations = np.flatnonzero(solver.rows)
    entries = solver.entries.reshape(_ROWS, BUCKETS)[solver.rows[situations]].ravel()
    keys = (BUCKETS * situations[:, np.newaxis] + np.arange(BUCKETS)).ravel()
    visits = entries["visits"] * entries["played"].any(axis=1)
    kept = np.argsort(-visits, kind="stable")[: job.most_keys]
    kept = np.sort(kept[visits[kept] >= _FEWEST_VISITS])
    played = entries["played"][kept, :actions].astype(np.float64)
    played /= played.sum(axis=1, keepdims=True)
    weights = np.round(255 * np.where(played < job.rarest, 0, played))
    return {"keys": keys[kept].astype(np.int32), "weights": weights.astype(np.uint8)}


def solve(name: str, folder: Path, effort: float) -> None:
    """Make one blueprint."""
    job, tables, streams = JOBS[name], _tables(name), Rng.zeros(1)
    rows, entries = np.zeros(SITUATIONS, np.int32), Entry.zeros(_ROWS * BUCKETS)
    solver = Solver(rows, entries, np.ones(1, np.int64), name == HEADS_UP_LIMIT, job.stray_calls)
    with progress_bar(name) as report:
        for part in range(1, _PARTS + 1):
            _iterate(solver, tables, max(round(effort * job.deals / _PARTS), 1), part / _PARTS, streams)
            report(part / _PARTS, f"{solver.rows_used[0]:,} situations")
    save_arrays(blueprint_file(folder, name), _blueprint(solver, job, COLUMNS[name]))


def make(folder: Path, effort: float) -> None:
    for name in JOBS:
        solve(name, folder, effort)
