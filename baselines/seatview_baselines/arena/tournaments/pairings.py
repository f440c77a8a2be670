"""One policy against another, a chunk of deals at a time."""

from dataclasses import dataclass, field

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.arena.duplicate import DealFault, one_against_all, own_figures, play_chunk


@dataclass(frozen=True)
class Played:
    """A chunk, from the side of the policy that sat alone."""

    wins: Array
    points: Array
    alike: bool
    effort: Array
    """[the policy or its opponent, seconds or moves]"""


@dataclass(frozen=True)
class Fault:
    by_opponent: bool
    deal: int | None
    chunk: range
    message: str


def play_pair(game: Game, policy: Policy, opponent: Policy, seed: int, deals: range) -> Played | Fault:
    """The very games that `evaluate` plays."""
    try:
        chunk = play_chunk(game, one_against_all(policy, opponent, game.num_sides), (), seed, deals, True)
    except DealFault as fault:
        return Fault(fault.side != fault.seating, fault.deal, deals, str(fault))
    alone = np.eye(game.num_sides, dtype=bool)
    effort = np.array([chunk.effort[alone].sum(axis=0), chunk.effort[~alone].sum(axis=0)])
    return Played(*own_figures(chunk), chunk.alike, effort)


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

    def add(self, deals: range, result: Played | Fault) -> None:
        if isinstance(result, Played):
            span = slice(deals.start, deals.stop)
            self.wins[span], self.points[span] = result.wins, result.points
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
