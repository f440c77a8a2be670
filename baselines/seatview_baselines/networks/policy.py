"""A trained network as a policy. It plays in compiled code, or through torch if it is a torch module."""

from functools import cached_property
from typing import Any

import numpy as np

from seatview.core import Array, driver
from seatview.core.options import Switch
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines._upward import from_training
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.policies import MixedPolicy, RecurrentPolicy

# Moves with the same features tie, but torch's rounding depends on the size of the batch.
_ROUNDING = 1e-4


class _HasNetwork:
    game: Game
    name: str
    _compiled: CompiledNetwork | None = None

    def _hold(self, network: Any, greedy: bool) -> None:
        setattr(self, "_compiled" if isinstance(network, CompiledNetwork) else "network", network)
        self.greedy = Switch(False, "").check("greedy", greedy)

    @property
    def compiled(self) -> CompiledNetwork | None:
        """What plays, and what kernels can call. It is None if a torch module plays."""
        return None if "network" in vars(self) else self._compiled

    @cached_property
    def network(self) -> Any:
        """The torch module. Once it has been asked for, it is what plays, so changes to it take effect."""
        return from_training("module_of")(self._compiled)

    def _outputs(self, observations: Array, masks: Array, *memory: Array) -> list[Array]:
        """The probabilities, and the next memory if there is one."""
        if (compiled := self.compiled) is None:
            logits, *after = from_training("run_module")(self.game, self.network, observations, *memory)
        elif memory:
            logits, *after = compiled.recall(observations, masks, *memory)
        else:
            logits, after = compiled.logits(observations, masks), []
        if logits.shape != masks.shape:
            raise InvalidInput(
                f"The network of {self.name} gives logits of {logits.shape}, not {masks.shape}."
            )
        probs = np.zeros(masks.shape)
        if not masked_softmax(np.ascontiguousarray(logits), masks, self.greedy, probs):
            raise InvalidInput(f"The network of {self.name} gives numbers that are not finite.")
        return [probs, *after]


class NetworkPolicy(_HasNetwork, MixedPolicy):
    """A trained network as a policy, such as `train` and `load_policy` return.

    Args:
        game: The game that it plays.
        network: A torch module or a compiled network. It is not copied.
        greedy: Play the likeliest move. If false, sample one.
        name: Its name in reports.
    """

    def __init__(self, game: Game, network: Any, greedy: bool, name: str) -> None:
        super().__init__(game, name)
        self._hold(network, greedy)

    def softened(self) -> MixedPolicy:
        return (
            NetworkPolicy(self.game, self.compiled or self.network, False, self.name) if self.greedy else self
        )

    def _chances(self, observations: Array, masks: Array) -> Array:
        return self._outputs(observations, masks)[0]


class RecurrentNetworkPolicy(_HasNetwork, RecurrentPolicy):
    """The same with memory. As in training, a turn that leaves no choice leaves the memory as it is."""

    def __init__(self, game: Game, network: Any, greedy: bool, name: str) -> None:
        super().__init__(game, name, network.memory_size)
        self._hold(network, greedy)

    def step(self, observations: Array, masks: Array, memory: Array) -> tuple[Array, Array]:
        probs, after = self._outputs(observations, masks, memory.copy())  # a module may write into its input
        return probs, np.where(np.count_nonzero(masks, axis=1, keepdims=True) > 1, after, memory)


TrainedPolicy = NetworkPolicy | RecurrentNetworkPolicy


def new_policy(game: Game, network: Any, greedy: bool, name: str) -> TrainedPolicy:
    """For a CompiledNetwork or a torch module, which it does not copy."""
    kind = RecurrentNetworkPolicy if getattr(network, "memory_size", 0) else NetworkPolicy
    return kind(game, network, greedy, name)


@driver
def masked_softmax(logits: Array, masks: Array, greedy: bool, probs: Array) -> bool:
    """Write into zeros. False if the logits of some row give no probabilities."""
    for row in range(len(masks)):
        highest, mass = -np.inf, 0.0
        for action in range(masks.shape[1]):
            if masks[row, action]:
                highest = max(highest, logits[row, action])
        for action in range(masks.shape[1]):
            if masks[row, action]:
                probs[row, action] = np.exp(logits[row, action] - highest)
                mass += probs[row, action]
        if np.isnan(mass):
            return False
        is_open = True
        for action in range(masks.shape[1]):
            if greedy:
                is_likeliest = probs[row, action] >= 1 - _ROUNDING
                probs[row, action], is_open = is_open and is_likeliest, is_open and not is_likeliest
            else:
                probs[row, action] /= mass
    return True
