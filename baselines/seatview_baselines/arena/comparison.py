"""Two versions of a bot on the same deals: an experiment on one decision."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import Executor
from itertools import permutations
from typing import Any

import numpy as np

from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike
from seatview.engine.policy import policy_name
from seatview.errors import InvalidInput
from seatview_baselines.arena.cooperation import CooperativeReport, score_interval, score_range
from seatview_baselines.arena.differences import (
    Comparison,
    CooperativeComparison,
    Difference,
    StakesComparison,
)
from seatview_baselines.arena.duplicate import Outcomes, own_lead, step_between
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import lead_of, own_points, paid_of
from seatview_baselines.arena.games import Contest
from seatview_baselines.arena.report import Report, widest_lead
from seatview_baselines.arena.running import ContestRun, Finished, Summary
from seatview_baselines.arena.seatings import PARTNER, Lineup, both_beside_partner, in_each_place, over_rounds
from seatview_baselines.arena.stakes import in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.terms import Terms, read_terms
from seatview_baselines.arena.workers import Workers
from seatview_baselines.loading import load

_SIXTIETHS = 60  # every share of a tied win is a whole number of these, so equal play cancels exactly
_A, _B, _OTHERS = "a", "b", "others"

_Design = tuple[Lineup, Callable[[Outcomes], Summary]]


def compare(
    game: GameLike,
    a: Any,
    b: Any,
    others: Any = None,
    deals: int = 2000,
    seed: int = 0,
    *,
    partner: Any = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    executor: Executor | None = None,
    all_in_equity: bool = False,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison | Any:  # as in `evaluate`
    """Seat `a` and `b` at one table in every way, on the same deals, and report how much better `a` does.

    In a cooperative game one table has one score, so each plays the deals at a table of its own, and the
    result is a `CooperativeComparison`. A game for stakes gives a `StakesComparison`.

    Args:
        game: A name, a spec or a loaded game.
        a: Anything that `load` takes.
        b: The same.
        others: Fills the remaining sides; by default `b` does. In a cooperative game `a` and `b` each take
            every seat in turn beside it, and by default each plays with copies of itself.
        deals: How many deals, each played under every seating. With `match=True` a "deal" is a whole match.
        seed: Decides the deals and the policies' random streams.
        partner: With it, `a` and `b` each take one seat of their side, each in turn, and the partner the
            rest. In a cooperative game it means the same as `others`.
        on_illegal: "raise", or "forfeit", as in `evaluate`.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They do not change the result.
        executor: Plays in place of the threads, with the same result.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        out: A folder that keeps the games, the transcripts and the result. The same call resumes from it.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, terms = read_terms(game, options, Terms(partner, on_illegal, timeout, concurrency, out))
    seed, all_in_equity = check_seed(seed), check_equity(loaded, all_in_equity)
    further = {_OTHERS: others, PARTNER: terms.partner}
    given = {_A: a, _B: b} | {role: each for role, each in further.items() if each is not None}
    policies, crew = {role: load(each, loaded) for role, each in given.items()}, Workers(workers, executor)
    lineup, summarise = (_at_two_tables if loaded.traits.cooperative else _at_one_table)(loaded, given)
    contest = Contest(loaded, policies, lineup, seed, all_in_equity=all_in_equity)
    with ContestRun(contest, given, terms, deals) as run:
        title = f"{policy_name(policies[_A])} beside {policy_name(policies[_B])}"
        finished = run.play(summarise, crew, title, progress)
        return run.keep(_result(contest, finished), finished)


