"""The two things that a search spends its budget on: guessing worlds, and playing them out."""

from dataclasses import dataclass

from seatview.core import Array
from seatview.core.options import Settings
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.search.improvement.beliefs import sample_worlds, weigh
from seatview_baselines.search.improvement.playouts import play_out


@dataclass(frozen=True)
class Simulator:
    """It asks the policy through observations, so it suits any. `MixedPolicy.simulator` may name a subclass.

    Each method also returns how often it asked the policy, which counts against the budget.
    """

    game: Game
    player: Policy
    """Plays the worlds out."""
    model: Policy
    """What the others are taken to have played."""
    options: Settings
    """Those of the search."""
    by_points: bool

    def worlds(self, view: Array, count: int, key: int) -> tuple[Array, Array, int]:
        """So many states that fit a view (an array of one), with the viewer as seat 0, and their log-weights.

        The weights of all calls about one view are on one scale.
        """
        game, options = self.game, self.options
        worlds = sample_worlds(game, view, count, derive(key, "worlds"), options.infer)
        return worlds, *weigh(game, self.model, worlds, derive(key, "past"), options.recall, options.doubt)

    def outcomes(self, worlds: Array, moves: Array, key: int) -> tuple[Array, int]:
        """What each move comes to for seat 0, as [world, move]. It may be an estimate from a short line."""
        return play_out(self.game, self.player, worlds, moves, key, self.by_points)
