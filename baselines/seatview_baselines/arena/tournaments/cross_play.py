"""The figures of a cooperative tournament, and their text."""

from dataclasses import dataclass, field

from seatview._support.naming import printable
from seatview_baselines.arena.cooperation import CooperativeReport
from seatview_baselines.arena.tournaments.standings import Failure, Intervals, Matrix, aligned, time_text

FIGURES = "points", "perfect_share", "lost_share"


@dataclass(frozen=True)
class CrossPlayMatrices(CooperativeReport):
    """The row's policy takes each seat in turn, and the column's all the others. The diagonal is self-play.

    Lists and matrices follow `policies`. A failed pairing gives None. Intervals are 95%, over deals.
    """

    policies: list[str]
    """The names of the entrants, in the order given."""
    points: Matrix
    """The mean score."""
    points_ci: Intervals
    """Their 95% intervals."""
    perfect_share: Matrix
    """The shares of the games that scored `most_points`."""
    perfect_share_ci: Intervals
    """Their 95% intervals."""
    lost_share: Matrix
    """The shares of the games that scored `least_points`."""
    lost_share_ci: Intervals
    """Their 95% intervals."""
    failures: list[Failure]
    """The pairings that a policy ended by an error or an illegal move."""
    ms_per_move: list[float | None] = field(compare=False)
    """Each policy's mean time for a move, in milliseconds."""

    def titles(self) -> dict[str, str]:
        """By each of the `FIGURES`."""
        return {
            "points": "Mean score",
            "perfect_share": f"Perfect games, which score {self.most_points:,}",
            "lost_share": f"Lost games, which score {self.least_points:,}",
        }

    def cell(self, figure: str, row: int, column: int) -> tuple[str, str] | None:
        """One of the `FIGURES` and its interval, as text. None if the pairing failed."""
        value, interval = (getattr(self, name)[row][column] for name in (figure, f"{figure}_ci"))
        if value is None:
            return None
        if figure == "points":
            return f"{value:.2f}", "{:.2f} to {:.2f}".format(*interval)
        return f"{value:.1%}", f"{100 * interval[0]:.1f} to {100 * interval[1]:.1f}"

    def notes(self) -> list[str]:
        """What a reader must know beyond the tables."""
        return self.conduct_lines() + [each.note("with") for each in self.failures]

    def _name_of(self, key: str) -> str:
        return key

    def __str__(self) -> str:
        heading = (
            f"{self.setting}. Cross-play: the row takes each seat in turn, and the column the others.\n"
            "The diagonal is self-play. The game is cooperative, so there are no ratings."
        )
        tables = (f"{title}\n{self._table(figure)}" for figure, title in self.titles().items())
        return "\n\n".join([heading, *tables, *self.notes()])

    def _table(self, figure: str) -> str:
        """That of the score has the times, and a line of intervals under each row."""
        entrants, in_full = range(len(self.policies)), figure == "points"
        rows = [["", "Policy", *(str(n + 1) for n in entrants), *["ms a move"] * in_full]]
        for row, name in enumerate(self.policies):
            values, intervals = zip(
                *(self.cell(figure, row, n) or ("failed", "") for n in entrants), strict=True
            )
            rows.append(
                [str(row + 1), printable(name), *values, *[time_text(self.ms_per_move[row])] * in_full]
            )
            rows += [["", "  95%", *intervals, ""]] * in_full
        return "\n".join(line.rstrip() for line in aligned(rows).splitlines())
