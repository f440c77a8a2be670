"""A call of a model, plain or async, that can be given up.

Async models all run on one event loop, on a thread of its own. So they work where the caller's thread runs a
loop already, as a notebook's does, and a client's connections stay good from one evaluation to the next.
"""

import asyncio
import contextvars
import inspect
import os
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent import futures
from functools import cache
from typing import Any

from seatview._support.interrupts import stop_if_asked
from seatview_baselines.outside.agent import POLL

_starting = threading.Lock()

_Outcome = tuple[Any, BaseException | None]


class Overdue(BaseException):
    """No Exception, so that it is not taken for a model's own TimeoutError."""


def call_model(model: Callable[[str], Any], prompt: str, deadline: float) -> Any:
    """Its reply. At the deadline, by `time.monotonic`, an async call is cancelled and a plain one dropped."""
    if inspect.iscoroutinefunction(model):
        reply = model(prompt)
    else:
        reply = _awaited(_on_a_thread(model, prompt), deadline)
    if inspect.isawaitable(reply):
        with _starting:
            loop = _event_loop(os.getpid())
        reply = _awaited(asyncio.run_coroutine_threadsafe(_caught(reply), loop), deadline)
    return reply


def _on_a_thread(model: Callable[[str], Any], prompt: str) -> futures.Future[_Outcome]:
    future: futures.Future[_Outcome] = futures.Future()
    future.set_running_or_notify_cancel()

    def call() -> None:
        try:
            future.set_result((model(prompt), None))
        except BaseException as error:
            future.set_result((None, error))

    threading.Thread(target=contextvars.copy_context().run, args=(call,), daemon=True).start()
    return future


async def _caught(reply: Awaitable[Any]) -> _Outcome:
    """A `sys.exit()` or a KeyboardInterrupt that left a task would stop the loop for good."""
    try:
        return await reply, None
    except asyncio.CancelledError:
        return None, RuntimeError("the request was cancelled")
    except BaseException as error:
        return None, error


def _awaited(future: futures.Future[_Outcome], deadline: float) -> Any:
    try:
        while not futures.wait([future], min(POLL, max(deadline - time.monotonic(), 0))).done:
            stop_if_asked()
            if time.monotonic() >= deadline:
                raise Overdue
    finally:
        future.cancel()
    reply, error = future.result()
    if error:
        raise error
    return reply


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """By process, since a fork leaves the thread behind."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
