"""What `evaluate` and a tournament keep of each deal."""

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.arena.cooperation import shared_figures, shared_outcomes
from seatview_baselines.arena.duplicate import Outcomes, own_lead
from seatview_baselines.arena.seatings import over_rounds


def deal_figures(game: Game, chunk: Outcomes) -> dict[str, Array]:
    """Under the seatings of `one_against_all`: `wins`, `points`, and those that `further_figures` names."""
    if game.traits.cooperative:
        return shared_figures(game, chunk)
    sides = game.num_sides
    wins = np.trace(over_rounds(chunk.wins, sides), axis1=1, axis2=2) / sides
    plain = own_points(game, over_rounds(chunk.scores, sides))
    if chunk.expected is None:
        return {"wins": wins, "points": plain}
    return {"wins": wins, "points": own_points(game, over_rounds(chunk.expected, sides)), "plain": plain}


def game_outcomes(game: Game, chunk: Outcomes) -> dict[str, Array]:
    """Under the same seatings: the `outcomes` of a result."""
    if game.traits.cooperative:
        return shared_outcomes(game, chunk.scores[:, :, 0])
    points = chunk.scores if chunk.expected is None else chunk.expected
    return {"win_share": own_of(chunk.wins), "points": paid_of(game, points)}


def own_of(figures: Array) -> Array:
    """From [deal, seating, side], with a policy on each side in turn: [deal, seating] of its side."""
    _, seatings, sides = figures.shape
    return figures[:, np.arange(seatings), np.arange(seatings) % sides]


def lead_of(figures: Array) -> Array:
    """The same, less the mean of the other sides."""
    sides = figures.shape[2]
    return (sides * own_of(figures) - figures.sum(axis=2)) / (sides - 1)


def paid_of(game: Game, points: Array) -> Array:
    """The same for points, of which net ones are a lead already."""
    return own_of(points) if game.rules_record.net_points else lead_of(points)


def further_figures(game: Game, all_in_equity: bool) -> tuple[str, ...]:
    return ("lost",) if game.traits.cooperative else ("plain",) if all_in_equity else ()


def own_points(game: Game, points: Array) -> Array:
    """From [deal, seating, side], with a policy on side k in seating k: the mean of what it is paid."""
    if game.rules_record.net_points:
        return np.trace(points, axis1=1, axis2=2) / game.num_sides
    return own_lead(points)
