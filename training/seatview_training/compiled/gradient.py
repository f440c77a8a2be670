"""The gradient of the loss in `ppo.py`, in closed form."""

from typing import NamedTuple

import numpy as np

from seatview._compiler.prefetch import prefetch
from seatview.core import Array, kernel
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.forward import (
    Block,
    Network,
    copy_floats,
    fill_block,
    forward,
    logits_of,
    softmax,
)
from seatview_training.compiled.backward import backward, clear_vectors

POLICY_LOSS, VALUE_LOSS, ENTROPY, MAGNET_KL, APPROX_KL, CLIPPED = range(6)


class Loss(NamedTuple):
    """The settings of the loss, and by row what was played. Without a magnet, `magnet` is 0."""

    cloning: bool
    clip: float
    entropy_bonus: float
    magnet: float
    proximal: float
    value_weight: float
    actions: Array
    log_probs: Array
    advantages: Array
    returns: Array
    reference: Array
    """Log-probabilities by row and action, or no rows if the magnet is a network."""


@kernel
def _policy_slope(loss: Loss, row: int, log_prob: float, sums: Array) -> float:
    """The derivative of the loss by the log-probability of the action that was played."""
    if loss.cloning:
        sums[POLICY_LOSS] -= log_prob
        return -1.0
    log_ratio, advantage = log_prob - loss.log_probs[row], loss.advantages[row]
    ratio = np.exp(log_ratio)
    clipped_ratio = min(max(ratio, 1 - loss.clip), 1 + loss.clip)
    sums[POLICY_LOSS] -= min(ratio * advantage, clipped_ratio * advantage)
    sums[APPROX_KL] += ratio * log_ratio - ratio + 1
    sums[CLIPPED] += clipped_ratio != ratio
    is_free = (ratio - clipped_ratio) * advantage <= 0  # the unclipped term is the lesser
    return loss.proximal * ratio * log_ratio - ratio * advantage * is_free


@kernel
def _write_slopes(
    network: Network, block: Block, held: int, loss: Loss, reference: Array, slopes: Array, sums: Array
) -> None:
    """Those of the values and logits, for the sum of the loss over the block."""
    plan = network.plan[0]
    for decision in range(held):
        row, first, log_probs = (
            block.rows[decision],
            block.first[decision],
            logits_of(network, block, decision),
        )
        probs = own_slopes = slopes[plan.logits + first :]  # each slope takes the place of its probability
        softmax(log_probs, probs)
        entropy, magnet_kl, played = 0.0, 0.0, 0
        for move in range(len(log_probs)):
            entropy -= probs[move] * log_probs[move]
            magnet_kl += probs[move] * (log_probs[move] - reference[first + move])
            played = move if block.actions[first + move] == loss.actions[row] else played

        slope = _policy_slope(loss, row, log_probs[played], sums)
        for move in range(len(log_probs)):
            of_entropy = loss.entropy_bonus * (log_probs[move] + entropy)
            of_magnet = loss.magnet * (log_probs[move] - reference[first + move] - magnet_kl)
            own_slopes[move] = probs[move] * (of_entropy + of_magnet - slope)
        own_slopes[played] += slope

        error = block.activations[plan.values + decision] - loss.returns[row]
        slopes[plan.values + decision] = 2 * loss.value_weight * error
        sums[VALUE_LOSS] += error * error
        sums[ENTROPY] += entropy
        sums[MAGNET_KL] += magnet_kl if loss.magnet else 0.0


@kernel
def _write_reference(magnet: Network, block: Block, held: int, table: Array, reference: Array) -> None:
    """The reference's log-probability of each move of the block."""
    if len(table):
        for decision in range(held):
            for move in range(block.first[decision], block.first[decision + 1]):
                reference[move] = table[block.rows[decision], block.actions[move]]
        return
    forward(magnet, block, held)
    for decision in range(held):
        softmax(logits_of(magnet, block, decision), reference)
    copy_floats(reference, 0, block.activations, magnet.plan[0].logits, block.first[held])


@kernel
def write_gradient(
    network: Network,
    transposed: Array,
    magnet: Network,
    decisions: Decisions,
    rows: Array,
    loss: Loss,
    room: tuple[Block, Array, Array],
    gradient: Array,
    sums: Array,
) -> None:
    """That of the loss summed over these rows. It adds to the sums of the metrics."""
    (block, slopes, reference), start = room, 0
    clear_vectors(gradient, 0, len(gradient))
    while start < len(rows):
        held, start = fill_block(network, block, decisions, rows, start)
        for row in block.rows[:held]:
            prefetch(loss.actions, row, 1)
            prefetch(loss.log_probs, row, 1)
            prefetch(loss.advantages, row, 1)
            prefetch(loss.returns, row, 1)
        if loss.magnet:
            _write_reference(magnet, block, held, loss.reference, reference)
        forward(network, block, held)
        _write_slopes(network, block, held, loss, reference, slopes, sums)
        backward(network, transposed, block, held, slopes, gradient)
