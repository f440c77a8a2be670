"""A learner whose gradient and Adam step are compiled."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from seatview._compiler.thread_pool import CHUNK, ThreadPool
from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.decisions import Decisions, list_masks, new_decisions, with_room
from seatview_baselines.networks.features import describe_rows
from seatview_baselines.networks.layout import aligned_zeros
from seatview_baselines.networks.policy import TrainedPolicy, new_policy
from seatview_training.compiled.adam import Adam, step_once, transpose_once
from seatview_training.compiled.descent import DIVERGED, descend, in_order
from seatview_training.compiled.gradient import CLIPPED, Loss
from seatview_training.config.settings import Settings
from seatview_training.experience import Experience
from seatview_training.learner import Diverged, Learner, Schedule
from seatview_training.networks.policy import compile_module
from seatview_training.networks.tensors import Tensors, under
from seatview_training.processes import Processes

_PART, _MOST_PARTS = 128, 16  # decisions of a minibatch that one thread takes at a time, and how many such
_MOST_STEPS = 64  # in one call, since compiled code cannot be interrupted
_MOMENTS = "exp_avg", "exp_avg_sq"
_LINE = 16  # of metrics for each part, so that two threads never write to one line of the cache


class CompiledLearner(Learner):
    """The actor is an ordinary torch module, whose parameters are views of the compiled weights."""

    decisions: Decisions
    """Those of the latest rollout, by the rows of its Experience. `CompiledRollouts` writes them."""

    def __init__(
        self, game: Game, settings: Settings, device: torch.device, actor: nn.Module | None = None
    ) -> None:
        super().__init__(game, settings, device, actor)
        self.compiled = self._share_memory(self.actor)
        self._compiled_magnet = self.compiled if self._magnet is None else self._share_memory(self._magnet)
        size, parts = (
            len(self.compiled.network.weights),
            min(max(settings.minibatch // _PART, 1), _MOST_PARTS),
        )
        self._transposed, self._moments = aligned_zeros(size), aligned_zeros(2, size)
        self._gradients, self._sums = aligned_zeros(parts, size), np.zeros((parts, _LINE))
        self._pool = ThreadPool(parts * CHUNK, settings.threads)
        self._steps = np.zeros(1, np.int64)
        self._named_moments = [
            {key: self.compiled.named(flat)[name] for key, flat in zip(_MOMENTS, self._moments, strict=True)}
            for name, _ in self.actor.named_parameters()
        ]

    def live_policy(self, greedy: bool) -> TrainedPolicy:
        return new_policy(self._game, self.compiled, greedy, "learner")

    def room_for(self, observations: Array, moves: int) -> Decisions:
        """For these rows, and so many moves in all. A network without features reads them where they lie."""
        network = self.compiled
        if network.features:
            observations = np.zeros((len(observations), network.context_width), np.float32)
        return new_decisions(observations, network.move_width, moves)

    def describe(
        self, pool: ThreadPool, observations: Array, masks: Array, wanted: Array, into: Decisions, offset: int
    ) -> Decisions:
        """Write the wanted rows from `offset` on. Return `into`, or the same with more room."""
        network, before = self.compiled, into.claimed[0]
        if network.features:
            describe_rows(pool, network.game, network.features, observations, wanted, into, offset)
        else:
            pool.run(list_masks, masks, wanted, into, offset)
        if (needed := into.claimed[0]) <= len(into.actions):
            return into
        into.claimed[0], larger = before, with_room(into, network.move_width, 2 * needed)
        return self.describe(pool, observations, masks, wanted, larger, offset)

    def _notes_on(self, played: Experience, depths: Tensor) -> dict[str, Any]:
        observations, masks = played.observations.numpy(), played.masks.numpy()
        room, wanted = self.room_for(observations, int(masks.sum())), np.ones(len(masks), bool)
        return {"decisions": self.describe(ThreadPool(len(masks), 1), observations, masks, wanted, room, 0)}

    def descend(
        self, played: Experience, minibatches: list[Tensor], schedule: Schedule, processes: Processes
    ) -> Array:
        """Take a step for each minibatch, and return the means of the METRICS."""
        loss, rows = self._loss(played, schedule), [each.numpy() for each in minibatches]
        adam = Adam(
            float(schedule.learning_rate), float(self.settings.max_grad_norm), self._moments, self._steps
        )
        self._sums[:] = 0
        if processes.count == 1:
            for first in range(0, len(rows), _MOST_STEPS):
                self._run(loss, rows[first : first + _MOST_STEPS], adam, takes_steps=True)
        else:
            for own in rows:
                shared = processes.mean(torch.from_numpy(self._gradient(loss, own, adam)))
                if not step_once(self.compiled.network.weights, shared.numpy()[np.newaxis], adam):
                    raise Diverged
        return self._sums.sum(axis=0)[: CLIPPED + 1] / max(sum(map(len, rows)), 1)

    def forget_moments(self) -> None:
        self._moments[:], self._steps[:] = 0, 0

    def _loss(self, played: Experience, schedule: Schedule) -> Loss:
        settings, cloning = self.settings, schedule.cloning
        entropy_bonus, magnet = (0.0, 0.0) if cloning else (schedule.entropy_bonus, settings.magnet)
        has_table = bool(magnet) and self._magnet is None
        table = np.empty((len(played.masks) * has_table, played.masks.shape[1]), np.float32)
        if has_table and len(played.usable):
            table[played.usable.numpy()] = self.reference_rows(played, played.usable).numpy()
        columns = played.actions, played.log_probs, played.advantages, played.returns
        weights = settings.clip, entropy_bonus, magnet, settings.proximal, settings.value_weight
        return Loss._make([cloning, *map(float, weights), *(column.numpy() for column in columns), table])

    def _gradient(self, loss: Loss, rows: Array, adam: Adam) -> Array:
        self._run(loss, [rows], adam, takes_steps=False)
        return self._gradients.sum(axis=0) / max(len(rows), 1)

    def _run(self, loss: Loss, rows: list[Array], adam: Adam, takes_steps: bool) -> None:
        network, minibatches = self.compiled.network, in_order(rows)
        transpose_once(network, self._transposed)  # the weights may have been changed through the module
        inputs = network, self._transposed, self._compiled_magnet.network, self.decisions, loss, minibatches
        self._pool.run(descend, *inputs, adam, takes_steps, self._gradients, self._sums)
        if minibatches.progress[DIVERGED]:
            raise Diverged

    def _stored_moments(self) -> Tensors:
        step = {"step": np.array(self._steps[0], np.float32)}
        return {
            f"adam.{number}.{key}": torch.from_numpy(moment.copy())
            for number, moments in enumerate(self._named_moments if self._steps[0] else ())
            for key, moment in (moments | step).items()
        }

    def _restore_moments(self, tensors: Tensors) -> None:
        self.forget_moments()
        for number, moments in enumerate(self._named_moments):
            if stored := under(f"adam.{number}.", tensors):
                self._steps[0] = int(stored["step"])
                for key, moment in moments.items():
                    moment[...] = stored[key].numpy().reshape(moment.shape)

    def _share_memory(self, module: nn.Module) -> CompiledNetwork:
        compiled = compile_module(self._game, module)
        for name, view in compiled.named().items():
            module.get_parameter(name).data = torch.from_numpy(view)
        return compiled
