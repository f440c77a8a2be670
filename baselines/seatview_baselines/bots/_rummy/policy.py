"""The policy that moves to the afterstate of the highest value."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from seatview.core import Array, Moves, Rng, driver, kernel, local, local_array
from seatview.core.rng import derive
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

_TEMPERATURE = 0.02  # the gap in value at which `softened` finds a move e times less likely
_HORIZON = 4  # the choices of its own that a seat looks ahead


class AfterstatePolicy(WeighingPolicy):
    """With a temperature it plays a softmax of the moves' values, and with 0 the best move."""

    def __init__(self, afterstates: Afterstates, game: Game, folder: Path, temperature: float = 0.0) -> None:
        self.afterstates, self._folder = afterstates, folder
        self.weights = stored_weights(folder / FILE, WEIGHTS, weight_count(width(afterstates.Row), HIDDEN, 1))
        super().__init__(game, _weigher(afterstates), (self.weights, temperature))

    def softened(self) -> MixedPolicy:
        return AfterstatePolicy(self.afterstates, self.game, self._folder, _TEMPERATURE)

    def simulator(self) -> type[Simulator]:
        return _ShortPlayouts


class _ShortPlayouts(Simulator):
    """It guesses hands by the game's own marks of play, which is far quicker than asking the policy."""

    player: AfterstatePolicy

    def worlds(self, view: Array, count: int, key: int) -> tuple[Array, Array, int]:
        if not (self.options.infer and self.options.recall):
            return super().worlds(view, count, key)
        worlds, log_weights = sample_worlds(self.game, view, count, key, infer=False), np.zeros(count)
        cost = _guesser(self.player.afterstates)(view, derive(key, "guess"), worlds, log_weights)
        return worlds, log_weights, cost

    def outcomes(self, worlds: Array, moves: Array, key: int) -> tuple[Array, int]:
        if self.options.objective != "auto":  # the network values what the game's rules pay for
            return super().outcomes(worlds, moves, key)
        return look_ahead(self.game, self.player.afterstates, self.player.weights, _HORIZON, worlds, moves)


@cache
def _guesser(afterstates: Afterstates) -> Callable[..., int]:
    guess = afterstates.guess

    @driver
    def guess_all(views: Array, key: int, worlds: Array, log_weights: Array) -> int:
        rng = local(Rng)
        rng.position = key
        return guess(views[0], rng, worlds, log_weights)

    return guess_all


@cache
def _weigher(afterstates: Afterstates) -> Weigh:
    appraise = appraiser(afterstates)

    @kernel
    def weigh(view: Any, moves: Moves, data: tuple[Array, float], weights: Array) -> None:
        """A move is worth as much as the best of its afterstates."""
        appraisal, (network, temperature) = local_array(Appraisal, 1)[0], data  # it needs no clearing
        weights[appraise(view, network, appraisal)] = 1
        for row in range(appraisal.choices.count if temperature else 0):
            action, value = appraisal.choices.actions[row], appraisal.values[row]
            weight = np.exp((value - appraisal.values[appraisal.best]) / temperature)
            weights[action] = max(weights[action], weight)

    return weigh
