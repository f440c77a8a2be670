"""A network as a kernel that other kernels call, as a search does in its playouts."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from seatview.core import Array, copy, kernel, local_array
from seatview.core.base import Moves
from seatview.core.contract import GameSpec
from seatview.engine.codec import encode
from seatview.errors import Unsupported
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.features import Features, feature_writer
from seatview_baselines.networks.forward import Block, Network, forward, logits_of, softmax

Call = Callable[[Network, Block, Any, Moves, Array], float]


def network_kernel(network: CompiledNetwork) -> Call:
    """A kernel, (network, block, view, moves, probs), for networks of this game and kind.

    `network` is a `CompiledNetwork.network`, `block` comes from `new_block(network)`, and `moves` lists the
    view's two or more legal moves. It writes their probabilities into the float32 array `probs`, and returns
    the view's value. The weights are an argument, so one compiled search serves every checkpoint.
    """
    if network.memory_size:
        raise Unsupported(
            "A kernel cannot call a network with memory: a view does not tell what it remembers."
        )
    return _kernel(network.game.spec, network.features)


@cache
def _kernel(game: GameSpec, features: Features | None) -> Call:
    write_inputs = _of_features(features) if features else _of_observation(game)

    @kernel
    def call_network(network: Network, block: Block, view: Any, moves: Moves, probs: Array) -> float:
        block.first[1] = moves.count
        for move in range(moves.count):
            block.actions[move] = moves.actions[move]
        first = network.layers[0]
        write_inputs(
            network, block, view, moves, block.activations[first.source : first.source + first.inputs]
        )
        forward(network, block, 1)
        softmax(logits_of(network, block, 0), probs)
        return block.activations[network.plan[0].values]

    return call_network


def _of_features(features: Features) -> Callable[..., None]:
    write_features = feature_writer(features)

    @kernel
    def write_inputs(network: Network, block: Block, view: Any, moves: Moves, context: Array) -> None:
        move = network.layers[network.plan[0].depth + 2]
        rows = block.activations[move.source : move.source + moves.count * move.inputs]
        write_features(view, moves, context, rows)

    return write_inputs


def _of_observation(game: GameSpec) -> Callable[..., None]:
    view_record = game.View

    @kernel
    def write_inputs(network: Network, block: Block, view: Any, moves: Moves, context: Array) -> None:
        views = local_array(view_record, 1)
        copy(views[0], view)
        encode(views, network.pieces, context[np.newaxis])

    return write_inputs
