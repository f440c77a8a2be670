"""All-in equity: a deal's points, averaged over the chance that came after its last decision."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array, allocating_driver
from seatview.core.base import MAX_SEATS
from seatview.core.contract import GameSpec
from seatview.engine.game import Game
from seatview.engine.kernels import guarded
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput, Unsupported

_PURPOSE = "All-in equity"


def check_equity(game: Game, wanted: Any) -> bool:
    """The argument `all_in_equity`, if the game allows it."""
    if not isinstance(wanted, bool | np.bool_):
        raise InvalidInput(f"all_in_equity must be True or False, not {shown(wanted)}.")
    if not wanted:
        return False
    game.require("zero_sum", _PURPOSE)
    if game.spec.expected_points is None:
        lack = "has no expected points (expected_points in its spec)"
    elif game.rules.match and game.spec.match_winners:
        lack = "is a match, in which each deal's real result decides what follows"
    elif game.rules.reward != "points":
        lack = 'is played for wins, and equity is in points. Set reward="points"'
    else:
        return True
    raise Unsupported(f"{_PURPOSE} cannot be had here: {game} {lack}.")


def expected_points(tables: Tables) -> Array:
    """[game, side] of finished games. Those that were forfeited get zeros."""
    points = np.zeros((len(tables.rows), MAX_SEATS))
    _averager(tables.game.spec)(tables.copy().states, points)  # a kernel may deal on in the state it gets
    if not np.isfinite(points).all():
        raise InvalidInput(f"The expected_points of {tables.game} gave a figure that is not finite.")
    return points[:, : tables.game.num_sides]


@cache
def _averager(spec: GameSpec) -> Callable[[Array, Array], None]:
    of_one: Any = spec.expected_points

    @allocating_driver
    def average(states: Array, points: Array) -> None:
        for row in range(len(states)):
            if not states[row].forfeit:
                of_one(states[row], points[row])

    return guarded(spec, average)
