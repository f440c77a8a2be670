"""Where a compiled network keeps its weights and its activations."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from seatview._compiler.vectors import LANES
from seatview.core import Array
from seatview_baselines.networks.forward import BLOCK, Plan
from seatview_baselines.networks.layers import NO_BIAS, Layer

_MOVES_IN_A_BLOCK = 384


class _Matrix(NamedTuple):
    """Of activations."""

    start: int
    rows: int
    width: int
    used: int
    """The rest of its width is padding."""


class Place(NamedTuple):
    """Of one parameter in the weights."""

    start: int
    padded: tuple[int, ...]
    shape: tuple[int, ...]
    """As torch has it. The weights hold it transposed."""


class Layout:
    """Layers are padded to whole vectors. The padding's weights are 0, and their gradient is too."""

    def __init__(
        self, shape: Mapping[str, Any], context_width: int, move_width: int, num_actions: int
    ) -> None:
        self.size, self._floats, most_moves = 0, 0, max(_MOVES_IN_A_BLOCK, num_actions)
        self.places: dict[str, Place] = {}
        self._layers: list[tuple[int, ...]] = []

        position = self._stack("layers", self._room(BLOCK, context_width, context_width), shape["hidden"])
        values = self._join("value.{}", position, self._room(BLOCK, 1, 1))
        if move_width:
            first, *others = shape["move_hidden"]
            self._layer("summary.{}", position, first)
            move = self._layer("move.{}", self._room(most_moves, move_width, move_width), first, bias=False)
            move = self._stack("move_layers", move, others)
            logits = self._join("logit.{}", move, self._room(most_moves, 1, 1), bias=False)
        else:
            self._layer("logits.{}", position, num_actions)
            logits = self._room(most_moves, 1, 1)
        count = len(self._layers)
        if shape["kind"] == "gru":
            self._layer("gru.{}_ih", position, 3 * position.used)
            self._layer("gru.{}_hh", self._room(BLOCK, position.used, position.used), 3 * position.used)

        self.layers, self.gates = np.split(np.array(self._layers, Layer.dtype), [count])
        plan = len(shape["hidden"]), move_width, most_moves, self._floats, values.start, logits.start
        self.plan = np.array([plan], Plan.dtype)

    def _room(self, rows: int, width: int, used: int) -> _Matrix:
        start, self._floats = self._floats, self._floats + _padded(rows * width)
        return _Matrix(start, rows, width, used)

    def _stack(self, name: str, source: _Matrix, widths: Sequence[int]) -> _Matrix:
        for number, outputs in enumerate(widths):
            source = self._layer(f"{name}.{number}.{{}}", source, outputs)
        return source

    def _layer(self, name: str, source: _Matrix, outputs: int, bias: bool = True) -> _Matrix:
        return self._join(name, source, self._room(source.rows, _padded(outputs), outputs), bias)

    def _join(self, name: str, source: _Matrix, target: _Matrix, bias: bool = True) -> _Matrix:
        matrix = self._place(name.format("weight"), (source.width, target.width), (target.used, source.used))
        offsets = self._place(name.format("bias"), (target.width,), (target.used,)) if bias else NO_BIAS
        self._layers.append((source.width, target.width, matrix, offsets, source.start, target.start))
        return target

    def _place(self, name: str, padded: tuple[int, ...], shape: tuple[int, ...]) -> int:
        start, self.size = self.size, self.size + _padded(math.prod(padded))
        self.places[name] = Place(start, padded, shape)
        return start


def aligned_zeros(*shape: int) -> Array:
    """Floats that start on a line of the cache, so that no vector lies across two."""
    floats = np.zeros(math.prod(shape) + LANES, np.float32)
    return floats[-floats.ctypes.data // floats.itemsize % LANES :][: math.prod(shape)].reshape(shape)


def _padded(count: int) -> int:
    return -(-count // LANES) * LANES
