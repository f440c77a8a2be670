"""Whether two policies are one, so that equal play on some deals proves equal strength on all."""

import hashlib
import inspect
import pickle
import sys
from types import SimpleNamespace
from typing import Any

from numba.extending import is_jitted

from seatview.engine.policy import POLICY_FAILURES, Policy
from seatview_baselines.policies import BasePolicy


def is_same_policy(one: Policy, other: Policy) -> bool:
    """Whether they have the same code and the same data. False if that cannot be told."""
    try:
        return one is other or (type(one) is type(other) and _digest(one) == _digest(other))
    except POLICY_FAILURES:  # it has no pickle
        return False


def _digest(policy: Policy) -> bytes:
    # A baseline can have two names, such as `hard` and `heuristic`, and a checkpoint two folders.
    content = vars(policy) | {"name": None} if isinstance(policy, BasePolicy) else policy
    digest = hashlib.sha256()
    _ComparablePickler(SimpleNamespace(write=digest.update)).dump(content)
    return digest.digest()


class _ComparablePickler(pickle.Pickler):
    """Equal policies give equal bytes. Code stands by its identity, so lambdas and local classes do too."""

    def persistent_id(self, part: Any) -> Any:
        if (torch := sys.modules.get("torch")) and isinstance(
            part, torch.Tensor
        ):  # its pickle holds an address
            return part.detach().cpu().double().numpy()
        is_code = inspect.isclass(part) or inspect.isfunction(part) or is_jitted(part)
        return id(part) if is_code else None
