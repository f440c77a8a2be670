"""The result of a tournament, in each of its formats."""

from dataclasses import dataclass

from seatview_baselines.arena.tournaments.page import page
from seatview_baselines.arena.tournaments.sheets import standings_sheet
from seatview_baselines.arena.tournaments.standings import Standings


@dataclass(frozen=True)
class Tournament(Standings):
    """What `tournament` returns. `Standings` describes its fields."""

    def to_csv(self) -> str:
        """The ratings and the cross-table, a row for each policy."""
        return standings_sheet(self)

    def to_html(self) -> str:
        """A page with a heat map, which needs no other file."""
        return page(self)
