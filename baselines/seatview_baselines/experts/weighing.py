"""A policy from a kernel that weighs all the legal moves of a view at once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import WAIT, Array, GameSpec, Moves, driver, local
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.errors import InvalidInput
from seatview_baselines.bot import WRONG_MASK, mask_fits
from seatview_baselines.policies import MixedPolicy

Weigh = Callable[[Any, Moves, Any, Array], None]
_ROWS_PER_CALL = 1024  # compiled code cannot be interrupted
_FINE, _MASK_MISFITS, _NO_WEIGHT = range(3)


class WeighingPolicy(MixedPolicy):
    """It plays each move in proportion to its weight.

    Args:
        game: The game that it plays.
        weigh: A kernel, (view, moves, data, weights), which is asked only when there are two moves or more.
            `weights` is by action id and starts as zeros. It stays so if no world fits the view.
        data: For the kernel: a number, an array or a tuple of them.
    """

    def __init__(self, game: Game, weigh: Weigh, data: Any) -> None:
        super().__init__(game, "expert")
        self._weigh, self._data = weigh, data

    def _chances(self, observations: Array, masks: Array) -> Array:
        views, chances = self.game.read_views(observations), np.zeros(masks.shape)
        state = _stater(self.game.spec, self._weigh)
        for first in range(0, len(views), _ROWS_PER_CALL):
            stop_if_asked()
            rows = slice(first, first + _ROWS_PER_CALL)
            if fault := state(views[rows], masks[rows], self._data, chances[rows]):
                raise InvalidInput(WRONG_MASK if fault == _MASK_MISFITS else NO_WORLD)
        return chances


@cache
def _stater(game: GameSpec, weigh: Weigh) -> Callable[..., int]:
    list_moves = kernels(game).list_moves

    @driver
    def state(views: Array, masks: Array, data: Any, chances: Array) -> int:
        moves = local(Moves)
        for row in range(len(views)):
            list_moves(views[row], moves)
            if not mask_fits(moves, masks[row]):
                return _MASK_MISFITS
            if moves.count < 2:
                chances[row, moves.actions[0] if moves.count else WAIT] = 1.0
                continue
            weigh(views[row], moves, data, chances[row])
            total = 0.0
            for index in range(moves.count):
                total += chances[row, moves.actions[index]]
            if not total > 0:
                return _NO_WEIGHT
            for index in range(moves.count):
                chances[row, moves.actions[index]] /= total
        return _FINE

    return guarded(game, state)
