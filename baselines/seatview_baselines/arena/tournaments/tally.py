"""From the played pairings to the standings."""

import os
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from seatview._support.naming import command_line
from seatview.engine.game import Game
from seatview_baselines.arena.cooperation import CooperativeReport, shared_means
from seatview_baselines.arena.intervals import mean_interval, share_interval
from seatview_baselines.arena.report import Report, widest_pay
from seatview_baselines.arena.stakes import in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.tournaments.cross_play import FIGURES
from seatview_baselines.arena.tournaments.cycles import find_cycles
from seatview_baselines.arena.tournaments.entrants import Entrant
from seatview_baselines.arena.tournaments.pairings import Fault, Pairing
from seatview_baselines.arena.tournaments.ratings import rate, rate_by_points
from seatview_baselines.arena.tournaments.result import CrossPlay, StakesTournament, Tournament
from seatview_baselines.arena.tournaments.standings import Failure

_Cell = TypeVar("_Cell")


def tally(
    game: Game,
    entrants: Sequence[Entrant],
    pairings: Sequence[Pairing],
    deals: int,
    seed: int,
    all_in_equity: bool = False,
) -> Tournament:
    count, sides, names = len(entrants), game.num_sides, [each.name for each in entrants]
    finished = [each for each in pairings if not each.fault]
    seen = [*finished, *(each.reversed() for each in finished if sides == 2)]
    cells = {(each.one, each.other): each for each in seen}

    def matrix(diagonal: Any, figure: Callable[[Pairing], Any]) -> list[list[Any]]:
        return _matrix(cells, count, figure, diagonal)

    for_stakes, widest, par = is_for_stakes(game, all_in_equity), widest_pay(game), 1 / sides
    ratings = rate_by_points(finished, count, sides, widest) if for_stakes else rate(finished, count, sides)
    cycles = find_cycles(cells, count, sides, "points" if for_stakes else "wins")
    fields: dict[str, Any] = {
        **Report.heading(game, deals, sides * len(finished), seed),
        **_entrants_fields(game, entrants, pairings, seed),
        "par": par,
        "win_share": matrix(par, lambda each: float(each.wins.mean())),
        "win_share_ci": matrix((par, par), lambda each: share_interval(each.wins, each.step(sides))),
        "points": matrix(0.0, lambda each: float(each.points.mean())),
        "points_ci": matrix((0.0, 0.0), lambda each: mean_interval(each.points, each.step(sides), widest)),
        "ratings": ratings.elo,
        "ratings_ci": ratings.ci,
        "sweeps": [(names[winner], names[loser]) for winner, loser in ratings.sweeps],
        "cycles": [[names[member] for member in cycle] for cycle in cycles],
    }
    if not for_stakes:
        return Tournament(**fields)
    return StakesTournament(
        **fields,
        **stakes_fields(game, [each.figures() for each in finished], all_in_equity),
        **in_milli_stakes(game, fields["points"], fields["points_ci"]),
    )


def tally_cross_play(
    game: Game, entrants: Sequence[Entrant], pairings: Sequence[Pairing], deals: int, seed: int
) -> CrossPlay:
    cells = {
        (each.one, each.other): shared_means(game, each.figures()) for each in pairings if not each.fault
    }
    heading = CooperativeReport.heading(game, deals, game.num_seats * len(cells), seed)
    if game.num_seats == 2:
        cells |= {(column, row): means for (row, column), means in cells.items()}
    names = [f"{figure}{end}" for figure in FIGURES for end in ("", "_ci")]
    matrices: dict[str, Any] = {name: _matrix(cells, len(entrants), itemgetter(name)) for name in names}
    return CrossPlay(**heading, **_entrants_fields(game, entrants, pairings, seed), **matrices)


def _matrix(
    cells: Mapping[tuple[int, int], _Cell], count: int, figure: Callable[[_Cell], Any], diagonal: Any = None
) -> list[list[Any]]:
    table = [[diagonal if row == column else None for column in range(count)] for row in range(count)]
    for (row, column), cell in cells.items():
        table[row][column] = figure(cell)
    return table


def _entrants_fields(
    game: Game, entrants: Sequence[Entrant], pairings: Sequence[Pairing], seed: int
) -> dict[str, Any]:
    effort, failures = np.zeros((len(entrants), 2)), []
    for each in pairings:
        if each.fault:
            failures.append(_failure(game, entrants[each.one], entrants[each.other], each.fault, seed))
        else:
            np.add.at(effort, [each.one, each.other], each.effort)  # in self-play the two are one
    return {
        "policies": [each.name for each in entrants],
        "failures": failures,
        "ms_per_move": [1000 * seconds / moves if moves else None for seconds, moves in effort.tolist()],
    }


def _failure(game: Game, one: Entrant, other: Entrant, fault: Fault, seed: int) -> Failure:
    culprit, opponent = (other, one) if fault.by_opponent else (one, other)
    typed = [os.fspath(e.given) if isinstance(e.given, str | os.PathLike) else e.name for e in (one, other)]
    # A policy's random stream runs through its chunk, so all of that chunk is played again.
    command = ["seatview", "eval", str(game), *typed, "--deals", str(fault.chunk.stop), "--seed", str(seed)]
    return Failure(culprit.name, opponent.name, seed, fault.deal, fault.message, command_line(command))
