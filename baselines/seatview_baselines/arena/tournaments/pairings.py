"""One policy against another, a chunk of deals at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.duplicate import Outcomes
from seatview_baselines.arena.figures import deal_figures
from seatview_baselines.arena.games import Contest, DealFault, Games, play_seatings
from seatview_baselines.arena.seatings import (
    OPPONENT,
    PARTNER,
    POLICY,
    Lineup,
    both_beside_partner,
    count_places,
    in_each_place,
)


@dataclass(frozen=True)
class Played:
    """A chunk, from the side of the policy that sat alone."""

    wins: Array
    points: Array
    alike: bool
    effort: Array
    """[the policy or its opponent, seconds or moves]"""
    further: Mapping[str, Array] = field(default_factory=dict)
    """The other `deal_figures`, by name."""
    conduct: Mapping[str, Conduct] = field(default_factory=dict)
    """By role, of those that have anything to count."""

    @classmethod
    def of(cls, contest: Contest, played: Sequence[Games]) -> "Played":
        chunk, roles = Outcomes.of(contest, played), np.array(contest.lineup.seatings)
        effort = np.array([chunk.effort[roles == role].sum(axis=0) for role in (POLICY, OPPONENT)])
        figures = deal_figures(contest.game, chunk)
        return cls(figures.pop("wins"), figures.pop("points"), chunk.alike, effort, figures, chunk.conduct)


@dataclass(frozen=True)
class Fault:
    by_opponent: bool
    deal: int | None
    chunk: range
    message: str
    by_partner: bool = False

    @classmethod
    def of(cls, contest: Contest, fault: DealFault, deals: range) -> "Fault":
        role = contest.role(fault.seating, fault.side)
        return cls(role == OPPONENT, fault.deal, deals, str(fault), role == PARTNER)


def pair_lineup(game: Game, has_partner: bool) -> Lineup:
    """That of `evaluate`. With a partner it is that of `compare`, so that the two meet on equal terms."""
    seatings = in_each_place(POLICY, OPPONENT, count_places(game))
    return both_beside_partner(game, seatings, {POLICY, OPPONENT}) if has_partner else Lineup(seatings)


def play_span(contest: Contest, deals: range) -> Played | Fault:
    try:
        return Played.of(contest, play_seatings(contest, deals))
    except DealFault as fault:
        return Fault.of(contest, fault, deals)


def play_pair(game: Game, policy: Policy, opponent: Policy, seed: int, deals: range) -> Played | Fault:
    """The very games that `evaluate` plays under the default terms.

    Nothing here calls it: it stays for programs written for version 0.1.0.
    """
    policies = {POLICY: policy, OPPONENT: opponent}
    return play_span(Contest(game, policies, pair_lineup(game, False), seed, warm_up=True), deals)


@dataclass(eq=False)
class Pairing:
    """Entrant `one` takes a side, and `other` all the rest. The chunks may come in any order."""

    one: int
    other: int
    wins: Array
    points: Array
    alike: bool = True
    """Whether the two are one policy, and it played every deal alike from every side."""
    effort: Array = field(default_factory=lambda: np.zeros((2, 2)))
    fault: Fault | None = None
    """That of the earliest chunk."""
    further: dict[str, Array] = field(default_factory=dict)
    conduct: dict[int, Mapping[str, Conduct]] = field(default_factory=dict)
    """By the first deal of each chunk that has any."""

    def figures(self) -> dict[str, Array]:
        """All of its `deal_figures`."""
        return {"wins": self.wins, "points": self.points, **self.further}

    def add(self, deals: range, result: Played | Fault) -> None:
        if isinstance(result, Played):
            span = slice(deals.start, deals.stop)
            self.wins[span], self.points[span] = result.wins, result.points
            for name, values in self.further.items():
                values[span] = result.further[name]
            self.alike &= result.alike
            self.effort += result.effort
            if result.conduct:
                self.conduct[deals.start] = result.conduct
        elif not self.fault or deals.start < self.fault.chunk.start:
            self.fault = result

    def step(self, sides: int) -> float:
        """What one game, won in place of lost, does to its deal. It is 0 if `alike`."""
        return 0.0 if self.alike else 1 / sides

    def reversed(self) -> "Pairing":
        """In a game of two sides: the same games, as the opponent saw them."""
        return Pairing(self.other, self.one, 1 - self.wins, 0 - self.points, self.alike, self.effort[::-1])
