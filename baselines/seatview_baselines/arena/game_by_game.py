"""Contests with a language model or a program. Each game goes at its own pace, on a thread in this process.

A game's random streams follow from its deal and its seating alone, and results are taken in that order. So
nothing depends on how many games are played at once, or on which ends first.
"""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent import futures
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Self

from seatview._support.interrupts import DaemonThreads, run_until, stop_if_asked
from seatview_baselines.arena.games import Contest, DealFault, Games, play_seating
from seatview_baselines.arena.journal import Journal
from seatview_baselines.outside.agent import POLL

_AHEAD = 20_000  # games that may end before an earlier one does


class _Session:
    """One contest in progress."""

    def __init__(self, contest: Contest, journal: Journal | None, requests: threading.Semaphore) -> None:
        self.contest, self.journal = contest, journal
        self.hosts = {agent: agent.host(requests) for agent in contest.agents()}
        self.stop = threading.Event()
        self.faults: list[tuple[int, int]] = []

    def play(self, deal: int, seating: int) -> Games | DealFault | None:
        """None for a game that comes after a fault."""
        span = range(deal, deal + 1)
        if self.stop.is_set() or any(fault < (deal, seating) for fault in self.faults):
            return None
        if self.journal and (saved := self.journal.take(span, seating)):
            return saved
        try:
            games = play_seating(self.contest, seating, span, self.hosts)
        except DealFault as fault:
            self.faults.append((deal, seating))
            return fault
        if self.journal:
            self.journal.add(games)
        return replace(games, transcript=())

    def close(self) -> None:
        self.stop.set()
        if self.journal:
            self.journal.close()  # first, or a game whose program is ended here would be saved as a forfeit
        for host in self.hosts.values():
            host.close()


class GameByGame:
    """Leaving its `with` block drops the unfinished games, and ends every program.

    Args:
        contests: They share the threads, and each may have a journal.
        deals: For each contest.
        concurrency: The most requests to language models at once.
        workers: With `concurrency`, the larger of the two is the number of games at once.
    """

    def __init__(
        self, contests: Sequence[tuple[Contest, Journal | None]], deals: int, concurrency: int, workers: int
    ) -> None:
        requests = threading.Semaphore(concurrency)
        self._sessions = [_Session(contest, journal, requests) for contest, journal in contests]
        self._deals, self._at_once = deals, max(concurrency, workers)
        self._pending: deque[tuple[int, futures.Future[Games | DealFault | None]]] = deque()
        self._failures: list[BaseException] = []

    def __enter__(self) -> Self:
        games = self._deals * sum(len(each.contest.lineup.seatings) for each in self._sessions)
        self._threads = DaemonThreads(min(self._at_once, games))
        return self

    def __exit__(self, *error: object) -> None:
        self._stop_all()
        for _, future in self._pending:
            future.cancel()
        for session in self._sessions:
            session.close()
        self._threads.shutdown()

    def results(self) -> Iterator[tuple[int, list[Games] | DealFault]]:
        """In order: a contest's index, with a deal under every seating or with the fault that ends it."""
        deal: list[Games] = []
        for index, result in self._games():
            if isinstance(result, DealFault):
                deal = []
                yield index, result
                continue
            deal.append(result)
            if len(deal) == len(self._sessions[index].contest.lineup.seatings):
                yield index, deal
                deal = []

    def _games(self) -> Iterator[tuple[int, Games | DealFault]]:
        jobs = self._submitted()
        self._pending.extend(islice(jobs, _AHEAD))
        while self._pending:
            index, future = self._pending.popleft()
            self._pending.extend(islice(jobs, 1))
            session = self._sessions[index]
            if session.stop.is_set() and not self._failures:
                future.cancel()
                continue
            while not (self._failures or futures.wait([future], POLL).done):
                stop_if_asked()
            if self._failures:
                raise self._failures[0]
            result = future.result()
            assert result  # only a game after a fault is left out, and that fault has closed the session
            if isinstance(result, DealFault) or not self._pending or self._pending[0][0] != index:
                session.close()
            yield index, result

    def _submitted(self) -> Iterator[tuple[int, futures.Future[Games | DealFault | None]]]:
        for index, session in enumerate(self._sessions):
            seatings = range(len(session.contest.lineup.seatings))
            for deal in range(self._deals):
                if session.stop.is_set():
                    break
                for seating in seatings:
                    yield index, self._threads.submit(self._play, session, deal, seating)

    def _play(self, session: _Session, deal: int, seating: int) -> Games | DealFault | None:
        try:
            return run_until(session.stop, partial(session.play, deal, seating))
        except BaseException as error:  # such as a full disk, or a KeyboardInterrupt from a model
            if not session.stop.is_set():
                self._failures.append(error)
                self._stop_all()
            return None

    def _stop_all(self) -> None:
        for session in self._sessions:
            session.stop.set()
