"""A tournament as CSV."""

from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import Any

from seatview_baselines.arena.csv_text import sheet
from seatview_baselines.arena.tournaments.cross_play import FIGURES, CrossPlayMatrices
from seatview_baselines.arena.tournaments.standings import StakesStandings, Standings

_NO_INTERVAL = None, None


def standings_sheet(result: Standings) -> str:
    """A row for each policy, in the order given. A game for stakes has points in place of Elo and shares."""
    for_stakes = isinstance(result, StakesStandings)
    scale, cells = ("rating", result.points) if for_stakes else ("elo", result.win_share)
    header = ["policy", scale, f"{scale}_low", f"{scale}_high", "ms_per_move"]
    rows = (
        [name, result.ratings[n], *(result.ratings_ci[n] or _NO_INTERVAL), result.ms_per_move[n], *cells[n]]
        for n, name in enumerate(result.policies)
    )
    return sheet([*header, *(f"vs {name}" for name in result.policies)], rows)


def pairs_sheet(result: Standings) -> str:
    """A row for each cell of the cross-table, with its intervals."""
    figures = ["win_share", "points"]
    if isinstance(result, StakesStandings):
        figures = ["points", *["milli_stakes"] * bool(result.stake), "win_share"]
    return _cells_sheet(result, figures, permutations(range(len(result.policies)), 2))


def cross_play_sheet(result: CrossPlayMatrices) -> str:
    """A row for each policy, in the order given, with its mean score beside each."""
    rows = ([name, result.ms_per_move[n], *result.points[n]] for n, name in enumerate(result.policies))
    return sheet(["policy", "ms_per_move", *(f"with {name}" for name in result.policies)], rows)


def cross_play_pairs_sheet(result: CrossPlayMatrices) -> str:
    """A row for each cell, self-play included."""
    return _cells_sheet(result, FIGURES, product(range(len(result.policies)), repeat=2))


def _cells_sheet(
    result: Standings | CrossPlayMatrices, figures: Sequence[str], cells: Iterable[tuple[int, ...]]
) -> str:
    rows = []
    for row, column in cells:
        line: list[Any] = [result.policies[row], result.policies[column]]
        for figure in figures:
            value, interval = (getattr(result, name)[row][column] for name in (figure, f"{figure}_ci"))
            line += [value, *(interval or _NO_INTERVAL)]
        rows.append(line)
    columns = [f"{name}{end}" for name in figures for end in ("", "_low", "_high")]
    return sheet(["policy", "opponent", *columns], rows)
