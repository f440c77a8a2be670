"""The memory of a recurrent policy: a row of floats for each game and seat, kept outside the policy."""

from typing import Any

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array
from seatview.errors import InvalidInput

MAX_MEMORY_SIZE = 2**24


def as_memory(value: Any, shape: tuple[int, ...]) -> Array:
    """A float32 copy of finite numbers in this shape."""
    given = np.asarray(value)
    if given.dtype.kind not in "biuf":
        raise InvalidInput(f"Memory is an array of numbers, not {shown(value)}.")
    if given.shape != shape:
        raise InvalidInput(f"Expected memory of shape {shape}, not {given.shape}.")
    with np.errstate(over="ignore"):
        memory = given.astype(np.float32)
    if not (finite := np.isfinite(memory)).all():
        raise InvalidInput(f"Memory must be finite as float32, but it holds {given[~finite][0]:g}.")
    return memory


class SeatMemory:
    """It grows to the highest game that it is asked about. A seat that has not moved has zeros."""

    def __init__(self, stored: Array) -> None:
        self.stored = stored
        """float32 [game, seat, memory_size]"""

    def read(self, rows: Array, seat: int) -> Array:
        """A copy, which leads to no other seat or game."""
        if (missing := rows.max(initial=-1) + 1 - len(self.stored)) > 0:
            self.stored = np.pad(self.stored, ((0, missing), (0, 0), (0, 0)))
        return self.stored[rows, seat]

    def write(self, rows: Array, seat: int, memory: Any) -> None:
        """Replace what `read` gave."""
        self.stored[rows, seat] = as_memory(memory, (len(rows), self.stored.shape[2]))

    def forget(self, rows: Array) -> None:
        """Clear every seat of these games."""
        self.stored[rows[rows < len(self.stored)]] = 0.0
