"""Compiled bots that state their probabilities, so that their exploitability is exact."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview.core import WAIT, Array, GameSpec, Moves, Record, Rng, driver, kernel, local, uniform
from seatview.engine.kernels import guarded, kernels
from seatview_baselines.bot import Bot, BotSpec
from seatview_baselines.policies import MixedPolicy

Probability = Callable[[Any, Any, int], float]


def mixed_bot(doc: str, probability: Probability, params: type[Record]) -> BotSpec:
    """A bot that samples its moves.

    Args:
        doc: A line about it.
        probability: A kernel, (view, params, action). Over two legal actions or more, it adds up to 1.
        params: Its options.
    """

    @kernel
    def choose(view: Any, moves: Moves, params: Any, rng: Rng) -> int:
        left = uniform(rng)
        for index in range(moves.count - 1):
            left -= probability(view, params, moves.actions[index])
            if left < 0:
                return moves.actions[index]
        return moves.actions[moves.count - 1]

    class MixedBot(Bot, MixedPolicy):
        def _chances(self, observations: Array, masks: Array) -> Array:
            self._choose(observations, masks, np.zeros(len(masks), np.int64))  # refuses a wrong mask
            chances = np.zeros(masks.shape)
            _stater(self.game.spec, probability)(self.game.read_views(observations), self._params, chances)
            return chances

    return BotSpec(doc, choose, params, policy=MixedBot)


@cache
def _stater(game: GameSpec, probability: Probability) -> Callable[..., None]:
    list_moves = kernels(game).list_moves

    @driver
    def state(views: Array, params: Array, chances: Array) -> None:
        moves = local(Moves)
        for row in range(len(views)):
            list_moves(views[row], moves)
            if moves.count < 2:
                chances[row, moves.actions[0] if moves.count else WAIT] = 1
                continue
            for index in range(moves.count):
                chances[row, moves.actions[index]] = probability(views[row], params[0], moves.actions[index])

    return guarded(game, state)
