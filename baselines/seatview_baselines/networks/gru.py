"""The forward pass of the network `gru`: an `mlp` whose position passes through a gated recurrent unit."""

import numpy as np

from seatview.core import Array, allocating_driver, kernel
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.forward import (
    Block,
    Network,
    copy_floats,
    fill_block,
    new_block,
    read_positions,
    scatter_logits,
    score_moves,
)
from seatview_baselines.networks.layers import linear


@kernel
def _sigmoid(value: float) -> float:
    return np.float32(1) / (np.float32(1) + np.exp(-value))


@kernel
def remember(network: Network, gates: Array, block: Block, held: int, memory: Array) -> None:
    """Update the rows of `memory` that the block holds, and add the new memory to their positions.

    `gates` has the layers from the position and from the memory. Their outputs are in torch's order.
    """
    of_position, of_memory, activations, size = gates[0], gates[1], block.activations, memory.shape[1]
    for decision in range(held):
        start = of_memory.source + decision * size
        copy_floats(activations, start, memory[block.rows[decision]], 0, size)
    linear(of_position, network.weights, activations, held)
    linear(of_memory, network.weights, activations, held)
    for decision in range(held):
        seen = activations[of_position.target + decision * of_position.outputs :]
        kept, own = (
            activations[of_memory.target + decision * of_memory.outputs :],
            memory[block.rows[decision]],
        )
        for unit in range(size):
            reset = _sigmoid(seen[unit] + kept[unit])
            update = _sigmoid(seen[size + unit] + kept[size + unit])
            candidate = np.tanh(seen[2 * size + unit] + reset * kept[2 * size + unit])
            own[unit] = candidate + update * (own[unit] - candidate)
            activations[of_position.source + decision * of_position.inputs + unit] += own[unit]


@allocating_driver
def write_recalled_logits(
    network: Network, gates: Array, decisions: Decisions, rows: Array, memory: Array, logits: Array
) -> None:
    block, start = new_block(network), 0
    while start < len(rows):
        held, start = fill_block(network, block, decisions, rows, start)
        read_positions(network, block, held)
        remember(network, gates, block, held, memory)
        score_moves(network, block, held)
        scatter_logits(network, block, held, logits)
