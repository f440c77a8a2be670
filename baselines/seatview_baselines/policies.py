"""The base of every shipped policy, and `random`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array
from seatview.core.rng import draw_keys
from seatview.engine.game import Game
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput


class BatchPolicy:
    """A policy without memory, whose `act` is `act_batch` on one row."""

    thread_safe = True

    def __init__(self, game: Game, name: str) -> None:
        self.game = game
        self.name = name

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """A legal action for the seat that has this observation."""
        return int(self._choose(*self._unpack(obs, batched=False), draw_keys(rng, 1))[0])

    def act_batch(self, obs: Observation, rng: np.random.Generator) -> Array:
        """One for each row of the same dict with a leading axis."""
        observations, masks = self._unpack(obs, batched=True)
        return self._choose(observations, masks, draw_keys(rng, len(masks)))

    def _choose(self, observations: Array, masks: Array, keys: Array) -> Array:
        """Row i may depend on row i of each argument, and on nothing else."""
        raise NotImplementedError

    def _unpack(self, obs: Any, batched: bool) -> tuple[Array, Array]:
        if not isinstance(obs, Mapping) or "observation" not in obs or "action_mask" not in obs:
            raise InvalidInput(
                f'A policy takes a dict with "observation" and "action_mask", not {shown(obs)}.'
            )
        observations = self.game.check_floats(obs["observation"], batched)
        masks = self.game.check_masks(obs["action_mask"], batched)
        if not batched:
            return observations[np.newaxis], masks[np.newaxis]
        if len(observations) != len(masks):
            raise InvalidInput(
                f"The batch has {len(observations)} observations but {len(masks)} action masks."
            )
        return observations, masks

    def __repr__(self) -> str:
        return f"<Policy {self.name} for {self.game}>"


class MixedPolicy(BatchPolicy):
    """A policy whose probability of each action is known."""

    def probabilities(self, obs: Observation) -> Array:
        """The chance that `act` takes each action, for one observation or a batch."""
        masks: Any = obs.get("action_mask") if isinstance(obs, Mapping) else None
        is_listed = isinstance(masks, list | tuple)
        batched = any(hasattr(row, "__len__") for row in masks) if is_listed else np.ndim(masks) > 1
        chances = self._chances(*self._unpack(obs, batched))
        return chances if batched else chances[0]

    def _chances(self, observations: Array, masks: Array) -> Array:
        raise NotImplementedError

    def _choose(self, observations: Array, masks: Array, keys: Array) -> Array:
        below = self._chances(observations, masks).cumsum(axis=1)
        # Always short of the total, so that no illegal action is reached.
        drawn = (keys >> 13) * 2.0**-50 * below[:, -1]
        return (below > drawn[:, np.newaxis]).argmax(axis=1)


class RandomPolicy(MixedPolicy):
    """Every legal action alike."""

    def _chances(self, observations: Array, masks: Array) -> Array:
        return masks / masks.sum(axis=1, keepdims=True)
