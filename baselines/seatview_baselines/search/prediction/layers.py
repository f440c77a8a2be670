"""Each layer's move: the safest at layer 0, and at layer k the best reply to the foe at layer k - 1.

A mind is one view, with the worlds that are guessed from it. Each world gives a payoff matrix and shows the
foe a view, which is a mind one level further in. So the foe's choice never rests on what only we know. Equal
views are one mind, which keeps the work small wherever little is hidden.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from seatview._compiler.memory import words
from seatview._compiler.record import Storage
from seatview.core import (
    Array,
    Bits,
    Large,
    Record,
    allocating_kernel,
    array,
    copy,
    kernel,
    local,
    local_array,
)
from seatview.core.base import BaseView, Moves
from seatview.core.bits import has, members
from seatview.core.contract import GameSpec
from seatview.core.rng import Rng, mix
from seatview.engine.kernels import kernels
from seatview_baselines.search.prediction.lookahead import MAX_DEPTH, look_ahead, move_set
from seatview_baselines.search.prediction.matrix import MAX_WIDTH, best_moves, mean_against, safest_moves

MAX_LAYER = 8
MAX_SAMPLES = 1000  # also the most worlds that the minds of one level share
_PATIENCE = 6  # draws in a row that bring nothing new, for each world found, before there seem to be no more


class Plan(Record):
    """A bot's options, in the form that all three bots share."""

    depth: Large
    samples: Large
    layer: Large
    layers: Large
    safety: Annotated[float, Storage(np.float64)]
    width: Large  # the game's number of actions


class Mind(Record):
    key: Large
    level: Large  # how many times "the foe thinks that" lies between it and the first minds
    moves: Bits
    first_guess: Large
    last_guess: Large  # one beyond
    choices: Annotated[Array, array(np.int64, MAX_LAYER + 1)]  # by layer, the set of best moves


class Guess(Record):
    answers: Bits
    foe: Large  # its mind


class Used(Record):
    minds: Large
    guesses: Large


class Desk(NamedTuple):
    """The memory for one decision."""

    used: Array
    minds: Array
    views: Array  # by mind
    guesses: Array
    payoffs: Array  # by guess
    worlds: Array  # those of the mind in hand
    world_keys: Array
    mean: Array  # the matrix of the mind in hand
    spare: Array


_MIND, _GUESS, _USED = Mind.dtype, Guess.dtype, Used.dtype
_WEIGHTS = np.random.default_rng(0).integers(2**64, size=512, dtype=np.uint64)


@kernel
def _digest(record: Record) -> int:
    """A hash of a record's bytes, as a weighted sum so that the processor takes many words at once."""
    stored, key = words(record), 0
    for start in range(0, len(stored), len(_WEIGHTS)):
        block, total = stored[start : start + len(_WEIGHTS)], np.uint64(0)
        for index in range(len(block)):
            total += np.uint64(np.uint16(block[index])) * _WEIGHTS[index]
        key = mix(key, int(np.int64(total)))
    return key


@kernel
def _worlds_per_level(plan: Plan) -> int:
    return min(plan.samples * plan.samples, MAX_SAMPLES)


@kernel
def forget(desk: Desk) -> None:
    desk.used[0].minds = desk.used[0].guesses = 0


@kernel
def average(desk: Desk, mind: Mind) -> int:
    """Put the mind's matrix in `desk.mean`, and return the answers that the foe has in any of its worlds.

    A column is the mean over the worlds in which the foe has that answer.
    """
    answers = 0
    for guess in range(mind.first_guess, mind.last_guess):
        answers |= desk.guesses[guess].answers
    for answer in members(answers):
        worlds = 0
        for move in members(mind.moves):
            desk.mean[move, answer] = 0.0
        for guess in range(mind.first_guess, mind.last_guess):
            if has(desk.guesses[guess].answers, answer):
                worlds += 1
                for move in members(mind.moves):
                    desk.mean[move, answer] += desk.payoffs[guess, move, answer]
        for move in members(mind.moves):
            desk.mean[move, answer] /= worlds
    return answers


@kernel
def expected_answers(desk: Desk, guess: int, layer: int) -> int:
    """What a mind at this layer, 1 or more, expects of the foe in one of its worlds."""
    return desk.minds[desk.guesses[guess].foe].choices[layer - 1]


