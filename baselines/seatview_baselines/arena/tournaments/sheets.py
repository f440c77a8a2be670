"""A tournament as CSV."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import Any

from seatview._support.naming import printable
from seatview_baselines.arena.tournaments.cross_play import FIGURES, CrossPlayMatrices
from seatview_baselines.arena.tournaments.standings import StakesStandings, Standings

_NO_INTERVAL = None, None
_NOT_TEXT = tuple("=+-@0123456789")  # a spreadsheet reads a formula, a number or a date


def standings_sheet(result: Standings) -> str:
    """A row for each policy, in the order given. A game for stakes has points in place of Elo and shares."""
    for_stakes = isinstance(result, StakesStandings)
    scale, cells = ("rating", result.points) if for_stakes else ("elo", result.win_share)
    header = ["policy", scale, f"{scale}_low", f"{scale}_high", "ms_per_move"]
    rows = (
        [name, result.ratings[n], *(result.ratings_ci[n] or _NO_INTERVAL), result.ms_per_move[n], *cells[n]]
        for n, name in enumerate(result.policies)
    )
    return _sheet([*header, *(f"vs {name}" for name in result.policies)], rows)


def pairs_sheet(result: Standings) -> str:
    """A row for each cell of the cross-table, with its intervals."""
    figures = ["win_share", "points"]
    if isinstance(result, StakesStandings):
        figures = ["points", *["milli_stakes"] * bool(result.stake), "win_share"]
    return _cells_sheet(result, figures, permutations(range(len(result.policies)), 2))


def cross_play_sheet(result: CrossPlayMatrices) -> str:
    """A row for each policy, in the order given, with its mean score beside each."""
    rows = ([name, result.ms_per_move[n], *result.points[n]] for n, name in enumerate(result.policies))
    return _sheet(["policy", "ms_per_move", *(f"with {name}" for name in result.policies)], rows)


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
    return _sheet(["policy", "opponent", *columns], rows)


def _sheet(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows)
    )
    return text.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe marks text. In many countries a spreadsheet starts a new cell at a semicolon too."""
    return ";".join(
        f"'{part}" if unicodedata.normalize("NFKC", part).lstrip(' "').startswith(_NOT_TEXT) else part
        for part in printable(name).split(";")
    )
