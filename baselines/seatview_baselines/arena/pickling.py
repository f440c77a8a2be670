"""Tasks and policies on their way to another process.

They are pickled here and unpickled inside the task, so that one which a worker cannot load gives a clear
error and breaks no pool. These pickles pass between the user's own processes, and are never stored.
"""

import copy
import importlib
import os
import pickle
import traceback
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, cast

import seatview
from seatview._support.forking import keep_torch_safe_in_forks
from seatview._support.naming import describe_failure
from seatview.engine.game import Game
from seatview.engine.policy import POLICY_FAILURES, Policy, policy_name
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines.loading import load

VERSION = seatview.__version__

keep_torch_safe_in_forks()  # a process pool may fork, and the policy may be a network of the user's own


@dataclass(frozen=True)
class _Call:
    """Unpickles as the result of a call."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def wrap(policy: Policy, given: Any, game: Game) -> Policy:
    """Pickle a policy once for all its tasks. If it has no pickle, workers load it by the given name."""
    name = policy_name(policy)
    try:
        content = _dumps(policy)
    except POLICY_FAILURES as error:
        if not isinstance(given, str | os.PathLike):
            raise InvalidInput(
                f"The policy {name} cannot be sent to another process ({describe_failure(error)}). "
                "Name it as module:attribute, or use threads."
            ) from error
        content = pack(_Call(load, (given, game)))
    return cast(Policy, _Call(_open, (name, content, uuid.uuid4().hex)))


def pack(task: Any) -> bytes:
    try:
        return _dumps(task)
    except POLICY_FAILURES as error:
        raise InvalidInput(
            f"This game cannot be sent to another process ({describe_failure(error)}). Use threads."
        ) from error


def run_packed(packed: bytes, version: str) -> Any:
    """On a worker: the task's result or, for a user's mistake, the error."""
    if version != VERSION:
        return InvalidInput(f"A worker has seatview {VERSION}, not {version}, so its results could differ.")
    try:
        return pickle.loads(packed)()
    except SeatviewError as error:
        bare = copy.copy(error)  # without its cause, which may have no pickle
        bare.add_note("On the worker:\n" + "".join(traceback.format_exception(error)))
        return bare


def _dumps(thing: Any) -> bytes:
    """With cloudpickle, which comes with Dask, also lambdas and the classes of a notebook."""
    return (importlib.import_module("cloudpickle") if find_spec("cloudpickle") else pickle).dumps(thing)


@lru_cache(maxsize=16)
def _open(name: str, content: bytes, run: str) -> Policy:
    """A worker keeps a policy from chunk to chunk, but never from one run to the next."""
    try:
        return pickle.loads(content)
    except POLICY_FAILURES as error:
        raise InvalidInput(
            f"A worker cannot load the policy {name} ({describe_failure(error)}). "
            "Install its code on every worker, or put its folder on their PYTHONPATH."
        ) from error
