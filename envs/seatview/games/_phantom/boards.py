"""The nine cells, in reading order, and the chains of them that win on each board."""

from collections.abc import Iterator

import numpy as np

from seatview.core import first_few, set_of

TIC_TAC_TOE, HEX = range(2)
SEATS, SIDE_LENGTH, CELLS = 2, 3, 9
COLUMNS = "ABC"
LABELS = tuple(f"{column}{row + 1}" for row in range(SIDE_LENGTH) for column in COLUMNS)
ALL_CELLS, CELL_SETS = first_few(CELLS), 2**CELLS

Cell = tuple[int, int]  # row, column
_ACROSS = range(SIDE_LENGTH)
_HEX_NEIGHBOURS = (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)


def _lines() -> list[list[Cell]]:
    rows = [[(row, column) for column in _ACROSS] for row in _ACROSS]
    diagonals = [[(row, row) for row in _ACROSS], [(row, SIDE_LENGTH - 1 - row) for row in _ACROSS]]
    return [*rows, *map(_transposed, rows), *diagonals]


def _paths_down(path: list[Cell]) -> Iterator[list[Cell]]:
    """Every way to go on from this path of hexagons to the last row."""
    row, column = path[-1]
    if row == SIDE_LENGTH - 1:
        yield path
        return
    for cell in ((row + down, column + right) for down, right in _HEX_NEIGHBOURS):
        if cell[0] in _ACROSS and cell[1] in _ACROSS and cell not in path:
            yield from _paths_down([*path, cell])


def _transposed(cells: list[Cell]) -> list[Cell]:
    return [(column, row) for row, column in cells]


def _chains(shapes: list[list[Cell]]) -> list[int]:
    """The shapes as sets of cells, less those that hold a shorter one."""
    sets = {set_of(row * SIDE_LENGTH + column for row, column in shape) for shape in shapes}
    return sorted(whole for whole in sets if not any(part & whole == part for part in sets - {whole}))


_DOWN = [path for column in _ACROSS for path in _paths_down([(0, column)])]
CHAINS = [_chains(_lines())] * SEATS, [_chains(_DOWN), _chains([*map(_transposed, _DOWN)])]
"""[board][seat] The sets of cells that win, with no cell to spare."""

WINS = np.array(
    [
        [[any(cells & chain == chain for chain in chains) for cells in range(CELL_SETS)] for chains in board]
        for board in CHAINS
    ]
)
"""[board, seat, set of cells]"""
