"""Learning the values of afterstates from self-play, by TD(λ)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from seatview.core import MAX_SEATS, Array, GameSpec, Moves, Rng, copy, driver, kernel, local, local_array
from seatview.core.rng import below, uniform
from seatview.engine.kernels import kernels
from seatview_baselines.bots._rummy.afterstates import (
    FILE,
    HIDDEN,
    WEIGHTS,
    Afterstates,
    Appraisal,
    appraiser,
)
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import flattened
from seatview_baselines.networks.features import width
from seatview_baselines.networks.forward import copy_floats
from seatview_training.experts._perceptrons import layers_of, perceptron

_ROLLOUT = 2**14  # decisions between two updates of the players
_LONGEST_DEAL = 2**12  # in decisions, with room to spare
_REPLAY = 12  # rollouts that are kept, since the decisions of one come from few deals
_MINIBATCH, _STEPS = 1024, 24  # for each rollout
_LEAST_SPREAD = 0.15  # of a figure, so that a rare one is not scaled up without bound
_EPSILON = 0.01  # how often a seat makes any of its choices, so that the values of bad ones stay known


@dataclass(frozen=True, eq=False)
class Course:
    """What a game's self-play consists of."""

    game: GameSpec
    afterstates: Afterstates
    tables: Callable[[np.random.Generator, int], tuple[Array, Array]]
    """(rng, count) States with their rules and scores, not yet dealt, and by state and seat the rules that
    the seat is shown, so that the seats of one deal can play for different ends."""
    decisions: int
    learning_rate: float
    td_lambda: float
    temperature: tuple[float, float]
    """Of the softmax that explores, at the start and at the end."""
    windfalls: bool
    """Whether a seat's returns keep what the others lose by exploring, which makes it more patient."""


class Rollout(NamedTuple):
    """By decision: the afterstate that was chosen, and what came of it."""

    rows: Array
    returns: Array
    seats: Array
    values: Array
    best_values: Array


class _Network:
    """It standardizes its inputs by a sample of rows, and starts with no correction to their rough value."""

    def __init__(self, sample: Array) -> None:
        self.mean, self.spread = sample.mean(0), np.maximum(sample.std(0), _LEAST_SPREAD)
        self.layers = perceptron(sample.shape[1], HIDDEN, 1)
        for parameter in self.layers[-1].parameters():
            torch.nn.init.zeros_(parameter)

    def weights(self) -> Array:
        """For kernels, with the standardizing folded into the first layer."""
        (matrix, bias), *rest = layers_of(self.layers)
        matrix = matrix / self.spread[:, np.newaxis]
        return flattened([(matrix, bias - self.mean @ matrix), *rest])


