"""Score one policy against another."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike, load_game
from seatview.engine.policy import policy_name
from seatview_baselines.arena.cooperation import CooperativeReport, shared_means
from seatview_baselines.arena.duplicate import (
    Outcomes,
    count_places,
    one_against_all,
    play_deals,
    step_between,
)
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import deal_figures
from seatview_baselines.arena.intervals import Interval, mean_interval, share_interval
from seatview_baselines.arena.recording import ReplayFolder
from seatview_baselines.arena.report import Report, signed, widest_pay
from seatview_baselines.arena.stakes import StakesReport, in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.workers import Workers
from seatview_baselines.loading import load


@dataclass(frozen=True)
class Result(Report):
    """How `policy` did against `opponent`. Intervals are 95%, over deals."""

    policy: str
    opponent: str
    par: float
    """The win share of a policy that is as good as its opponent."""
    win_share: float
    win_share_ci: Interval
    points: float
    """The mean of the side's own points less the mean of the other sides'. Net points stand as they are."""
    points_ci: Interval

    def __str__(self) -> str:
        (low, high), (fewest, most) = self.win_share_ci, self.points_ci
        return (
            f"{self.policy} against {self.opponent} in {self.setting}\n"
            f"  win share {self.win_share:6.1%}  (95%: {low:.1%} to {high:.1%}; par {self.par:.1%})\n"
            f"  points    {self.points:+6.2f}  (95%: {fewest:+.2f} to {most:+.2f})"
        )


@dataclass(frozen=True)
class StakesResult(StakesReport, Result):
    """The result of a game for stakes, which leads with the points."""

    milli_stakes: float | None
    """The points in thousandths of the stake, such as mbb/hand. None if the game names no stake."""
    milli_stakes_ci: Interval | None

    def __str__(self) -> str:
        lines = [
            f"{self.policy} against {self.opponent} in {self.setting}",
            f"  points    {signed(self.points, self.points_ci, 8, 3)}",
            *self.stake_line(self.milli_stakes, self.milli_stakes_ci),
            "  win share {:8.1%}  (95%: {:.1%} to {:.1%})".format(self.win_share, *self.win_share_ci),
        ]
        return "\n".join(lines + [self.equity_note()] * self.all_in_equity)


@dataclass(frozen=True)
class CooperativeResult(CooperativeReport):
    """How `policy` did with `opponent` in the other seats. Intervals are 95%, over deals."""

    policy: str
    opponent: str
    points: float
    """The mean score."""
    points_ci: Interval
    perfect_share: float
    perfect_share_ci: Interval
    lost_share: float
    lost_share_ci: Interval

    def __str__(self) -> str:
        share = "  {:7} {:6.1%}  (95%: {:.1%} to {:.1%}; games that score {:,})".format
        return "\n".join(
            [
                f"{self.policy} with {self.opponent} in {self.setting}",
                "  score   {:6.2f}  (95%: {:.2f} to {:.2f})".format(self.points, *self.points_ci),
                share("perfect", self.perfect_share, *self.perfect_share_ci, self.most_points),
                share("lost", self.lost_share, *self.lost_share_ci, self.least_points),
            ]
        )


def evaluate(
    game: GameLike,
    policy: Any,
    opponent: Any,
    deals: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    executor: Executor | None = None,
    all_in_equity: bool = False,
    replays: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Result | Any:  # a union of the two would make every typed caller narrow it
    """Play each deal with `policy` on every side in turn, and `opponent` on all the others.

    In a cooperative game `policy` takes every seat in turn, and a `CooperativeResult` has the score that
    all share. A game for stakes gives a `StakesResult`.

    Args:
        game: A name, a spec or a loaded game.
        policy: Anything that `load` takes.
        opponent: The same.
        deals: How many deals, each played under every seating. With `match=True` a "deal" is a whole match.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They do not change the result.
        executor: Plays in place of the threads, with the same result.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        replays: A folder that gets a file for each game.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, seed = load_game(game, **options), check_seed(seed)
    all_in_equity = check_equity(loaded, all_in_equity)
    a, b, places = load(policy, loaded), load(opponent, loaded), count_places(loaded)
    crew = Workers(workers, executor)
    seatings = one_against_all(crew.carry(a, policy, loaded), crew.carry(b, opponent, loaded), places)
    folder = None if replays is None else ReplayFolder(replays, loaded, policy_name(a), policy_name(b), deals)

    def summarise(chunk: Outcomes) -> dict[str, Array]:
        if folder:
            folder.save(chunk.replays)
        return deal_figures(loaded, chunk)

    names: dict[str, Any] = {"policy": policy_name(a), "opponent": policy_name(b)}
    title = (" with " if loaded.traits.cooperative else " against ").join(names.values())
    with progress_bar(title, progress) as report:
        figures, alike = play_deals(
            loaded, seatings, summarise, deals, seed, crew, report, (), bool(folder), all_in_equity
        )

    wins, points = figures["wins"], figures["points"]
    if loaded.traits.cooperative:
        heading = CooperativeReport.heading(loaded, len(points), places, seed)
        return CooperativeResult(**heading, **names, **shared_means(loaded, figures))
    step = step_between(a, b, alike, places)
    fields: dict[str, Any] = {
        **Report.heading(loaded, len(points), places, seed),
        **names,
        "par": 1 / places,
        "win_share": float(wins.mean()),
        "win_share_ci": share_interval(wins, step),
        "points": float(points.mean()),
        "points_ci": mean_interval(points, step, widest_pay(loaded)),
    }
    if not is_for_stakes(loaded, all_in_equity):
        return Result(**fields)
    return StakesResult(
        **fields,
        **stakes_fields(loaded, [figures], all_in_equity),
        **in_milli_stakes(loaded, fields["points"], fields["points_ci"]),
    )
