"""Learning with a network that has memory, by backpropagation through each seat's decisions in a rollout."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from seatview.core import Array
from seatview.engine.game import Game
from seatview_training.experience import Experience
from seatview_training.learner import Learner
from seatview_training.networks.network import masked_log_probs, mixed_precision
from seatview_training.networks.tensors import Tensors
from seatview_training.rollout import Rollouts

_NO_ROW = -1


class RecurrentLearner(Learner):
    """`RecurrentRollouts` keeps these four, by the rows of its Experience."""

    memories: Tensor
    """The seat's memory before the decision."""
    previous: Tensor
    """The row of the seat's decision before, if that is of the same episode and rollout."""
    depths: Tensor
    """How many decisions lie before it along `previous`."""
    games: Tensor
    """The number of its game."""

    def minibatches(self, played: Experience, count: int) -> list[Tensor]:
        """Each has all the decisions of some games, in the order of their depth."""
        rows = played.usable[self.depths[played.usable].argsort(stable=True)]
        groups = (torch.randperm(self.settings.learner_envs) % count)[self.games[rows]]
        return [rows[groups == group] for group in range(count)]

    def recall(
        self, observations: Tensor, masks: Tensor, states: Tensor, memory: Tensor
    ) -> tuple[Tensor, ...]:
        """`evaluate_actions` of one decision in each game, and the memory after it."""
        with mixed_precision(self.settings):
            logits, values, memory = self._forward(self.actor, observations, memory)
        return *self._finish(logits, values, masks, states), memory.float()

    @torch.no_grad()
    def reference_rows(self, played: Experience, rows: Tensor) -> Tensor:
        """A magnet starts from the actor's memories, which are near its own."""
        if self._magnet is None:
            return super().reference_rows(played, rows)
        with mixed_precision(self.settings):
            logits, _ = self._unroll(self._magnet, played, rows)
        return masked_log_probs(logits.float(), played.masks[rows].to(self.device))

    def _notes_on(self, played: Experience, depths: Tensor) -> dict[str, Any]:
        games = (depths == 0).cumsum(0) % self.settings.learner_envs
        memories = torch.zeros(1, self.memory_size).expand(len(depths), -1)
        return {"memories": memories, "previous": played.usable - 1, "depths": depths, "games": games}

    def _evaluate_rows(self, played: Experience, rows: Tensor) -> tuple[Tensor, Tensor]:
        with mixed_precision(self.settings):
            logits, values = self._unroll(self.actor, played, rows)
        return self._finish(logits, values, played.masks[rows], played.states[rows])

    def _unroll(self, actor: nn.Module, played: Experience, rows: Tensor) -> tuple[Tensor, ...]:
        places = torch.empty_like(self.previous)  # of each row within its level
        outputs: list[tuple[Tensor, ...]] = []
        for level in rows.split(self.depths[rows].bincount().tolist()):
            memory = outputs[-1][2][places[self.previous[level]]] if outputs else self.memories[level]
            outputs.append(self._forward(actor, played.observations[level], memory))
            places[level] = torch.arange(len(level))
        logits, values, _ = zip(*outputs, strict=True)
        return torch.cat(logits), torch.cat(values)


class RecurrentRollouts(Rollouts):
    """Each seat of each game has a memory of its own, which is zeros when an episode begins."""

    _learner: RecurrentLearner

    def __init__(self, game: Game, learner: RecurrentLearner, process: int = 0) -> None:
        super().__init__(game, learner, process)
        size, shape, seats = learner.memory_size, self._seats.shape, (self.batch.num_envs, game.num_seats)
        self._memory, self._latest = np.zeros((*seats, size), np.float32), np.full(seats, _NO_ROW)
        self._of_a_decision["memories"] = self._memories = np.zeros((*shape, size), np.float32)
        self._carried["memories"] = np.zeros((0, size), np.float32)
        self._previous, self._depths = np.zeros((2, *shape), np.int64)
        learner.games = torch.arange(self._seats.size) % self.batch.num_envs
        learner.memories, learner.previous, learner.depths = (
            torch.from_numpy(each).flatten(0, 1) for each in (self._memories, self._previous, self._depths)
        )

    def stored(self) -> Tensors:
        return super().stored() | {"memory": torch.from_numpy(self._memory.copy())}

    def restore(self, tensors: Tensors) -> None:
        super().restore(tensors)
        self._memory[:] = tensors["memory"].numpy()

    def _evaluate(self, time: int, games: Array) -> tuple[Tensor, Tensor]:
        movers = games, self._seats[time, games]
        self._memories[time, games] = self._memory[movers]
        columns = self._observations, self._masks, self._states, self._memories
        log_probs, values, memory = self._learner.recall(*(torch.from_numpy(c[time, games]) for c in columns))
        if time < self._stop:  # the positions that a rollout ends in are decided in the next
            self._previous[time, games] = previous = self._latest[movers]
            self._depths[time, games] = np.where(previous == _NO_ROW, 0, self._depths.ravel()[previous] + 1)
            self._memory[movers], self._latest[movers] = (
                memory.cpu().numpy(),
                time * len(self._memory) + games,
            )
        return log_probs, values

    def _begin_episodes(self, games: Array, rng: np.random.Generator) -> None:
        super()._begin_episodes(games, rng)
        self._memory[games], self._latest[games] = 0.0, _NO_ROW

    def _take_up(self) -> None:
        super()._take_up()
        seats, games = self._carried["seats"], self._carried["games"]
        self._latest[:] = _NO_ROW
        self._latest[games, seats] = seats * len(self._memory) + games
