"""The mean of a network's weights over the updates at the end of a run."""

import torch
from torch import nn

from seatview_training.networks.network import frozen
from seatview_training.networks.tensors import Tensors, copied, under

PREFIX = "average."


class Average:
    """Self-play circles an equilibrium, and the middle of the circle is nearer to it than any point on it."""

    def __init__(self, actor: nn.Module) -> None:
        self._actor, self._mean, self._count = actor, frozen(actor), 0

    @property
    def network(self) -> nn.Module:
        """The mean, or the actor while there is none."""
        return self._mean if self._count else self._actor

    def follow(self, is_due: bool) -> None:
        """Take in the actor as it is now. If that is not due, as after the budget has grown, start again."""
        self._count = (self._count + 1) * is_due
        if is_due:
            for mean, latest in zip(self._mean.parameters(), self._actor.parameters(), strict=True):
                mean.lerp_(latest.detach(), 1 / self._count)
            for kept, latest in zip(self._mean.buffers(), self._actor.buffers(), strict=True):
                kept.copy_(latest)

    def stored(self) -> Tensors:
        mean = copied(self._mean.state_dict(), "actor.") if self._count else {}
        return mean | {"count": torch.tensor(self._count)}

    def restore(self, tensors: Tensors) -> None:
        self._count = int(tensors["count"])
        if self._count:
            self._mean.load_state_dict(under("actor.", tensors))


def agent_weights(stored: Tensors) -> Tensors:
    """Those to play with, from what a learner has stored."""
    return under(f"{PREFIX}actor.", stored) or under("actor.", stored)
