"""Self-play on the batch, written straight into the arrays that the update reads."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

import seatview
from seatview.api.batch import Step
from seatview.core.game import Game
from seatview.core.rng import derive
from seatview_training.advantages import credit_seats
from seatview_training.network import MLP, masked_log_chances, mixed_precision
from seatview_training.settings import Settings


class Experience(NamedTuple):
    """One row for each decision. Only the rows in `usable` are to be learned from."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor
    usable: Tensor


class SelfPlay:
    """One network plays every seat.

    When a rollout ends, most seats are between decisions, and their last has not had all its rewards yet.
    Those decisions are carried into the next rollout, in one extra row for each seat before its first.
    """

    def __init__(self, game: Game, settings: Settings) -> None:
        self.settings = settings
        self.episodes = 0
        self._batch = seatview.batch(game, settings.num_envs, seed=derive(settings.seed, "training"))
        self._start = game.num_seats
        self._stop = self._start + settings.rollout
        # Points are brought near the size of a win, for which the settings are made.
        rules = game.rules_record
        self._scale = (
            1.0 if game.rules.reward == "win" else 1 / max((rules.most_points - rules.least_points) / 4, 1)
        )

        shape = (self._stop + 1, settings.num_envs)
        self._observations = np.zeros((*shape, game.observation_size), np.float32)
        self._masks = np.zeros((*shape, game.num_actions), np.int8)
        self._seats, self._actions = np.zeros((2, *shape), np.int64)
        self._log_chances, self._values = np.zeros((2, *shape), np.float32)
        self._rewards = np.zeros((*shape, game.num_seats), np.float32)
        self._done, self._decided = np.zeros((2, *shape), bool)
        self._seats[: self._start] = np.arange(self._start)[:, np.newaxis]
        self._batch.reset(out=self._after(self._stop - 1))
        self._carried: tuple[np.ndarray, ...] = ()

    def collect(self, network: MLP) -> Experience:
        """Play one rollout. The result is valid until the next call."""
        self._carry_over()
        with torch.no_grad():
            for time in range(self._start, self._stop):
                self._decide(network, time)
                self._batch.step(self._actions[time], out=self._after(time))
            self._decide(network, self._stop)  # for its value
        self.episodes += int(self._done.sum())

        settings, span = self.settings, slice(self._stop)
        credit = credit_seats(
            self._seats,
            self._decided,
            self._values,
            self._rewards[span] * self._scale,
            self._done[span],
            settings.discount,
            settings.gae_lambda,
        )
        unsettled = self._decided[span] & ~credit.settled
        self._carried = (*np.nonzero(unsettled), credit.earned[unsettled] / self._scale)
        kept = self._observations, self._masks, self._actions, self._log_chances
        arrays = *(array[span] for array in kept), credit.advantages, credit.advantages + self._values[span]
        usable = torch.from_numpy(np.flatnonzero(credit.settled))
        return Experience._make([*(torch.from_numpy(array).flatten(0, 1) for array in arrays), usable])

    def _decide(self, network: MLP, time: int) -> None:
        """A forced move is simply played: it has nothing to teach, and costs the network no time."""
        masks = self._masks[time]
        self._actions[time], self._decided[time] = masks.argmax(axis=1), masks.sum(axis=1, dtype=np.int16) > 1
        games = np.flatnonzero(self._decided[time])
        with mixed_precision(self.settings):
            logits, values = network(torch.from_numpy(self._observations[time, games]))
        log_chances = masked_log_chances(logits.float(), torch.from_numpy(masks[games]))
        below = log_chances.exp().cumsum(dim=1)
        # A draw strictly between 0 and the total can only land on an action with a chance above 0.
        drawn = torch.rand(len(below), 1).clamp(1e-7, 1 - 1e-6) * below[:, -1:]
        actions = torch.searchsorted(below, drawn)
        self._actions[time, games] = actions.squeeze(1).numpy()
        self._log_chances[time, games] = log_chances.gather(1, actions).squeeze(1).numpy()
        self._values[time, games] = values.float().numpy()

    def _after(self, time: int) -> Step:
        following = self._observations[time + 1], self._masks[time + 1], self._seats[time + 1]
        return Step(*following, self._rewards[time], self._done[time])

    def _carry_over(self) -> None:
        self._decided[: self._start] = False
        self._rewards[: self._start] = 0.0
        if self._carried:
            times, games, earned = self._carried
            seats = self._seats[times, games]
            for array in (self._observations, self._masks, self._actions, self._log_chances, self._values):
                array[seats, games] = array[times, games]
            self._rewards[seats, games, seats] = earned
            self._decided[seats, games] = True
        for array in (self._observations, self._masks, self._seats):
            array[self._start] = array[self._stop]
