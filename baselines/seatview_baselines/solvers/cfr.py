"""Counterfactual regret minimization and three of its refinements, with alternating updates."""

from typing import NamedTuple

import numpy as np

from seatview._compiler.jit import driver
from seatview.core import Array, kernel
from seatview_baselines.solvers.histories import Histories, add_regrets
from seatview_baselines.solvers.players import Player
from seatview_baselines.solvers.tree import EMPTY

ALGORITHMS = "cfr", "cfr+", "dcfr", "pcfr+"
CFR, CFR_PLUS, DISCOUNTED, PREDICTIVE = range(len(ALGORITHMS))
ALPHA, BETA = 1.5, 0.0  # how discounted CFR keeps positive and negative regrets, as its authors advise


class Learner(NamedTuple):
    """By sequence: the three arrays that hold what a player has learned, and two to work in."""

    regrets: Array
    strategy: Array
    """The probability of the sequence's last action."""
    average: Array
    """The weighted sum of the plans so far."""
    plan: Array
    values: Array
    """Counterfactual values."""


def new_learner(player: Player) -> Learner:
    learner = Learner(*np.zeros((len(Learner._fields), len(player.sequences))))
    counts = np.diff(player.starts)
    learner.strategy[1:] = np.repeat(1 / counts, counts)
    return learner


@driver
def iterate(
    players: tuple[Player, Player],
    learners: tuple[Learner, Learner],
    histories: Histories,
    algorithm: int,
    done: int,
    until: int,
) -> None:
    """Run the iterations after the first `done`, up to and including `until`."""
    for side in range(2):
        _realize(players[side], learners[side].strategy, learners[side].plan)
    for iteration in range(done + 1, until + 1):
        t = float(iteration)
        weight = 1.0 if algorithm == CFR else t if algorithm == CFR_PLUS else t * t
        for side in range(2):
            player, learner = players[side], learners[side]
            for sequence in range(len(learner.plan)):
                learner.average[sequence] += weight * learner.plan[sequence]
            if len(histories.seats):  # then `values` stays zero, and adds nothing
                add_regrets(histories, side, learner.strategy, learners[1 - side].strategy, learner.regrets)
            else:
                _earn(player, learners[1 - side].plan, learner.values)
            _update(player, learner, algorithm, t)
            _realize(player, learner.strategy, learner.plan)


@kernel
def _update(player: Player, learner: Learner, algorithm: int, t: float) -> None:
    """From the last choices back to the first: add each state's regrets, and match them."""
    regrets, strategy, values = learner.regrets, learner.strategy, learner.values
    keep_positive, keep_negative = 1.0, 1.0 if algorithm == CFR else 0.0
    if algorithm == DISCOUNTED:
        keep_positive, keep_negative = t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1)
    optimism = 1.0 if algorithm == PREDICTIVE else 0.0  # it predicts that the latest regrets come again

    for state in range(len(player.parents) - 1, -1, -1):
        start, end, value, total = player.starts[state], player.starts[state + 1], 0.0, 0.0
        for sequence in range(start, end):
            value += strategy[sequence] * values[sequence]
        values[player.parents[state]] += value
        for sequence in range(start, end):
            latest = values[sequence] - value
            regret = regrets[sequence] + latest
            regrets[sequence] = regret = keep_positive * max(regret, 0.0) + keep_negative * min(regret, 0.0)
            strategy[sequence] = weight = max(regret + optimism * latest, 0.0)
            total += weight
        for sequence in range(start, end):
            strategy[sequence] = strategy[sequence] / total if total > 0 else 1 / (end - start)


@kernel
def _earn(player: Player, other: Array, values: Array) -> None:
    """For each sequence, the payoffs of the games that end with it, against the other's plan."""
    rows, columns, payoffs = player.rows, player.columns, player.payoffs
    for sequence in range(len(values)):
        total = 0.0
        for entry in range(rows[sequence], rows[sequence + 1]):
            total += payoffs[entry] * other[columns[entry]]
        values[sequence] = total


@kernel
def _realize(player: Player, strategy: Array, plan: Array) -> None:
    plan[EMPTY] = 1.0
    for state in range(len(player.parents)):
        reach = plan[player.parents[state]]
        for sequence in range(player.starts[state], player.starts[state + 1]):
            plan[sequence] = reach * strategy[sequence]


def best_payoff(player: Player, other: Player, weights: Array) -> float:
    """What a best response earns when the other chooses in proportion to these weights of its sequences."""
    return _best_payoff(player, other, weights, np.empty(len(weights)), np.empty(len(player.sequences)))


@driver
def _best_payoff(player: Player, other: Player, weights: Array, plan: Array, values: Array) -> float:
    for state in range(len(other.parents)):
        start, end, total = other.starts[state], other.starts[state + 1], 0.0
        for sequence in range(start, end):
            total += weights[sequence]
        for sequence in range(start, end):
            plan[sequence] = weights[sequence] / total if total > 0 else 1 / (end - start)
    _realize(other, plan, plan)
    _earn(player, plan, values)
    for state in range(len(player.parents) - 1, -1, -1):
        best = -np.inf
        for sequence in range(player.starts[state], player.starts[state + 1]):
            best = max(best, values[sequence])
        values[player.parents[state]] += best
    return values[EMPTY]
