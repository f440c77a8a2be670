"""From the played pairings to the standings."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from seatview._support.naming import command_line
from seatview.engine.game import Game
from seatview_baselines.arena.intervals import mean_interval, share_interval
from seatview_baselines.arena.report import Report, widest_lead
from seatview_baselines.arena.tournaments.cycles import find_cycles
from seatview_baselines.arena.tournaments.entrants import Entrant
from seatview_baselines.arena.tournaments.pairings import Fault, Pairing
from seatview_baselines.arena.tournaments.ratings import rate
from seatview_baselines.arena.tournaments.result import Tournament
from seatview_baselines.arena.tournaments.standings import Failure


def tally(
    game: Game, entrants: Sequence[Entrant], pairings: Sequence[Pairing], deals: int, seed: int
) -> Tournament:
    count, sides, names = len(entrants), game.num_sides, [each.name for each in entrants]
    finished = [each for each in pairings if not each.fault]
    seen = [*finished, *(each.reversed() for each in finished if sides == 2)]
    cells = {(each.one, each.other): each for each in seen}

    def matrix(diagonal: Any, figure: Callable[[Pairing], Any]) -> list[list[Any]]:
        table = [[diagonal if row == column else None for column in range(count)] for row in range(count)]
        for (row, column), pairing in cells.items():
            table[row][column] = figure(pairing)
        return table

    effort = np.zeros((count, 2))
    for each in finished:
        effort[[each.one, each.other]] += each.effort
    ratings = rate(finished, count, sides)
    return Tournament(
        **Report.heading(game, deals, sides * len(finished), seed),
        policies=names,
        par=1 / sides,
        win_share=matrix(1 / sides, lambda each: float(each.wins.mean())),
        win_share_ci=matrix((1 / sides, 1 / sides), lambda each: share_interval(each.wins, each.step(sides))),
        points=matrix(0.0, lambda each: float(each.points.mean())),
        points_ci=matrix(
            (0.0, 0.0), lambda each: mean_interval(each.points, each.step(sides), widest_lead(game))
        ),
        ratings=ratings.elo,
        ratings_ci=ratings.ci,
        sweeps=[(names[winner], names[loser]) for winner, loser in ratings.sweeps],
        cycles=[[names[member] for member in cycle] for cycle in find_cycles(cells, count, sides)],
        failures=[
            _failure(game, entrants[each.one], entrants[each.other], each.fault, seed)
            for each in pairings
            if each.fault
        ],
        ms_per_move=[1000 * seconds / moves if moves else None for seconds, moves in effort.tolist()],
    )


def _failure(game: Game, one: Entrant, other: Entrant, fault: Fault, seed: int) -> Failure:
    culprit, opponent = (other, one) if fault.by_opponent else (one, other)
    typed = [os.fspath(e.given) if isinstance(e.given, str | os.PathLike) else e.name for e in (one, other)]
    # A policy's random stream runs through its chunk, so all of that chunk is played again.
    command = ["seatview", "eval", str(game), *typed, "--deals", str(fault.chunk.stop), "--seed", str(seed)]
    return Failure(culprit.name, opponent.name, seed, fault.deal, fault.message, command_line(command))
