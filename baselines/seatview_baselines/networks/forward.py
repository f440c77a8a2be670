"""The forward pass of the networks `mlp` and `moves`, for kernels to call, over a block of decisions."""

from typing import NamedTuple

import numpy as np

from seatview._compiler.prefetch import prefetch
from seatview.core import Array, Large, Record, allocating_driver, allocating_kernel, inline_kernel, kernel
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.layers import head, linear, relu_layer, repeat_row

BLOCK = 64  # decisions at a time: few enough for their activations to stay in a near cache
_AHEAD = 4  # rows; those of a minibatch are scattered, so the processor cannot guess them
_FLOAT, _MOST_FETCHED = 4, 1024  # bytes


class Plan(Record):
    """The layers are in this order: those of the position, `value`, then `logits` for an `mlp`, or for
    `moves`: `summary`, `move`, those that all moves share, and `logit`.
    """

    depth: Large  # how many layers the position has
    move_width: Large  # the features of a move, or 0
    most_moves: Large  # in a block
    floats: Large  # of a block's activations
    values: Large  # where they are in the activations, by decision
    logits: Large  # the same, by move


class Network(NamedTuple):
    """What a kernel needs of a network."""

    plan: Array
    """One `Plan`."""
    layers: Array
    weights: Array
    pieces: Array
    """The layout of the game's observation."""


class Block(NamedTuple):
    """Room for one pass. The moves of decision `d` are those from `first[d]` up to `first[d + 1]`."""

    activations: Array
    rows: Array
    """By decision, where it came from."""
    first: Array
    actions: Array


@allocating_kernel
def new_block(network: Network) -> Block:
    plan: Plan = network.plan[0]
    rows, first = np.empty(BLOCK, np.int64), np.zeros(BLOCK + 1, np.int64)
    return Block(np.empty(plan.floats, np.float32), rows, first, np.empty(plan.most_moves, np.int64))


@kernel
def copy_floats(target: Array, start: int, source: Array, source_start: int, length: int) -> None:
    # Unsigned, so that no index can count from the end, and the loop becomes vector code.
    for index in range(length):
        target[np.uint64(start + index)] = source[np.uint64(source_start + index)]


@kernel
def fill_block(
    network: Network, block: Block, decisions: Decisions, rows: Array, start: int
) -> tuple[int, int]:
    """Copy in as many of `rows[start:]` as fit, passing over those with no moves.

    Return how many decisions the block holds, and the `start` of the next.
    """
    plan: Plan = network.plan[0]
    width, contexts = network.layers[0].inputs, network.layers[0].source
    moves = network.layers[plan.depth + 2].source if plan.move_width else 0
    held = 0
    for index in range(start, len(rows)):
        if index + 2 * _AHEAD < len(rows):
            far, near = rows[index + 2 * _AHEAD], rows[index + _AHEAD]
            prefetch(decisions.first, far, 1)
            prefetch(decisions.counts, far, 1)
            prefetch(
                decisions.contexts,
                near * width,
                min(width * _FLOAT, _MOST_FETCHED) * (decisions.counts[near] > 0),
            )
            prefetch(decisions.actions, decisions.first[near], 1)
            size = decisions.counts[near] * plan.move_width * _FLOAT
            prefetch(decisions.moves, decisions.first[near] * plan.move_width, min(size, _MOST_FETCHED))
        row, first = rows[index], block.first[held]
        listed, count = decisions.first[row], decisions.counts[row]
        if held == BLOCK or first + count > plan.most_moves:
            return held, index
        if count:
            copy_floats(block.activations, contexts + held * width, decisions.contexts, row * width, width)
            at, floats = moves + first * plan.move_width, count * plan.move_width
            copy_floats(block.activations, at, decisions.moves, listed * plan.move_width, floats)
            for move in range(count):
                block.actions[first + move] = decisions.actions[listed + move]
            block.rows[held], block.first[held + 1] = row, first + count
            held += 1
    return held, len(rows)


@kernel
def forward(network: Network, block: Block, held: int) -> None:
    """Write the value of each decision in the block, and the logit of each of its moves."""
    read_positions(network, block, held)
    score_moves(network, block, held)


@kernel
def read_positions(network: Network, block: Block, held: int) -> None:
    for index in range(network.plan[0].depth):
        relu_layer(network.layers[index], network.weights, block.activations, held)


@kernel
def score_moves(network: Network, block: Block, held: int) -> None:
    plan: Plan = network.plan[0]
    layers, weights, activations, first = network.layers, network.weights, block.activations, block.first
    head(layers[plan.depth], weights, activations, held)
    last = layers[plan.depth + 1]
    linear(last, weights, activations, held)
    if not plan.move_width:
        for decision in range(held):
            of_all_actions = last.target + decision * last.outputs
            for move in range(first[decision], first[decision + 1]):
                activations[plan.logits + move] = activations[of_all_actions + block.actions[move]]
        return

    target, width = layers[plan.depth + 2].target, last.outputs
    for decision in range(held):  # each move starts from the summary of its position
        count, summary = first[decision + 1] - first[decision], last.target + decision * width
        repeat_row(activations, target + first[decision] * width, count, activations, summary, width)
    for index in range(plan.depth + 2, len(layers) - 1):
        relu_layer(layers[index], weights, activations, first[held])
    head(layers[len(layers) - 1], weights, activations, first[held])


@kernel
def softmax(logits: Array, probs: Array) -> None:
    """Write the probabilities, and turn the logits into their logs."""
    highest, mass = logits[0], np.float32(0)
    for move in range(1, len(logits)):
        highest = max(highest, logits[move])
    for move in range(len(logits)):
        probs[move] = np.exp(logits[move] - highest)
        mass += probs[move]
    log_mass, share = np.log(mass), np.float32(1) / mass
    for move in range(len(logits)):
        logits[move], probs[move] = logits[move] - highest - log_mass, probs[move] * share


@inline_kernel
def logits_of(network: Network, block: Block, decision: int) -> Array:
    """Those of one decision's moves, after `forward`."""
    start = network.plan[0].logits
    return block.activations[start + block.first[decision] : start + block.first[decision + 1]]


@kernel
def scatter_logits(network: Network, block: Block, held: int, logits: Array) -> None:
    """Copy the block's logits into an array by row and action."""
    start = network.plan[0].logits
    for decision in range(held):
        for move in range(block.first[decision], block.first[decision + 1]):
            logits[block.rows[decision], block.actions[move]] = block.activations[start + move]


@allocating_driver
def write_logits(network: Network, decisions: Decisions, rows: Array, logits: Array) -> None:
    block, start = new_block(network), 0
    while start < len(rows):
        held, start = fill_block(network, block, decisions, rows, start)
        forward(network, block, held)
        scatter_logits(network, block, held, logits)
