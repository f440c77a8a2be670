"""An expert's tables and weights, in a safetensors file with a format version and a checksum."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from seatview._support.files import write_whole
from seatview._support.memory_limit import installed_memory
from seatview.core import Array
from seatview.errors import InvalidInput
from seatview_baselines.networks.weights_file import metadata_for, read_checked

FORMAT = 1


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    whole = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = metadata_for({name: array.tobytes() for name, array in whole.items()}, FORMAT, "")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, safetensors.numpy.save(whole, metadata))


def load_arrays(path: Path) -> Mapping[str, Array]:
    """The arrays by name. Every caller gets the same ones while the file stays as it is."""
    if not path.is_file():
        raise InvalidInput(f"{path.parent} does not hold this game's expert: it has no {path.name}.")
    return _load(path.absolute(), path.stat().st_mtime_ns)


@cache
def _load(path: Path, written: int) -> Mapping[str, Array]:
    return safetensors.numpy.load(read_checked(path, FORMAT, installed_memory())[0])
