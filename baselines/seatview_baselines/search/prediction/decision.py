"""One decision of `maximin`, `yomi` or `nash`, and if asked, all that lies behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from seatview.core import (
    Array,
    Bits,
    Large,
    Record,
    allocating_driver,
    allocating_kernel,
    array,
    kernel,
    local,
    local_array,
)
from seatview.core.base import WAIT, BaseView, Moves
from seatview.core.bits import count, members
from seatview.core.contract import GameSpec
from seatview.core.rng import Rng, mix, pick, uniform
from seatview.engine.kernels import guarded
from seatview_baselines.bot import NO_MOVE, drawn_index
from seatview_baselines.search.prediction.estimate import estimator
from seatview_baselines.search.prediction.layers import (
    MAX_LAYER,
    Desk,
    Mind,
    Plan,
    average,
    expected_answers,
    forget,
    reasoning,
)
from seatview_baselines.search.prediction.matrix import MAX_WIDTH, equilibrium

ADAPTIVE, NASH = -1, -2  # in place of a layer
LAYERS = MAX_LAYER + 1

# Each part of a decision has a stream of its own, so that working out more for an explanation changes none.
_ESTIMATE, _LAYER, _WORLDS, _MOVE = range(4)


class Reasons(Record):
    """Arrays are by layer, by action id, or both."""

    action: Large
    layer: Large  # that was played, or NASH
    worlds: Large
    moves: Bits
    answers: Bits
    choices: Annotated[Array, array(np.int64, LAYERS)]
    picks: Annotated[Array, array(np.int64, LAYERS)]
    expected: Annotated[Array, array(np.float64, LAYERS, MAX_WIDTH)]  # the chance of each answer
    estimate: Annotated[Array, array(np.float64, LAYERS)]
    weights: Annotated[Array, array(np.float64, LAYERS)]  # the chance of playing each layer
    mix: Annotated[Array, array(np.float64, MAX_WIDTH)]
    matrix: Annotated[Array, array(np.float64, MAX_WIDTH, MAX_WIDTH)]


@kernel
def _branch(rng: Rng, purpose: int, stream: Rng) -> Rng:
    stream.position = mix(rng.position, purpose)
    return stream


@kernel
def weigh_layers(estimate: Array, layers: int, safety: float, weights: Array) -> None:
    """The chance of playing each layer: one above the foe's, and layer 0 against a foe at none."""
    readable = 0.0
    for layer in range(layers):
        readable += estimate[layer]
    scale = 1.0 if readable <= 1.0 - safety else (1.0 - safety) / readable
    weights[0] = max(estimate[layers], safety)
    for layer in range(layers):
        weights[layer + 1] = estimate[layer] * scale


@kernel
def _move_at(desk: Desk, layer: int, rng: Rng) -> int:
    own: Mind = desk.minds[0]
    stream = _branch(rng, _MOVE, local(Rng))
    if layer != NASH:
        return pick(stream, own.choices[layer])
    chances = local_array(np.float64, MAX_WIDTH)
    equilibrium(desk.mean, own.moves, average(desk, own), desk.spare[0], chances)
    return drawn_index(chances, MAX_WIDTH, uniform(stream))


@kernel
def _note(desk: Desk, top: int, rng: Rng, reasons: Reasons) -> None:
    own: Mind = desk.minds[0]
    reasons.moves, reasons.answers = own.moves, average(desk, own)
    reasons.worlds = own.last_guess - own.first_guess
    for move in members(reasons.moves):
        for answer in members(reasons.answers):
            reasons.matrix[move, answer] = desk.mean[move, answer]
    equilibrium(desk.mean, reasons.moves, reasons.answers, desk.spare[0], reasons.mix)
    for layer in range(top + 1):
        reasons.choices[layer], reasons.picks[layer] = own.choices[layer], _move_at(desk, layer, rng)
    for layer in range(1, top + 1):
        for guess in range(own.first_guess, own.last_guess):
            answers = expected_answers(desk, guess, layer)
            for answer in members(answers):
                reasons.expected[layer, answer] += 1.0 / (count(answers) * reasons.worlds)
    reasons.action = _move_at(desk, reasons.layer, rng)


@dataclass(frozen=True)
class Decider:
    choose: Callable[[Any, Moves, Plan, Rng], int]
    """The kernel of a `BotSpec`."""
    explain: Callable[[Array, Array, int, Array], bool]
    """A driver, (views, plans, key, reasons), each an array of one; False if no world fits."""


def decider(game: GameSpec, evaluation: Callable[[Any], float]) -> Decider:
    thought = reasoning(game, evaluation)
    new_desk, find_mind, reason = thought.new_desk, thought.find_mind, thought.reason
    estimate_foe = estimator(game, thought)

    @kernel
    def layer_to_play(plan: Plan, estimate: Array, weights: Array, rng: Rng) -> int:
        weigh_layers(estimate, plan.layers, plan.safety, weights)
        return drawn_index(weights, plan.layers + 1, uniform(_branch(rng, _LAYER, local(Rng))))

    @allocating_kernel
    def choose(view: BaseView, moves: Moves, plan: Plan, rng: Rng) -> int:
        layer, stream = plan.layer, local(Rng)
        desk = new_desk(plan, plan.layers if layer == ADAPTIVE else max(layer, 0))
        if layer == ADAPTIVE:
            estimate = local_array(np.float64, LAYERS)
            if not estimate_foe(desk, view, plan, _branch(rng, _ESTIMATE, stream), estimate):
                return NO_MOVE
            layer = layer_to_play(plan, estimate, local_array(np.float64, LAYERS), rng)
            forget(desk)
        find_mind(desk, view, 0)
        if not reason(desk, plan, max(layer, 0), _branch(rng, _WORLDS, stream)):
            return NO_MOVE
        return _move_at(desk, layer, rng)

    @allocating_driver
    def explain(views: Array, plans: Array, key: int, records: Array) -> bool:
        view, plan, reasons = views[0], plans[0], records[0]
        top, rng, stream = max(plan.layer, plan.layers), local(Rng), local(Rng)
        desk, rng.position = new_desk(plan, top), key
        if not estimate_foe(desk, view, plan, _branch(rng, _ESTIMATE, stream), reasons.estimate):
            return False
        reasons.layer = plan.layer
        if plan.layer == ADAPTIVE:
            reasons.layer = layer_to_play(plan, reasons.estimate, reasons.weights, rng)
        elif plan.layer != NASH:
            reasons.weights[plan.layer] = 1.0
        forget(desk)
        if not desk.minds[find_mind(desk, view, 0)].moves:
            reasons.action = WAIT
            return True
        if not reason(desk, plan, top, _branch(rng, _WORLDS, stream)):
            return False
        _note(desk, top, rng, reasons)
        return True

    return Decider(choose, guarded(game, explain))
