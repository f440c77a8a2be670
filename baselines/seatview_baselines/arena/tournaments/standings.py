"""The figures of a tournament, and their text."""

from dataclasses import dataclass, field

from seatview._support.naming import printable
from seatview_baselines.arena.intervals import Interval
from seatview_baselines.arena.report import Report

_LONGEST_ERROR = 500  # characters in a note; the JSON has them all


@dataclass(frozen=True)
class Failure:
    """A pairing that `policy` ended, by raising or by an illegal move."""

    policy: str
    opponent: str
    seed: int
    deal: int | None
    error: str
    reproduce: str
    """A command that reproduces the failure."""


@dataclass(frozen=True)
class Standings(Report):
    """Lists follow `policies`, and matrices are row against column. A failed pairing gives None.

    Intervals are 95%, over deals.
    """

    policies: list[str]
    par: float
    win_share: list[list[float | None]]
    win_share_ci: list[list[Interval | None]]
    points: list[list[float | None]]
    points_ci: list[list[Interval | None]]
    ratings: list[float | None]
    """On the Elo scale, with a mean of zero."""
    ratings_ci: list[Interval | None]
    sweeps: list[tuple[str, str]]
    """Each winner and loser of a sweep, whose gap in rating has no upper bound."""
    cycles: list[list[str]]
    """In each, every policy beats the next, and the last beats the first."""
    failures: list[Failure]
    ms_per_move: list[float | None] = field(compare=False)

    def ranking(self) -> list[int]:
        """Indices into `policies`: the highest rating first, and the unrated last."""
        return sorted(
            range(len(self.policies)), key=lambda n: (self.ratings[n] is None, -(self.ratings[n] or 0))
        )

    def figures_of(self, entrant: int) -> tuple[str, str, str]:
        """Its rating, the interval and its time, as text."""
        rating, interval, time = self.ratings[entrant], self.ratings_ci[entrant], self.ms_per_move[entrant]
        return (
            "unrated" if rating is None else f"{rating:+z.0f}",
            "" if interval is None else "{:+z.0f} to {:+z.0f}".format(*interval),
            "" if time is None else f"{time:.2g}" if time < 10 else f"{time:,.0f}",
        )

    def notes(self) -> list[str]:
        """What a reader must know beyond the table."""
        notes = [
            f"Cycle: {' beats '.join([*cycle, cycle[0]])}. No one rating can describe these."
            for cycle in self.cycles
        ]
        for winner in dict.fromkeys(winner for winner, _ in self.sweeps):
            losers = ", ".join(loser for other, loser in self.sweeps if other == winner)
            notes.append(f"Sweep: {winner} won every game against {losers}. The true gap may be any wider.")
        for failure in self.failures:
            error = failure.error
            if len(error) > _LONGEST_ERROR:  # its end has the seed and the deal
                error = f"{error[: _LONGEST_ERROR // 2]} ... {error[-_LONGEST_ERROR // 2 :]}"
            notes.append(
                f"Failed: {failure.policy} against {failure.opponent}. {error}. "
                f"To see it again: {failure.reproduce}"
            )
        return [printable(note) for note in notes]

    def __str__(self) -> str:
        order = self.ranking()
        rows = [["", "Policy", "Elo", "95%", "ms a move", *(str(rank + 1) for rank in range(len(order)))]]
        for rank, row in enumerate(order, 1):
            shares = (self.win_share[row][column] for column in order)
            cells = ["failed" if share is None else f"{share:.1%}" for share in shares]
            cells[rank - 1] = "-"
            rows.append([str(rank), printable(self.policies[row]), *self.figures_of(row), *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = [
            "  ".join(f"{cell:{'<' if n == 1 else '>'}{widths[n]}}" for n, cell in enumerate(row))
            for row in rows
        ]
        heading = f"{self.setting}. Win share of row against column; par {self.par:.1%}."
        return "\n\n".join([heading, "\n".join(table), *self.notes()])
