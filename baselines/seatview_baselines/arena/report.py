"""What every result of the arena says about how it was made."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

import seatview
from seatview._support.naming import printable
from seatview.engine.game import Game
from seatview_baselines._upward import for_notebooks
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.csv_text import sheet
from seatview_baselines.arena.intervals import Interval

FORMAT = 1
_TERMS = "partner", "on_illegal", "timeout", "conduct"


@dataclass(frozen=True)
class Report:
    """What every result of `evaluate`, `compare` and `tournament` says about how it was made."""

    game: str
    """The game, with the options that are not its defaults."""
    game_id: str
    """Its name and version, such as `dominoes-v0`."""
    rules: dict[str, Any]
    """The value of every option."""
    deals: int
    """How many were dealt. With `match=True` each is a whole match."""
    games: int
    """Each deal is played once under each seating."""
    seed: int
    """It decided the deals and the policies' random streams."""
    partner: str | None = field(default=None, kw_only=True)
    """The name of the partner, if there was one."""
    on_illegal: str = field(default="raise", kw_only=True)
    """`raise` or `forfeit`."""
    timeout: float | None = field(default=None, kw_only=True)
    """The seconds that a policy had for a move, if there was a limit."""
    conduct: dict[str, Conduct] | None = field(default=None, kw_only=True)
    """Forfeits and invalid replies, by the argument that named the policy, or in a tournament by its name.

    None if there can be none: under the default terms, with no language model and no program.
    """

    @staticmethod
    def heading(game: Game, deals: int, seatings: int, seed: int) -> dict[str, Any]:
        """The fields up to `seed`, for a subclass to be made with."""
        named = {"game": str(game), "game_id": game.id, "rules": game.rules.to_dict()}
        return named | {"deals": deals, "games": deals * seatings, "seed": seed}

    @property
    def outcomes(self) -> Mapping[str, Any]:
        """By figure, such as `win_share` and `points`: an array (deals, seatings) whose mean is that figure.

        In a tournament, each figure has an array (deals,) for each pair of names, row and column.
        """
        return vars(self).get("_outcomes", {})

    def with_outcomes(self, outcomes: Mapping[str, Any]) -> Self:
        """Attach them. They are no field, so that a result stays small to print, compare and store."""
        object.__setattr__(self, "_outcomes", outcomes)
        return self

    def outcomes_to_csv(self) -> str:
        """The `outcomes`: a row for each deal under each seating, or in a tournament in each pairing."""
        figures = self.outcomes
        first: Any = next(iter(figures.values()), {})
        if isinstance(first, Mapping):
            labels = ["policy", "opponent", "deal"]
            rows = (
                [*pair, n, *(each[pair][n] for each in figures.values())]
                for pair in first
                for n in range(self.deals)
            )
        else:
            labels = ["deal", "seating"]
            rows = (
                [*place, *(each[place] for each in figures.values())] for place in np.ndindex(first.shape)
            )
        return sheet([*labels, *figures], rows)

    @property
    def forfeits(self) -> int:
        """The games that any policy forfeited. `conduct` says which did, and why."""
        return self._all_conduct().forfeits

    @property
    def timeouts(self) -> int:
        """Those of the `forfeits` that were for a late move."""
        return self._all_conduct().timeouts

    @property
    def invalid_replies(self) -> int:
        """Of all language models together."""
        return self._all_conduct().invalid_replies

    def _all_conduct(self) -> Conduct:
        return sum((self.conduct or {}).values(), Conduct())

    def conduct_lines(self) -> list[str]:
        """About each policy that forfeited, or that is a language model."""
        conduct = self.conduct or {}
        return [line for key in conduct for line in conduct[key].summary(self._name_of(key))]

    def _name_of(self, key: str) -> str:
        """That of the policy under this key of `conduct`."""
        return getattr(self, key)

    @property
    def unit(self) -> str:
        return "matches" if self.rules["match"] else "deals"

    @property
    def setting(self) -> str:
        return f"{self.game}, {self.deals:,} {self.unit}, seed {self.seed}{self.terms_text}"

    @property
    def terms_text(self) -> str:
        """The partner and the timeout, if there are any, each after a comma."""
        partner = "" if self.partner is None else f", partner {printable(self.partner)}"
        return partner + ("" if self.timeout is None else f", {self.timeout:g} s a move")

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, with the version of this format and of seatview, and any terms of its own."""
        stored = ready_for_json(self)
        terms = {name: stored.pop(name) for name in _TERMS}
        return stored | terms if self.conduct or self.partner else stored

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
