"""Two versions of a bot at one table: an experiment on one decision."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike, load_game
from seatview.engine.policy import policy_name
from seatview_baselines.arena.duplicate import Outcomes, own_lead, play_duplicate, step_between
from seatview_baselines.arena.intervals import Interval, mean_interval, spread_of
from seatview_baselines.arena.report import Report, widest_lead
from seatview_baselines.arena.workers import Workers
from seatview_baselines.loading import load

_SIXTIETHS = 60  # every share of a tied win is a whole number of these, so equal play cancels exactly
_CRITICAL = 1.96
_SETTLING = _CRITICAL + 0.84  # the effect, in standard errors, that a test at 5% finds with a power of 80%


@dataclass(frozen=True)
class Difference:
    """A's figure less B's, at the same table on the same deal."""

    mean: float
    ci: Interval
    within_noise: bool
    deals_to_settle: int | None
    """How many deals would show a true difference of this size four times in five. None if it is zero."""

    @classmethod
    def of(cls, values: Array, step: float, widest: float) -> "Difference":
        mean, (low, high) = float(values.mean()), mean_interval(values, step, widest)
        known = mean and len(values) > 1
        needed = max(math.ceil(_SETTLING**2 * spread_of(values, step) / mean**2), 2) if known else None
        if needed and needed <= len(values) and low <= 0 <= high:  # the variance misses rare exceptions
            needed = math.ceil(len(values) * (_SETTLING / _CRITICAL * (high - low) / 2 / mean) ** 2)
        return cls(mean, (low, high), low <= 0 <= high, needed)

    def verdict(self, unit: str) -> str:
        if not self.within_noise:
            return f"{'A' if self.mean > 0 else 'B'} is better"
        if self.deals_to_settle is None:
            return "within noise"
        return f"within noise; about {self.deals_to_settle:,} {unit} would settle a difference of this size"


@dataclass(frozen=True)
class Comparison(Report):
    """Intervals are 95%, over deals."""

    a: str
    b: str
    others: str
    identical_play: bool
    """Whether swapping A and B never changed how a deal ended."""
    points: Difference
    wins: Difference

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. Each difference gives four keys, such as `points` and `points_ci`."""
        fields = super().to_dict()
        for name in ("points", "wins"):
            figures = fields[name]
            fields |= {
                name: figures.pop("mean"),
                **{f"{name}_{key}": value for key, value in figures.items()},
            }
        return fields

    def __str__(self) -> str:
        points, wins = self.points, self.wins
        lines = [
            f"A: {self.a}",
            f"B: {self.b}",
            f"A less B in {self.setting}, {self.games // self.deals} seatings each:",
            "  points {:+7.2f}  (95%: {:+.2f} to {:+.2f})  ".format(points.mean, *points.ci)
            + points.verdict(self.unit),
            "  wins   {:+7.1%}  (95%: {:+.1%} to {:+.1%})  ".format(wins.mean, *wins.ci)
            + wins.verdict(self.unit),
        ]
        if self.others != self.b:
            lines.insert(2, f"Other seats: {self.others}")
        return "\n".join(lines + ["The two played identically in every deal."] * self.identical_play)


def compare(
    game: GameLike,
    a: Any,
    b: Any,
    others: Any = None,
    deals: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Seat `a` and `b` at one table in every way, on the same deals, and report how much better `a` does.

    `others` fills the remaining sides; by default `b` does. `workers` and `executor` are as for `evaluate`.
    Further keywords are the game's options.
    """
    loaded, seed = load_game(game, **options), check_seed(seed)
    loaded.require("zero_sum", "A comparison")
    one, two, sides = load(a, loaded), load(b, loaded), range(loaded.num_sides)
    rest = two if others is None else load(others, loaded)
    # If B fills the table, only A's side tells seatings apart, and B's figure is the mean of all its sides.
    places: list[tuple[int | None, ...]] = (
        [(side, None) for side in sides] if others is None else list(permutations(sides, 2))
    )
    crew = Workers(workers, executor)
    first, second = crew.carry(one, a, loaded), crew.carry(two, b, loaded)
    filler = second if others is None else crew.carry(rest, others, loaded)
    seatings = [
        [first if side == i else second if side == j else filler for side in sides] for i, j in places
    ]

    tested = [] if others is None else [tuple(side for side in sides if side in place) for place in places]

    def lead(figures: Array) -> Array:
        if others is None:
            return own_lead(figures)
        return np.sum([figures[:, n, i] - figures[:, n, j] for n, (i, j) in enumerate(places)], axis=0) / len(
            places
        )

    def summarise(chunk: Outcomes) -> tuple[Array, Array]:
        return lead(np.rint(chunk.wins * _SIXTIETHS)) / _SIXTIETHS, lead(chunk.scores)

    with progress_bar(f"{policy_name(one)} beside {policy_name(two)}", progress) as report:
        played = play_duplicate(loaded, seatings, summarise, deals, seed, crew, report, tested)

    step = step_between(one, two, played.alike, len(seatings))
    return Comparison(
        **Report.heading(loaded, len(played.wins), len(seatings), seed),
        a=policy_name(one),
        b=policy_name(two),
        others=policy_name(rest),
        identical_play=played.alike,
        points=Difference.of(played.points, step, widest_lead(loaded)),
        wins=Difference.of(played.wins, step, 1.0),
    )
