"""Duel's expert: a network from self-play."""

from pathlib import Path

import numpy as np

import seatview
from seatview._support.naming import format_call
from seatview.core import Array, Moves, kernel, local, local_array
from seatview.engine.game import Game
from seatview.games.duel.rules import AMBUSH, STRIKE, SWITCH, State
from seatview.games.duel.view import View, replay
from seatview_baselines.bot import Expert
from seatview_baselines.bots.duel.expert_features import INPUTS, Hints, benched, describe, play_and_note
from seatview_baselines.experts.perceptron import LANES, forward, stored_weights, weight_count
from seatview_baselines.experts.weighing import WeighingPolicy

FILE = "policies.safetensors"
HIDDEN = 128
CHOICES = 4  # the network's first outputs: strike, ambush, and a switch to each place on the bench
NO_ACTION = -1
_NUMBERS = "health", "strong", "even", "weak", "ambush"
_ACTIVATIONS = INPUTS + 2 * HIDDEN + LANES


@kernel
def action_of(state: State, seat: int, choice: int) -> int:
    """NO_ACTION for a switch to an empty place."""
    if choice < 2:
        return AMBUSH if choice else STRIKE
    slot = benched(state, seat, choice - 2)
    return SWITCH + slot if slot >= 0 else NO_ACTION


@kernel
def _weigh(view: View, moves: Moves, network: Array, weights: Array) -> None:
    state, hints, activations = local(State), local(Hints), local_array(np.float32, _ACTIVATIONS)
    replay(view, 0, state)
    for turn in range(view.turn):
        play_and_note(state, hints, view.moves[0, turn], view.moves[1, turn])
    describe(state, hints, 0, False, activations)
    logits = activations[forward(network, INPUTS, HIDDEN, LANES, activations, 1) :]
    for choice in range(moves.count):
        weights[action_of(state, 0, choice)] = np.exp(np.float64(logits[choice]) - logits[0])


def _make(game: Game, folder: Path) -> WeighingPolicy:
    network = stored_weights(folder / FILE, game.rules.reward, weight_count(INPUTS, HIDDEN, LANES))
    return WeighingPolicy(game, _weigh, network)


def _cannot_play(game: Game) -> str | None:
    usual = seatview.load(game.name).rules
    needed = {name: usual[name] for name in _NUMBERS if game.rules[name] != usual[name]}
    return (
        f"it has learned only the usual health and damage: {format_call(game.name, needed)}."
        if needed
        else None
    )


EXPERT = Expert("A network that mixes its moves, from self-play.", _make, _cannot_play)
