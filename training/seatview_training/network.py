"""The network. Its only input is one seat's observation."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from seatview.core.game import Game
from seatview_training.settings import Settings


class MLP(nn.Module):
    """Gives a logit for each action, and the value of the position to the seat."""

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.hidden = tuple(hidden)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([game.observation_size, *hidden]))
        self.logits = nn.Linear(hidden[-1], game.num_actions)
        self.value = nn.Linear(hidden[-1], 1)
        with torch.no_grad():
            self.logits.weight *= 0.01  # so that play starts out near uniform

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        features = observations
        for layer in self.layers:
            features = torch.relu(layer(features))
        return self.logits(features), self.value(features).squeeze(-1)


def mixed_precision(settings: Settings) -> torch.autocast:
    """Multiply matrices in bfloat16, if the settings allow it and the processor has instructions for it."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.autocast("cpu", torch.bfloat16, enabled=settings.bfloat16 and native)


def masked_log_chances(logits: Tensor, masks: Tensor) -> Tensor:
    """Log-probabilities that give illegal actions a chance of exactly 0, yet stay finite for the entropy."""
    return torch.log_softmax(logits.masked_fill(masks == 0, -1e9), dim=-1)
