"""The periodic scores of a run."""

from typing import Any

from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines import available, evaluate, load
from seatview_training.config.settings import Settings

_USUAL = "random", "heuristic"
_KEPT = "opponent", "deals", "win_share", "win_share_ci", "points", "points_ci"


class Scorer:
    """Its deals are the same each time. They are neither training deals nor those of a small `--seed`."""

    def __init__(self, game: Game, settings: Settings) -> None:
        self.game, self.settings = game, settings
        names = settings.score_against
        if names is None:
            names = [name for name in _USUAL if name in available(game)]
        self._opponents = [load(name, game) for name in names] if settings.scores else []

    def score(self, agent: Policy) -> list[dict[str, Any]]:
        deals, seed = self.settings.score_deals, derive(self.settings.seed, "scores")
        results = (evaluate(self.game, agent, other, deals, seed).to_dict() for other in self._opponents)
        return [{key: result[key] for key in _KEPT} for result in results]
