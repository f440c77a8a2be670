"""The chance around a Gymnasium seat's games: where the caller sits, who plays it, and how they move."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seatview.core.rng import derive
from seatview.engine.policy import policy_stream


class Streams:
    """All that follows from one seed, apart from the deals. It serves one game, or many that share it."""

    def __init__(self, seed: int, seats: int) -> None:
        self.seating = np.random.default_rng(derive(seed, "seating"))
        self.moves = [policy_stream(seed, seat) for seat in range(seats)]


class RowStreams(np.random.Generator):
    """The generator for one call of a policy on games that each have a stream of their own.

    `integers` and `random`, asked for a row of numbers for each game, draw each row from that game's
    stream. Other draws cannot be traced to a game, and come from the first game's.
    """

    def __init__(self, streams: Sequence[np.random.Generator]) -> None:
        super().__init__(streams[0].bit_generator)
        self._streams = streams

    def integers(self, low: Any, high: Any = None, size: Any = None, *more: Any, **named: Any) -> Any:
        row = self._one_row(size)
        if row is None or np.ndim(low) or np.ndim(high):
            return super().integers(low, high, size, *more, **named)
        return np.array([stream.integers(low, high, row or None, *more, **named) for stream in self._streams])

    def random(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        row = self._one_row(size)
        if row is None or out is not None:
            return super().random(size, dtype, out)
        return np.array([stream.random(row or None, dtype) for stream in self._streams], dtype)

    def _one_row(self, size: Any) -> tuple[int, ...] | None:
        """One game's part of a shape whose first axis is the games."""
        shape = np.atleast_1d(size).tolist()
        return tuple(shape[1:]) if shape[:1] == [len(self._streams)] else None
