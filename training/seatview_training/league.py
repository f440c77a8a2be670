"""A league: responses that are trained against the learner, and that the learner then plays against."""

from dataclasses import replace

from torch import nn

from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview_training.assembly import assemble
from seatview_training.config.settings import RESPONSE_ENTROPY
from seatview_training.learner import Learner
from seatview_training.networks.network import frozen
from seatview_training.networks.policy import policy_of
from seatview_training.networks.tensors import Tensors, copied, under
from seatview_training.processes import Processes
from seatview_training.rollout import Rollouts

# A response wants the best reply, so nothing holds it back from one.
_UNREGULARISED = {"entropy_end": 0.0, "magnet": 0.0, "reference": None, "proximal": 0.0, "clone": None}
_LEARNING_RATE_FACTOR = 2.5  # it must learn faster than the learner changes


class League:
    """The budget has `snapshots` stages. In each, a new response starts as a copy of the learner and is
    trained against it. The learner meets the response in training and all the earlier ones.
    """

    def __init__(self, game: Game, learner: Learner, games: Rollouts, processes: Processes) -> None:
        game.require("zero_sum", "A league")
        self._game, self._main, settings = game, learner, learner.settings
        of_a_response = replace(
            settings,
            **_UNREGULARISED,  # type: ignore[arg-type]
            learning_rate=min(_LEARNING_RATE_FACTOR * settings.learning_rate, 1),
            minibatch=max(settings.minibatch // 2, 1),
            entropy=RESPONSE_ENTROPY,
            seed=derive(settings.seed, "league"),
            num_envs=settings.num_envs - settings.learner_envs,
            opponents=learner.live_policy(settings.greedy),
            league=0.0,
            average=0.0,
        )
        self.learner, self.games = assemble(game, of_a_response, processes)
        self.learner.actor.load_state_dict(learner.actor.state_dict())
        self._finished: list[nn.Module] = []
        self._stored: Tensors = {}
        self._main.responses[:] = [self.learner.live_policy(False)]
        learner.companions["league."], games.companions["league."] = self, self.games

    def advance(self, spent: float) -> float:
        """Begin the next stage if it is due. Return the share of the present one that has been spent."""
        stages = spent * self._main.settings.snapshots
        if stages >= len(self._finished) + 1:
            self._finish(self.learner.actor.state_dict())
            self.learner.actor.load_state_dict(self._main.actor.state_dict())
            self.learner.forget_moments()
        return stages % 1

    def stored(self) -> Tensors:
        return self._stored | self.learner.stored()

    def restore(self, tensors: Tensors) -> None:
        self.learner.restore(tensors)
        while weights := under(f"response.{len(self._finished)}.", tensors):
            self._finish(weights)

    def _finish(self, weights: Tensors) -> None:
        network = frozen(self.learner.actor)
        network.load_state_dict(weights)
        self._stored |= copied(weights, f"response.{len(self._finished)}.")
        self._main.responses.insert(-1, policy_of(self._game, network, False, "response"))
        self._finished.append(network)
