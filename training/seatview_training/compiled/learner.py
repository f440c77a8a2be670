"""A learner whose gradient and Adam step are compiled."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from seatview._compiler.thread_pool import CHUNK, ThreadPool
from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.layout import aligned_zeros
from seatview_baselines.networks.policy import TrainedPolicy, new_policy
from seatview_training.compiled.adam import adam_step, transpose
from seatview_training.compiled.gradient import CLIPPED, Loss, write_gradients
from seatview_training.config.settings import Settings
from seatview_training.experience import Experience
from seatview_training.learner import Diverged, Learner
from seatview_training.networks.policy import compile_module
from seatview_training.networks.tensors import Tensors, under
from seatview_training.processes import Processes

_PART, _MOST_PARTS = 128, 16  # decisions of a minibatch that one thread takes at a time, and how many such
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
        self._steps, self._scale = 0, 0.0
        self._named_moments = [
            {key: self.compiled.named(flat)[name] for key, flat in zip(_MOMENTS, self._moments, strict=True)}
            for name, _ in self.actor.named_parameters()
        ]

    def live_policy(self, greedy: bool) -> TrainedPolicy:
        return new_policy(self._game, self.compiled, greedy, "learner")

    def prepare(self, played: Experience, entropy_bonus: float, cloning: bool) -> Callable[[Tensor], Array]:
        """A function that finds the gradient of the loss over some rows, and returns its METRICS."""
        settings, network = self.settings, self.compiled.network
        entropy_bonus, magnet = (0.0, 0.0) if cloning else (entropy_bonus, settings.magnet)
        has_table = bool(magnet) and self._magnet is None
        table = np.empty((len(played.masks) * has_table, played.masks.shape[1]), np.float32)
        if has_table:
            table[played.usable.numpy()] = self.reference_rows(played, played.usable).numpy()
        columns = played.actions, played.log_probs, played.advantages, played.returns
        weights = settings.clip, entropy_bonus, magnet, settings.proximal, settings.value_weight
        loss = Loss._make([cloning, *map(float, weights), *(column.numpy() for column in columns), table])
        inputs = network, self._transposed, self._compiled_magnet.network, self.decisions, loss

        def backward(rows: Tensor) -> Array:
            transpose(network, self._transposed)
            self._pool.run(write_gradients, *inputs, indices := rows.numpy(), self._gradients, self._sums)
            self._scale = 1 / len(indices)
            return np.add.reduce(self._sums)[: CLIPPED + 1] * self._scale

        return backward

    def gradient(self) -> dict[str, Array]:
        """The latest that was found, by the names of the actor's parameters."""
        return self.compiled.named(self._gradients.sum(axis=0) * self._scale)

    def step(self, learning_rate: float, processes: Processes) -> None:
        gradients, scale, self._scale = self._gradients, self._scale, 0.0
        if processes.count > 1:
            gradients = processes.mean(torch.from_numpy(gradients.sum(axis=0, keepdims=True) * scale)).numpy()
            scale = 1.0
        self._steps += 1
        weights, limit = self.compiled.network.weights, float(self.settings.max_grad_norm)
        if not adam_step(weights, self._moments, gradients, scale, self._steps, float(learning_rate), limit):
            raise Diverged

    def forget_moments(self) -> None:
        self._moments[:], self._steps = 0, 0

    def _stored_moments(self) -> Tensors:
        step = {"step": np.array(self._steps, np.float32)}
        return {
            f"adam.{number}.{key}": torch.from_numpy(moment.copy())
            for number, moments in enumerate(self._named_moments if self._steps else ())
            for key, moment in (moments | step).items()
        }

    def _restore_moments(self, tensors: Tensors) -> None:
        self.forget_moments()
        for number, moments in enumerate(self._named_moments):
            if stored := under(f"adam.{number}.", tensors):
                self._steps = int(stored["step"])
                for key, moment in moments.items():
                    moment[...] = stored[key].numpy().reshape(moment.shape)

    def _share_memory(self, module: nn.Module) -> CompiledNetwork:
        compiled = compile_module(self._game, module)
        for name, view in compiled.named().items():
            module.get_parameter(name).data = torch.from_numpy(view)
        return compiled
