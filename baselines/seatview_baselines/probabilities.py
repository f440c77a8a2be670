"""What any policy's `probabilities` says about a batch, checked."""

import time
from typing import Any

import numpy as np

from seatview._support.naming import describe_failure
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import POLICY_FAILURES, Policy, is_recurrent, policy_name
from seatview.engine.tables import Observation
from seatview.errors import PolicyError
from seatview_baselines.policies import MixedPolicy

_TOLERANCE = 1e-4  # room for a float32 softmax


def has_probabilities(policy: Policy) -> bool:
    return callable(getattr(policy, "probabilities", None))


def stated_probabilities(game: Game, policy: Policy, obs: Observation) -> Array:
    """The probabilities by row and action. They are 0 where it is illegal, and a row adds up to about 1."""
    return _checked(game, policy, _ask(policy, obs), obs["action_mask"])


class Asker:
    """Asks a policy about batch after batch, and keeps count of the policy's own time."""

    def __init__(self, game: Game, policy: Policy) -> None:
        self.game, self.policy, self.seconds = game, policy, 0.0

    def __call__(self, obs: Observation) -> Array:
        """The same as `stated_probabilities`, with rows that add up to 1 as nearly as float64 allows."""
        began = time.perf_counter()
        answer = _ask(self.policy, obs)
        self.seconds += time.perf_counter() - began
        chances = _checked(self.game, self.policy, answer, obs["action_mask"]).astype(np.float64, copy=False)
        return chances / chances.sum(axis=1, keepdims=True)


def _ask(policy: Any, obs: Observation) -> Array:
    """Only our own policies are known to take a batch. Another's could give wrong numbers for one."""
    if is_recurrent(policy):
        raise _fault(policy, "depend on its memory, so an observation alone does not give them")
    count, actions = obs["action_mask"].shape
    try:
        if isinstance(policy, MixedPolicy):
            return policy.probabilities(obs)
        singles = ({key: rows[row].copy() for key, rows in obs.items()} for row in range(count))
        answers = [np.array(policy.probabilities(one), float) for one in singles]
    except POLICY_FAILURES as error:
        raise _fault(policy, f"failed with {describe_failure(error)}") from error
    for shape in {answer.shape for answer in answers} - {(actions,)}:
        raise _fault(policy, f"have shape {shape}, not ({actions},): one for each action")
    return np.stack(answers)


def _checked(game: Game, policy: Policy, chances: Array, masks: Array) -> Array:
    if not (chances >= 0).all():
        raise _fault(policy, f"include {chances[~(chances >= 0)][0]:g}")
    illegal = np.where(masks, 0.0, chances)
    if illegal.max() > _TOLERANCE:
        action = game.action_names[illegal.max(axis=0).argmax()]
        raise _fault(policy, f'give {illegal.max():g} to "{action}" where it is illegal')
    totals = (chances - illegal).sum(axis=1)
    if (gaps := abs(totals - 1)).max() > _TOLERANCE:
        raise _fault(policy, f"add up to {totals[gaps.argmax()]:g}, not 1")
    return chances - illegal


def _fault(policy: Policy, complaint: str) -> PolicyError:
    return PolicyError(f"The probabilities of the policy {policy_name(policy)} {complaint}.")
