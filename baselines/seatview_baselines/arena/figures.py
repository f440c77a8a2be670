"""What `evaluate` and a tournament keep of each deal."""

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.arena.cooperation import shared_figures
from seatview_baselines.arena.duplicate import Outcomes, own_figures, own_lead


def deal_figures(game: Game, chunk: Outcomes) -> dict[str, Array]:
    """Under the seatings of `one_against_all`: `wins`, `points`, and those that `further_figures` names."""
    if game.traits.cooperative:
        return shared_figures(game, chunk)
    wins, plain = own_figures(chunk)[0], own_points(game, chunk.scores)
    if chunk.expected is None:
        return {"wins": wins, "points": plain}
    return {"wins": wins, "points": own_points(game, chunk.expected), "plain": plain}


def further_figures(game: Game, all_in_equity: bool) -> tuple[str, ...]:
    return ("lost",) if game.traits.cooperative else ("plain",) if all_in_equity else ()


def own_points(game: Game, points: Array) -> Array:
    """From [deal, seating, side], with a policy on side k in seating k: the mean of what it is paid."""
    if game.rules_record.net_points:
        return np.trace(points, axis1=1, axis2=2) / game.num_sides
    return own_lead(points)
