"""The double-six set. Tiles are numbered 0-0, 0-1, ... 6-6, and sets of them are bit sets."""

import re

import numpy as np

from seatview.core import contract, kernel
from seatview.core.bits import members, set_of

NUMBERS = 7
_HALVES = [(low, high) for low in range(NUMBERS) for high in range(low, NUMBERS)]

TILES = len(_HALVES)
ALL_TILES = set_of(range(TILES))
LABELS = tuple(f"{low}-{high}" for low, high in _HALVES)
LOW, HIGH = np.array(_HALVES).T.copy()
PIPS = LOW + HIGH
SHOWING = np.array([set_of(t for t, halves in enumerate(_HALVES) if n in halves) for n in range(NUMBERS)])

# For the forced opening: any double outranks any other tile; then more pips, then the higher half.
_RANK = [(low == high, low + high, high) for low, high in _HALVES]
OUTRANKING = np.array([set_of(t for t in range(TILES) if _RANK[t] > rank) for rank in _RANK])


@kernel
def pips_in(tiles: int) -> int:
    total = 0
    for tile in members(tiles):
        total += PIPS[tile]
    return total


@kernel
def top_tile(tiles: int) -> int:
    """The tile of a set, not empty, that would open the deal."""
    for tile in members(tiles):
        if not tiles & OUTRANKING[tile]:
            return tile
    return 0


@kernel
def showing_any(numbers: int) -> int:
    """The tiles that show one of a set of numbers."""
    tiles = 0
    for number in members(numbers):
        tiles |= SHOWING[number]
    return tiles


def tidy(text: str) -> str:
    """Reads `5-3`, `3|5`, `3:5`, `5 3` and `(5, 3)` as `3-5`."""
    return re.sub(r"[(\[]{0,2}(\d)[-|:/, \u2010-\u2015\u2212](\d)[)\]]{0,2}", _low_first, contract.tidy(text))


def _low_first(halves: re.Match[str]) -> str:
    return "-".join(sorted(halves.groups()))
