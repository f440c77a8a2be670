"""Adam with a limit on the gradient's length, as torch has them, on flat weights."""

from typing import NamedTuple

import numpy as np

from seatview._compiler.vectors import LANES, add, add_product, load, store, total, zeros
from seatview.core import Array, driver, kernel
from seatview_baselines.networks.forward import Network
from seatview_training.learner import ADAM_EPSILON

_BETA1, _BETA2 = 0.9, 0.999
_NEGLIGIBLE = 1e-30  # a moment that decays further becomes denormal, which some processors are slow with


class Adam(NamedTuple):
    learning_rate: float
    max_grad_norm: float
    moments: Array
    """[2, weight]: the means of the gradient, and of its square."""
    steps: Array
    """[1]: how many it has taken."""


@kernel
def adam_step(weights: Array, gradients: Array, scale: float, adam: Adam) -> bool:
    """The gradient is `scale` times the sum of `gradients`. If it is not finite, do nothing and say so."""
    gradient, means, squares, lengths = gradients[0], adam.moments[0], adam.moments[1], zeros()
    for at in range(0, len(weights), LANES):
        sums = load(gradient, at)
        for part in range(1, len(gradients)):
            sums = add(sums, load(gradients[part], at))
        store(gradient, at, sums)
        lengths = add_product(lengths, sums, sums)
    norm = np.sqrt(total(lengths)) * scale
    if not np.isfinite(norm):
        return False

    adam.steps[0] += 1
    step, rate = adam.steps[0], adam.learning_rate
    factor = np.float32(scale * min(adam.max_grad_norm / (norm + 1e-6), 1.0))
    stride, unbias = np.float32(rate / (1 - _BETA1**step)), np.float32((1 - _BETA2**step) ** -0.5)
    for index in range(len(weights)):
        slope = gradient[index] * factor
        mean = means[index] + np.float32(1 - _BETA1) * (slope - means[index])
        square = squares[index] * np.float32(_BETA2) + np.float32(1 - _BETA2) * slope * slope
        weights[index] -= stride * mean / (np.sqrt(square) * unbias + np.float32(ADAM_EPSILON))
        means[index] = mean if abs(mean) > np.float32(_NEGLIGIBLE) else np.float32(0)
        squares[index] = square if square > np.float32(_NEGLIGIBLE) else np.float32(0)
    return True


@kernel
def transpose(network: Network, transposed: Array) -> None:
    """Copy the matrices that the backward pass multiplies by, with rows and columns swapped."""
    plan, weights = network.plan[0], network.weights
    for index in range(1, len(network.layers)):
        layer = network.layers[index]
        matrix, inputs, outputs = layer.matrix, layer.inputs, layer.outputs
        if outputs > 1 and index != plan.depth + 2:  # neither a head nor the layer that reads the moves
            for low in range(0, inputs, LANES):
                for column in range(outputs):
                    for row in range(low, low + LANES):
                        source = np.uint64(matrix + row * outputs + column)
                        transposed[np.uint64(matrix + column * inputs + row)] = weights[source]


@driver
def step_once(weights: Array, gradients: Array, adam: Adam) -> bool:
    return adam_step(weights, gradients, 1.0, adam)


@driver
def transpose_once(network: Network, transposed: Array) -> None:
    transpose(network, transposed)
