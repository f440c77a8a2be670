"""Many playouts in step with each other, so that the policy is asked about all of them at once."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, copy, driver, kernel, local_array
from seatview.core.base import Moves
from seatview.core.contract import GameSpec
from seatview.core.move_lists import write_mask
from seatview.core.rng import Rng, mix, uniform
from seatview.engine.codec import encode
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput
from seatview_baselines.search.improvement.questions import Questions, answers, new_questions
from seatview_baselines.search.playout import outcome

_MOST_IN_PLAY = 256  # few enough for their observations to stay in a near cache
_DEAD_END = -1


class Playouts(NamedTuple):
    """Playout `i` makes move `i % len(moves)` in world `i // len(moves)`."""

    worlds: Array
    moves: Array
    outcomes: Array
    started: Array
    """One count."""
    # By row of the batch, for those that are in play:
    numbers: Array
    states: Array
    streams: Array
    legal: Array


def play_out(
    game: Game, policy: Policy, worlds: Array, moves: Array, key: int, by_points: bool
) -> tuple[Array, int]:
    """What each move comes to for seat 0, as [world, move], and how often the policy was asked.

    The policy plays every seat to the end of the deal, each from its own view. All moves meet the same luck.
    """
    outcomes = np.empty(len(worlds) * len(moves))
    room = min(len(outcomes), _MOST_IN_PLAY)
    in_play = np.empty(room, np.int64), game.spec.State.zeros(room), Rng.zeros(room), Moves.zeros(room)
    playouts = Playouts(worlds, moves, outcomes, np.zeros(1, np.int64), *in_play)
    advance, questions = _advancer(game.spec), new_questions(game, room)
    stated, asked = np.empty((0, game.num_actions)), 0
    while rows := advance(playouts, stated, key, by_points, questions):
        if rows == _DEAD_END:
            raise InvalidInput(NO_WORLD)
        stop_if_asked()
        stated, asked = answers(game, policy, questions, rows), asked + rows
    return outcomes.reshape(len(worlds), len(moves)), asked


@kernel
def _draw(legal: Moves, probabilities: Array, rng: Rng) -> int:
    left, action = uniform(rng), legal.actions[0]
    for index in range(legal.count):
        if probabilities[legal.actions[index]] > 0 and left >= 0:
            action = legal.actions[index]
            left -= probabilities[action]
    return action


@cache
def _advancer(game: GameSpec) -> Callable[..., int]:
    view_record, step = game.View, game.step
    look, list_moves = kernels(game).look, kernels(game).list_moves

    @kernel
    def play_to_a_choice(state: Any, action: int, view: Any, legal: Moves) -> None:
        step(state, action)
        while not state.deal_over:
            look(state, state.to_move, view)
            list_moves(view, legal)
            if legal.count != 1:
                return
            step(state, legal.actions[0])

    @driver
    def advance(playouts: Playouts, stated: Array, key: int, by_points: bool, questions: Questions) -> int:
        """Move on those that have been answered, start new ones in the room that is left, and put the next
        choice of each into the batch. Return its length."""
        states, streams, legal, numbers = playouts.states, playouts.streams, playouts.legal, playouts.numbers
        views, answered, rows = local_array(view_record, 1), 0, 0
        while answered < len(stated) or (rows < len(states) and playouts.started[0] < len(playouts.outcomes)):
            if answered < len(stated):
                action = _draw(legal[answered], stated[answered], streams[answered])
                if rows < answered:
                    copy(states[rows], states[answered])
                    streams[rows].position, numbers[rows] = streams[answered].position, numbers[answered]
                answered += 1
            else:
                numbers[rows] = playouts.started[0]
                world, move = divmod(numbers[rows], len(playouts.moves))
                copy(states[rows], playouts.worlds[world])
                streams[rows].position, action = mix(key, world), playouts.moves[move]
                playouts.started[0] += 1
            play_to_a_choice(states[rows], action, views[0], legal[rows])
            if states[rows].deal_over:
                playouts.outcomes[numbers[rows]] = outcome(states[rows], 0, by_points)
            elif legal[rows].count == 0:  # only a world from a made-up observation has one
                return _DEAD_END
            else:
                encode(views, questions.pieces, questions.observations[rows : rows + 1])
                write_mask(legal[rows], questions.masks[rows])
                rows += 1
        return rows

    return guarded(game, advance)
