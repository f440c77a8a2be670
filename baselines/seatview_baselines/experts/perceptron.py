"""A network of two hidden layers of one width, whose weights are a flat array, for kernels to call."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seatview._compiler.vectors import LANES
from seatview.core import Array, kernel, local
from seatview.errors import InvalidInput
from seatview_baselines.experts.arrays import load_arrays
from seatview_baselines.networks.layers import Layer, head, linear, relu_layer

__all__ = ["LANES", "flattened", "forward", "stored_weights", "weight_count"]


def flattened(layers: Sequence[tuple[Array, Array]]) -> Array:
    """The weights for `forward`, from each layer's matrix, [inputs, outputs], and bias."""
    return np.concatenate([part.ravel() for layer in layers for part in layer]).astype(np.float32)


def weight_count(inputs: int, hidden: int, outputs: int) -> int:
    return (inputs + 1) * hidden + (hidden + 1) * (hidden + outputs)


def stored_weights(path: Path, name: str, count: int) -> Array:
    """The network of this name in a file of arrays. Kernels check no bounds, so its size must be right."""
    weights = load_arrays(path).get(name)
    if weights is None or weights.shape != (count,) or not np.isfinite(weights).all():
        raise InvalidInput(f"{path} does not hold this game's expert: it needs {count:,} weights as {name}.")
    return weights.astype(np.float32)


@kernel
def forward(weights: Array, inputs: int, hidden: int, outputs: int, activations: Array, rows: int) -> int:
    """Run the rows of inputs with which `activations` starts, and return where in it the outputs start.

    It needs `inputs + 2 * hidden + outputs` floats for each row. `hidden` is a multiple of LANES, and so is
    `outputs`, unless it is 1.
    """
    layer = local(Layer)
    layer.outputs, layer.target = inputs, 0
    for _ in range(2):
        _move_on(layer, hidden, rows)
        relu_layer(layer, weights, activations, rows)
    _move_on(layer, outputs, rows)
    if outputs == 1:
        head(layer, weights, activations, rows)
    else:
        linear(layer, weights, activations, rows)
    return layer.target


@kernel
def _move_on(layer: Layer, outputs: int, rows: int) -> None:
    """Make this the layer that follows it."""
    layer.matrix = layer.bias + layer.outputs if layer.inputs else 0
    layer.inputs, layer.outputs, layer.source = layer.outputs, outputs, layer.target
    layer.bias = layer.matrix + layer.inputs * outputs
    layer.target = layer.source + rows * layer.inputs
