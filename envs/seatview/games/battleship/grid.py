"""The square grid. Cells are numbered row by row: A1, B1, ... and then A2.

A place is where a ship lies: the number of its top-left cell if it lies across, and that plus the number of
cells if it lies down. The actions are wait, each place, and then a shot at each cell.
"""

import re
import unicodedata
from functools import cache

from seatview.core import Array, contract, kernel

MAX_SIZE = 10
MAX_CELLS = MAX_SIZE * MAX_SIZE
MAX_PLACES = 2 * MAX_CELLS
COLUMNS = "ABCDEFGHIJ"
DIRECTIONS = ("across", "down")
PLACE = 1  # the id of the first placement

# A cell that has its column first is matched too, so that in `B 3 d` the 3 stays with the B.
_CELL = re.compile(
    r"(?:(?<![a-z0-9])|(?<=fire)|(?<=place))(?:([a-j])[ -]?([0-9]+)|([0-9]+)[ -]?([a-j]))(?![a-z0-9])"
)


@cache
def cell_labels(size: int) -> tuple[str, ...]:
    return tuple(f"{column}{row + 1}" for row in range(size) for column in COLUMNS[:size])


def action_names(size: int) -> list[str]:
    cells = cell_labels(size)
    return [f"place {cell} {way}" for way in DIRECTIONS for cell in cells] + [
        f"fire {cell}" for cell in cells
    ]


def tidy(text: str) -> str:
    """Reads `7B` and `B-7` as `B7`."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return contract.tidy(_CELL.sub(r"\1\4\2\3", spaced))


@kernel
def first_shot(size: int) -> int:
    """The id of `fire A1`."""
    return PLACE + 2 * size * size


@kernel
def course(size: int, place: int) -> tuple[int, int]:
    """The first cell of a place, and the step to each next one."""
    cells = size * size
    return (place, 1) if place < cells else (place - cells, size)


@kernel
def list_places(size: int, length: int, taken: Array, places: Array) -> int:
    """List the places of a ship that keep off the cells taken, and return how many.

    A ship of one cell lies across, so that no fleet can be written in two ways.
    """
    found = 0
    for down in range(2 if length > 1 else 1):
        next_line, step = (1, size) if down else (size, 1)
        for line in range(size):
            room = 0
            for along in range(size - 1, -1, -1):
                cell = line * next_line + along * step
                room = 0 if taken[cell] else room + 1
                if room >= length:
                    places[found] = cell + down * size * size
                    found += 1
    return found
