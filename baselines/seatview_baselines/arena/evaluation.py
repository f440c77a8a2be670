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
from seatview_baselines.arena.duplicate import (
    Outcomes,
    one_against_all,
    own_figures,
    play_duplicate,
    step_between,
)
from seatview_baselines.arena.intervals import Interval, mean_interval, share_interval
from seatview_baselines.arena.recording import ReplayFolder
from seatview_baselines.arena.report import Report, widest_lead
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
    """The mean of the side's own points less the mean of the other sides'."""
    points_ci: Interval

    def __str__(self) -> str:
        (low, high), (fewest, most) = self.win_share_ci, self.points_ci
        return (
            f"{self.policy} against {self.opponent} in {self.setting}\n"
            f"  win share {self.win_share:6.1%}  (95%: {low:.1%} to {high:.1%}; par {self.par:.1%})\n"
            f"  points    {self.points:+6.2f}  (95%: {fewest:+.2f} to {most:+.2f})"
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
    replays: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Result:
    """Play each deal with `policy` on every side in turn, and `opponent` on all the others.

    With `match=True` each "deal" is a whole match. The result does not depend on `workers`, the number
    of threads, nor on an `executor` given in their place. `replays` is a folder that gets a file for each
    game. Further keywords are the game's options.
    """
    loaded, seed = load_game(game, **options), check_seed(seed)
    loaded.require("zero_sum", "An evaluation")
    a, b, sides = load(policy, loaded), load(opponent, loaded), range(loaded.num_sides)
    crew = Workers(workers, executor)
    seatings = one_against_all(crew.carry(a, policy, loaded), crew.carry(b, opponent, loaded), len(sides))
    folder = None if replays is None else ReplayFolder(replays, loaded, policy_name(a), policy_name(b), deals)

    def summarise(chunk: Outcomes) -> tuple[Array, Array]:
        if folder:
            folder.save(chunk.replays)
        return own_figures(chunk)

    with progress_bar(f"{policy_name(a)} against {policy_name(b)}", progress) as report:
        played = play_duplicate(loaded, seatings, summarise, deals, seed, crew, report, record=bool(folder))

    step = step_between(a, b, played.alike, len(sides))
    return Result(
        **Report.heading(loaded, len(played.wins), len(sides), seed),
        policy=policy_name(a),
        opponent=policy_name(b),
        par=1 / len(sides),
        win_share=float(played.wins.mean()),
        win_share_ci=share_interval(played.wins, step),
        points=float(played.points.mean()),
        points_ci=mean_interval(played.points, step, widest_lead(loaded)),
    )
