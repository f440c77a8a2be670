"""How likely the foe is to be at each layer, or at none, by Bayes' rule over the turns so far."""

from collections.abc import Callable

import numpy as np

from seatview.core import Array, allocating_kernel, kernel, local
from seatview.core.base import WAIT, BaseView
from seatview.core.bits import count, has
from seatview.core.contract import GameSpec
from seatview.core.rng import Rng
from seatview.engine.kernels import kernels
from seatview_baselines.search.prediction.layers import Desk, Mind, Plan, Reasoning, forget

SLIP = 0.1  # how often a foe at a layer is taken to move at random, since its worlds are not quite ours


@kernel
def chance_of(move: int, mind: Mind, layer: int, layers: int) -> float:
    """That a foe with this mind makes this move. The layer after the last is none: every move alike."""
    at_random = 1.0 / count(mind.moves)
    if layer == layers:
        return at_random
    best = mind.choices[layer]
    return SLIP * at_random + (1.0 - SLIP) * has(best, move) / count(best)


@kernel
def _weigh_turn(desk: Desk, minds: Array, moves: Array, layers: int, estimate: Array) -> None:
    """Take in one turn, on which the foe had this mind and made this move in each world."""
    total = 0.0
    for layer in range(layers + 1):
        likelihood = 0.0
        for world in range(len(minds)):
            likelihood += chance_of(moves[world], desk.minds[minds[world]], layer, layers)
        estimate[layer] *= likelihood
        total += estimate[layer]
    for layer in range(layers + 1):
        estimate[layer] /= total


def estimator(game: GameSpec, thought: Reasoning) -> Callable[[Desk, BaseView, Plan, Rng, Array], bool]:
    """A kernel, (desk, view, plan, rng, estimate): the chance of each layer and then of none.

    It returns False if no world fits the view.
    """
    assert game.rewind is not None
    view_record, view_type, rewind, look = game.View, game.View.dtype, game.rewind, kernels(game).look
    draw_worlds, find_mind, reason = thought.draw_worlds, thought.find_mind, thought.reason

    @allocating_kernel
    def estimate_foe(desk: Desk, view: BaseView, plan: Plan, rng: Rng, estimate: Array) -> bool:
        for layer in range(plan.layers + 1):
            estimate[layer] = 1.0 / (plan.layers + 1)
        found = draw_worlds(desk, view, plan.samples, rng)
        seen, minds, moves = np.empty(found, view_type), np.empty(found, np.int64), np.empty(found, np.int64)
        for world in range(found):
            look(desk.worlds[world], 1, seen[world])

        past, turn = local(view_record), 0
        while found and rewind(seen[0], turn, past) != WAIT:
            forget(desk)
            for world in range(found):
                moves[world] = rewind(seen[world], turn, past)
                minds[world] = find_mind(desk, past, 0)
            if not reason(desk, plan, plan.layers - 1, rng):
                return False
            _weigh_turn(desk, minds, moves, plan.layers, estimate)
            turn += 1
        return found > 0

    return estimate_foe
