"""The bases of every shipped policy, and `random`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.core.rng import draw_keys
from seatview.engine.game import Game
from seatview.engine.policy_memory import MAX_MEMORY_SIZE, as_memory
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput, PolicyError


class BasePolicy:
    """A policy for one game, which checks what it is given."""

    thread_safe = True

    def __init__(self, game: Game, name: str) -> None:
        self.game = game
        self.name = name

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


class BatchPolicy(BasePolicy):
    """A policy without memory, whose `act` is `act_batch` on one row."""

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """A legal action for the seat that has this observation.

        Args:
            obs: The dict of `observation` and `action_mask`, for one seat.
            rng: The source of its random choices.
        """
        return int(self._choose(*self._unpack(obs, batched=False), draw_keys(rng, 1))[0])

    def act_batch(self, obs: Observation, rng: np.random.Generator) -> Array:
        """A legal action for each row of a batch.

        Args:
            obs: The dict of `observation` and `action_mask`, with a leading axis.
            rng: The source of its random choices.
        """
        observations, masks = self._unpack(obs, batched=True)
        return self._choose(observations, masks, draw_keys(rng, len(masks)))

    def _choose(self, observations: Array, masks: Array, keys: Array) -> Array:
        """Row i may depend on row i of each argument, and on nothing else."""
        raise NotImplementedError


class MixedPolicy(BatchPolicy):
    """A policy whose probability of each action is known."""

    def probabilities(self, obs: Observation) -> Array:
        """The probability that `act` takes each action.

        Args:
            obs: The dict of `observation` and `action_mask`, for one seat or with a leading axis.
        """
        masks: Any = obs.get("action_mask") if isinstance(obs, Mapping) else None
        is_listed = isinstance(masks, list | tuple)
        batched = any(hasattr(row, "__len__") for row in masks) if is_listed else np.ndim(masks) > 1
        chances = self._chances(*self._unpack(obs, batched))
        return chances if batched else chances[0]

    def softened(self) -> "MixedPolicy":
        """A policy that also tells how near the other moves came, if this one plays only its best.

        `search` picks the moves that are worth a look by it, and reads the others' moves with it.
        """
        return self

    def quickened(self) -> "MixedPolicy":
        """A much faster policy that plays nearly alike, if this one is slow, for the playouts of `search`."""
        return self

    def simulator(self) -> type[Any] | None:
        """A subclass of `Simulator`, if this policy has a faster or better way to guess or value worlds."""
        return None

    def _chances(self, observations: Array, masks: Array) -> Array:
        raise NotImplementedError

    def _choose(self, observations: Array, masks: Array, keys: Array) -> Array:
        return _sample(self._chances(observations, masks), keys)


def _sample(weights: Array, keys: Array) -> Array:
    """An action for each row, in proportion to its weights."""
    below = weights.cumsum(axis=1)
    # Always short of the total, so that no illegal action is reached.
    drawn = (keys >> 13) * 2.0**-50 * below[:, -1]
    return (below > drawn[:, np.newaxis]).argmax(axis=1)


class RecurrentPolicy(BasePolicy):
    """A policy with memory. A subclass writes `step`, and keeps nothing between calls.

    The arena and the environments keep the memory, and call `act_with_memory`. For use alone, `reset` and
    `act` play one seat of one game with a memory that the policy keeps itself.

    Args:
        game: The game that it plays.
        name: Its name in reports.
        memory_size: The number of floats that it remembers for a seat.
    """

    def __init__(self, game: Game, name: str, memory_size: int) -> None:
        super().__init__(game, name)
        self.memory_size = check_whole("memory_size", memory_size, 0, MAX_MEMORY_SIZE)
        self._own_memory = np.zeros((1, self.memory_size), np.float32)

    def step(self, observations: Array, masks: Array, memory: Array) -> tuple[Array, Array]:
        """The probabilities, [n, num_actions], and the memory for each row's next turn.

        Row i may depend on row i of each argument, and on nothing else. Illegal actions are ignored.

        Args:
            observations: float32 [n, observation_size]
            masks: int8 [n, num_actions]
            memory: float32 [n, memory_size], zeros at the seat's first turn of an episode.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method step(observations, masks, memory).")

    def act_with_memory(
        self, obs: Observation, memory: Array, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """A legal action for each row of a batch, and the memory for its next turn.

        Args:
            obs: The dict of `observation` and `action_mask`, with a leading axis.
            memory: float32 [n, memory_size], as `step` takes it.
            rng: The source of its random choices.
        """
        return self._advance(*self._unpack(obs, batched=True), memory, rng)

    def reset(self) -> None:
        """Begin a new episode for `act`."""
        self._own_memory = np.zeros_like(self._own_memory)

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """A legal action for the one seat that has had every observation since `reset`.

        Args:
            obs: The dict of `observation` and `action_mask`, for one seat.
            rng: The source of its random choices.
        """
        actions, self._own_memory = self._advance(*self._unpack(obs, batched=False), self._own_memory, rng)
        return int(actions[0])

    def _advance(
        self, observations: Array, masks: Array, memory: Array, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        shape, legal, keys = (len(masks), self.memory_size), masks != 0, draw_keys(rng, len(masks))
        probabilities, memory = self.step(observations, masks, as_memory(memory, shape))
        if np.shape(probabilities) != legal.shape:
            raise PolicyError(
                f"The probabilities of {self.name} have shape {np.shape(probabilities)}, not {legal.shape}."
            )
        weights = np.where(legal, np.asarray(probabilities, np.float64), 0.0)
        totals = weights.sum(axis=1)
        if not (sound := (weights >= 0).all(axis=1) & (totals > 0) & (totals < np.inf)).all():
            stated = weights[sound.argmin(), legal[sound.argmin()]].tolist()
            raise PolicyError(f"{self.name} gives the legal actions the probabilities {shown(stated)}.")
        return _sample(weights, keys), as_memory(memory, shape)


class RandomPolicy(MixedPolicy):
    """Every legal action alike."""

    def _chances(self, observations: Array, masks: Array) -> Array:
        return masks / masks.sum(axis=1, keepdims=True)
