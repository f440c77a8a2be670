"""A matrix game, played over and over: the least that the predicting bots need of a game.

Frozen as it was written against the release: never bring it up to date.

Seat 0 chooses a row and seat 1 a column, both named a, b, c. A matrix holds what the row earns.
"""

from functools import cache
from typing import Annotated

import numpy as np
from seatview.core.jit import kernel
from seatview.core.memory import copy
from seatview.core.record import Array, Small, array
from seatview.core.table import SEAT, WAIT, BaseRules, BaseState, BaseView, all_sides, finish_deal, offer

from seatview.core.contract import GameSpec, Setup
from seatview.core.options import OneOf
from seatview.core.schema import Axis, Count
from seatview_baselines.bot import Baselines
from seatview_baselines.search.prediction.bots import predictors

MATRICES = {
    "ladder": [[3, 1, 0], [-2, 2, -1], [-1, -3, 4]],
    "saddle": [[2, 1], [3, -4]],
    "pennies": [[2, -1], [-1, 1]],
    "rock": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
    "stakes": [[0, -1, 2], [1, 0, -3], [-2, 3, 0]],
    "dominated": [[0, 0, 1], [0, 2, 3], [-1, 5, 5]],
    "hedge": [[4, -4], [-4, 4], [1, 1]],
    "tenths": [[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]],
}
NAMES = ("a", "b", "c")
TURNS = 6

SHAPES = np.array([np.shape(matrix) for matrix in MATRICES.values()])
PAYOFFS = np.zeros((len(MATRICES), 4, 4))  # by action id
for padded, matrix in zip(PAYOFFS, MATRICES.values(), strict=True):
    padded[1 : len(matrix) + 1, 1 : len(matrix[0]) + 1] = matrix


class Rules(BaseRules):
    matrix: Annotated[int, OneOf(tuple(MATRICES), "The payoffs.")]


class State(BaseState):
    rules: Rules
    moves: Annotated[Array, array(np.int16, 2, TURNS + 1)]
    turn: Small
    role: Small  # of seat 0, which is the column in a world that seat 1 has guessed


class View(BaseView):
    rules: Rules
    role: Annotated[int, Count(1, doc="0 for the row, 1 for the column.")]
    turn: Annotated[int, Count(TURNS, doc="Turns played.")]
    moves: Annotated[Array, Count(3, per=(SEAT, Axis("turn", TURNS + 1, range(TURNS + 1))), doc="By turn.")]


@kernel
def deal(state):
    pass


@kernel
def step(state, action):
    state.moves[state.to_move, state.turn] = action
    state.turn += state.to_move
    state.to_move = 1 - state.to_move
    if state.turn == TURNS:
        finish_deal(state, all_sides(state.rules))


@kernel
def view(state, seat, seen):
    seen.role, seen.turn = state.role ^ seat, state.turn
    for turn in range(state.turn):
        seen.moves[0, turn], seen.moves[1, turn] = state.moves[seat, turn], state.moves[1 - seat, turn]
    seen.moves[0, state.turn] = state.moves[seat, state.turn]


@kernel
def legal(seen, moves):
    if seen.moves[0, seen.turn] == WAIT:
        for move in range(SHAPES[seen.rules.matrix, seen.role]):
            offer(moves, move + 1)


@kernel
def plausible(seen):
    return True


@kernel
def sample_world(seen, rng, state):
    state.role, state.turn, state.to_move = seen.role, seen.turn, seen.moves[0, seen.turn] != WAIT
    for turn in range(TURNS):
        state.moves[0, turn], state.moves[1, turn] = seen.moves[0, turn], seen.moves[1, turn]
    return True


@kernel
def rewind(seen, turn, past):
    copy(past, seen)
    past.turn, past.done = min(turn, seen.turn), False
    for later in range(past.turn, TURNS):
        past.moves[0, later] = past.moves[1, later] = WAIT
    return seen.moves[0, turn] if turn < seen.turn else WAIT


@kernel
def evaluation(world):
    total = 0.0
    for turn in range(world.turn):
        total += PAYOFFS[world.rules.matrix, world.moves[world.role, turn], world.moves[1 - world.role, turn]]
    return -total if world.role else total


SPEC = GameSpec(
    name="matrix",
    version=0,
    summary="One matrix game, six times.",
    Rules=Rules,
    State=State,
    View=View,
    fields=("role", "turn", "moves"),
    setup=lambda rules: Setup(2, 2, NAMES, points=(0, 1), scores=(0, 1)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    plausible=plausible,
    sample_world=sample_world,
    rewind=rewind,
    describe=None,
    reveal=None,
    position=None,
    arrange=None,
    pack=None,
    twin=None,
)


@cache
def _bots():
    return predictors(SPEC, Baselines(evaluation=evaluation))


def bot(game, name, **options):
    spec = _bots()[name]
    return spec.policy(game, name, spec, options)
