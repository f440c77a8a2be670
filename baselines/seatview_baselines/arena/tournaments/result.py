"""The result of a tournament, in each of its formats."""

from dataclasses import dataclass

from seatview_baselines.arena.tournaments.cross_play import CrossPlayMatrices
from seatview_baselines.arena.tournaments.page import cross_play_page, page
from seatview_baselines.arena.tournaments.sheets import (
    cross_play_pairs_sheet,
    cross_play_sheet,
    pairs_sheet,
    standings_sheet,
)
from seatview_baselines.arena.tournaments.standings import StakesStandings, Standings


@dataclass(frozen=True)
class Tournament(Standings):
    """What `tournament` returns. `Standings` describes its fields."""

    def to_csv(self) -> str:
        """The ratings and the cross-table, a row for each policy."""
        return standings_sheet(self)

    def pairs_to_csv(self) -> str:
        """A row for each cell of the cross-table, with its intervals."""
        return pairs_sheet(self)

    def to_html(self) -> str:
        """A page with a heat map, which needs no other file."""
        return page(self)


@dataclass(frozen=True)
class StakesTournament(StakesStandings, Tournament):
    """What `tournament` returns in a game for stakes, which is rated by points."""


@dataclass(frozen=True)
class CrossPlay(CrossPlayMatrices):
    """What `tournament` returns in a cooperative game. `CrossPlayMatrices` describes its fields."""

    def to_csv(self) -> str:
        """The mean scores, a row for each policy."""
        return cross_play_sheet(self)

    def pairs_to_csv(self) -> str:
        """A row for each cell, with all its figures and their intervals."""
        return cross_play_pairs_sheet(self)

    def to_html(self) -> str:
        """A page with a heat map for each figure, which needs no other file."""
        return cross_play_page(self)
