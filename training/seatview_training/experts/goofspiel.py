"""Goofspiel's values, by fitted value iteration: a network for each number of cards, from the end backward.

A position's label is the value of its turn's matrix game, whose entries come from the network before.
"""

from pathlib import Path

import numpy as np
import torch

from seatview.core import Array, driver, local_array
from seatview.core.base import POINTS, WIN
from seatview.core.bits import count
from seatview.games.goofspiel.rules import DESCENDING, MAX_CARDS, RANDOM
from seatview_baselines.bots.goofspiel.expert import FILE, network_name
from seatview_baselines.bots.goofspiel.values import (
    EXACT,
    HIDDEN,
    Position,
    Turn,
    describe,
    fill_matrix,
    input_count,
    solve_matrix,
    worth_of_lead,
)
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import flattened
from seatview_training.experts._perceptrons import layers_of, perceptron
from seatview_training.torch_state import own_torch

SEED = 0
# For each network, by the order of the prizes and the reward. Points are far smoother to fit than wins.
POSITIONS = {
    (RANDOM, WIN): 200_000,
    (RANDOM, POINTS): 25_000,
    (DESCENDING, WIN): 50_000,
    (DESCENDING, POINTS): 15_000,
}
ORDERS = {RANDOM: "random", DESCENDING: "descending"}
EPOCHS, LEARNING_RATE = 8, 0.006
MAX_BATCH, MIN_BATCHES = 512, 200  # of an epoch
SHORT_GAMES = 0.15  # the share of positions from games with fewer than 13 cards


def make(folder: Path, effort: float) -> None:
    rng, networks = np.random.default_rng(SEED), {}
    with own_torch(SEED, 1, torch.device("cpu")):
        for (order, reward), many in POSITIONS.items():
            weights = np.zeros(0, np.float32)
            for cards in range(EXACT + 1, MAX_CARDS):
                positions = _positions(rng, max(round(many * effort), 2), cards, order, reward)
                stored = _fit(rng, positions, cards, weights, order).astype(np.float16)
                networks[network_name(ORDERS[order], reward, cards)] = stored
                weights = stored.astype(np.float32)
    save_arrays(folder / FILE, networks)


def _positions(rng: np.random.Generator, many: int, cards: int, order: int, reward: int) -> Array:
    """From games between seats that bid near the prize, some closely and some nearly at random."""
    sizes = np.where(rng.random(many) < SHORT_GAMES, rng.integers(cards + 1, MAX_CARDS + 1, many), MAX_CARDS)
    positions = Position.zeros(many)
    positions["order"], positions["reward"] = order, reward
    for size in np.unique(sizes):
        rows, played = np.flatnonzero(sizes == size), size - cards
        stock = np.tile(np.arange(size)[::-1], (len(rows), 1))
        if order == RANDOM:
            stock = rng.permuted(stock, axis=1)
        noise = np.exp(rng.uniform(0, 2, (2, len(rows), 1))) * rng.standard_normal((2, len(rows), size))
        noise[:, :, played - 1] *= 2  # a matrix has every bid of the last turn, the poor ones too
        own, foes = (stock + noise).argsort(axis=2).argsort(axis=2)
        for name, left in ("hand", own), ("foes", foes), ("prizes", stock):
            positions[name][rows] = (1 << left[:, played:]).sum(axis=1)
        positions["lead"][rows] = (np.sign(own - foes) * (stock + 1))[:, :played].sum(axis=1)
    return positions


def _fit(rng: np.random.Generator, positions: Array, cards: int, later: Array, order: int) -> Array:
    """Solving a turn for each prize that may come costs too much, so each position gets one.

    The network has an output for each prize, by its place among those left. That keeps the labels free of
    noise, and the mean of the outputs is the worth before the prize is known.
    """
    heads = cards if order == RANDOM else 1
    from_top = rng.integers(heads, size=len(positions))
    inputs, labels = np.empty((2, len(positions), input_count(cards)), np.float32), np.empty(len(positions))
    _label(positions, from_top, later, inputs, labels)
    x = torch.from_numpy(inputs).flatten(0, 1)
    y = torch.from_numpy(np.concatenate([labels, -labels])).float()
    outputs = torch.from_numpy(np.tile(from_top, 2)).unsqueeze(1)

    network, batch = perceptron(x.shape[1], HIDDEN, heads), min(max(len(x) // MIN_BATCHES, 64), MAX_BATCH)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(x)).split(batch)]
    for step, rows in enumerate(batches):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        loss = torch.nn.functional.mse_loss(network(x[rows]).gather(1, outputs[rows]).squeeze(1), y[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    *hidden, (matrix, bias) = layers_of(network)
    return flattened([*hidden, (matrix.mean(axis=1), bias.mean(keepdims=True))])


@driver
def _label(positions: Array, from_top: Array, later: Array, inputs: Array, labels: Array) -> None:
    """The inputs are for both seats, and the labels for the first. It leaves the positions turned round."""
    turn = local_array(Turn, 1)[0]
    for row in range(len(positions)):
        position, prize = positions[row], 0
        while count(position.prizes >> (prize + 1)) > from_top[row]:
            prize += 1
        fill_matrix(position, prize, later, turn)
        labels[row] = solve_matrix(position, turn) - worth_of_lead(position)
        describe(position, inputs[0, row], 0)
        position.hand, position.foes, position.lead = position.foes, position.hand, -position.lead
        describe(position, inputs[1, row], 0)
