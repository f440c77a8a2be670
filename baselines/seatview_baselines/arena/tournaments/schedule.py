"""The playing of a tournament's pairings: most in chunks, and those with an agent game by game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from seatview._support.console import Progress
from seatview.engine.policy import Policy
from seatview_baselines.arena.duplicate import chunks_of
from seatview_baselines.arena.game_by_game import GameByGame
from seatview_baselines.arena.games import Contest, DealFault
from seatview_baselines.arena.seatings import OPPONENT, PARTNER, POLICY
from seatview_baselines.arena.tournaments.entrants import Entrant
from seatview_baselines.arena.tournaments.folder import Folder, save_chunk, saved_chunk
from seatview_baselines.arena.tournaments.pairings import Fault, Pairing, Played, play_span
from seatview_baselines.arena.workers import Workers

_Task = tuple[tuple[Pairing, range, Path | None], Callable[[], Played | Fault]]


class Schedule:
    """Fills in the pairings, from the folder's saved work where it has any.

    Args:
        shared: The contest of every pairing, but for its policies.
        pairings: The pairings.
        entrants: Those that they refer to.
        partner: It sits beside both policies of each.
        folder: It keeps the work.
        report: Told of the progress.
    """

    def __init__(
        self,
        shared: Contest,
        pairings: Sequence[Pairing],
        entrants: Sequence[Entrant],
        partner: Entrant | None,
        folder: Folder | None,
        report: Progress,
    ) -> None:
        self._shared, self._pairings, self._entrants, self._partner = shared, pairings, entrants, partner
        self._folder, self._report = folder, report
        self._deals, self._done, self._resumed = len(pairings[0].wins), 0, 0

    def play(self, crew: Workers, concurrency: int) -> None:
        contests = {each: self._contest(each, lambda entrant: entrant.policy) for each in self._pairings}
        with_agents = {pairing: contest for pairing, contest in contests.items() if contest.agents()}
        self._play_chunks([each for each in contests if each not in with_agents], crew)
        self._play_singly(with_agents, concurrency, crew.threads)
        self._advance(0)

    def _contest(self, pairing: Pairing, policy_of: Callable[[Entrant], Policy]) -> Contest:
        one, other = self._pair(pairing)
        seated = {POLICY: one, OPPONENT: other} | ({PARTNER: self._partner} if self._partner else {})
        return replace(self._shared, policies={role: policy_of(each) for role, each in seated.items()})

    def _pair(self, pairing: Pairing) -> tuple[Entrant, Entrant]:
        return self._entrants[pairing.one], self._entrants[pairing.other]

    def _play_chunks(self, pairings: Sequence[Pairing], crew: Workers) -> None:
        carried: dict[str, Policy] = {}

        def carry(entrant: Entrant) -> Policy:
            if entrant.name not in carried:
                carried[entrant.name] = crew.carry(entrant.policy, entrant.given, self._shared.game)
            return carried[entrant.name]

        tasks = self._tasks({each: self._contest(each, carry) for each in pairings})
        with crew:
            for (pairing, span, file), result in crew.run(tasks, in_order=False):
                if file and isinstance(result, Played):
                    save_chunk(file, result)
                pairing.add(span, result)
                self._advance(len(span))

    def _tasks(self, contests: dict[Pairing, Contest]) -> Iterator[_Task]:
        # All pairings advance together, so that the time left can be estimated.
        for span in chunks_of(self._deals):
            for each, contest in contests.items():
                file = self._folder.chunk_file(*self._pair(each), span) if self._folder else None
                if each.fault:
                    self._done += len(span)
                elif file and (saved := saved_chunk(file, len(span), list(each.further))):
                    each.add(span, saved)
                    self._done, self._resumed = self._done + len(span), self._resumed + len(span)
                else:
                    yield (each, span, file), partial(play_span, contest, span)

    def _play_singly(self, contests: dict[Pairing, Contest], concurrency: int, threads: int) -> None:
        pairings, folder = list(contests), self._folder
        journals = [
            folder.journal(*self._pair(each), contests[each]) if folder else None for each in pairings
        ]
        with GameByGame(
            [*zip(contests.values(), journals, strict=True)], self._deals, concurrency, threads
        ) as games:
            for index, result in games.results():
                contest = contests[pairing := pairings[index]]
                if isinstance(result, DealFault):
                    span = range(deal := result.deal or 0, deal + 1)
                    pairing.add(span, Fault.of(contest, result, span))
                    self._advance(self._deals - deal)
                else:
                    pairing.add(result[0].deals, Played.of(contest, result))
                    self._advance(1)

    def _advance(self, deals: int) -> None:
        self._done += deals
        saved = (
            f", {self._resumed:,} of them from {self._folder.path}" if self._folder and self._resumed else ""
        )
        self._report(self._done / (self._deals * len(self._pairings)), f"{self._done:,} deals{saved}")