def learn_values(course: Course, folder: Path, effort: float, seed: int = 0) -> None:
    """Play and fit in turns, and save the network in the folder.

    Args:
        course: The game's part.
        folder: Where the network goes.
        effort: A multiple of the course's decisions.
        seed: Decides the deals, the first weights and the minibatches.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # more are slower on so small a network, and would round differently
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            rollouts = max(round(course.decisions * effort / _ROLLOUT), 1)
            network = _train(course, rollouts, np.random.default_rng(seed))
    finally:
        torch.set_num_threads(threads)
    save_arrays(folder / FILE, {WEIGHTS: network.weights()})


def _train(course: Course, rollouts: int, rng: np.random.Generator) -> _Network:
    row_width, tables = width(course.afterstates.Row), _tables(course, rng)
    untrained = _Network(np.zeros((1, row_width), np.float32))
    network = _Network(_play(course, tables, untrained, course.temperature[0])[0])
    optimizer = torch.optim.Adam(network.layers.parameters(), fused=True)
    inputs, targets = torch.empty(_REPLAY * _ROLLOUT, row_width), torch.empty(_REPLAY * _ROLLOUT)
    for done in range(rollouts):
        progress, start = done / rollouts, done % _REPLAY * _ROLLOUT
        rows, returns = _play(course, tables, network, float(np.interp(progress, (0, 1), course.temperature)))
        inputs[start : start + _ROLLOUT] = torch.from_numpy((rows - network.mean) / network.spread)
        targets[start : start + _ROLLOUT] = torch.from_numpy(returns - rows[:, 0])

        optimizer.param_groups[0]["lr"] = course.learning_rate * (1 - progress)
        for batch in torch.randint(min(done + 1, _REPLAY) * _ROLLOUT, (_STEPS, _MINIBATCH)):
            loss = torch.nn.functional.mse_loss(
                network.layers(inputs.index_select(0, batch))[:, 0], targets[batch]
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return network


def _tables(course: Course, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """Small lots of them without end, each with its own chance."""
    while True:
        states, shown = course.tables(rng, 1024)
        states["key"] = rng.integers(2**63, size=len(states))
        states["deals"] = 1  # a view of the first deal shows no scores
        for first in range(0, len(states), 32):
            yield states[first : first + 32], shown[first : first + 32]


def _play(
    course: Course, tables: Iterator[tuple[Array, Array]], network: _Network, temperature: float
) -> tuple[Array, Array]:
    """The rows and the returns of a rollout."""
    room, row_width, weights = _ROLLOUT + _LONGEST_DEAL, len(network.mean), network.weights()
    rows, returns = np.empty(room * row_width, np.float32), np.empty(room, np.float32)
    rollout = Rollout(rows, returns, np.empty(room, np.int64), np.empty(room), np.empty(room))
    filled = 0
    while filled < _ROLLOUT:
        filled = _player(course)(*next(tables), weights, temperature, course.td_lambda, rollout, filled)
    return rows.reshape(room, row_width)[:_ROLLOUT], returns[:_ROLLOUT]


@kernel
def _explore(appraisal: Appraisal, temperature: float, rng: Rng) -> int:
    """A choice by the softmax of the values, or now and then any."""
    values, length = appraisal.values, appraisal.choices.count
    if uniform(rng) < _EPSILON:
        return below(rng, length)
    highest, chosen, mass = values[appraisal.best], 0, 0.0
    for index in range(length):
        weight = np.exp((values[index] - highest) / temperature)
        mass += weight
        if uniform(rng) * mass < weight:
            chosen = index
    return chosen


@cache
def _player(course: Course) -> Callable[..., int]:
    deal, step, view_record, payoff = (
        course.game.deal,
        course.game.step,
        course.game.View,
        course.afterstates.payoff,
    )
    look, list_moves = kernels(course.game).look, kernels(course.game).list_moves
    appraise, row_width = appraiser(course.afterstates), width(course.afterstates.Row)
    windfalls = course.windfalls

    @driver
    def play(
        states: Array,
        shown: Array,
        weights: Array,
        temperature: float,
        td_lambda: float,
        rollout: Rollout,
        filled: int,
    ) -> int:
        """Play whole deals into the rollout from `filled` on, until it is full. Return how far it is."""
        view, moves, rng = local(view_record), local(Moves), local(Rng)
        appraisal, ahead = local(Appraisal), local_array(np.float64, MAX_SEATS)
        for table in range(len(states)):
            state, first = states[table], filled
            rng.position = state.key
            deal(state)
            while not state.deal_over:
                look(state, state.to_move, view)
                copy(view.rules, shown[table, state.to_move])
                list_moves(view, moves)
                action, appraisal.choices.count = moves.actions[0], 0
                if moves.count > 1:
                    action = appraise(view, weights, appraisal)
                if appraisal.choices.count:
                    chosen = _explore(appraisal, temperature, rng)
                    copy_floats(
                        rollout.rows, filled * row_width, appraisal.activations, chosen * row_width, row_width
                    )
                    rollout.seats[filled], rollout.values[filled] = state.to_move, appraisal.values[chosen]
                    rollout.best_values[filled] = appraisal.values[appraisal.best]
                    action, filled = appraisal.choices.actions[chosen], filled + 1
                step(state, action)

            for seat in range(state.rules.seats):
                look(state, seat, view)
                copy(view.rules, shown[table, seat])
                ahead[seat] = payoff(view)
            for index in range(filled - 1, first - 1, -1):
                seat = rollout.seats[index]
                rollout.returns[index] = ahead[seat]
                # From the best choice, so that a seat's own exploring does not count against its past moves.
                ahead[seat] = rollout.best_values[index] + td_lambda * (ahead[seat] - rollout.values[index])
                windfall = (rollout.best_values[index] - rollout.values[index]) / (state.rules.seats - 1)
                for other in range(0 if windfalls else state.rules.seats):
                    ahead[other] -= windfall * (other != seat)
            if filled >= _ROLLOUT:
                break
        return filled

    return play
