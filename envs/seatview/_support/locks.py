"""The lock that lets threads share a game in progress.

Drivers release the GIL and trust their arguments. Without a lock, one thread could judge an action, and
play it in a position that another has changed meanwhile, or read a state that is half written.
"""

import _thread
import os
import threading
import time
import weakref
from typing import Any, NoReturn

from seatview.errors import OutOfOrder

_PATIENCE = 2.0  # seconds that a fork waits for the calls in progress on other threads

# Oldest first. An object makes its lock before those of its parts, so this is also the order of nesting.
_alive: "dict[weakref.ref[Lock], None]" = {}
_forking = threading.local()


class Lock(_thread.RLock):  # type: ignore[misc]
    """A reentrant lock that survives a fork. A copy or a pickle of it is a new lock."""

    __slots__ = ()

    def __init__(self) -> None:
        _alive[weakref.ref(self, _alive.pop)] = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


class _Abandoned(Lock):  # type: ignore[misc]
    """Its holder is a thread that the fork left behind, so what it guards may be half written."""

    __slots__ = ()

    def __enter__(self, *_: Any) -> NoReturn:
        raise OutOfOrder(
            "Another thread was in the middle of a call to this object when the process forked. "
            "Make a new one in the child."
        )


def _locks() -> list[Lock]:
    return [lock for reference in _alive.copy() if (lock := reference()) is not None]


def _before_fork() -> None:
    _forking.held = held = []
    deadline = time.monotonic() + _PATIENCE
    for lock in _locks():
        if type(lock) is Lock and lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
            held.append(lock)


def _after_fork() -> None:
    while _forking.held:
        _forking.held.pop().release()


def _after_fork_in_child() -> None:
    _after_fork()
    for lock in _locks():
        if lock.acquire(blocking=False):
            lock.release()
        else:
            lock.__class__ = _Abandoned


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)
