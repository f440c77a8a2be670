"""Rollouts whose decisions are described once, for play and for learning, and made in compiled code."""

import numpy as np

from seatview._compiler.thread_pool import Job, Shift, take_rows
from seatview.core import Array, allocating_driver, local
from seatview.engine.game import Game
from seatview_baselines.bot import drawn_index
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.forward import Network, fill_block, forward, logits_of, new_block, softmax
from seatview_training.compiled.learner import CompiledLearner
from seatview_training.learner import Diverged
from seatview_training.rollout import Rollouts


class CompiledRollouts(Rollouts):
    _learner: CompiledLearner

    def __init__(self, game: Game, learner: CompiledLearner, process: int = 0) -> None:
        super().__init__(game, learner, process)
        self._rows = np.arange(self._seats.size).reshape(self._seats.shape)
        learner.decisions = learner.room_for(self._observations.reshape(self._seats.size, -1), 0)
        self._columns = tuple(each.reshape(-1) for each in (self._actions, self._log_probs, self._values))

    def _threads(self) -> int:
        return self.settings.threads

    def _decide(self, time: int, rng: np.random.Generator, are_given: bool) -> None:
        learner, diverged = self._learner, np.zeros(1, bool)
        self._describe(time, self._seating.is_learners(self._seats[time]))
        draws = rng.random(0 if are_given else self.batch.num_envs)
        inputs = learner.compiled.network, learner.decisions, self._rows[time], self._masks[time], draws
        self.batch.pool.run(_decide, *inputs, *self._columns, self._decided[time], diverged)
        if diverged[0]:
            raise Diverged

    def _take_up(self) -> None:
        super()._take_up()
        self._learner.decisions.claimed[0] = 0
        for time in range(self._start):
            self._describe(time, self._decided[time])

    def _describe(self, time: int, wanted: Array) -> None:
        learner, seen = self._learner, (self._observations[time], self._masks[time])
        offset = time * self.batch.num_envs
        learner.decisions = learner.describe(self.batch.pool, *seen, wanted, learner.decisions, offset)


@allocating_driver
def _decide(
    job: Job,
    network: Network,
    decisions: Decisions,
    rows: Array,
    masks: Array,
    draws: Array,
    actions: Array,
    log_probs: Array,
    values: Array,
    decided: Array,
    diverged: Array,
) -> None:
    """Write each game's action, unless there are no `draws`, and each decision's log-prob and value."""
    shift, block, probs = local(Shift), new_block(network), np.empty(masks.shape[1], np.float32)
    while take_rows(job, len(rows), shift):
        for game in range(shift.first, shift.stop):
            decided[game] = decisions.counts[rows[game]] > 0
            if len(draws) and not decided[game]:
                forced = 0
                while not masks[game, forced]:
                    forced += 1
                actions[rows[game]] = forced

        own, start = rows[shift.first : shift.stop], 0
        while start < len(own):
            held, start = fill_block(network, block, decisions, own, start)
            forward(network, block, held)
            for decision in range(held):
                row, logits = block.rows[decision], logits_of(network, block, decision)
                listed = block.actions[block.first[decision] :]
                softmax(logits, probs)
                if len(draws):
                    actions[row] = listed[drawn_index(probs, len(logits), draws[row - rows[0]])]
                for move in range(len(logits)):
                    log_probs[row] = logits[move] if listed[move] == actions[row] else log_probs[row]
                values[row] = block.activations[network.plan[0].values + decision]
                if not np.isfinite(probs[0]):
                    diverged[0] = True
