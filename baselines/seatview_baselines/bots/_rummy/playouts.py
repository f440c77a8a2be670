"""Short playouts for `search`, which end in the network's value. Whole ones are mostly luck."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, GameSpec, Moves, copy, driver, kernel, local
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.errors import InvalidInput
from seatview_baselines.bots._rummy.afterstates import Afterstates, Appraisal, appraiser

_WORLDS_PER_CALL = 512  # compiled code cannot be interrupted


def look_ahead(
    game: Game, afterstates: Afterstates, weights: Array, horizon: int, worlds: Array, moves: Array
) -> tuple[Array, int]:
    """What each move is worth to seat 0, as [world, move], and how often the network was asked.

    Each seat plays on from its own view. The worth is the mean of the values at seat 0's next `horizon`
    choices, which evens out the network's errors. After the deal's end, its payoff stands for each.
    """
    values, asked, run = np.empty((len(worlds), len(moves))), 0, _runner(game.spec, afterstates)
    for first in range(0, len(worlds), _WORLDS_PER_CALL):
        stop_if_asked()
        rows = slice(first, first + _WORLDS_PER_CALL)
        asked += run(worlds[rows], moves, weights, horizon, values[rows])
    if np.isnan(values).any():
        raise InvalidInput(NO_WORLD)
    return values, asked


@cache
def _runner(game: GameSpec, afterstates: Afterstates) -> Callable[..., int]:
    state_record, view_record, step, payoff = game.State, game.View, game.step, afterstates.payoff
    look, list_moves, appraise = kernels(game).look, kernels(game).list_moves, appraiser(afterstates)

    @kernel
    def play_on(state: Any, weights: Array, horizon: int, appraisal: Appraisal) -> tuple[float, int]:
        view, legal, asked = local(view_record), local(Moves), 0
        total, seen = 0.0, 0
        while not state.deal_over:
            look(state, state.to_move, view)
            list_moves(view, legal)
            if not legal.count:  # only in a world from a made-up observation
                return np.nan, asked
            action = legal.actions[0]
            if legal.count > 1:
                action, asked = appraise(view, weights, appraisal), asked + 1
                if state.to_move == 0 and appraisal.choices.count:
                    total, seen = total + appraisal.values[appraisal.best], seen + 1
                    if seen == horizon:
                        return total / horizon, asked
            step(state, action)
        state.deals += 1  # a view shows no points until a deal is counted
        look(state, 0, view)
        return (total + (horizon - seen) * payoff(view)) / horizon, asked

    @driver
    def run(worlds: Array, moves: Array, weights: Array, horizon: int, values: Array) -> int:
        state, appraisal, asked = local(state_record), local(Appraisal), 0
        for world in range(len(worlds)):
            for move in range(len(moves)):
                copy(state, worlds[world])
                step(state, moves[move])
                values[world, move], questions = play_on(state, weights, horizon, appraisal)
                asked += questions
        return asked

    return guarded(game, run)
