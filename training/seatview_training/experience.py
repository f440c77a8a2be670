"""What a rollout hands to the update."""

from typing import NamedTuple

from torch import Tensor


class Experience(NamedTuple):
    """One row for each move. Only the rows in `usable` are decisions to learn from."""

    observations: Tensor
    masks: Tensor
    states: Tensor
    """For the critic. Without one, the rows are empty."""
    actions: Tensor
    log_chances: Tensor
    """`log_probs`, by its released name, which callers may pass."""
    advantages: Tensor
    returns: Tensor
    usable: Tensor

    @property
    def log_probs(self) -> Tensor:
        return self.log_chances

    def mean_return(self) -> float:
        """What a decision is estimated to go on to earn."""
        return self.returns[self.usable].sum().item() / max(len(self.usable), 1)
