"""Features: figures that help a network, computed from one seat's observation and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from seatview._compiler.record import Storage
from seatview.core import Array, Record, array, driver
from seatview.core.base import Moves
from seatview.core.contract import GameSpec
from seatview.engine.game import Game
from seatview.engine.kernels import guarded, kernels

Figure: TypeAlias = Annotated[float, Storage(np.float32)]


def figures(count: int) -> Storage:
    """Storage for several: `phase: Annotated[Array, figures(3)]`."""
    return array(np.float32, count)


@dataclass(frozen=True, eq=False)
class Features:
    """Two records of figures, each roughly from -1 to 1. Checkpoints depend on every one of them."""

    version: int
    Context: type[Record]
    """Of the position."""
    Move: type[Record]
    """Of one legal move. It names no suit or cell, so what is learned of one holds for all."""
    describe: Callable[[Any, Moves, Any, Array], None]
    """A kernel, (view, moves, context, rows): fill blank records, a row for each of two or more moves."""


class Described(NamedTuple):
    contexts: Array
    """float32 [observation, figure]"""
    moves: Array
    """float32 [move, figure], for all observations end to end."""
    owners: Array
    """int64 [move], the observation of each."""
    actions: Array
    """int64 [move]"""


def width(record: type[Record]) -> int:
    """How many figures it holds."""
    return record.dtype.itemsize // np.dtype(np.float32).itemsize


def describe(game: Game, features: Features, observations: Array) -> Described:
    """The features of a batch. An observation that leaves no choice gets a blank context and no moves."""
    views = game.read_views(game.check_floats(observations, batched=True))
    list_choices, fill = _drivers(game.spec, features)
    moves = np.empty(len(views), Moves.dtype)
    total = list_choices(views, moves)
    contexts = np.zeros((len(views), width(features.Context)), np.float32)
    rows = np.zeros((total, width(features.Move)), np.float32)
    owners, actions = np.empty((2, total), np.int64)
    records = contexts.ravel().view(features.Context.dtype), rows.ravel().view(features.Move.dtype)
    fill(views, moves, *records, owners, actions)
    return Described(contexts, rows, owners, actions)


@cache
def _drivers(game: GameSpec, features: Features) -> tuple[Callable[..., int], Callable[..., None]]:
    list_moves, describe_one = kernels(game).list_moves, features.describe

    @driver
    def list_choices(views: Array, moves: Array) -> int:
        total = 0
        for row in range(len(views)):
            list_moves(views[row], moves[row])
            if moves[row].count < 2:
                moves[row].count = 0
            total += moves[row].count
        return total

    @driver
    def fill(views: Array, moves: Array, contexts: Array, rows: Array, owners: Array, actions: Array) -> None:
        first = 0
        for row in range(len(views)):
            listed = moves[row].count
            if listed:
                describe_one(views[row], moves[row], contexts[row], rows[first : first + listed])
            for index in range(listed):
                owners[first + index], actions[first + index] = row, moves[row].actions[index]
            first += listed

    return guarded(game, list_choices), guarded(game, fill)
