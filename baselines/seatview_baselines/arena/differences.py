"""What `compare` returns."""

import math
from dataclasses import dataclass
from typing import Any

from seatview.core import Array
from seatview_baselines.arena.cooperation import CooperativeReport
from seatview_baselines.arena.intervals import Interval, mean_interval, spread_of
from seatview_baselines.arena.report import Report, signed
from seatview_baselines.arena.stakes import StakesReport

_CRITICAL = 1.96
_SETTLING = _CRITICAL + 0.84  # the effect, in standard errors, that a test at 5% finds with a power of 80%
IDENTICAL = "The two played identically in every deal."


@dataclass(frozen=True)
class Difference:
    """A's figure less B's, at the same table on the same deal."""

    mean: float
    """Over all deals."""
    ci: Interval
    """Its 95% interval."""
    within_noise: bool
    """Whether the interval holds zero."""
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
    """What `compare` returns: how much better A does than B. Intervals are 95%, over deals."""

    a: str
    """The name of policy A."""
    b: str
    """The name of policy B."""
    others: str
    """The name of the policy on the remaining sides."""
    identical_play: bool
    """Whether swapping A and B never changed how a deal ended."""
    points: Difference
    """A's points less B's."""
    wins: Difference
    """A's win share less B's."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. Each difference gives four keys, such as `points` and `points_ci`."""
        return _flattened(super().to_dict(), "points", "wins")

    def __str__(self) -> str:
        lines = [
            f"A: {self.a}",
            f"B: {self.b}",
            f"A less B in {self.setting}, {self.games // self.deals} seatings each:",
            *self._figures(),
        ]
        if self.others != self.b:
            lines.insert(2, f"Other seats: {self.others}")
        return "\n".join(lines + [IDENTICAL] * self.identical_play + self.conduct_lines())

    def _figures(self) -> list[str]:
        points, wins = self.points, self.wins
        return [
            "  points {:+7.2f}  (95%: {:+.2f} to {:+.2f})  ".format(points.mean, *points.ci)
            + points.verdict(self.unit),
            "  wins   {:+7.1%}  (95%: {:+.1%} to {:+.1%})  ".format(wins.mean, *wins.ci)
            + wins.verdict(self.unit),
        ]


@dataclass(frozen=True)
class StakesComparison(StakesReport, Comparison):
    """What `compare` returns in a game for stakes, where the points alone say who is better."""

    milli_stakes: float | None
    """The difference in points, in thousandths of the stake. None if the game names no stake."""
    milli_stakes_ci: Interval | None
    """Its 95% interval."""

    def _figures(self) -> list[str]:
        points, wins = self.points, self.wins
        return [
            f"  points    {signed(points.mean, points.ci, 8, 3)}  {points.verdict(self.unit)}",
            *self.stake_line(self.milli_stakes, self.milli_stakes_ci),
            "  wins      {:+8.1%}  (95%: {:+.1%} to {:+.1%})".format(wins.mean, *wins.ci),
            *[self.equity_note()] * self.all_in_equity,
        ]


@dataclass(frozen=True)
class CooperativeComparison(CooperativeReport):
    """The score that A reaches, and that B reaches in its place. Intervals are 95%, over deals."""

    a: str
    """The name of policy A."""
    b: str
    """The name of policy B."""
    others: str | None
    """Who has the other seats. None if each plays with copies of itself."""
    identical_play: bool
    """Whether B in place of A never changed how a deal ended."""
    a_points: float
    """A's mean score."""
    a_points_ci: Interval
    """Its 95% interval."""
    b_points: float
    """B's mean score."""
    b_points_ci: Interval
    """Its 95% interval."""
    points: Difference
    """A's score less B's, paired by deal."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. The difference gives four keys, such as `points` and `points_ci`."""
        return _flattened(super().to_dict(), "points")

    def __str__(self) -> str:
        score = "  {} scores {:6.2f}  (95%: {:.2f} to {:.2f})".format
        lines = [
            f"A: {self.a}",
            f"B: {self.b}",
            f"Each with {self.others or 'copies of itself'} in {self.setting}:",
            score("A", self.a_points, *self.a_points_ci),
            score("B", self.b_points, *self.b_points_ci),
            f"  A less B {signed(self.points.mean, self.points.ci, 6, 2)}  {self.points.verdict(self.unit)}",
        ]
        return "\n".join(lines + [IDENTICAL] * self.identical_play + self.conduct_lines())


def _flattened(fields: dict[str, Any], *differences: str) -> dict[str, Any]:
    for name in differences:
        figures = fields[name]
        fields |= {name: figures.pop("mean"), **{f"{name}_{key}": value for key, value in figures.items()}}
    return fields
