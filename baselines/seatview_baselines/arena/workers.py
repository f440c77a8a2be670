"""Where the arena's work runs: in this thread, on threads of its own, or on any `Executor`."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

from seatview._support.interrupts import DaemonThreads, run_until
from seatview._support.naming import shown
from seatview.api.batch import MAX_THREADS
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines.arena import pickling

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_PENDING = 512  # tasks; an executor does not tell its size, and this keeps a large cluster busy
_PENDING_BYTES = 2**30  # each task carries its policies, so large ones get a shorter queue


class WorkerError(SeatviewError, RuntimeError):
    """An executor lost work, or a cluster cannot be reached."""


class Workers:
    """Runs tasks. Leaving its `with` block drops what is unfinished, and leaves a given executor open."""

    def __init__(self, workers: int = 1, executor: Executor | None = None) -> None:
        self._count = check_whole("workers", workers, 1, MAX_THREADS)
        self._executor = check_executor(executor, self._count)
        self._remote = executor is not None and not isinstance(executor, ThreadPoolExecutor)
        self._most_pending = 2 * self._count if executor is None else _MOST_PENDING
        self._pending: dict[Future[Any], Any] = {}
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        if self._count > 1:
            self._executor = DaemonThreads(self._count)
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        for future in reversed(self._pending):
            future.cancel()
        if isinstance(self._executor, DaemonThreads):
            self._executor.shutdown()

    @property
    def threads(self) -> int:
        """Its own, which an executor's are not."""
        return self._count

    def carry(self, policy: Policy, given: Any, game: Game) -> Policy:
        """The policy, or for other processes a stand-in that unpickles as it. `given` is how it was named."""
        return pickling.wrap(policy, given, game) if self._remote else policy

    def run(
        self, tasks: Iterable[tuple[Key, Callable[[], Value]]], in_order: bool = True
    ) -> Iterator[tuple[Key, Value]]:
        """Each task's key and result. Tasks are drawn only a little ahead of the results."""
        for key, task in tasks:
            if self._executor is None:
                yield key, task()
                continue
            self._pending[self._submit(self._executor, task)] = key
            while len(self._pending) >= self._most_pending:
                yield self._collect(in_order)
        while self._pending:
            yield self._collect(in_order)

    def _submit(self, executor: Executor, task: Callable[[], Any]) -> Future[Any]:
        call: tuple[Any, ...] = run_until, self._stop, task
        if self._remote:
            packed = pickling.pack(task)
            self._most_pending = min(self._most_pending, max(_PENDING_BYTES // len(packed), 8))
            call = pickling.run_packed, packed, pickling.VERSION
        try:
            return executor.submit(*call)
        except Exception as error:
            raise WorkerError(f"The executor takes no work: {type(error).__name__}: {error}") from error

    def _collect(self, in_order: bool) -> tuple[Any, Any]:
        awaited = [next(iter(self._pending))] if in_order else list(self._pending)
        # In short waits, since Ctrl-C does not break a long one on Windows.
        while not (future := next((each for each in awaited if each.done()), None)):
            wait(awaited, 0.2, FIRST_COMPLETED)
        key = self._pending.pop(future)
        if not self._remote and not future.cancelled():
            return key, future.result()
        try:
            result = future.result()
        except CancelledError as error:
            raise WorkerError(
                "The work was cancelled: the executor is shut down, or its scheduler is lost."
            ) from error
        except Exception as error:
            raise WorkerError(
                f"The workers lost a chunk of deals: {type(error).__name__}: {error}"
            ) from error
        if isinstance(result, BaseException):
            raise result
        return key, result


def check_executor(given: Any, workers: int) -> Executor | None:
    """The argument `executor`, which rules out more `workers` than one."""
    if given is None:
        return None
    executor = given.get_executor(pure=False) if hasattr(given, "get_executor") else given  # Dask's Client
    if not isinstance(executor, Executor):
        raise InvalidInput(f"executor must be a concurrent.futures.Executor, not {shown(given)}.")
    if workers > 1:
        raise InvalidInput("Give workers or an executor, not both: an executor has its own workers.")
    return executor
