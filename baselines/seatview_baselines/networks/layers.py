"""Linear layers in compiled code, on flat arrays of float32.

Each row's result is one chain of additions in a fixed order, so it never depends on the other rows.
"""

from seatview._compiler.vectors import (
    LANES,
    add_product,
    broadcast,
    load,
    store,
    total,
    where_positive,
    zeros,
)
from seatview.core import Array, Large, Record, kernel

NO_BIAS = -1

Matrix = tuple[Array, int, int, int]
"""An array, where the matrix starts in it, and the steps from one row and from one column to the next."""


class Layer(Record):
    """`outputs` is a whole number of vectors, or 1. The other members are places in flat arrays."""

    inputs: Large
    outputs: Large
    matrix: Large  # in the weights: [inputs, outputs]
    bias: Large  # in the weights, or NO_BIAS
    source: Large  # in the activations: [row, inputs]
    target: Large  # in the activations: [row, outputs]


@kernel
def add_matrix_product(
    result: Matrix, left: Matrix, right: Matrix, rows: int, depth: int, columns: int
) -> None:
    """result += left @ right. The columns of `result` and `right` are adjacent, and fill whole vectors.

    It keeps four rows of one vector in registers, which is enough to keep the multipliers busy. At the end
    of the matrix, the last row stands in for those that are missing.
    """
    c, c_start, c_row, _ = result
    a, a_start, a_row, a_column = left
    b, b_start, b_row, _ = right
    for column in range(0, columns, LANES):
        for i0 in range(0, rows, 4):
            i1, i2, i3 = min(i0 + 1, rows - 1), min(i0 + 2, rows - 1), min(i0 + 3, rows - 1)
            at = c_start + column
            sum0, sum1 = load(c, at + i0 * c_row), load(c, at + i1 * c_row)
            sum2, sum3 = load(c, at + i2 * c_row), load(c, at + i3 * c_row)
            for k in range(depth):
                factors, of_k = load(b, b_start + k * b_row + column), a_start + k * a_column
                sum0 = add_product(sum0, broadcast(a, of_k + i0 * a_row), factors)
                sum1 = add_product(sum1, broadcast(a, of_k + i1 * a_row), factors)
                sum2 = add_product(sum2, broadcast(a, of_k + i2 * a_row), factors)
                sum3 = add_product(sum3, broadcast(a, of_k + i3 * a_row), factors)
            store(c, at + i0 * c_row, sum0)
            store(c, at + i1 * c_row, sum1)
            store(c, at + i2 * c_row, sum2)
            store(c, at + i3 * c_row, sum3)


@kernel
def repeat_row(target: Array, start: int, rows: int, source: Array, row: int, width: int) -> None:
    """Fill so many rows of `target`, from `start` on, with the floats of `source` from `row` on."""
    for column in range(0, width, LANES):
        vector = load(source, row + column)
        for index in range(rows):
            store(target, start + index * width + column, vector)


@kernel
def linear(layer: Layer, weights: Array, activations: Array, rows: int) -> None:
    """Write the layer's outputs. With no bias, they are added to what is there."""
    inputs, outputs = layer.inputs, layer.outputs
    if layer.bias != NO_BIAS:
        repeat_row(activations, layer.target, rows, weights, layer.bias, outputs)
    source, target = (activations, layer.source, inputs, 1), (activations, layer.target, outputs, 1)
    add_matrix_product(target, source, (weights, layer.matrix, outputs, 1), rows, inputs, outputs)


@kernel
def relu_layer(layer: Layer, weights: Array, activations: Array, rows: int) -> None:
    linear(layer, weights, activations, rows)
    for at in range(layer.target, layer.target + rows * layer.outputs, LANES):
        vector = load(activations, at)
        store(activations, at, where_positive(vector, vector))


@kernel
def head(layer: Layer, weights: Array, activations: Array, rows: int) -> None:
    """A layer with one output."""
    inputs, matrix, source, target = layer.inputs, layer.matrix, layer.source, layer.target
    for row in range(rows):
        sums = zeros()
        for column in range(0, inputs, LANES):
            factors = load(weights, matrix + column)
            sums = add_product(sums, load(activations, source + row * inputs + column), factors)
        activations[target + row] = total(sums)
        if layer.bias != NO_BIAS:
            activations[target + row] += weights[layer.bias]
