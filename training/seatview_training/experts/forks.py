"""Self-play whose advantages are measured in pairs: the same deal, with and without one change of move.

A deal is played with the network's likeliest moves. At each decision a move is also sampled. If that is
another, the deal forks, and the fork is played out in the same way. The difference between the two ends is
the sampled move's advantage. The luck of the deal cancels, and no value has to be learned.
"""

from collections.abc import Callable

import numpy as np
import torch

from seatview.core import NONE, Array, allocating_driver
from seatview.engine.game import Game
from seatview.engine.tables import Tables, states_at
from seatview_baselines.bot import drawn_index
from seatview_baselines.experts.lines import LineRules, new_trace, play_lines
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.forward import softmax
from seatview_training.compiled.learner import CompiledLearner
from seatview_training.experience import Experience


class Forks:
    """The games of a learner of the kind `moves`, between two sides, `num_envs` deals at a time."""

    def __init__(self, game: Game, learner: CompiledLearner, rules: LineRules) -> None:
        self._network, self._rules = learner.compiled, rules
        self._tables = Tables(game, learner.settings.num_envs)
        self._tables.seed(learner.settings.seed)
        self._trace = new_trace(learner.compiled, rules, learner.settings.num_envs)
        learner.decisions = self._trace.decisions

    def collect(self, rng: np.random.Generator, worth: Callable[[Array, Array], Array]) -> Experience:
        """`worth`, (starts, ends), values lines for side 0."""
        network, rules, tables, trace = self._network, self._rules, self._tables, self._trace
        tables.begin(tables.rows)
        ends, count = play_lines(network, rules, tables.states, np.full(len(tables.rows), NONE), trace)
        draws = rng.random(len(trace.decisions.first))[:count]
        actions, log_probs, differs = _sample(trace.decisions, trace.logits, draws)

        starts = states_at(trace.states, rows := np.flatnonzero(differs))
        forks = play_lines(network, rules, starts, actions[rows])[0]
        gains = worth(starts, forks) - worth(starts, states_at(ends, trace.lines[rows]))
        advantages, no_returns = np.zeros((2, count), np.float32)
        advantages[rows] = np.where(tables.game.side_of(starts["to_move"]) == 0, gains, -gains)
        nothing = np.empty((0, 0))
        columns = nothing, nothing, nothing, actions, log_probs, advantages, no_returns, np.arange(count)
        return Experience._make(map(torch.from_numpy, columns))


@allocating_driver
def _sample(decisions: Decisions, logits: Array, draws: Array) -> tuple[Array, Array, Array]:
    """For each draw's decision: an action, its log-probability, and whether another is the likeliest."""
    count, probs = len(draws), np.empty(decisions.counts.max(), np.float32)
    actions, log_probs, differs = (
        np.empty(count, np.int64),
        np.empty(count, np.float32),
        np.empty(count, np.bool_),
    )
    for row in range(count):
        first = decisions.first[row]
        own = logits[first : first + decisions.counts[row]]
        best = np.argmax(own)
        softmax(own, probs)
        drawn = drawn_index(probs, len(own), draws[row])
        actions[row], log_probs[row], differs[row] = (
            decisions.actions[first + drawn],
            own[drawn],
            drawn != best,
        )
    return actions, log_probs, differs
