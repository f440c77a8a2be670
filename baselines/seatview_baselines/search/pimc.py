"""Perfect-information Monte Carlo: value each move in many guessed worlds, and play the best overall."""

from typing import Annotated

import numpy as np

from seatview.core.contract import GameSpec
from seatview.core.engine import kernels
from seatview.core.jit import kernel
from seatview.core.memory import copy, local, local_array
from seatview.core.options import OneOf, Whole
from seatview.core.record import Record
from seatview.core.rng import Rng, random_key
from seatview.core.table import MAX_ACTIONS, BaseState, BaseView, Moves
from seatview_baselines.bot import NO_MOVE, Baselines, BotSpec, Solver, best_index
from seatview_baselines.search.playout import AT_RANDOM, OBJECTIVE, outcome, playout, plays_for_points

MEAN, VOTE = range(2)
MAX_SAMPLES = 100_000


class Params(Record):
    samples: Annotated[int, Whole(30, 1, MAX_SAMPLES, "Worlds guessed for each move.")]
    combine: Annotated[int, OneOf(("mean", "vote"), "Average each move's worth, or let each world vote.")]
    objective: Annotated[int, OBJECTIVE]


@kernel
def _never(world: BaseState) -> bool:
    return False


@kernel
def _unsolved(world: BaseState, by_points: bool) -> float:
    return 0.0


def pimc(game: GameSpec, own: Baselines) -> BotSpec:
    state_record, step, imagine = game.State, game.step, kernels(game).imagine
    play_out = playout(game, own.bots.get("heuristic", AT_RANDOM))
    solver = own.solver or Solver(_never, _unsolved)
    solvable, solve = solver.applies, solver.value

    @kernel
    def choose(view: BaseView, moves: Moves, params: Params, rng: Rng) -> int:
        guess, world, luck = local(state_record), local(state_record), local(Rng)
        worth, totals = local_array(np.float64, MAX_ACTIONS), local_array(np.float64, MAX_ACTIONS)
        for index in range(moves.count):
            totals[index] = 0.0
        by_points = plays_for_points(view.rules, params.objective)
        for _ in range(params.samples):
            if not imagine(view, rng, guess):
                return NO_MOVE
            exact, key = solvable(guess), random_key(rng)
            for index in range(moves.count):
                copy(world, guess)
                step(world, moves.actions[index])
                luck.position = key  # the same luck for every move, so that only the move differs
                if exact:
                    worth[index] = solve(world, by_points)
                elif play_out(world, luck):
                    worth[index] = outcome(world, 0, by_points)
                else:
                    return NO_MOVE
                if params.combine == MEAN:
                    totals[index] += worth[index]
            if params.combine == VOTE:
                totals[best_index(worth, moves.count, rng)] += 1.0
        return moves.actions[best_index(totals, moves.count, rng)]

    doc = "Values each move in guessed worlds that fit the view, and plays the best."
    return BotSpec(doc, choose, Params, own.search_defaults.get("pimc", {}))
