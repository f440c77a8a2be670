"""What `evaluate` and a tournament keep of each deal."""

from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.arena.cooperation import shared_figures
from seatview_baselines.arena.duplicate import Outcomes, own_figures


def deal_figures(game: Game, chunk: Outcomes) -> dict[str, Array]:
    """Under the seatings of `one_against_all`: `wins` and `points`, and whatever else the game calls for."""
    if game.traits.cooperative:
        return shared_figures(game, chunk)
    wins, points = own_figures(chunk)
    return {"wins": wins, "points": points}
