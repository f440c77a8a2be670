"""The terms of a contest, as `evaluate`, `compare` and `tournament` take them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from seatview.core.options import Real, check_whole
from seatview.engine.actions import Referee
from seatview.engine.game import Game, GameLike, load_game
from seatview.errors import InvalidInput
from seatview_baselines.arena.conduct import Conduct

MAX_CONCURRENCY = 1024
_TIMEOUT = Real(1, 1e-6, 1e6, "")


@dataclass(frozen=True)
class Terms:
    partner: Any = None
    """As it was given."""
    on_illegal: str = "raise"
    timeout: float | None = None
    concurrency: int = 1
    out: str | os.PathLike[str] | None = None

    def reported(self, partner: str | None, conduct: dict[str, Conduct], has_agents: bool) -> dict[str, Any]:
        """The fields of a `Report` that follow `seed`."""
        is_counted = has_agents or self.on_illegal == "forfeit" or self.timeout is not None
        return {
            "partner": partner,
            "on_illegal": self.on_illegal,
            "timeout": self.timeout,
            "conduct": conduct if is_counted else None,
        }


USUAL = Terms()


def read_terms(game: GameLike, options: Mapping[str, Any], given: Terms) -> tuple[Game, Terms]:
    """The game, and the terms checked. If the game has an option with the name of a term, it gets that."""
    loaded = load_game(game, **options)
    values = {
        each.name: value for each in fields(Terms) if (value := vars(given)[each.name]) is not each.default
    }
    if own := values.keys() & loaded.rules.keys():
        loaded = load_game(game, **options, **{name: values.pop(name) for name in own})
    terms = Terms(**values)
    if terms.partner is not None and loaded.num_sides == loaded.num_seats:
        raise InvalidInput(f"{loaded} has no teams, so there is no partner to choose.")
    return loaded, Terms(
        terms.partner,
        "raise" if Referee(terms.on_illegal).raises else "forfeit",
        None if terms.timeout is None else float(_TIMEOUT.check("timeout", terms.timeout)),
        check_whole("concurrency", terms.concurrency, 1, MAX_CONCURRENCY),
        terms.out,
    )
