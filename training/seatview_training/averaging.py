"""The mean of a network's weights over the updates at the end of a run."""

import torch
from torch import nn

from seatview_training.networks.network import frozen
from seatview_training.networks.tensors import Tensors, copied, under

PREFIX = "average."


class Average:
    """Self-play circles an equilibrium, and the middle of the circle is nearer to it than any point on it."""

    def __init__(self, actor: nn.Module) -> None:
        self._actor, self._mean, self._total = actor, frozen(actor), 0.0

    @property
    def network(self) -> nn.Module:
        """The mean, or the actor while there is none."""
        return self._mean if self._total else self._actor

    def follow(self, weight: float) -> None:
        """Take in the actor as it is now. A weight of 0, as after the budget has grown, starts again."""
        self._total = self._total + weight if weight else 0.0
        if weight:
            for mean, latest in zip(self._mean.parameters(), self._actor.parameters(), strict=True):
                mean.lerp_(latest.detach(), weight / self._total)
            for kept, buffer in zip(self._mean.buffers(), self._actor.buffers(), strict=True):
                kept.copy_(buffer)

    def stored(self) -> Tensors:
        mean = copied(self._mean.state_dict(), "actor.") if self._total else {}
        return mean | {"total": torch.tensor(self._total, dtype=torch.float64)}

    def restore(self, tensors: Tensors) -> None:
        self._total = float(tensors["total"])
        if self._total:
            self._mean.load_state_dict(under("actor.", tensors))


def agent_weights(stored: Tensors) -> Tensors:
    """Those to play with, from what a learner has stored."""
    return under(f"{PREFIX}actor.", stored) or under("actor.", stored)
