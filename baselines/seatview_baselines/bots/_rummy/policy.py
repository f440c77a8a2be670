"""The policy that moves to the afterstate of the highest value."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from seatview.core import Array, Moves, driver, kernel, local_array
from seatview.engine.game import Game
from seatview_baselines.bots._rummy.afterstates import (
    FILE,
    HIDDEN,
    WEIGHTS,
    Afterstates,
    Appraisal,
    appraiser,
)
from seatview_baselines.bots._rummy.playouts import look_ahead
from seatview_baselines.experts.perceptron import stored_weights, weight_count
from seatview_baselines.experts.weighing import Weigh, WeighingPolicy
from seatview_baselines.networks.features import width
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.search.improvement.beliefs import sample_worlds
from seatview_baselines.search.improvement.simulator import Simulator

_WORLDS_A_QUESTION = 3  # are guessed and weighed in the time of one


class AfterstatePolicy(WeighingPolicy):
    """With a temperature it plays a softmax of the moves' values, and with 0 the best move."""

    def __init__(self, afterstates: Afterstates, game: Game, folder: Path, temperature: float = 0.0) -> None:
        self.afterstates, self._folder = afterstates, folder
        self.weights = stored_weights(folder / FILE, WEIGHTS, weight_count(width(afterstates.Row), HIDDEN, 1))
        super().__init__(game, _weigher(afterstates), (self.weights, temperature))

    def softened(self) -> MixedPolicy:
        return AfterstatePolicy(self.afterstates, self.game, self._folder, self.afterstates.temperature)

    def simulator(self) -> type[Simulator]:
        return _ShortPlayouts


class _ShortPlayouts(Simulator):
    player: AfterstatePolicy

    def worlds(self, view: Array, count: int, key: int) -> tuple[Array, Array, int]:
        log_likelihood, options = self.player.afterstates.log_likelihood, self.options
        if not (log_likelihood and options.infer and options.recall):
            return super().worlds(view, count, key)
        worlds, log_weights = sample_worlds(self.game, view, count, key, infer=True), np.empty(count)
        _world_weigher(log_likelihood)(view, worlds, log_weights)
        return worlds, log_weights, count // _WORLDS_A_QUESTION

    def outcomes(self, worlds: Array, moves: Array, key: int) -> tuple[Array, int]:
        if self.options.objective != "auto":  # the network values what the game's rules pay for
            return super().outcomes(worlds, moves, key)
        afterstates = self.player.afterstates
        return look_ahead(self.game, afterstates, self.player.weights, afterstates.horizon, worlds, moves)


@cache
def _world_weigher(log_likelihood: Callable[[Any, Any], float]) -> Callable[..., None]:
    @driver
    def weigh_worlds(views: Array, worlds: Array, log_weights: Array) -> None:
        for index in range(len(worlds)):
            log_weights[index] = log_likelihood(views[0], worlds[index])

    return weigh_worlds


@cache
def _weigher(afterstates: Afterstates) -> Weigh:
    appraise = appraiser(afterstates)

    @kernel
    def weigh(view: Any, moves: Moves, data: tuple[Array, float], weights: Array) -> None:
        """A move is worth as much as the best of its afterstates."""
        appraisal, (network, temperature) = local_array(Appraisal, 1)[0], data  # it needs no clearing
        weights[appraise(view, network, appraisal)] = 1
        for row in range(appraisal.choices.count if temperature else 0):
            action, loss = (
                appraisal.choices.actions[row],
                appraisal.values[appraisal.best] - appraisal.values[row],
            )
            weights[action] = max(weights[action], np.exp(-loss / temperature))

    return weigh