def _result(contest: Contest, finished: Finished) -> Comparison | CooperativeComparison:
    game, figures, seatings = contest.game, finished.figures, len(contest.lineup.seatings)
    names = {role: policy_name(policy) for role, policy in contest.policies.items()}
    step = step_between(contest.policies[_A], contest.policies[_B], finished.alike, seatings)
    size = len(figures["points"]), seatings, contest.seed
    fields: dict[str, Any] = {
        "a": names[_A],
        "b": names[_B],
        "identical_play": finished.alike,
        **finished.terms,
    }
    if game.traits.cooperative:
        least, most = score_range(game)
        for name in "a_points", "b_points":
            fields |= {name: float(figures[name].mean()), f"{name}_ci": score_interval(game, figures[name])}
        return CooperativeComparison(
            **CooperativeReport.heading(game, *size),
            **fields,
            others=names.get(_OTHERS, names.get(PARTNER)),
            points=Difference.of(figures["points"], 2 * step, float(most - least)),  # each has half the games
        )
    points = Difference.of(figures["points"], step, widest_lead(game))
    fields |= Report.heading(game, *size) | {
        "others": names.get(_OTHERS, names[_B]),
        "points": points,
        "wins": Difference.of(figures["wins"], step, 1.0),
    }
    if not is_for_stakes(game, contest.all_in_equity):
        return Comparison(**fields)
    return StakesComparison(
        **fields,
        **stakes_fields(game, [figures], contest.all_in_equity),
        **in_milli_stakes(game, points.mean, points.ci),
    )


def _at_one_table(game: Game, roles: Collection[str]) -> _Design:
    sides, places = range(game.num_sides), list(permutations(range(game.num_sides), 2))
    if _OTHERS in roles:
        seatings = [[_A if side == i else _B if side == j else _OTHERS for side in sides] for i, j in places]
        lineup = Lineup(seatings, [tuple(sorted(place)) for place in places])
    else:  # only A's side tells seatings apart, and B's figure is the mean of all its sides
        lineup = Lineup(seatings := in_each_place(_A, _B, len(sides)))

    def by_game(figures: Array, are_points: bool = True) -> Array:
        if _OTHERS not in roles:
            return paid_of(game, figures) if are_points else lead_of(figures)
        played = places * (figures.shape[1] // len(places))
        return np.stack([figures[:, n, i] - figures[:, n, j] for n, (i, j) in enumerate(played)], axis=1)

    def by_deal(figures: Array, are_points: bool = True) -> Array:
        figures = over_rounds(figures, len(seatings))
        if _OTHERS not in roles:
            return own_points(game, figures) if are_points else own_lead(figures)
        return np.sum(list(by_game(figures).T), axis=0) / len(places)

    def summarise(chunk: Outcomes) -> Summary:
        wins = by_deal(np.rint(chunk.wins * _SIXTIETHS), are_points=False) / _SIXTIETHS
        points = chunk.scores if chunk.expected is None else chunk.expected
        figures = {"wins": wins, "points": by_deal(points)}
        if chunk.expected is not None:
            figures["plain"] = by_deal(chunk.scores)
        lead = by_game(chunk.wins, are_points=False)
        return figures, {"wins": lead, "win_share": lead, "points": by_game(points)}

    return both_beside_partner(game, seatings, {_A, _B}) if PARTNER in roles else lineup, summarise


def _at_two_tables(game: Game, roles: Collection[str]) -> _Design:
    seats = game.num_seats

    def summarise(chunk: Outcomes) -> Summary:
        games_of_a, games_of_b = np.split(chunk.scores[:, :, 0], 2, axis=1)
        of_a, of_b = games_of_a.mean(axis=1), games_of_b.mean(axis=1)
        outcomes = {"points": games_of_a - games_of_b, "a_points": games_of_a, "b_points": games_of_b}
        return {"points": of_a - of_b, "a_points": of_a, "b_points": of_b}, outcomes

    match [role for role in roles if role not in (_A, _B)]:
        case []:
            return Lineup([[_A] * seats, [_B] * seats]), summarise
        case [other]:
            seatings = [*in_each_place(_A, other, seats), *in_each_place(_B, other, seats)]
            return Lineup(seatings, [(seat,) for seat in range(seats)] * 2), summarise
    raise InvalidInput(f"{game} is cooperative, so others and partner mean the same. Give one of them.")
