"""The figures of a tournament, and their text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from seatview._support.naming import printable
from seatview_baselines.arena.conduct import abridged
from seatview_baselines.arena.intervals import Interval
from seatview_baselines.arena.report import Report
from seatview_baselines.arena.stakes import StakesReport

Matrix = list[list[float | None]]
Intervals = list[list[Interval | None]]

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

    def note(self, relation: str) -> str:
        """`relation` is `against` or `with`."""
        error = abridged(self.error, _LONGEST_ERROR)
        return printable(
            f"Failed: {self.policy} {relation} {self.opponent}. {error}. To see it again: {self.reproduce}"
        )


@dataclass(frozen=True)
class Standings(Report):
    """The fields of a `Tournament`.

    Lists follow `policies`, and matrices are row against column. A failed pairing gives None.
    Intervals are 95%, over deals.
    """

    policies: list[str]
    """The names of the entrants, in the order given."""
    par: float
    """The win share of a policy that is as good as its opponent."""
    win_share: Matrix
    """The row's share of the wins, alone on one side with the column on all the others."""
    win_share_ci: Intervals
    """Their 95% intervals."""
    points: Matrix
    """The row's mean lead in points in those games."""
    points_ci: Intervals
    """Their 95% intervals."""
    ratings: list[float | None]
    """On the Elo scale, with a mean of zero."""
    ratings_ci: list[Interval | None]
    """Their 95% intervals."""
    sweeps: list[tuple[str, str]]
    """Each winner and loser of a sweep, whose gap in rating has no upper bound."""
    cycles: list[list[str]]
    """In each, every policy beats the next, and the last beats the first."""
    failures: list[Failure]
    """The pairings that a policy ended by an error or an illegal move."""
    ms_per_move: list[float | None] = field(compare=False)
    """Each policy's mean time for a move, in milliseconds."""

    def ranking(self) -> list[int]:
        """Indices into `policies`: the highest rating first, and the unrated last."""
        return sorted(
            range(len(self.policies)), key=lambda n: (self.ratings[n] is None, -(self.ratings[n] or 0))
        )

    def figures_of(self, entrant: int) -> tuple[str, str, str]:
        """Its rating, the interval and its time, as text."""
        return self._figures_of(entrant, "{:+z.0f}".format)

    def _figures_of(self, entrant: int, written: Callable[[float], str]) -> tuple[str, str, str]:
        rating, interval = self.ratings[entrant], self.ratings_ci[entrant]
        return (
            "unrated" if rating is None else written(rating),
            "" if interval is None else " to ".join(map(written, interval)),
            time_text(self.ms_per_move[entrant]),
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
        failures = [each.note("against") for each in self.failures]
        return [*map(printable, notes), *self.conduct_lines(), *failures]

    def _name_of(self, key: str) -> str:
        return key

    def __str__(self) -> str:
        heading = f"{self.setting}. Win share of row against column; par {self.par:.1%}."
        table = self._table("Elo", "{:+z.0f}".format, self.win_share, "{:.1%}".format)
        return "\n\n".join([heading, table, *self.notes()])

    def _table(
        self, scale: str, rating: Callable[[float], str], matrix: Matrix, cell: Callable[[float], str]
    ) -> str:
        order = self.ranking()
        rows = [["", "Policy", scale, "95%", "ms a move", *(str(rank + 1) for rank in range(len(order)))]]
        for rank, row in enumerate(order, 1):
            cells = ["failed" if (value := matrix[row][column]) is None else cell(value) for column in order]
            cells[rank - 1] = "-"
            rows.append([str(rank), printable(self.policies[row]), *self._figures_of(row, rating), *cells])
        return aligned(rows)


@dataclass(frozen=True)
class StakesStandings(StakesReport, Standings):
    """In a game for stakes, `ratings` are in points, `cycles` go by points, and there are no `sweeps`."""

    milli_stakes: Matrix | None
    """The points in thousandths of the stake, such as mbb/hand. None if the game names no stake."""
    milli_stakes_ci: Intervals | None
    """Their 95% intervals."""

    @staticmethod
    def points_text(points: float) -> str:
        return f"{points:+z.3f}"

    def milli_text(self, points: float) -> str:
        """Points as thousandths of the stake."""
        return f"{1000 * points / self.stake[1]:+z,.0f}" if self.stake else ""

    def figures_of(self, entrant: int) -> tuple[str, str, str]:
        return self._figures_of(entrant, self.points_text)

    def notes(self) -> list[str]:
        return [self.equity_note()] * self.all_in_equity + super().notes()

    def __str__(self) -> str:
        parts = [
            f"{self.setting}. Points of row against column.",
            self._table("Rating", self.points_text, self.points, self.points_text),
        ]
        if self.stake:
            parts += [
                f"The same in {self.stake_label}, {self.stake_meaning}.",
                self._table("Rating", self.milli_text, self.points, self.milli_text),
            ]
        return "\n\n".join([*parts, *self.notes()])


def time_text(ms: float | None) -> str:
    return "" if ms is None else f"{ms:.2g}" if ms < 10 else f"{ms:,.0f}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table whose second column holds names."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell:{'<' if n == 1 else '>'}{widths[n]}}" for n, cell in enumerate(row)) for row in rows
    )
