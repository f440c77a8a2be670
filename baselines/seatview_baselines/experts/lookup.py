"""What the experts that look their moves up have in common."""

import io
import lzma
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from seatview.core import Array, GameSpec, Moves, driver, local
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.errors import InvalidInput
from seatview_baselines.bot import WRONG_MASK, mask_fits
from seatview_baselines.experts.arrays import load_arrays, save_arrays
from seatview_baselines.solvers.table_policy import TablePolicy, in_proportion

# For `search`, at about 20 ms a move. Only noise sets an equilibrium's moves apart, hence the margin.
CAUTIOUS_SEARCH = {"budget": 16_000, "samples": 5000, "margin": 2.0}


def save_compressed(path: Path, arrays: Mapping[str, Array]) -> None:
    """For tables that are mostly zeros. Each array is compressed by itself, so that it opens by itself."""
    save_arrays(path, {name: _compressed(array) for name, array in arrays.items()})


def _compressed(array: Array) -> Array:
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return np.frombuffer(lzma.compress(buffer.getvalue()), np.uint8)


def load_compressed(path: Path, name: str) -> Array:
    """One array of such a file."""
    stored = load_arrays(path)
    if name not in stored:
        raise InvalidInput(f"{path.parent} does not hold this game's expert: {path.name} has no {name}.")
    return np.load(io.BytesIO(lzma.decompress(stored[name].tobytes())), allow_pickle=False)


def in_parts(probabilities: Array, parts: int) -> Array:
    """Whole numbers that add up to `parts` along the last axis, by the largest remainders."""
    exact = probabilities * parts
    whole = np.floor(exact)
    ranks = np.argsort(np.argsort(whole - exact, kind="stable"), kind="stable")
    return (whole + (ranks < parts - whole.sum(axis=-1, keepdims=True))).astype(np.min_scalar_type(parts))


def checked_views(game: Game, observations: Array, masks: Array) -> Array:
    """The decoded observations. It refuses a made-up one, and a mask that is not its observation's."""
    views = game.read_views(observations)
    if not _mask_checker(game.spec)(views, masks):
        raise InvalidInput(WRONG_MASK)
    return views


@cache
def _mask_checker(game: GameSpec) -> Callable[[Array, Array], bool]:
    list_moves = kernels(game).list_moves

    @driver
    def masks_fit(views: Array, masks: Array) -> bool:
        moves = local(Moves)
        for row in range(len(views)):
            list_moves(views[row], moves)
            if not mask_fits(moves, masks[row]):
                return False
        return True

    return guarded(game, masks_fit)


class SolvedPolicy(TablePolicy):
    """An equilibrium of a game of one small deal, for the game's reward, with a row for every choice."""

    FILE = "solutions.safetensors"

    def __init__(self, game: Game, folder: Path) -> None:
        observations, masks, probabilities = (
            load_compressed(folder / self.FILE, f"{game.rules.reward} {part}")
            for part in ("observation", "action_mask", "probabilities")
        )
        super().__init__(game, "expert", {"observation": observations, "action_mask": masks}, probabilities)

    def _chances(self, observations: Array, masks: Array) -> Array:
        checked_views(self.game, observations, masks)
        rows, has_choice = self._find(observations), np.count_nonzero(masks, axis=1) > 1
        if len(rounded := np.flatnonzero(has_choice & (rows < 0))):
            rows[rounded] = self._find(self._in_the_first_deal(observations[rounded]))
            if (rows[rounded] < 0).any():
                raise InvalidInput(NO_WORLD)
        return in_proportion(self.chances[rows] * has_choice[:, np.newaxis], masks)
