"""Alpha-beta for two sides, on a world in which everything is seen."""

from collections.abc import Callable
from typing import Any

import numpy as np

from seatview.core import copy, kernel, local_array
from seatview.core.base import BaseState, Moves, side_of
from seatview.core.contract import GameSpec
from seatview_baselines.search.playout import outcome

MAX_PLIES = 64
_MAX_WORLDS = MAX_PLIES + 1


def alpha_beta(
    game: GameSpec, list_moves: Callable[[Any, Moves], None], worth: Callable[[Any, Any], float]
) -> Callable[[Any, int, float, float, Any], float]:
    """A kernel, (world, plies, alpha, beta, extra): the world's worth to side 0, clamped to the window.

    `list_moves(world, moves)` offers the mover's moves, and `worth(world, extra)` values a leaf.
    It keeps a stack of its own, because Numba cannot cache a recursive function.
    """
    state_record, step = game.State, game.step

    @kernel
    def search(root: BaseState, plies: int, alpha: float, beta: float, extra: Any) -> float:
        worlds, moves = local_array(state_record, _MAX_WORLDS), local_array(Moves, MAX_PLIES)
        tried = local_array(np.int64, MAX_PLIES)
        alphas, betas = local_array(np.float64, MAX_PLIES), local_array(np.float64, MAX_PLIES)
        copy(worlds[0], root)
        plies, ply = min(plies, MAX_PLIES), 0
        while True:
            if worlds[ply].deal_over or ply == plies:
                value = min(max(worth(worlds[ply], extra), alpha), beta)
                ply -= 1
                while ply >= 0:  # hand the value up, for as long as it settles a node
                    if side_of(root.rules, worlds[ply].to_move) == 0:
                        value = alphas[ply] = max(alphas[ply], value)
                    else:
                        value = betas[ply] = min(betas[ply], value)
                    if alphas[ply] < betas[ply] and tried[ply] < moves[ply].count:
                        break
                    ply -= 1
                if ply < 0:
                    return value
            else:
                moves[ply].count = tried[ply] = 0
                list_moves(worlds[ply], moves[ply])
                alphas[ply], betas[ply] = alpha, beta
            copy(worlds[ply + 1], worlds[ply])
            step(worlds[ply + 1], moves[ply].actions[tried[ply]])
            tried[ply] += 1
            alpha, beta = alphas[ply], betas[ply]
            ply += 1

    return search


def exact_value(game: GameSpec, list_moves: Callable[[Any, Moves], None]) -> Callable[[Any, bool], float]:
    """The `value` of a `Solver`, for worlds whose deal ends within MAX_PLIES."""
    search = alpha_beta(game, list_moves, _final_worth)

    @kernel
    def solve(world: BaseState, by_points: bool) -> float:
        most = float(world.rules.most_points) if by_points else 1.0
        return search(world, MAX_PLIES, -most if by_points else 0.0, most, by_points)

    return solve


@kernel
def _final_worth(world: BaseState, by_points: bool) -> float:
    return outcome(world, 0, by_points)
