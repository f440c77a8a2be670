"""Hidden-information games in which a policy sees only what its seat may know.

Importing this package registers every game with Gymnasium and PettingZoo. The engine itself is imported
on first use, which keeps the command line quick.
"""

from importlib.metadata import version
from os import PathLike
from typing import TYPE_CHECKING, Any

from seatview.errors import (
    IllegalAction,
    InvalidInput,
    MissingExtra,
    OutOfOrder,
    PolicyError,
    SeatviewError,
)
from seatview.registry import game_names, register

if TYPE_CHECKING:
    from seatview.api.aec import AECEnv
    from seatview.api.batch import Batch
    from seatview.api.parallel import ParallelEnv
    from seatview.core.game import Game, GameLike
    from seatview.core.replay import Replay

__version__ = version("seatview")
__all__ = [
    "IllegalAction",
    "InvalidInput",
    "MissingExtra",
    "OutOfOrder",
    "PolicyError",
    "SeatviewError",
    "batch",
    "env",
    "game_names",
    "load",
    "load_replay",
    "parallel_env",
    "register",
]


def load(game: "GameLike", **options: Any) -> "Game":
    """A game by name, with options after the name or as keywords: `load("dominoes(seats=4)", match=True)`."""
    from seatview.core.game import load_game

    return load_game(game, **options)


def load_replay(path: str | PathLike[str]) -> "Replay":
    """A saved game. It is played through on loading, and refused if a move or the result does not hold."""
    from seatview.core.replay_reader import read_replay

    return read_replay(path)


def env(game: "GameLike", *, flat: bool = False, **settings: Any) -> "AECEnv":
    """A PettingZoo AEC environment. It takes `render_mode`, `on_illegal` and the game's options.

    With `flat=True` an observation is the bare array, and the mask is in the agent's info.
    """
    from seatview.api.aec import AECEnv
    from seatview.api.flat import FLAT, FlatAECEnv

    return (FlatAECEnv if FLAT.check("flat", flat) else AECEnv)(game, **settings)


def parallel_env(game: "GameLike", *, flat: bool = False, **settings: Any) -> "ParallelEnv":
    """A PettingZoo Parallel environment. It takes the same settings as `env`."""
    from seatview.api.flat import FLAT, FlatParallelEnv
    from seatview.api.parallel import ParallelEnv

    return (FlatParallelEnv if FLAT.check("flat", flat) else ParallelEnv)(game, **settings)


def batch(game: "GameLike", num_envs: int = 1024, **settings: Any) -> "Batch":
    """Many games of self-play at once. It takes `seed`, `threads`, `on_illegal` and the game's options."""
    from seatview.api.batch import Batch

    return Batch(game, num_envs, **settings)
