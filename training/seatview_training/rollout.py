"""Play on the batch, written straight into the arrays that the update reads."""

import numpy as np
import torch
from torch import Tensor

from seatview.api.batch import Step
from seatview.core import Array
from seatview.core.rng import derive
from seatview.engine.game import Game, load_game
from seatview_training.advantages import credit_seats
from seatview_training.experience import Experience
from seatview_training.learner import Diverged, Learner
from seatview_training.networks.tensors import Storable, Tensors, restore_together, stored_together
from seatview_training.replayable import ReplayableBatch
from seatview_training.seating import Seating, ask


class Rollouts:
    """The games of one process.

    When a rollout ends, most seats are between decisions, and their last has not had all its rewards yet.
    Those decisions are carried into the next rollout, in one extra row for each seat before its first.
    """

    def __init__(self, game: Game, learner: Learner, process: int = 0) -> None:
        self._learner = learner
        self.settings = settings = learner.settings
        paid = load_game(game, reward=settings.reward) if settings.reward else game
        self._seating = Seating(game, settings, learner.past, learner.responses)
        num_envs, seed = settings.learner_envs, derive(settings.seed, "training", process)
        self.batch = ReplayableBatch(paid, num_envs, seed, self._threads())
        self.companions: dict[str, Storable] = {}
        """What is stored along with it, by prefix."""
        self._start = game.num_seats
        self._stop = self._start + settings.rollout
        # Points are brought near the size of a win, for which the settings are made.
        rules = game.rules_record
        self.reward_scale = (
            1.0 if paid.rules.reward == "win" else 1 / max((rules.most_points - rules.least_points) / 4, 1)
        )

        shape = (self._stop + 1, num_envs)
        self._observations = np.zeros((*shape, game.observation_size), np.float32)
        self._masks = np.zeros((*shape, game.num_actions), np.int8)
        self._states = np.zeros(
            (*shape, game.num_seats * game.observation_size * settings.critic), np.float32
        )
        self._seats, self._actions = np.zeros((2, *shape), np.int64)
        self._log_probs, self._values = np.zeros((2, *shape), np.float32)
        self._rewards = np.zeros((*shape, game.num_seats), np.float32)
        self._done, self._decided = np.zeros((2, *shape), bool)
        self._seats[: self._start] = np.arange(self._start)[:, np.newaxis]
        self._of_a_decision: dict[str, Array] = {
            "observations": self._observations,
            "masks": self._masks,
            "states": self._states,
            "actions": self._actions,
            "log_chances": self._log_probs,  # its name in stored runs
            "values": self._values,
        }
        nothing = np.zeros(0, np.int64)
        self._carried = self._carry(nothing, nothing, nothing)

        self.batch.reset(out=self._after(self._stop - 1))
        seating_rng = np.random.default_rng(derive(settings.seed, "seating", process))
        self._seating.draw(np.arange(num_envs), seating_rng)
        self.batch.stagger(self._seating.may_join_late(), seating_rng, self._after(self._stop - 1))

    @torch.no_grad()
    def collect(self, rng: np.random.Generator, cloning: bool = False) -> Experience:
        """Play one rollout, with the teacher for the learner if cloning. It is valid until the next call."""
        self._take_up()
        for time in range(self._start, self._stop):
            self._move(time, rng, cloning)
            self.batch.play_legal(self._actions[time], self._after(time))  # a Player checks its moves
            self._begin_episodes(np.flatnonzero(self._done[time]), rng)
        self._decide(self._stop, rng, are_given=True)  # for its values

        settings, span = self.settings, slice(self._stop)
        credit = credit_seats(
            self._seats,
            self._decided,
            self._values,
            self._rewards[span] * self.reward_scale,
            self._done[span],
            settings.discount,
            settings.gae_lambda,
        )
        unsettled = self._decided[span] & ~credit.settled
        times, games = np.nonzero(unsettled)
        self._carried = self._carry(times, games, credit.earned[unsettled] / self.reward_scale)
        kept = self._observations, self._masks, self._states, self._actions, self._log_probs
        arrays = *(array[span] for array in kept), credit.advantages, credit.advantages + self._values[span]
        usable = torch.from_numpy(np.flatnonzero(credit.settled))
        return Experience._make([*(torch.from_numpy(array).flatten(0, 1) for array in arrays), usable])

    def stored(self) -> Tensors:
        """All that the next rollout depends on."""
        arrays = self._carried | self.batch.stored() | self._seating.stored()
        own = {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}
        return own | stored_together(self.companions)

    def restore(self, tensors: Tensors) -> None:
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        self._carried = {name: arrays[name] for name in self._carried}
        self._seating.restore(arrays)
        restore_together(self.companions, tensors)
        self.batch.restore(arrays, self._after(self._stop - 1))

    def _threads(self) -> int:
        return 1  # torch has the others

    def _move(self, time: int, rng: np.random.Generator, cloning: bool) -> None:
        obs = {"observation": self._observations[time], "action_mask": self._masks[time]}
        seats, actions = self._seats[time], self._actions[time]
        if teacher := self._seating.teacher if cloning else None:
            ask(teacher, obs, seats, np.flatnonzero(self._seating.is_learners(seats)), actions, rng)
        self._decide(time, rng, are_given=teacher is not None)
        self._seating.reply(obs, seats, actions, rng)

    def _decide(self, time: int, rng: np.random.Generator, are_given: bool) -> None:
        """Write the learner's actions, unless they are given, with their log-probs and the values.

        A forced move teaches nothing, so it is no decision.
        """
        seats, masks, actions = self._seats[time], self._masks[time], self._actions[time]
        self._decided[time] = (masks.sum(axis=1, dtype=np.int16) > 1) & self._seating.is_learners(seats)
        if not are_given:
            actions[:] = masks.argmax(axis=1)
        if len(games := np.flatnonzero(self._decided[time])):
            if self.settings.critic:
                self._states[time, games] = self.batch.state_from(games, seats[games])
            log_probs, values = (each.cpu() for each in self._evaluate(time, games))
            if not are_given:
                actions[games] = _sample(log_probs)
            self._log_probs[time, games] = log_probs.numpy()[np.arange(len(games)), actions[games]]
            self._values[time, games] = values.numpy()

    def _evaluate(self, time: int, games: Array) -> tuple[Tensor, Tensor]:
        inputs = (array[time, games] for array in (self._observations, self._masks, self._states))
        return self._learner.evaluate_actions(*map(torch.from_numpy, inputs))

    def _begin_episodes(self, games: Array, rng: np.random.Generator) -> None:
        self._seating.draw(games, rng)

    def _after(self, time: int) -> Step:
        following = self._observations[time + 1], self._masks[time + 1], self._seats[time + 1]
        return Step(*following, self._rewards[time], self._done[time])

    def _carry(self, times: Array, games: Array, earned: Array) -> dict[str, Array]:
        rows = times * self.batch.num_envs + games
        decisions = {name: _by_row(array).take(rows, axis=0) for name, array in self._of_a_decision.items()}
        return decisions | {"games": games, "seats": self._seats[times, games], "earned": earned}

    def _take_up(self) -> None:
        """Put the carried decisions, and the positions that the last rollout left, at the start."""
        seats, games = self._carried["seats"], self._carried["games"]
        self._decided[: self._start], self._rewards[: self._start] = False, 0.0
        self._decided[seats, games], self._rewards[seats, games, seats] = True, self._carried["earned"]
        rows = seats * self.batch.num_envs + games
        for name, array in self._of_a_decision.items():
            _by_row(array)[rows] = self._carried[name]
        for array in (self._observations, self._masks, self._seats):
            array[self._start] = array[self._stop]


def _by_row(array: Array) -> Array:
    """A view of [time, game, ...] with one index for the two, which NumPy follows far faster."""
    return array.reshape(array.shape[0] * array.shape[1], *array.shape[2:])


def _sample(log_probs: Tensor) -> Array:
    below = log_probs.exp().cumsum(dim=1)
    # A draw strictly between 0 and the total can only land on an action with a probability above 0.
    drawn = torch.rand(len(below), 1, dtype=below.dtype).clamp(1e-7, 1 - 1e-6) * below[:, -1:]
    if not drawn.isfinite().all():
        raise Diverged
    return torch.searchsorted(below, drawn).squeeze(1).numpy()
