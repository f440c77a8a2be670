"""A solution's folder: who may write in it, and its two files. Opening one runs no code from it.

All that changes during a run is read from `solution.npz` alone, so a crash between the files does no harm.
"""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.files import check_format, save_file
from seatview._support.naming import describe_failure
from seatview.core import Array
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines._folders import locked, read_versioned, visible_files
from seatview_baselines.solvers.cfr import ALGORITHMS

FORMAT = 1
DESCRIPTION = "solution.json"
ARRAYS = "solution.npz"
_DESCRIBED = {"game": str, "game_id": str, "rules": dict, "algorithm": str, "budget": dict}


def holds_solution(folder: Path) -> bool:
    """Whether it has either file. The other may be lost."""
    try:
        return (folder / DESCRIPTION).is_file() or (folder / ARRAYS).is_file()
    except OSError:  # such as a name that is too long
        return False


def solution_folder(path: Path) -> Path:
    """The folder itself, where the path names one of its two files."""
    return path.parent if path.name in (DESCRIPTION, ARRAYS) and path.is_file() else path


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold a folder that is new or empty, or has a solution, against all other runs."""
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not holds_solution(folder) and visible_files(folder):
                raise InvalidInput(f"{folder} holds other files, and no solution. Choose a new folder.")
            busy = f"Another run is solving in {folder}. Wait, or choose a new folder."
            held.enter_context(locked(folder, busy))
        except OSError as error:
            raise InvalidInput(f"Cannot keep a solution in {folder}: {error.strerror}.") from None
        yield


def write(folder: Path, description: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    packed = io.BytesIO()
    np.savez_compressed(packed, format=FORMAT, **arrays)
    save_file(folder / ARRAYS, packed.getvalue())
    save_file(folder / DESCRIPTION, f"{json.dumps(description, indent=2)}\n".encode())


def damaged(folder: Path, reason: str) -> InvalidInput:
    return InvalidInput(f"The solution {folder} is damaged: {reason}.")


def read_description(folder: Path) -> dict[str, Any]:
    if not holds_solution(folder):
        raise InvalidInput(f"{folder} is not a solution: it has no {DESCRIPTION}.")
    if not (folder / DESCRIPTION).is_file():
        raise damaged(folder, f"it has no {DESCRIPTION}")
    description = read_versioned(folder / DESCRIPTION, f"The solution {folder}", FORMAT, damaged)
    for name, kind in _DESCRIBED.items():
        if not isinstance(description.get(name), kind):
            raise damaged(folder, f"{DESCRIPTION} lacks {name}")
    if description["algorithm"] not in ALGORITHMS:
        raise damaged(folder, f"{DESCRIPTION} names no known algorithm")
    return description


def read_arrays(folder: Path, game: Game) -> dict[str, Array]:
    if not (folder / ARRAYS).is_file():
        raise damaged(folder, f"it has no {ARRAYS}")
    try:
        with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = {name: np.asarray(stored[name], order="C") for name in stored.files}
    except Exception as error:  # NumPy, zipfile and zlib each have errors of their own
        raise damaged(folder, f"{ARRAYS} cannot be read ({describe_failure(error)})") from None
    check_format(f"The solution {folder}", arrays.get("format", np.array(0)).tolist(), FORMAT)

    sizes = {"features": game.observation_size, "actions": game.num_actions}
    for name, (dtype, *axes) in _SHAPES.items():
        array = arrays.get(name)
        if array is None or array.dtype != dtype or array.ndim != len(axes):
            raise damaged(folder, f"{ARRAYS} lacks {name}")
        if array.shape != tuple(map(sizes.setdefault, axes, array.shape)):
            raise damaged(folder, f"its {name} have a shape that does not fit {game}")
        if not np.isfinite(array).all() or (name not in _SIGNED and (array < 0).any()):
            raise damaged(folder, f"{ARRAYS} has impossible numbers in {name}")
    if not np.allclose((arrays["probabilities"] * (arrays["action_masks"] != 0)).sum(axis=1), 1):
        raise damaged(folder, "its probabilities do not add up to 1")
    return arrays


_SIGNED = "observations", "regrets", "value"
_SHAPES: dict[str, tuple[Any, ...]] = {
    "observations": (np.float32, "rows", "features"),
    "action_masks": (np.int8, "rows", "actions"),
    "probabilities": (np.float64, "rows", "actions"),
    "regrets": (np.float64, "sequences"),
    "strategy": (np.float64, "sequences"),
    "average": (np.float64, "sequences"),
    "checks": (np.float64, "checks"),
    "tree": (np.uint8, "digest"),
    "iterations": (np.int64,),
    "information_states": (np.int64,),
    "seconds": (np.float64,),
    "exploitability": (np.float64,),
    "value": (np.float64,),
    "confuses_seats": (np.bool_,),
    "floor": (np.float64,),
}
