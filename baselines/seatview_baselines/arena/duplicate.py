"""Duplicate play: the same deals under several seatings, in chunks that do not depend on the workers."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from seatview._support.console import Progress
from seatview.api.batch import MAX_THREADS
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.replays.replay import Replay
from seatview_baselines.arena.conduct import Conduct, add_conduct
from seatview_baselines.arena.game_by_game import GameByGame
from seatview_baselines.arena.games import Contest, DealFault, Games, play_seatings
from seatview_baselines.arena.journal import Journal
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.seatings import Lineup
from seatview_baselines.arena.workers import Workers

MAX_DEALS = 100_000_000
CHUNK = 256  # deals; the policies' random streams are per chunk, so another size gives other results

Seating = Sequence[Policy]
"""One policy for each place. A place is a side, or in a cooperative game a seat."""


@dataclass(frozen=True)
class Outcomes:
    """The arrays are [deal, seating, side]."""

    wins: Array
    scores: Array
    last_rewards: Array
    alike: bool
    """Whether the seatings of each group left each deal in the very same state."""
    effort: Array
    """[seating, place]: the seconds that the policy took, and its moves."""
    replays: Sequence[Sequence[Replay]] = ()
    """[seating, deal], if they were asked for."""
    expected: Array | None = None
    """The scores with all-ins settled by equity, if they were asked for."""
    forfeits: Array | None = None
    """[deal, seating] Whether a side forfeited."""
    conduct: Mapping[str, Conduct] = field(default_factory=dict)
    """By role, of those that have anything to count."""

    @classmethod
    def of(cls, contest: Contest, played: Sequence[Games]) -> Self:
        """From the same deals under each seating."""
        endings: defaultdict[tuple[int, ...], set[str]] = defaultdict(set)
        conduct: dict[str, Conduct] = {}
        for games in played:
            endings[contest.lineup.group(games.seating)].add(games.ending)
            add_conduct(conduct, games.conduct)

        def stacked(name: str) -> Array:
            return np.stack([getattr(games, name) for games in played], axis=1)

        return cls(
            stacked("wins"),
            stacked("scores"),
            stacked("last_rewards"),
            all(len(group) == 1 for group in endings.values()),
            np.stack([games.effort for games in played]),
            [games.replays(contest) for games in played] if contest.record else (),
            stacked("expected") if contest.all_in_equity else None,
            stacked("forfeits") != 0,
            conduct,
        )


@dataclass(frozen=True)
class Figures:
    """One figure of each kind for each deal."""

    wins: Array
    points: Array
    alike: bool


@dataclass
class Totals:
    """What is kept of a whole contest."""

    figures: dict[Any, Array] = field(default_factory=dict)
    """Each has a row for each deal."""
    alike: bool = True
    conduct: dict[str, Conduct] = field(default_factory=dict)


def check_effort(deals: int, workers: int) -> tuple[int, int]:
    return check_whole("deals", deals, 1, MAX_DEALS), check_whole("workers", workers, 1, MAX_THREADS)


def play_duplicate(
    game: Game,
    seatings: Sequence[Seating],
    summarise: Callable[[Outcomes], tuple[Array, Array]],
    deals: int,
    seed: int,
    workers: Workers,
    report: Progress,
    tested: Sequence[tuple[int, ...]] = (),
    record: bool = False,
) -> Figures:
    """`play_deals`, for seatings of policies and a `summarise` that gives wins and points."""
    contest = replace(_contest_of(game, seatings, tested, seed), record=record)
    totals = play_deals(contest, lambda chunk: dict(enumerate(summarise(chunk))), deals, workers, report)
    return Figures(totals.figures[0], totals.figures[1], totals.alike)


def play_deals(
    contest: Contest,
    summarise: Callable[[Outcomes], Mapping[Any, Array]],
    deals: int,
    workers: Workers,
    report: Progress,
    given: Mapping[str, Any] = {},
    concurrency: int = 1,
    journal: Journal | None = None,
) -> Totals:
    """Play every deal under every seating, and keep what `summarise` makes of each.

    Args:
        contest: What is played.
        summarise: Gives arrays with a row for each deal of a chunk.
        deals: How many.
        workers: They play, unless there is a language model or a program.
        report: Told of the progress.
        given: By role: how each policy was named.
        concurrency: For language models and programs.
        journal: Keeps the games, and gives back those that it has.
    """
    deals, totals = check_whole("deals", deals, 1, MAX_DEALS), Totals()
    chunks = (
        _singly(contest, deals, concurrency, workers.threads, journal)
        if contest.agents()
        else _in_chunks(contest, deals, workers, given, journal)
    )
    done = 0
    with closing(chunks):
        for played in chunks:
            span, chunk = played[0].deals, Outcomes.of(contest, played)
            for name, values in summarise(chunk).items():
                if name not in totals.figures:
                    totals.figures[name] = np.empty((deals, *values.shape[1:]), values.dtype)
                totals.figures[name][span.start : span.stop] = values
            totals.alike &= chunk.alike
            add_conduct(totals.conduct, chunk.conduct)
            done += len(span)
            report(done / deals, f"{done:,} deals")
    return totals


def _singly(
    contest: Contest, deals: int, concurrency: int, threads: int, journal: Journal | None
) -> Generator[list[Games], None, None]:
    with GameByGame([(contest, journal)], deals, concurrency, threads) as games:
        for _, result in games.results():
            if isinstance(result, DealFault):
                raise result
            yield result


def _in_chunks(
    contest: Contest, deals: int, workers: Workers, given: Mapping[str, Any], journal: Journal | None
) -> Generator[list[Games], None, None]:
    carried = {
        role: workers.carry(each, given.get(role), contest.game) for role, each in contest.policies.items()
    }
    play = partial(play_seatings, replace(contest, policies=carried))
    saved = {span: found for span in chunks_of(deals) if (found := journal.take_all(span))} if journal else {}
    with workers:
        fresh = workers.run((span, partial(play, span)) for span in chunks_of(deals) if span not in saved)
        for span in chunks_of(deals):
            played = saved.get(span) or next(fresh)[1]
            if journal and span not in saved:
                for games in played:
                    journal.add(games)
            yield played


def chunks_of(deals: int) -> Iterator[range]:
    return (range(first, min(first + CHUNK, deals)) for first in range(0, deals, CHUNK))


def play_chunk(
    game: Game,
    seatings: Sequence[Seating],
    tested: Sequence[tuple[int, ...]],
    seed: int,
    deals: range,
    warm_up: bool = False,
    record: bool = False,
) -> Outcomes:
    """Play these deals under each seating in turn. `warm_up` keeps compiling out of the times.

    Nothing here calls it: it stays for programs written for version 0.1.0.
    """
    contest = replace(_contest_of(game, seatings, tested, seed), warm_up=warm_up, record=record)
    return Outcomes.of(contest, play_seatings(contest, deals))


def _contest_of(
    game: Game, seatings: Sequence[Seating], tested: Sequence[tuple[int, ...]], seed: int
) -> Contest:
    policies = {str(id(policy)): policy for seating in seatings for policy in seating}
    return Contest(
        game, policies, Lineup([[str(id(each)) for each in row] for row in seatings], tested), seed
    )


def one_against_all(policy: Policy, opponent: Policy, sides: int) -> list[Seating]:
    """Seating k has the policy in place k, and the opponent on all the others."""
    return [[policy if side == own else opponent for side in range(sides)] for own in range(sides)]


def step_between(one: Policy, other: Policy, alike: bool, seatings: int) -> float:
    """The `step` of their intervals. Two policies that played `alike` may still differ in other deals."""
    return 0.0 if alike and is_same_policy(one, other) else 1 / seatings


def own_figures(chunk: Outcomes) -> tuple[Array, Array]:
    """Under those seatings: the policy's share of the wins, and its lead in points, in each deal.

    Nothing here calls it: it stays for programs written for version 0.1.0.
    """
    return np.trace(chunk.wins, axis1=1, axis2=2) / chunk.wins.shape[2], own_lead(chunk.scores)


def own_lead(figures: Array) -> Array:
    """From [deal, seating, side], with a policy on side k in seating k: its mean lead over the others."""
    sides = figures.shape[2]
    return (sides * np.trace(figures, axis1=1, axis2=2) - figures.sum(axis=(1, 2))) / (sides * (sides - 1))
