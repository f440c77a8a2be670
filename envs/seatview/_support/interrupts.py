"""Ctrl-C reaches only the main thread. Long work on another thread asks here whether to go on."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

Value = TypeVar("Value")

_GRACE = 0.5  # seconds for threads to notice that they are to stop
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


@contextmanager
def termination_interrupts() -> Iterator[None]:
    """Job schedulers and `torchrun` stop a process with SIGTERM, which is to save as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def interruptibly(task: Callable[[], Value]) -> Value:
    """Run long compiled calls so that Ctrl-C gets through. The one in progress then runs out unheeded."""
    if threading.current_thread() is not threading.main_thread():
        return task()
    with beside(1) as start:
        return start(task)()


@contextmanager
def beside(count: int) -> Iterator[Callable[[Callable[[], Any]], Callable[[], Any]]]:
    """Threads. It gives `start(task)`, which gives a function that awaits the result. Leaving stops them."""
    threads, stop = DaemonThreads(count), threading.Event()
    try:
        yield lambda task: partial(_result, threads.submit(run_until, stop, task))
    finally:
        stop.set()
        threads.shutdown()


def _result(future: Future[Value]) -> Value:
    # In short waits, since Ctrl-C does not break a long one on Windows.
    while not futures.wait([future], 0.2).done:
        pass
    return future.result()


class DaemonThreads(Executor):
    """Daemon threads. Python waits at exit for a ThreadPoolExecutor's, even in a long call of a policy."""

    def __init__(self, count: int) -> None:
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def submit(self, task: Callable[..., Value], /, *arguments: Any, **keywords: Any) -> Future[Value]:
        future: Future[Value] = Future()
        self._queue.put((future, lambda: task(*arguments, **keywords)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in self._threads:
            self._queue.put(None)
        deadline = time.monotonic() + _GRACE
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _serve(self) -> None:
        for future, task in iter(self._queue.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except BaseException as error:
                    future.set_exception(error)
