"""Ctrl-C reaches only the main thread. Long work on another thread asks here whether to go on."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

Value = TypeVar("Value")

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class _Stopped(BaseException):
    """No Exception, so that it is not taken for a policy's fault."""


def run_until(stop: threading.Event, task: Callable[[], Value]) -> Value:
    token = _stop.set(stop)
    try:
        return task()
    finally:
        _stop.reset(token)


def stop_if_asked() -> None:
    """End this thread's task if nobody waits for it any more."""
    if (stop := _stop.get()) and stop.is_set():
        raise _Stopped
