"""What every result of the arena says about how it was made."""

from dataclasses import asdict, dataclass
from typing import Any

import seatview
from seatview.engine.game import Game
from seatview_baselines._upward import for_notebooks
from seatview_baselines.arena.intervals import Interval

FORMAT = 1


@dataclass(frozen=True)
class Report:
    game: str
    game_id: str
    rules: dict[str, Any]
    deals: int
    games: int
    """Each deal is played once under each seating."""
    seed: int

    @staticmethod
    def heading(game: Game, deals: int, seatings: int, seed: int) -> dict[str, Any]:
        """The fields above, for a subclass to be made with."""
        return asdict(Report(str(game), game.id, game.rules.to_dict(), deals, deals * seatings, seed))

    @property
    def unit(self) -> str:
        return "matches" if self.rules["match"] else "deals"

    @property
    def setting(self) -> str:
        return f"{self.game}, {self.deals:,} {self.unit}, seed {self.seed}"

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, with the version of this format and of seatview."""
        return ready_for_json(self)

    def _repr_html_(self) -> str | None:
        return for_notebooks("arena.display:report_html")(self)


def ready_for_json(result: Any) -> dict[str, Any]:
    """The versions, and then the fields of a dataclass as they would be read back from JSON."""
    return {"format": FORMAT, "seatview": seatview.__version__, **_with_lists(asdict(result))}


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return [_with_lists(item) for item in value] if isinstance(value, list | tuple) else value


def signed(mean: float, interval: Interval, width: int, digits: int) -> str:
    """A figure and its interval, as text."""
    low, high = interval
    return f"{mean:+z{width}.{digits}f}  (95%: {low:+z.{digits}f} to {high:+z.{digits}f})"


def widest_lead(game: Game) -> float:
    """No side can be ahead of another by more points than this."""
    return float(game.rules_record.most_score - game.rules_record.least_score)


def widest_pay(game: Game) -> float:
    """No side can be paid more points than this, or lose more."""
    rules = game.rules_record
    return float(max(rules.most_score, -rules.least_score)) if rules.net_points else widest_lead(game)
