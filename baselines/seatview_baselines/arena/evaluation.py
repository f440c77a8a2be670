"""Score one policy against another."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike
from seatview.engine.policy import policy_name
from seatview.errors import InvalidInput
from seatview_baselines.arena.cooperation import CooperativeReport, shared_means
from seatview_baselines.arena.duplicate import Outcomes, step_between
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import deal_figures, game_outcomes
from seatview_baselines.arena.games import Contest
from seatview_baselines.arena.intervals import Interval, mean_interval, share_interval
from seatview_baselines.arena.recording import ReplayFolder
from seatview_baselines.arena.report import Report, signed, widest_pay
from seatview_baselines.arena.running import ContestRun, Finished, Summary
from seatview_baselines.arena.seatings import (
    OPPONENT,
    PARTNER,
    POLICY,
    Lineup,
    beside_partner,
    count_places,
    in_each_place,
)
from seatview_baselines.arena.stakes import StakesReport, in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.terms import Terms, read_terms
from seatview_baselines.arena.workers import Workers
from seatview_baselines.loading import load


@dataclass(frozen=True)
class Result(Report):
    """How `policy` did against `opponent`. Intervals are 95%, over deals."""

    policy: str
    """The name of the policy that was scored."""
    opponent: str
    """The name of the policy on the other sides."""
    par: float
    """The win share of a policy that is as good as its opponent."""
    win_share: float
    """The share of the games that it won. The winners of a tie divide the win."""
    win_share_ci: Interval
    """Its 95% interval."""
    points: float
    """The mean of the side's own points less the mean of the other sides'. Net points stand as they are."""
    points_ci: Interval
    """Its 95% interval."""

    def __str__(self) -> str:
        (low, high), (fewest, most) = self.win_share_ci, self.points_ci
        lines = [
            f"{self.policy} against {self.opponent} in {self.setting}",
            f"  win share {self.win_share:6.1%}  (95%: {low:.1%} to {high:.1%}; par {self.par:.1%})",
            f"  points    {self.points:+6.2f}  (95%: {fewest:+.2f} to {most:+.2f})",
        ]
        return "\n".join(lines + self.conduct_lines())


@dataclass(frozen=True)
class StakesResult(StakesReport, Result):
    """The result of a game for stakes, which leads with the points."""

    milli_stakes: float | None
    """The points in thousandths of the stake, such as mbb/hand. None if the game names no stake."""
    milli_stakes_ci: Interval | None
    """Its 95% interval."""

    def __str__(self) -> str:
        lines = [
            f"{self.policy} against {self.opponent} in {self.setting}",
            f"  points    {signed(self.points, self.points_ci, 8, 3)}",
            *self.stake_line(self.milli_stakes, self.milli_stakes_ci),
            "  win share {:8.1%}  (95%: {:.1%} to {:.1%})".format(self.win_share, *self.win_share_ci),
        ]
        return "\n".join(lines + [self.equity_note()] * self.all_in_equity + self.conduct_lines())


@dataclass(frozen=True)
class CooperativeResult(CooperativeReport):
    """How `policy` did with `opponent` in the other seats. Intervals are 95%, over deals."""

    policy: str
    """The name of the policy that was scored."""
    opponent: str
    """The name of the policy in the other seats."""
    points: float
    """The mean score."""
    points_ci: Interval
    """Its 95% interval."""
    perfect_share: float
    """The share of the games that scored `most_points`."""
    perfect_share_ci: Interval
    """Its 95% interval."""
    lost_share: float
    """The share of the games that scored `least_points`."""
    lost_share_ci: Interval
    """Its 95% interval."""

    def __str__(self) -> str:
        share = "  {:7} {:6.1%}  (95%: {:.1%} to {:.1%}; games that score {:,})".format
        return "\n".join(
            [
                f"{self.policy} with {self.opponent} in {self.setting}",
                "  score   {:6.2f}  (95%: {:.2f} to {:.2f})".format(self.points, *self.points_ci),
                share("perfect", self.perfect_share, *self.perfect_share_ci, self.most_points),
                share("lost", self.lost_share, *self.lost_share_ci, self.least_points),
                *self.conduct_lines(),
            ]
        )


def evaluate(
    game: GameLike,
    policy: Any,
    opponent: Any = None,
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
    replays: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Result | Any:  # a union of the two would make every typed caller narrow it
    """Play each deal with `policy` on every side in turn, and `opponent` on all the others.

    In a cooperative game `policy` takes every seat in turn, and a `CooperativeResult` has the score that
    all share. A game for stakes gives a `StakesResult`.

    Args:
        game: A name, a spec or a loaded game.
        policy: Anything that `load` takes.
        opponent: The same. A cooperative game needs none if there is a partner.
        deals: How many deals, each played under every seating. With `match=True` a "deal" is a whole match.
        seed: Decides the deals and the policies' random streams.
        partner: With it, `policy` takes one seat, each in turn, and the partner the rest of that side. In a
            cooperative game that is all the other seats.
        on_illegal: What a move that is illegal, late or never made does. "raise" ends the evaluation with a
            `PolicyError`. With "forfeit" its side loses that game, and the result counts it.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They do not change the result.
        executor: Plays in place of the threads, with the same result.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        replays: A folder that gets a file for each game.
        out: A folder that keeps the games as they end, with a language model's transcripts, and gets the
            result. The same call resumes from it.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, terms = read_terms(game, options, Terms(partner, on_illegal, timeout, concurrency, out))
    seed, all_in_equity = check_seed(seed), check_equity(loaded, all_in_equity)
    given, lineup = _seated(loaded, policy, opponent, terms.partner)
    policies, crew = {role: load(each, loaded) for role, each in given.items()}, Workers(workers, executor)
    contest = Contest(loaded, policies, lineup, seed, all_in_equity=all_in_equity, record=replays is not None)
    names = policy_name(policies[POLICY]), policy_name(policies[OPPONENT if OPPONENT in given else PARTNER])

    with ContestRun(contest, given, terms, deals) as run:
        players = [contest.names(n) for n in range(len(lineup.seatings)) if PARTNER in given]
        folder = (
            None if replays is None else ReplayFolder(replays, loaded, *names, deals, players, run.is_resumed)
        )

        def summarise(chunk: Outcomes) -> Summary:
            if folder:
                folder.save(chunk.replays)
            return deal_figures(loaded, chunk), game_outcomes(loaded, chunk)

        title = (" with " if loaded.traits.cooperative else " against ").join(names)
        finished = run.play(summarise, crew, title, progress)
        return run.keep(_result(contest, finished, {"policy": names[0], "opponent": names[1]}), finished)


