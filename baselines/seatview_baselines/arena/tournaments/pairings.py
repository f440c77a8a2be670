"""One policy against another, a chunk of deals at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.arena.duplicate import DealFault, count_places, one_against_all, play_chunk
from seatview_baselines.arena.figures import deal_figures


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


@dataclass(frozen=True)
class Fault:
    by_opponent: bool
    deal: int | None
    chunk: range
    message: str


def play_pair(
    game: Game, policy: Policy, opponent: Policy, seed: int, deals: range, all_in_equity: bool = False
) -> Played | Fault:
    """The very games that `evaluate` plays."""
    seatings = one_against_all(policy, opponent, count_places(game))
    try:
        chunk = play_chunk(game, seatings, (), seed, deals, warm_up=True, all_in_equity=all_in_equity)
    except DealFault as fault:
        return Fault(fault.side != fault.seating, fault.deal, deals, str(fault))
    alone = np.eye(len(seatings), dtype=bool)
    effort = np.array([chunk.effort[alone].sum(axis=0), chunk.effort[~alone].sum(axis=0)])
    figures = deal_figures(game, chunk)
    return Played(figures.pop("wins"), figures.pop("points"), chunk.alike, effort, figures)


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
        elif not self.fault or deals.start < self.fault.chunk.start:
            self.fault = result

    def step(self, sides: int) -> float:
        """What one game, won in place of lost, does to its deal. It is 0 if `alike`."""
        return 0.0 if self.alike else 1 / sides

    def reversed(self) -> "Pairing":
        """In a game of two sides: the same games, as the opponent saw them."""
        return Pairing(self.other, self.one, 1 - self.wins, 0 - self.points, self.alike, self.effort[::-1])