@kernel
def _choose(desk: Desk, mind: Mind, layer: int) -> int:
    answers = average(desk, mind)
    if layer == 0:
        return safest_moves(desk.mean, mind.moves, answers)
    worth = local_array(np.float64, MAX_WIDTH)
    for move in members(mind.moves):
        total = 0.0
        for guess in range(mind.first_guess, mind.last_guess):
            total += mean_against(desk.payoffs[guess], move, expected_answers(desk, guess, layer))
        worth[move] = total / (mind.last_guess - mind.first_guess)
    return best_moves(worth, desk.mean, mind.moves, answers)


@dataclass(frozen=True)
class Reasoning:
    new_desk: Callable[[Plan, int], Desk]
    """(plan, top) An empty desk with room for the layers up to `top`."""
    draw_worlds: Callable[[Desk, Any, int, Rng], int]
    """(desk, view, most, rng) Fill `desk.worlds` with worlds that differ, and count them; 0 if none fits."""
    find_mind: Callable[[Desk, Any, int], int]
    """(desk, view, level) The number of this view's mind, which is added if it is new."""
    reason: Callable[[Desk, Plan, int, Rng], bool]
    """(desk, plan, top, rng) Give each mind on the desk its choices up to layer `top`; False if none fits.

    A layer's choice is the same for the same `rng`, however far above it `top` is."""


def reasoning(game: GameSpec, evaluation: Callable[[Any], float]) -> Reasoning:
    view_record, view_type, state_type = game.View, game.View.dtype, game.State.dtype
    imagine, look = kernels(game).imagine, kernels(game).look
    legal, fill = move_set(game), look_ahead(game, evaluation)

    @allocating_kernel
    def new_desk(plan: Plan, top: int) -> Desk:
        room, width = plan.samples + (top + 1) * _worlds_per_level(plan), plan.width
        return Desk(
            np.zeros(1, _USED),
            np.empty(room, _MIND),
            np.empty(room, view_type),
            np.empty(room, _GUESS),
            np.empty((room, width, width)),
            np.empty(plan.samples, state_type),
            np.empty(plan.samples, np.int64),
            np.empty((width, width)),
            np.empty((MAX_DEPTH, width, width)),
        )

    @kernel
    def draw_worlds(desk: Desk, view: BaseView, most: int, rng: Rng) -> int:
        # The sampler is uniform, so distinct worlds weigh alike, and a mean over all of them is exact.
        found = repeats = 0
        while found < most and repeats <= _PATIENCE * found:
            world = desk.worlds[found]
            if not imagine(view, rng, world):
                return 0
            chance, world.key = world.key, 0
            desk.world_keys[found], world.key = _digest(world), chance
            first = 0
            while desk.world_keys[first] != desk.world_keys[found]:
                first += 1
            found, repeats = (found + 1, 0) if first == found else (found, repeats + 1)
        return found

    @kernel
    def find_mind(desk: Desk, view: BaseView, level: int) -> int:
        key, new = _digest(view), desk.used[0].minds
        for number in range(new):
            if desk.minds[number].key == key:
                return number
        mind: Mind = desk.minds[new]
        mind.key, mind.level, mind.moves = key, level, legal(view, local(Moves))
        copy(desk.views[new], view)
        desk.used[0].minds += 1
        return new

    @kernel
    def ponder(desk: Desk, plan: Plan, number: int, most: int, top: int, rng: Rng) -> bool:
        mind: Mind = desk.minds[number]
        seen, room = local(view_record), local(Moves)
        found = draw_worlds(desk, desk.views[number], most, rng)
        mind.first_guess = desk.used[0].guesses
        mind.last_guess = desk.used[0].guesses = mind.first_guess + found
        for index in range(found):
            world, place = desk.worlds[index], mind.first_guess + index
            guess: Guess = desk.guesses[place]
            look(world, 1, seen)
            guess.answers = legal(seen, room)
            if not (mind.moves and guess.answers):
                return False
            fill(world, mind.moves, guess.answers, plan.depth, desk.payoffs[place], desk.spare)
            if mind.level < top:
                guess.foe = find_mind(desk, seen, mind.level + 1)
        return found > 0

    @kernel
    def reason(desk: Desk, plan: Plan, top: int, rng: Rng) -> bool:
        first = 0
        while first < desk.used[0].minds:
            stop = desk.used[0].minds
            share = min(_worlds_per_level(plan) // (stop - first), plan.samples)
            for number in range(first, stop):
                if not ponder(desk, plan, number, share, top, rng):
                    return False
            first = stop
        for layer in range(top + 1):
            for number in range(desk.used[0].minds):
                mind: Mind = desk.minds[number]
                if mind.level + layer <= top:
                    mind.choices[layer] = _choose(desk, mind, layer)
        return True

    return Reasoning(new_desk, draw_worlds, find_mind, reason)
