"""The chance around a Gymnasium seat's games: where the caller sits, who plays it, and how they move."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from seatview.core import Array
from seatview.core.rng import derive
from seatview.engine.policy import policy_stream

_AHEAD = 32  # keys


class Streams:
    """All that follows from one seed, apart from the deals. It serves one game, or many that share it."""

    def __init__(self, seed: int, seats: int) -> None:
        self.seating = np.random.default_rng(derive(seed, "seating"))
        self.moves = [policy_stream(seed, seat) for seat in range(seats)]

    def keys(self, seat: int, count: int) -> Array:
        """What `draw_keys` would give from this seat's stream, in less time."""
        return _as_keys(self.moves[seat].bit_generator.random_raw(count))


def one_key_each(streams: Iterable[np.random.Generator]) -> Array:
    """What `draw_keys(stream, 1)` would give from each."""
    return _as_keys(np.array([stream.bit_generator.random_raw() for stream in streams], np.uint64))


def _as_keys(raw: Array) -> Array:
    return (raw >> np.uint64(1)).view(np.int64)


class KeysAhead:
    """Keys from the games' own streams, drawn many at a time. Nothing else may draw from those streams."""

    def __init__(self, games: int, seats: int) -> None:
        self._keys = np.zeros((games, seats, _AHEAD), np.int64)
        self._used = np.full((games, seats), _AHEAD)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def discard(self, rows: list[int]) -> None:
        """Call it when these games get other streams."""
        self._used[rows] = _AHEAD

    def take(self, streams: Mapping[int, Streams], rows: Array, seats: Array) -> Array:
        """The next key of one seat in each of these games."""
        spent = self._used[rows, seats] == _AHEAD
        for row, seat in zip(rows[spent].tolist(), seats[spent].tolist(), strict=True):
            self._keys[row, seat], self._used[row, seat] = streams[row].keys(seat, _AHEAD), 0
        places = self._used[rows, seats]
        self._used[rows, seats] = places + 1
        return self._keys[rows, seats, places]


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
        if (low, high, row, more, named) == (1 << 63, None, (), (), {}):  # the call of `draw_keys`
            return one_key_each(self._streams)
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
