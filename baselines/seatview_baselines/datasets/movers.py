"""Asking a policy for its moves, and for the probability with which it made each."""

from typing import Any

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy, has_memory, turn_of
from seatview.engine.tables import Tables
from seatview_baselines.arena.players import ArenaPlayer
from seatview_baselines.arena.referees import Chooser
from seatview_baselines.policies import MixedPolicy, RecurrentPolicy
from seatview_baselines.probabilities import has_probabilities, stated_probabilities


class _NotedMixed(MixedPolicy):
    """It draws from the probabilities of `inner`, and keeps them, so that a search is not run twice."""

    def __init__(self, inner: MixedPolicy) -> None:
        super().__init__(inner.game, inner.name)
        self.inner, self.thread_safe = inner, inner.thread_safe

    def _chances(self, observations: Array, masks: Array) -> Array:
        self.weights = self.inner._chances(observations, masks)
        return self.weights


class _NotedRecurrent(RecurrentPolicy):
    """The same with memory."""

    def __init__(self, inner: RecurrentPolicy) -> None:
        super().__init__(inner.game, inner.name, inner.memory_size)
        self.inner, self.thread_safe = inner, inner.thread_safe

    def step(self, observations: Array, masks: Array, memory: Array) -> tuple[Array, Array]:
        legal = masks != 0
        stated, memory = self.inner.step(observations, masks, memory)
        self.weights = np.where(legal, stated, 0.0) if np.shape(stated) == legal.shape else stated
        return stated, memory


def _noted(policy: Any) -> _NotedMixed | _NotedRecurrent | None:
    """None if the policy has its own way to move, or to state its probabilities."""

    def inherits(base: type, *methods: str) -> bool:
        own = (getattr(getattr(policy, name), "__func__", None) is getattr(base, name) for name in methods)
        return isinstance(policy, base) and all(own)

    if inherits(MixedPolicy, "act_batch", "probabilities") and not has_memory(policy):
        return _NotedMixed(policy)
    return _NotedRecurrent(policy) if inherits(RecurrentPolicy, "act_with_memory") else None


class Mover:
    """One policy in one seat of some games. A move below 0 is a forfeit.

    Args:
        game: The game.
        policy: The policy.
        player: What asks it, if that is not to be done in the usual way.
    """

    def __init__(self, game: Game, policy: Policy, player: Chooser | None = None) -> None:
        self._game, self._policy, self._noted = game, policy, None if player else _noted(policy)
        self._player = player or ArenaPlayer(self._noted or policy, game)
        self._states_them = has_probabilities(policy) and not has_memory(policy)

    def move(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """The actions, and the probability of each, which is NaN where the policy does not state it."""
        actions, probabilities = self._player.choose(tables, rows, seat, rng), np.full(len(rows), np.nan)
        made = np.flatnonzero(actions >= 0)
        if self._noted:
            weights = self._noted.weights
        elif self._states_them and len(made):
            with turn_of(self._policy):
                obs = tables.observe(rows[made], np.full(len(made), seat))
                weights = stated_probabilities(self._game, self._policy, obs)
        else:
            return actions, probabilities
        probabilities[made] = weights[np.arange(len(made)), actions[made]] / weights.sum(axis=1)
        return actions, probabilities
