"""A heuristic for both phantom games. It weighs each cell by the chains through it that can still win."""

from typing import Annotated

import numpy as np

from seatview.core import (
    WAIT,
    Array,
    Moves,
    Record,
    Rng,
    Whole,
    count,
    driver,
    kernel,
    local_array,
    members,
    uniform,
)
from seatview.errors import InvalidInput
from seatview.games._phantom import boards
from seatview.games._phantom.boards import ALL_CELLS, CELLS
from seatview.games._phantom.rules import PLACE
from seatview.games._phantom.view import View
from seatview_baselines.bot import WRONG_MASK, Bot, BotSpec
from seatview_baselines.policies import MixedPolicy

# A chain's worth, by the stones that it lacks. The opponent's have stones that are not known.
_OWN = np.array([0.0, 64.0, 4.0, 1.0, 0.25, 0.0625])
_OPPONENTS = np.array([0.0, 24.0, 3.0, 1.0, 0.25, 0.0625])
_ANY_CELL = 0.1

_MOST_CHAINS = max(len(chains) for board in boards.CHAINS for chains in board)
_CHAINS = np.array([[[*own, *[0] * (_MOST_CHAINS - len(own))] for own in board] for board in boards.CHAINS])


class Params(Record):
    power: Annotated[int, Whole(3, 0, 16, "A cell's probability goes as its worth to this power.")]


@kernel
def _add_chains(chains: Array, held: int, blocked: int, by_lack: Array, worth: Array) -> None:
    for index in range(len(chains)):
        if not chains[index] & blocked:
            lacking = chains[index] & ~held
            for cell in members(lacking):
                worth[cell] += by_lack[count(lacking)]


@kernel
def _weigh(view: View, params: Params, weights: Array) -> float:
    """Give each untried cell a weight, and return their sum."""
    chains, untried, total = _CHAINS[view.rules.board], ALL_CELLS & ~view.placed & ~view.found, 0.0
    for cell in members(untried):
        weights[cell] = _ANY_CELL
    _add_chains(chains[view.first], view.placed, view.found, _OWN, weights)
    _add_chains(chains[1 - view.first], view.found, view.placed, _OPPONENTS, weights)
    for cell in members(untried):
        weights[cell] **= params.power
        total += weights[cell]
    return total


@kernel
def choose(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    weights = local_array(np.float64, CELLS)
    drawn = _weigh(view, params, weights) * uniform(rng)
    for index in range(moves.count - 1):
        drawn -= weights[moves.actions[index] - PLACE]
        if drawn < 0:
            return moves.actions[index]
    return moves.actions[moves.count - 1]


@driver
def _fill_probabilities(views: Array, params: Array, probabilities: Array) -> None:
    weights = local_array(np.float64, CELLS)
    for row in range(len(views)):
        view: View = views[row]
        if view.on_turn:
            total = _weigh(view, params[0], weights)
            for cell in members(ALL_CELLS & ~view.placed & ~view.found):
                probabilities[row, PLACE + cell] = weights[cell] / total
        else:
            probabilities[row, WAIT] = 1.0


class Heuristic(Bot, MixedPolicy):
    """It states its probabilities, so its exploitability is exact."""

    def _chances(self, observations: Array, masks: Array) -> Array:
        probabilities = np.zeros(masks.shape)
        _fill_probabilities(self.game.read_views(observations), self._params, probabilities)
        if not np.array_equal(probabilities > 0, masks.view(np.bool_)):
            raise InvalidInput(WRONG_MASK)
        return probabilities


HEURISTIC = BotSpec(
    "Prefers cells on many chains that are near to winning, for either seat.",
    choose,
    Params,
    policy=Heuristic,
)
