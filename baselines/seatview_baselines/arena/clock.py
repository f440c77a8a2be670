"""Calls of a policy in this process, each within a time limit."""

import contextvars
import ctypes
import math
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from numba.core import event

from seatview._support.interrupts import stop_if_asked
from seatview.engine.policy import TURN_IS_LENT
from seatview_baselines.outside.agent import POLL

_running: contextvars.ContextVar["_Run | None"] = contextvars.ContextVar("running", default=None)


class Late(BaseException):
    """No Exception, so that a policy's own handlers let it through."""


def call_in_time(calls: Iterable[Callable[[], Any]], limit: float) -> tuple[list[Any], BaseException | None]:
    """The results of these calls, up to the first that raises or is `Late`, and then what it raised.

    They run on a thread of their own. A late one is interrupted when it next runs Python code, and nothing
    waits for that. The clock stands still while Numba compiles.
    """
    _listen_to_the_compiler()
    run = _Run(calls, limit)
    try:
        while not run.finished.wait(min(POLL, max(run.deadline - time.monotonic(), 0))):
            stop_if_asked()
            if run.abandon(only_if_late=True):
                return run.results, Late()
    except BaseException:
        run.abandon(only_if_late=False)
        raise
    return run.results, run.error


class _Run:
    def __init__(self, calls: Iterable[Callable[[], Any]], limit: float) -> None:
        self.results: list[Any] = []
        self.error: BaseException | None = None
        self.finished, self.deadline = threading.Event(), time.monotonic() + limit
        self._calls, self._limit, self._lock = calls, limit, threading.Lock()
        self._in_call = self._abandoned = False
        self._time_left: list[float] = []  # at each pause, and they nest
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=(self._work,), daemon=True
        )
        self._thread.start()

    def _work(self) -> None:
        _running.set(self)
        TURN_IS_LENT.set(True)
        with suppress(Late):  # the interruption may arrive a moment after the call has ended
            try:
                for call in self._calls:
                    self._time(call)
            except BaseException as error:
                with self._lock:
                    self._in_call, self.error = False, error
            self.finished.set()

    def _time(self, call: Callable[[], Any]) -> None:
        with self._lock:
            if self._abandoned:
                raise Late
            self._in_call, self.deadline = True, time.monotonic() + self._limit
        result = call()
        with self._lock:
            self._in_call = False
            if self._abandoned or time.monotonic() > self.deadline:
                raise Late
            self.results.append(result)

    def abandon(self, only_if_late: bool) -> bool:
        """Whether it has done so."""
        with self._lock:
            if only_if_late and not (self._in_call and time.monotonic() > self.deadline):
                return False
            if self._in_call:
                thread = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Late))
            self._abandoned = True
            return True

    def pause(self) -> None:
        self._time_left.append(self.deadline - time.monotonic())
        self.deadline = math.inf

    def resume(self) -> None:
        self.deadline = time.monotonic() + self._time_left.pop()


class _Compiling(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        if run := _running.get():
            run.pause()

    def on_end(self, _: Any) -> None:
        if run := _running.get():
            run.resume()


@cache
def _listen_to_the_compiler() -> None:
    event.register("numba:compiler_lock", _Compiling())
