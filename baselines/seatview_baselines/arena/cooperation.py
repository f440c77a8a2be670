"""The figures of a cooperative game, in which all seats have one score and nobody wins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.arena.duplicate import Outcomes
from seatview_baselines.arena.intervals import Interval, mean_interval, share_interval
from seatview_baselines.arena.report import Report

_COMPETITIVE = "win_share", "win_share_ci", "wins", "par", "ratings", "ratings_ci", "sweeps", "cycles"


@dataclass(frozen=True)
class CooperativeReport(Report):
    """What every result of a cooperative game has besides. It has no win shares and no ratings."""

    kind: str = field(default="cooperative", init=False)
    least_points: int
    """A game that ends with this score is lost."""
    most_points: int
    """A game that ends with this score is perfect."""

    @staticmethod
    def heading(game: Game, deals: int, seatings: int, seed: int) -> dict[str, Any]:
        least, most = score_range(game)
        return Report.heading(game, deals, seatings, seed) | {"least_points": least, "most_points": most}

    def __getattr__(self, name: str) -> Any:
        if name in _COMPETITIVE:
            raise AttributeError(
                f"{self.game} is cooperative, so nobody wins and there is no {name}. The score is in points."
            )
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)


def score_range(game: Game) -> tuple[int, int]:
    """The least and the most points that the rules allow in a game, which is a deal or a whole match."""
    rules = game.rules_record
    if rules.match:
        return int(rules.least_score), int(rules.most_score)
    return int(rules.least_points), int(rules.most_points)


def shared_figures(game: Game, chunk: Outcomes) -> dict[str, Array]:
    """Each deal's mean score over its seatings, and the shares that are lost and that are won: perfect."""
    scores, (least, most) = chunk.scores[:, :, 0], score_range(game)
    return {
        "wins": (scores >= most).mean(axis=1),
        "points": scores.mean(axis=1),
        "lost": (scores <= least).mean(axis=1),
    }


def shared_outcomes(game: Game, scores: Array) -> dict[str, Array]:
    """From [deal, seating]: a result's `outcomes`."""
    least, most = score_range(game)
    return {"points": scores, "perfect_share": 1.0 * (scores >= most), "lost_share": 1.0 * (scores <= least)}


def score_interval(game: Game, scores: Array) -> Interval:
    """For the mean of the deals' scores. It stays within the rules."""
    least, most = score_range(game)
    low, high = mean_interval(scores - least, 1 / game.num_seats, most - least)
    return least + max(float(low), 0.0), least + float(high)


def shared_means(game: Game, figures: Mapping[str, Array]) -> dict[str, Any]:
    """From those figures of all deals: their means and intervals, under their names in a report."""
    step = 1 / game.num_seats
    return {
        "points": float(figures["points"].mean()),
        "points_ci": score_interval(game, figures["points"]),
        "perfect_share": float(figures["wins"].mean()),
        "perfect_share_ci": share_interval(figures["wins"], step),
        "lost_share": float(figures["lost"].mean()),
        "lost_share_ci": share_interval(figures["lost"], step),
    }
