"""A trained network as a policy."""

import numpy as np
import torch
from torch import nn

from seatview._support.forking import keep_torch_safe_in_forks
from seatview.core import Array
from seatview.core.options import Switch
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.policies import MixedPolicy
from seatview_training.networks.network import MoveNetwork, masked_log_probs

# Moves with the same features tie, but for rounding that depends on the size of the batch.
_ROUNDING = 1e-4

keep_torch_safe_in_forks()


class NetworkPolicy(MixedPolicy):
    """It samples its move, or with `greedy` plays the likeliest."""

    def __init__(self, game: Game, network: nn.Module, greedy: bool, name: str) -> None:
        super().__init__(game, name)
        self.network = network
        self.greedy = Switch(False, "").check("greedy", greedy)

    def _chances(self, observations: Array, masks: Array) -> Array:
        if not isinstance(self.network, MoveNetwork):  # which decodes them itself
            self.game.read_views(observations)  # to refuse what no game could have shown
        device = next(self.network.parameters()).device
        with torch.inference_mode():
            logits, _ = self.network(torch.from_numpy(observations).to(device))
            probs = masked_log_probs(logits.cpu().double(), torch.from_numpy(masks)).exp().numpy()
        if np.isnan(probs).any():
            raise InvalidInput(f"The network of {self.name} gives numbers that are not finite.")
        if self.greedy:
            likeliest = probs >= probs.max(axis=1, keepdims=True) * (1 - _ROUNDING)
            return (np.arange(masks.shape[1]) == likeliest.argmax(axis=1, keepdims=True)).astype(float)
        return probs
