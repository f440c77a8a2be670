"""Perfect-information Monte Carlo: value each move in many guessed worlds, and play the best overall."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Record, copy, kernel, local, local_array
from seatview.core.base import MAX_ACTIONS, BaseState, BaseView, Moves
from seatview.core.contract import GameSpec
from seatview.core.options import OneOf, Real, Switch, Whole
from seatview.core.rng import Rng, random_key
from seatview.engine.kernels import kernels
from seatview.errors import InvalidInput
from seatview_baselines.bot import NO_MOVE, Baselines, BotSpec, Solver, baselines_of, best_index
from seatview_baselines.search.playout import (
    OBJECTIVE,
    outcome,
    player_of_worlds,
    playout,
    plays_for_points,
    searcher,
)

MEAN, VOTE = range(2)
COMBINE = OneOf(("mean", "vote"), "Average each move's worth, or let each world vote.")
MAX_SAMPLES = 100_000
_DROP_EVERY = 32  # worlds; fewer say little about the noise


class Params(Record):
    samples: Annotated[int, Whole(30, 1, MAX_SAMPLES, "Worlds guessed for each move.")]
    combine: Annotated[int, COMBINE]
    objective: Annotated[int, OBJECTIVE]
    shortlist: Annotated[bool, Switch(True, "Value only the moves on the game's shortlist, if it has one.")]
    infer: Annotated[bool, Switch(True, "Suit the worlds to the others' play, if the game can.")]
    drop: Annotated[float, Real(0.0, 0.0, 100.0, "Standard errors behind at which a move is out; 0: never.")]


@kernel
def _never(world: BaseState) -> bool:
    return False


@kernel
def _unsolved(world: BaseState, by_points: bool) -> float:
    return 0.0


@kernel
def every_move(view: BaseView, moves: Moves, rng: Rng) -> None:
    pass


@cache
def shortlister(game: GameSpec) -> Callable[[Any, Moves], None]:
    """A kernel, (view, moves), that cuts the legal moves to the game's shortlist, if it has one."""
    shortlist = baselines_of(game).shortlist or every_move

    @kernel
    def shorten(view: Any, moves: Moves) -> None:
        if moves.count > 1:
            shortlist(view, moves, local(Rng))

    return shorten


@kernel
def as_sampled(view: BaseView, rng: Rng, world: BaseState) -> None:
    pass


@kernel
def _variance(worth: Array, length: int) -> float:
    total = squares = 0.0
    for index in range(length):
        total += worth[index]
        squares += worth[index] * worth[index]
    return max(squares - total * total / length, 0.0) / (length - 1)


@kernel
def _drop_trailing(moves: Moves, totals: Array, gap: float) -> None:
    """Keep the moves whose total is within `gap` of the best."""
    best, kept = totals[0], 0
    for index in range(moves.count):
        best = max(best, totals[index])
    for index in range(moves.count):
        if totals[index] >= best - gap:
            moves.actions[kept], totals[kept] = moves.actions[index], totals[index]
            kept += 1
    moves.count = kept


def pimc(game: GameSpec, own: Baselines) -> BotSpec:
    if (game.simultaneous or game.rewind) and own.solver:
        raise InvalidInput(f"{game.name} cannot have a solver, whose foe would answer the pending move.")
    state_record, step, imagine = game.State, game.step, kernels(game).imagine
    play_out = playout(game, player_of_worlds(own))
    solver = own.solver or Solver(_never, _unsolved)
    solvable, solve = solver.applies, solver.value
    shortlist, infer = own.shortlist or every_move, own.infer or as_sampled

    @kernel
    def choose(view: BaseView, legal: Moves, params: Params, rng: Rng) -> int:
        guess, world, luck, moves = local(state_record), local(state_record), local(Rng), local(Moves)
        copy(moves, legal)
        if params.shortlist:
            shortlist(view, moves, rng)
        worth, totals = local_array(np.float64, MAX_ACTIONS), local_array(np.float64, MAX_ACTIONS)
        for index in range(moves.count):
            totals[index] = 0.0
        by_points = plays_for_points(view.rules, params.objective)
        noise = 0.0  # the variance of the difference between two moves' totals, pooled over the moves
        for sample in range(params.samples):
            if moves.count == 1:
                break
            if not imagine(view, rng, guess):
                return NO_MOVE
            if params.infer:
                infer(view, rng, guess)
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
            if params.combine == VOTE:
                vote = best_index(worth, moves.count, rng)
                for index in range(moves.count):
                    worth[index] = index == vote
            for index in range(moves.count):
                totals[index] += worth[index]
            noise += 2.0 * _variance(worth, moves.count)
            if params.drop > 0.0 and (sample + 1) % _DROP_EVERY == 0:
                _drop_trailing(moves, totals, params.drop * np.sqrt(noise))
        return moves.actions[best_index(totals, moves.count, rng)]

    doc = "Values each move in guessed worlds that fit the view, and plays the best."
    return BotSpec(doc, choose, Params, own.search_defaults.get("pimc", {}), policy=searcher)
