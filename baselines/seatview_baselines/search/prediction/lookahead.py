"""The payoff matrix of a turn in one guessed world."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview.core import Array, Bits, Record, copy, kernel, local, local_array
from seatview.core.base import BaseState, BaseView, Moves
from seatview.core.bits import bit, lowest, without
from seatview.core.contract import GameSpec
from seatview.engine.kernels import kernels
from seatview_baselines.search.prediction.matrix import MAX_WIDTH, equilibrium

MAX_DEPTH = 3  # each turn multiplies the work by the cells of a matrix


class Frame(Record):
    """A matrix that is being filled, row by row."""

    moves: Bits
    answers: Bits
    moves_left: Bits
    answers_left: Bits


@cache
def move_set(game: GameSpec) -> Callable[[Any, Moves], int]:
    """A kernel, (view, room): the set of the viewer's legal moves."""
    list_moves = kernels(game).list_moves

    @kernel
    def legal(view: BaseView, room: Moves) -> int:
        list_moves(view, room)
        moves = 0
        for index in range(room.count):
            moves |= bit(room.actions[index])
        return moves

    return legal


@kernel
def _open(frame: Frame, moves: int, answers: int) -> None:
    frame.moves = frame.moves_left = moves
    frame.answers = frame.answers_left = answers


@kernel
def _fill_next(frame: Frame, matrix: Array, worth: float) -> None:
    move, answer = lowest(frame.moves_left), lowest(frame.answers_left)
    matrix[move, answer] = worth
    frame.answers_left = without(frame.answers_left, answer)
    if not frame.answers_left:
        frame.moves_left, frame.answers_left = without(frame.moves_left, move), frame.answers


def look_ahead(game: GameSpec, evaluation: Callable[[Any], float]) -> Callable[..., None]:
    """A kernel, (world, moves, answers, depth, matrix, spare), that fills `matrix` for seat 0.

    Each later turn is worth the equilibrium value of its own matrix, so neither seat sees the other's move.
    `spare` is room for MAX_DEPTH more matrices.
    """
    state_record, view_record, step = game.State, game.View, game.step
    look, legal = kernels(game).look, move_set(game)

    @kernel
    def open_turn(world: BaseState, frame: Frame) -> bool:
        view, room = local(view_record), local(Moves)
        look(world, 0, view)
        moves = legal(view, room)
        look(world, 1, view)
        _open(frame, moves, legal(view, room))
        return frame.moves != 0 and frame.answers != 0

    @kernel
    def fill(world: BaseState, moves: int, answers: int, depth: int, matrix: Array, spare: Array) -> None:
        worlds, frames = local_array(state_record, MAX_DEPTH), local_array(Frame, MAX_DEPTH)
        after, mix, turn = local(state_record), local_array(np.float64, MAX_WIDTH), 0
        copy(worlds[0], world)
        _open(frames[0], moves, answers)
        while turn or frames[0].moves_left:
            frame: Frame = frames[turn]
            if not frame.moves_left:
                worth = equilibrium(spare[turn], frame.moves, frame.answers, spare[0], mix)
                turn -= 1
            else:
                copy(after, worlds[turn])
                step(after, lowest(frame.moves_left))
                step(after, lowest(frame.answers_left))
                if turn + 1 < depth and not after.deal_over and open_turn(after, frames[turn + 1]):
                    turn += 1
                    copy(worlds[turn], after)
                    continue
                worth = evaluation(after)
            _fill_next(frames[turn], spare[turn] if turn else matrix, worth)

    return fill
