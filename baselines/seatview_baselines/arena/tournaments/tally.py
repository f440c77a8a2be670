"""From the played pairings to the standings."""

import os
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from seatview._support.naming import command_line
from seatview.core import Array
from seatview.engine.game import Game, as_typed
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.cooperation import CooperativeReport, shared_means
from seatview_baselines.arena.games import agents_of
from seatview_baselines.arena.intervals import mean_interval, share_interval
from seatview_baselines.arena.report import Report, widest_pay
from seatview_baselines.arena.seatings import OPPONENT, PARTNER, POLICY
from seatview_baselines.arena.stakes import in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.terms import USUAL, Terms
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
    terms: Terms = USUAL,
    partner: Entrant | None = None,
) -> Tournament:
    count, sides, names = len(entrants), game.num_sides, [each.name for each in entrants]
    finished = [each for each in pairings if not each.fault]
    seen = [*finished, *(each.reversed() for each in finished if sides == 2)]
    cells = {(each.one, each.other): each for each in seen}

    def matrix(diagonal: Any, figure: Callable[[Pairing], Any]) -> list[list[Any]]:
        return _matrix(cells, count, figure, diagonal)

    for_stakes, widest, par = is_for_stakes(game, all_in_equity), widest_pay(game), 1 / sides
    ratings = rate_by_points(finished, count, sides, widest) if for_stakes else rate(finished, count, sides)
    seatings = sides if partner is None else game.num_seats
    cycles = find_cycles(cells, count, sides, "points" if for_stakes else "wins")
    fields: dict[str, Any] = {
        **Report.heading(game, deals, seatings * len(finished), seed),
        **_entrants_fields(game, entrants, pairings, seed, terms, partner),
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
    by_pair = {pair: {"win_share": each.wins, "points": each.points} for pair, each in cells.items()}
    outcomes = _outcomes(("win_share", "points"), entrants, by_pair)
    if not for_stakes:
        return Tournament(**fields).with_outcomes(outcomes)
    return StakesTournament(
        **fields,
        **stakes_fields(game, [each.figures() for each in finished], all_in_equity),
        **in_milli_stakes(game, fields["points"], fields["points_ci"]),
    ).with_outcomes(outcomes)


def tally_cross_play(
    game: Game,
    entrants: Sequence[Entrant],
    pairings: Sequence[Pairing],
    deals: int,
    seed: int,
    terms: Terms = USUAL,
    partner: Entrant | None = None,
) -> CrossPlay:
    played = {(each.one, each.other): each.figures() for each in pairings if not each.fault}
    heading = CooperativeReport.heading(game, deals, game.num_seats * len(played), seed)
    if game.num_seats == 2:
        played |= {(column, row): figures for (row, column), figures in played.items()}
    cells = {pair: shared_means(game, figures) for pair, figures in played.items()}
    names = [f"{figure}{end}" for figure in FIGURES for end in ("", "_ci")]
    matrices: dict[str, Any] = {name: _matrix(cells, len(entrants), itemgetter(name)) for name in names}
    by_pair = {
        pair: {"points": each["points"], "perfect_share": each["wins"], "lost_share": each["lost"]}
        for pair, each in played.items()
    }
    result = CrossPlay(
        **heading, **_entrants_fields(game, entrants, pairings, seed, terms, partner), **matrices
    )
    return result.with_outcomes(_outcomes(FIGURES, entrants, by_pair))


def _outcomes(
    figures: Sequence[str],
    entrants: Sequence[Entrant],
    by_pair: Mapping[tuple[int, int], Mapping[str, Array]],
) -> dict[str, dict[tuple[str, str], Array]]:
    named = {
        (entrants[row].name, entrants[column].name): by_pair[row, column] for row, column in sorted(by_pair)
    }
    return {figure: {pair: each[figure] for pair, each in named.items()} for figure in figures}


def _matrix(
    cells: Mapping[tuple[int, int], _Cell], count: int, figure: Callable[[_Cell], Any], diagonal: Any = None
) -> list[list[Any]]:
    table = [[diagonal if row == column else None for column in range(count)] for row in range(count)]
    for (row, column), cell in cells.items():
        table[row][column] = figure(cell)
    return table


def _entrants_fields(
    game: Game,
    entrants: Sequence[Entrant],
    pairings: Sequence[Pairing],
    seed: int,
    terms: Terms,
    partner: Entrant | None,
) -> dict[str, Any]:
    everyone = [*entrants, *filter(None, [partner])]
    effort, failures, conduct = np.zeros((len(entrants), 2)), [], {each.name: Conduct() for each in everyone}
    for each in pairings:
        seated = {POLICY: entrants[each.one], OPPONENT: entrants[each.other]}
        if partner and not game.traits.cooperative:
            seated[PARTNER] = partner
        if each.fault:
            failures.append(_failure(game, seated, each.fault, seed, terms))
            continue
        np.add.at(effort, [each.one, each.other], each.effort)  # in self-play the two are one
        for _, by_role in sorted(each.conduct.items()):
            for role in filter(by_role.__contains__, seated):
                conduct[seated[role].name] += by_role[role]
    has_agents = bool(agents_of(each.policy for each in everyone))
    return {
        "policies": [each.name for each in entrants],
        "failures": failures,
        "ms_per_move": [1000 * seconds / moves if moves else None for seconds, moves in effort.tolist()],
        **terms.reported(partner.name if partner else None, conduct, has_agents),
    }


def _failure(game: Game, seated: Mapping[str, Entrant], fault: Fault, seed: int, terms: Terms) -> Failure:
    culprit = seated[PARTNER if fault.by_partner else OPPONENT if fault.by_opponent else POLICY]
    opponent = seated[POLICY if fault.by_opponent else OPPONENT]
    one, other, *partner = (
        os.fspath(each.given) if isinstance(each.given, str | os.PathLike) else each.name
        for each in seated.values()
    )
    # A policy's random stream runs through its chunk, so all of that chunk is played again.
    words = ["seatview", "compare" if partner else "eval", as_typed(game), one, other]
    words += ["--deals", str(fault.chunk.stop), "--seed", str(seed), *["--partner", *partner] * len(partner)]
    words += [] if terms.timeout is None else ["--timeout", f"{terms.timeout:g}"]
    return Failure(culprit.name, opponent.name, seed, fault.deal, fault.message, command_line(words))
