"""A tournament as CSV."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any

from seatview._support.naming import printable
from seatview_baselines.arena.tournaments.standings import Standings

_NO_INTERVAL = None, None
_NOT_TEXT = tuple("=+-@0123456789")  # a spreadsheet reads a formula, a number or a date


def standings_sheet(result: Standings) -> str:
    """A row for each policy, in the order given."""
    header = ["policy", "elo", "elo_low", "elo_high", "ms_per_move"]
    rows = (
        [
            name,
            result.ratings[n],
            *(result.ratings_ci[n] or _NO_INTERVAL),
            result.ms_per_move[n],
            *result.win_share[n],
        ]
        for n, name in enumerate(result.policies)
    )
    return _sheet([*header, *(f"vs {name}" for name in result.policies)], rows)


def pairs_sheet(result: Standings) -> str:
    """A row for each cell of the cross-table, with its intervals."""
    figures = [f"{name}{end}" for name in ("win_share", "points") for end in ("", "_low", "_high")]
    rows = (
        [
            result.policies[row],
            result.policies[column],
            result.win_share[row][column],
            *(result.win_share_ci[row][column] or _NO_INTERVAL),
            result.points[row][column],
            *(result.points_ci[row][column] or _NO_INTERVAL),
        ]
        for row, column in permutations(range(len(result.policies)), 2)
    )
    return _sheet(["policy", "opponent", *figures], rows)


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
