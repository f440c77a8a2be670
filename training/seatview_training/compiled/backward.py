"""The backward pass. `slopes` has the layout of the activations, and holds the loss's derivative by each."""

from seatview._compiler.vectors import LANES, add, add_product, broadcast, load, store, where_positive, zeros
from seatview.core import Array, kernel
from seatview_baselines.networks.forward import Block, Network, Plan
from seatview_baselines.networks.layers import NO_BIAS, Layer, add_matrix_product


@kernel
def clear_vectors(floats: Array, start: int, length: int) -> None:
    for at in range(start, start + length, LANES):
        store(floats, at, zeros())


@kernel
def _add_rows(target: Array, at: int, source: Array, start: int, rows: int, width: int) -> None:
    """Add so many rows of `source`, from `start` on, to the floats of `target` from `at` on."""
    for column in range(0, width, LANES):
        sums = load(target, at + column)
        for row in range(rows):
            sums = add(sums, load(source, start + row * width + column))
        store(target, at + column, sums)


@kernel
def _to_weights(layer: Layer, activations: Array, slopes: Array, rows: int, gradient: Array) -> None:
    inputs, outputs = layer.inputs, layer.outputs
    by_input, of_outputs = (activations, layer.source, 1, inputs), (slopes, layer.target, outputs, 1)
    add_matrix_product((gradient, layer.matrix, outputs, 1), by_input, of_outputs, inputs, rows, outputs)
    if layer.bias != NO_BIAS:
        _add_rows(gradient, layer.bias, slopes, layer.target, rows, outputs)


@kernel
def _to_inputs(layer: Layer, transposed: Array, slopes: Array, rows: int) -> None:
    inputs, outputs = layer.inputs, layer.outputs
    of_inputs, of_outputs = (slopes, layer.source, inputs, 1), (slopes, layer.target, outputs, 1)
    add_matrix_product(of_inputs, of_outputs, (transposed, layer.matrix, inputs, 1), rows, outputs, inputs)


@kernel
def _through_stack(
    layers: Array, transposed: Array, activations: Array, slopes: Array, rows: int, gradient: Array
) -> None:
    """Back through layers that each end in a ReLU."""
    for index in range(len(layers) - 1, -1, -1):
        layer: Layer = layers[index]
        for at in range(layer.target, layer.target + rows * layer.outputs, LANES):
            store(slopes, at, where_positive(load(activations, at), load(slopes, at)))
        _to_weights(layer, activations, slopes, rows, gradient)
        if index:
            clear_vectors(slopes, layer.source, rows * layer.inputs)
            _to_inputs(layer, transposed, slopes, rows)


@kernel
def _through_head(
    layer: Layer, weights: Array, activations: Array, slopes: Array, rows: int, gradient: Array
) -> None:
    """It overwrites the slopes of its inputs."""
    inputs, source, target = layer.inputs, layer.source, layer.target
    for column in range(0, inputs, LANES):
        factors, sums = load(weights, layer.matrix + column), load(gradient, layer.matrix + column)
        for row in range(rows):
            slope, at = broadcast(slopes, target + row), source + row * inputs + column
            sums = add_product(sums, slope, load(activations, at))
            store(slopes, at, add_product(zeros(), slope, factors))
        store(gradient, layer.matrix + column, sums)
    if layer.bias != NO_BIAS:
        for row in range(rows):
            gradient[layer.bias] += slopes[target + row]


@kernel
def backward(
    network: Network, transposed: Array, block: Block, held: int, slopes: Array, gradient: Array
) -> None:
    """Add to the gradient, given the slopes of the block's values and logits."""
    plan: Plan = network.plan[0]
    layers, weights, activations, first = network.layers, network.weights, block.activations, block.first
    last: Layer = layers[plan.depth + 1]
    clear_vectors(slopes, last.target, held * last.outputs)
    if plan.move_width:
        shared, width = layers[plan.depth + 2 : len(layers) - 1], last.outputs
        _through_head(layers[len(layers) - 1], weights, activations, slopes, first[held], gradient)
        _through_stack(shared, transposed, activations, slopes, first[held], gradient)
        for decision in range(held):
            start, count = shared[0].target + first[decision] * width, first[decision + 1] - first[decision]
            _add_rows(slopes, last.target + decision * width, slopes, start, count, width)
    else:
        for decision in range(held):
            of_all_actions = last.target + decision * last.outputs
            for move in range(first[decision], first[decision + 1]):
                slopes[of_all_actions + block.actions[move]] = slopes[plan.logits + move]

    _through_head(layers[plan.depth], weights, activations, slopes, held, gradient)
    _to_weights(last, activations, slopes, held, gradient)
    _to_inputs(last, transposed, slopes, held)
    _through_stack(layers[: plan.depth], transposed, activations, slopes, held, gradient)
