"""Features: figures that help a network, computed from one seat's observation and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from seatview._compiler.record import Storage
from seatview._compiler.thread_pool import Job, Shift, ThreadPool, take_rows
from seatview.core import Array, Record, array, driver, kernel, local, local_array
from seatview.core.base import Moves
from seatview.core.contract import GameSpec
from seatview.engine.codec import FINE
from seatview.engine.drivers import view_reader
from seatview.engine.game import Game
from seatview.engine.kernels import guarded, kernels
from seatview_baselines.networks.decisions import GROUP, Decisions, claim_room, new_decisions

_USUAL_MOVES = 16  # of a decision; a batch with more is described twice

Figure: TypeAlias = Annotated[float, Storage(np.float32)]
"""The type of one input of a network, as a member of `Features.Context` or `Features.Move`."""


def figures(count: int) -> Storage:
    """Storage for an array of `Figure`, as in `phase: Annotated[Array, figures(3)]`.

    Args:
        count: The length of the array.
    """
    return array(np.float32, count)


@dataclass(frozen=True, eq=False)
class Features:
    """Two records of figures, each roughly from -1 to 1. Checkpoints depend on every one of them."""

    version: int
    """A checkpoint stores it. Any change to a figure makes a new version."""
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
    checked = game.check_floats(observations, batched=True)
    decisions = describe_all(game, features, checked, _USUAL_MOVES * len(checked))
    total, owners = decisions.claimed[0], np.repeat(np.arange(len(checked)), decisions.counts)
    contexts = decisions.contexts.reshape(-1, width(features.Context))
    moves = decisions.moves.reshape(-1, width(features.Move))
    return Described(contexts, moves[:total], owners, decisions.actions[:total])


def describe_all(game: Game, features: Features, observations: Array, room: int) -> Decisions:
    """The decisions in observations that `check_floats` has passed. `room` is a guess at their moves."""
    rows = len(observations)
    decisions = new_decisions(
        np.zeros((rows, width(features.Context)), np.float32), width(features.Move), room
    )
    describe_rows(
        ThreadPool(max(rows, 1), 1), game, features, observations, np.ones(rows, bool), decisions, 0
    )
    if decisions.claimed[0] > room:
        return describe_all(game, features, observations, decisions.claimed[0])
    return decisions


def describe_rows(
    pool: ThreadPool,
    game: Game,
    features: Features,
    observations: Array,
    wanted: Array,
    decisions: Decisions,
    offset: int,
) -> None:
    """Put the wanted observations into the rows of `decisions` from `offset` on, as far as there is room."""
    refused, layout = np.zeros(1, bool), (game.layout.pieces, game.compiled_rules)
    pool.run(_describer(game.spec, features), observations, wanted, *layout, decisions, offset, refused)
    if refused[0]:
        game.read_views(observations[wanted])  # which says why


@cache
def feature_writer(features: Features) -> Callable[[Any, Moves, Array, Array], None]:
    """A kernel, (view, moves, context, rows), that overwrites flat floats: one context, and a row a move."""
    describe_one, context_type, move_type = features.describe, features.Context.dtype, features.Move.dtype

    @kernel
    def write_features(view: Any, moves: Moves, context: Array, rows: Array) -> None:
        for index in range(len(context)):
            context[index] = 0
        for index in range(len(rows)):
            rows[index] = 0
        describe_one(view, moves, context.view(context_type)[0], rows.view(move_type))

    return write_features


@cache
def decision_writer(features: Features) -> Callable[[Any, Moves, Decisions, int], None]:
    """A kernel, (view, moves, decisions, row), for a row that has been given room for its moves."""
    write_features = feature_writer(features)
    context_width, move_width = width(features.Context), width(features.Move)

    @kernel
    def add(view: Any, moves: Moves, decisions: Decisions, row: int) -> None:
        first, stop = decisions.first[row], decisions.first[row] + moves.count
        context = decisions.contexts[row * context_width : (row + 1) * context_width]
        write_features(view, moves, context, decisions.moves[first * move_width : stop * move_width])
        for index in range(moves.count):
            decisions.actions[first + index] = moves.actions[index]

    return add


@cache
def _describer(game: GameSpec, features: Features) -> Callable[..., None]:
    view_record, read_view, list_moves = game.View, view_reader(game), kernels(game).list_moves
    add = decision_writer(features)

    @driver
    def describe_many(
        job: Job,
        observations: Array,
        wanted: Array,
        pieces: Array,
        rules: Array,
        decisions: Decisions,
        offset: int,
        refused: Array,
    ) -> None:
        shift, views, moves = local(Shift), local_array(view_record, GROUP), local_array(Moves, GROUP)
        while take_rows(job, len(observations), shift):
            for low in range(shift.first, shift.stop, GROUP):
                high = min(low + GROUP, shift.stop)
                for row in range(low, high):
                    view, listed = views[row - low], moves[row - low]
                    listed.count = 0
                    if wanted[row]:
                        if read_view(observations[row], pieces, rules[0], view) == FINE:
                            list_moves(view, listed)
                        else:
                            refused[0] = True
                    decisions.counts[offset + row] = listed.count if listed.count > 1 else 0
                if claim_room(decisions, offset + low, offset + high):
                    for row in range(low, high):
                        if decisions.counts[offset + row]:
                            add(views[row - low], moves[row - low], decisions, offset + row)

    return guarded(game, describe_many)
