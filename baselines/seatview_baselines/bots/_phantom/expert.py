"""The expert of the phantom games: a table by the board as the seat knows it, whatever the order of tries."""

from pathlib import Path

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.games._phantom.boards import CELL_SETS, CELLS, SEATS
from seatview.games._phantom.rules import PLACE
from seatview_baselines.bot import Expert
from seatview_baselines.experts.lookup import checked_views, load_compressed
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.solvers.table_policy import in_proportion

FILE = "tables.safetensors"
BOARDS = 3**CELLS  # a cell is untried, the seat's own, or found taken
ROWS = SEATS * BOARDS
_IN_BASE_3 = np.array([int(f"{cells:b}", 3) for cells in range(CELL_SETS)])


def row_of(seat: Array, placed: Array, found: Array) -> Array:
    """The rows of the table for these sets of cells. Seat 0 is the one that moves first."""
    return BOARDS * seat.astype(np.int64) + _IN_BASE_3[placed] + 2 * _IN_BASE_3[found]


def table_name(game: Game) -> str:
    return "abrupt" if game.rules.abrupt else "classical"


class BoardPolicy(MixedPolicy):
    def __init__(self, game: Game, folder: Path) -> None:
        super().__init__(game, "expert")
        self.weights = np.pad(load_compressed(folder / FILE, table_name(game)), ((0, 0), (PLACE, 0)))

    def _chances(self, observations: Array, masks: Array) -> Array:
        views = checked_views(self.game, observations, masks)
        rows = row_of(views["first"], views["placed"], views["found"])
        return in_proportion(self.weights[rows] * masks, masks)


EXPERT = Expert(
    "Close to an equilibrium, from a table by the cells that it holds and has found.", BoardPolicy
)
