"""Threads that share the rows of a driver's work.

A step of a batch can take less time than a sleeping thread takes to wake. So the members of a pool meet in
compiled code, without the GIL, and a helper watches briefly for the next job before it sleeps. Each member
begins with its own share of the rows, which its core's cache still holds, and then takes what the others
have not reached: the leader, who is the calling thread, never waits for a helper to turn up.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any

import numpy as np

from seatview._compiler.atomics import fetch, fetch_and_add
from seatview._compiler.jit import driver, kernel
from seatview._compiler.record import Array, Large, Record

CHUNK = 128  # rows that are taken at once
LEADER = 0
_SPINS = 2**18  # looks at a counter before a member gives up: about a tenth of a millisecond
_NAP = 5e-5  # seconds

# Each job has a board of counters: a line of these, then one for each share that counts its rows taken.
_LINE = 16  # far enough apart that two cores do not fight over one line of the cache
_OPEN, _FINISHED, _SUPERSEDED = range(3)

Job = tuple[Array, Array, int]
"""Its board, the board of the job before, and which member this is."""


class Shift(Record):
    """One member's progress through a job, and the rows that it is to do next."""

    first: Large
    stop: Large
    shares_emptied: Large
    rows_done: Large


@kernel
def _watch(board: Array, counter: int, goal: int) -> bool:
    for _ in range(_SPINS):
        if fetch(board, counter) >= goal:
            return True
    return False


@kernel
def take_rows(job: Job, rows: int, shift: Shift) -> bool:
    """Put more rows into a shift that began blank. False once there are none left."""
    board, previous, member = job
    members = len(board) // _LINE - 1
    if shift.stop == 0:
        if member == LEADER:
            fetch_and_add(board, _OPEN, 1)
            fetch_and_add(previous, _SUPERSEDED, 1)
        elif not _watch(board, _OPEN, 1):
            return False

    chunk = CHUNK if members > 1 else rows
    shift.rows_done += shift.stop - shift.first
    while shift.shares_emptied < members:
        share = (member + shift.shares_emptied) % members
        shift.first = rows * share // members + fetch_and_add(board, _LINE * (share + 1), chunk)
        shift.stop = min(shift.first + chunk, rows * (share + 1) // members)
        if shift.first < shift.stop:
            return True
        shift.shares_emptied += 1

    fetch_and_add(board, _FINISHED, shift.rows_done)
    if member == LEADER:
        _watch(board, _FINISHED, rows)
    else:
        _watch(board, _SUPERSEDED, 1)
    return False


@driver
def _rows_finished(board: Array) -> int:
    return fetch(board, _FINISHED)


def usable_cores() -> int:
    """The cores that this process may run on. `taskset` and cluster schedulers grant fewer than there are."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ThreadPool:
    """It has no more members than there are usable cores, or chunks of rows."""

    def __init__(self, rows: int, threads: int) -> None:
        self._rows = rows
        self.members = min(threads, usable_cores(), -(-rows // CHUNK))
        self._board = np.zeros(_LINE * (self.members + 1), np.int64)

    def run(self, work: Callable[..., None], *arguments: Any) -> None:
        """Call a driver, (job, *arguments), that gets its rows from `take_rows`. Return when all are done."""
        if self.members == 1:  # nobody can come late, so one board serves every job
            self._board.fill(0)
            work((self._board, self._board, LEADER), *arguments)
            return
        # With a new board, a helper that comes late to an old job finds nothing left to take.
        previous, board = self._board, np.zeros(_LINE * (self.members + 1), np.int64)
        self._board = board
        errors: list[Exception] = []
        for member in range(1, self.members):
            _helper(os.getpid(), member).put((work, (board, previous, member), arguments, errors))
        try:
            work((board, previous, LEADER), *arguments)
            self._await_helpers(board, errors)
        except KeyboardInterrupt:
            if board[_OPEN]:  # the caller's next call must not meet a helper that still writes
                self._await_helpers(board, errors)
            raise

    def _await_helpers(self, board: Array, errors: list[Exception]) -> None:
        while _rows_finished(board) < self._rows:
            if errors:
                raise errors[0]
            time.sleep(_NAP)


@cache
def _helper(process: int, member: int) -> SimpleQueue[Any]:
    """A thread's queue of jobs. Each process has its own, since a forked child inherits no threads."""
    jobs: SimpleQueue[Any] = SimpleQueue()

    def serve_one(work: Callable[..., None], job: Job, arguments: Any, errors: list[Exception]) -> None:
        try:
            work(job, *arguments)
        except Exception as error:
            errors.append(error)

    def serve() -> None:
        while True:
            serve_one(*jobs.get())

    threading.Thread(target=serve, name=f"seatview-{member}", daemon=True).start()
    return jobs
