"""Worlds that fit a view, weighted by how likely the policy was to make the others' moves in them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview.core import Array, copy, driver, local, local_array
from seatview.core.base import MAX_ACTIONS, Moves
from seatview.core.contract import GameSpec
from seatview.core.move_lists import is_listed, write_mask
from seatview.core.rng import Rng, mix
from seatview.engine.codec import encode
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput
from seatview_baselines.bot import baselines_of
from seatview_baselines.search.improvement.questions import Questions, answers, new_questions
from seatview_baselines.search.pimc import as_sampled

_ROWS = 2 * MAX_ACTIONS  # of a batch; a world's moves fit in a list, so it always has room for one world


def sample_worlds(game: Game, view: Array, count: int, key: int, infer: bool) -> Array:
    """States in which the viewer, whose view is an array of one, is seat 0."""
    worlds = game.spec.State.zeros(count)
    if not _sampler(game.spec)(view, key, infer, worlds):
        raise InvalidInput(NO_WORLD)
    return worlds


def weigh(
    game: Game, policy: Policy, worlds: Array, key: int, recall: int, doubt: float
) -> tuple[Array, int]:
    """The log-likelihood of the others' moves in each world, and how often the policy was asked.

    Args:
        game: If it has no `retrace`, the worlds are all alike.
        policy: What the other seats are taken to play.
        worlds: From `sample_worlds`.
        key: Decides what a world leaves open about its past.
        recall: How many of the deal's latest moves count.
        doubt: The probability that a seat moves at random instead.
    """
    log_weights, asked, start = np.zeros(len(worlds)), 0, 0
    if not (recall and baselines_of(game.spec).retrace):
        return log_weights, asked
    questions, seen = new_questions(game, _ROWS), np.empty((3, _ROWS), np.int64)
    while start < len(worlds):
        rows, start = _replayer(game.spec)(worlds, start, key, recall, questions, seen)
        if rows:
            owners, actions, choices = seen[:, :rows]
            stated = answers(game, policy, questions, rows)[np.arange(rows), actions]
            with np.errstate(divide="ignore"):
                np.add.at(log_weights, owners, np.log((1 - doubt) * stated + doubt / choices))
            asked += rows
    return log_weights, asked


def resample(log_weights: Array, count: int, offset: float) -> tuple[Array, Array]:
    """Up to `count` different worlds by systematic resampling, and log-weights with the total of all.

    A world that is drawn twice is kept once, with twice the weight, since its playouts would be the same.
    """
    if np.isneginf(highest := log_weights.max()):  # the policy would not have played so in any of them
        return np.arange(count), log_weights[:count]
    running = np.exp(log_weights - highest).cumsum()
    share = running[-1] / count
    drawn = np.searchsorted(running, (offset + np.arange(count)) * share, "right")
    kept, times = np.unique(np.minimum(drawn, running.argmax()), return_counts=True)
    return kept, highest + np.log(times * share)


@cache
def _sampler(game: GameSpec) -> Callable[..., bool]:
    imagine, adjust = kernels(game).imagine, baselines_of(game).infer or as_sampled

    @driver
    def sample(views: Array, key: int, infer: bool, worlds: Array) -> bool:
        rng = local(Rng)
        rng.position = key
        for index in range(len(worlds)):
            if not imagine(views[0], rng, worlds[index]):
                return False
            if infer:
                adjust(views[0], rng, worlds[index])
        return True

    return guarded(game, sample)


@cache
def _replayer(game: GameSpec) -> Callable[..., tuple[int, int]]:
    state_record, view_record, step = game.State, game.View, game.step
    look, list_moves = kernels(game).look, kernels(game).list_moves
    retrace: Any = baselines_of(game).retrace

    @driver
    def replay(
        worlds: Array, start: int, key: int, recall: int, questions: Questions, seen: Array
    ) -> tuple[int, int]:
        """Put the others' choices into the batch, and each one's world, action and number of options into
        `seen`. Return how many there are, and the first world for which there was no room."""
        past, views, rng = local(state_record), local_array(view_record, 1), local(Rng)
        made, legal, rows = local(Moves), local(Moves), 0
        for index in range(start, len(worlds)):
            copy(past, worlds[index])
            made.count, rng.position = 0, mix(key, index)
            retrace(worlds[index], rng, past, made)
            if rows + min(made.count, recall) > len(questions.masks):
                return rows, index
            for turn in range(made.count):
                if past.deal_over:
                    break
                look(past, past.to_move, views[0])
                list_moves(views[0], legal)
                if not is_listed(legal, made.actions[turn]):  # in a world from a made-up observation
                    break
                if past.to_move != 0 and legal.count > 1 and made.count - turn <= recall:
                    encode(views, questions.pieces, questions.observations[rows : rows + 1])
                    write_mask(legal, questions.masks[rows])
                    seen[0, rows], seen[1, rows], seen[2, rows] = index, made.actions[turn], legal.count
                    rows += 1
                step(past, made.actions[turn])
        return rows, len(worlds)

    return guarded(game, replay)
