"""The torch form of `seatview_baselines.experts.perceptron`."""

from torch import nn

from seatview.core import Array


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, outputs)
    )


def layers_of(network: nn.Sequential) -> list[tuple[Array, Array]]:
    """Each layer's matrix, [inputs, outputs], and bias."""
    linear = [layer for layer in network if isinstance(layer, nn.Linear)]
    return [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in linear]