def _seated(game: Game, policy: Any, opponent: Any, partner: Any) -> tuple[dict[str, Any], Lineup]:
    """The policies that play, by role, and where they sit."""
    if game.traits.cooperative and partner is not None:
        return {POLICY: policy, PARTNER: partner}, Lineup(in_each_place(POLICY, PARTNER, game.num_seats))
    if opponent is None:
        other = "a second policy, for the other seats" if game.traits.cooperative else "an opponent"
        raise InvalidInput(f"An evaluation in {game} needs {other}, such as random.")
    given, seatings = (
        {POLICY: policy, OPPONENT: opponent},
        in_each_place(POLICY, OPPONENT, count_places(game)),
    )
    if partner is None:
        return given, Lineup(seatings)
    return given | {PARTNER: partner}, Lineup(beside_partner(game, seatings, {POLICY}))


def _result(contest: Contest, finished: Finished, names: Mapping[str, Any]) -> Result | CooperativeResult:
    game, figures, seatings = contest.game, finished.figures, len(contest.lineup.seatings)
    wins, points, named = figures["wins"], figures["points"], {**names, **finished.terms}
    if game.traits.cooperative:
        heading = CooperativeReport.heading(game, len(points), seatings, contest.seed)
        return CooperativeResult(**heading, **named, **shared_means(game, figures))
    policy, *others = contest.policies.values()
    step = max(step_between(policy, other, finished.alike, seatings) for other in others)
    fields: dict[str, Any] = {
        **Report.heading(game, len(points), seatings, contest.seed),
        **named,
        "par": 1 / game.num_sides,
        "win_share": float(wins.mean()),
        "win_share_ci": share_interval(wins, step),
        "points": float(points.mean()),
        "points_ci": mean_interval(points, step, widest_pay(game)),
    }
    if not is_for_stakes(game, contest.all_in_equity):
        return Result(**fields)
    return StakesResult(
        **fields,
        **stakes_fields(game, [figures], contest.all_in_equity),
        **in_milli_stakes(game, fields["points"], fields["points_ci"]),
    )
