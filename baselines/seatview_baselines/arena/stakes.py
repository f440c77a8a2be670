"""Games for stakes, such as poker: points decide, and the share of deals won says little."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from seatview._support.naming import is_whole, shown
from seatview.core import Array
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.arena.intervals import Interval
from seatview_baselines.arena.report import Report, signed

_ROUNDING = 1e-18  # a variance below this is the rounding of sums that are equal


def is_for_stakes(game: Game, all_in_equity: bool) -> bool:
    """A game says so by its `stake` or its `net_points`. With `reward="win"` it is not, after all."""
    declared = game.spec.stake is not None or bool(game.rules_record.net_points)
    return all_in_equity or (declared and game.rules.reward == "points")


@dataclass(frozen=True, kw_only=True)
class StakesReport(Report):
    """What every result of a game for stakes, such as poker, has besides."""

    kind: str = field(default="stakes", init=False)
    stake: tuple[str, int] | None
    """The name and size of the unit in which results are published, if the game has one."""
    all_in_equity: bool
    """Whether the points are averaged over the chance that came after each deal's last decision."""
    variance_ratio: float | None
    """With that: the variance of the plain points of the same games, over that of these. None if infinite."""
    deals_saved: int | None
    """How many more deals the plain points would need to be as precise."""

    @property
    def stake_label(self) -> str:
        """Such as `mbb/hand`."""
        initials = "".join(word[0] for word in self.stake[0].split()) if self.stake else ""
        return f"m{initials}/{'match' if self.rules['match'] else 'hand'}"

    @property
    def stake_meaning(self) -> str:
        return f"thousandths of the {self.stake[0]}" if self.stake else ""

    def equity_note(self) -> str:
        if self.variance_ratio is None or self.deals_saved is None:
            return "All-ins are settled by equity. What that saves cannot be told from these deals."
        effect = "saves" if self.deals_saved >= 0 else "costs"
        return (
            f"All-ins are settled by equity, which {effect} {abs(self.deals_saved):,} {self.unit}: "
            f"plain points have {self.variance_ratio:.2f} times the variance."
        )

    def stake_line(self, milli: float | None, interval: Interval | None) -> list[str]:
        """The line of the thousandths, if there is a stake."""
        if milli is None or interval is None:
            return []
        return [f"  {self.stake_label:9} {signed(milli, interval, 8, 1)}  {self.stake_meaning}"]


def stake_of(game: Game) -> tuple[str, int] | None:
    if game.spec.stake is None:
        return None
    match stake := game.spec.stake(game.rules_record):
        case (str(name), size) if name.strip() and is_whole(size) and size > 0:
            return name, int(size)
    raise InvalidInput(f"The stake of {game} must be a name and a whole number above 0, not {shown(stake)}.")


def stakes_fields(game: Game, contests: Sequence[Mapping[str, Array]], all_in_equity: bool) -> dict[str, Any]:
    """Those of a `StakesReport`, from the figures of each deal of each contest that the report has."""
    ratio = saved = None
    if all_in_equity and contests and (deals := len(contests[0]["points"])) > 1:
        plain, settled = (sum(float(each[name].var()) for each in contests) for name in ("plain", "points"))
        if settled > _ROUNDING or plain <= _ROUNDING:
            ratio = plain / settled if settled > _ROUNDING else 1.0
            saved = round(deals * (ratio - 1))
    return {
        "stake": stake_of(game),
        "all_in_equity": all_in_equity,
        "variance_ratio": ratio,
        "deals_saved": saved,
    }


def in_milli_stakes(game: Game, points: Any, interval: Any) -> dict[str, Any]:
    """The fields `milli_stakes` and `milli_stakes_ci`, from figures in points or tables of them."""
    stake = stake_of(game)

    def scaled(value: Any) -> Any:
        if stake is None or value is None:
            return None
        return type(value)(map(scaled, value)) if isinstance(value, list | tuple) else 1000 * value / stake[1]

    return {"milli_stakes": scaled(points), "milli_stakes_ci": scaled(interval)}
