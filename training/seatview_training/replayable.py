"""A batch whose games in progress can be stored, as the moves that led to them."""

import numpy as np

from seatview._compiler.thread_pool import ThreadPool
from seatview.api.batch import Batch, Step
from seatview.core import Array, driver
from seatview.core.base import WAIT
from seatview.engine.game import Game

_TRIALS, _LONGEST_STAGGER = 16, 256  # games that measure an episode, and moves


class ReplayableBatch(Batch):
    """Moves outlast any change to the layout of a state, and are checked again when they are replayed."""

    def __init__(self, game: Game, num_envs: int, seed: int, threads: int = 1) -> None:
        super().__init__(game, num_envs, seed=seed, threads=threads)
        self._history = np.zeros((num_envs, 1), np.int16)
        self._lengths = np.zeros(num_envs, np.int64)

    @property
    def episodes(self) -> int:
        """How many have finished."""
        return int(self._tables.states["episode"].sum()) - self.num_envs

    @property
    def pool(self) -> ThreadPool:
        """Other work on the same rows shares it, so that each thread keeps the rows that its cache holds."""
        return self._pool

    def play(self, actions: Array, out: Step) -> None:
        self._note(actions, self.step(actions, out=out).done)

    def play_legal(self, actions: Array, out: Step) -> None:
        """`play` without its checks, for int64 actions that are known to be legal, and a fitting `out`."""
        self._note(actions, self._cycle(actions, out).done)

    def stagger(self, wanted: Array, rng: np.random.Generator, out: Step) -> None:
        """Play random moves in the wanted games, to spread them evenly over the length of an episode.

        Otherwise all games of a fixed length would stay in step, and each rollout would see one phase alone.
        """
        length = _shortest_episode(self.game, int(rng.integers(2**63)))
        moves = rng.permutation(self.num_envs) * length // self.num_envs * wanted
        for move in range(moves.max()):
            self.play_legal(np.where(moves > move, self.random_actions(), WAIT), out)

    def state_from(self, rows: Array, seats: Array) -> Array:
        """Privileged: in these games, every seat's observation end to end, from these seats on."""
        total = self.game.num_seats
        in_turn = (seats[:, np.newaxis] + np.arange(total)) % total
        seen = self._tables.observe(np.repeat(rows, total), in_turn.ravel())["observation"]
        return seen.reshape(len(rows), total * self.game.observation_size)

    def stored(self) -> dict[str, Array]:
        history, episodes = self._history[:, : self._lengths.max()], self._tables.states["episode"]
        return {"history": history.copy(), "lengths": self._lengths.copy(), "episode": episodes.copy()}

    def restore(self, stored: dict[str, Array], out: Step) -> None:
        tables = self._tables
        self._history, self._lengths = np.pad(stored["history"], ((0, 0), (0, 1))), stored["lengths"].copy()
        tables.states["episode"] = stored["episode"] - 1
        tables.begin(tables.rows)
        for move in range(self._lengths.max()):
            rows = np.flatnonzero(self._lengths > move)
            actions = self._history[rows, move].astype(np.int64)
            tables.judge(rows, actions, self._referee)
            tables.play(rows, actions)
        self._cycle(np.full(self.num_envs, WAIT), out)

    def _note(self, actions: Array, done: Array) -> None:
        if _append(self._history, self._lengths, actions, done) == (room := self._history.shape[1]):
            self._history = np.pad(self._history, ((0, 0), (0, room)))


@driver
def _append(history: Array, lengths: Array, actions: Array, done: Array) -> int:
    """Add each game's action to its history, or clear that of a finished game. Return the longest length."""
    longest = 0
    for game in range(len(lengths)):
        if done[game]:
            for move in range(lengths[game]):
                history[game, move] = WAIT
            lengths[game] = 0
        elif actions[game] != WAIT:
            history[game, lengths[game]] = actions[game]
            lengths[game] += 1
        longest = max(longest, lengths[game])
    return longest


def _shortest_episode(game: Game, seed: int) -> int:
    """Of a few that are played at random, in moves."""
    trials = Batch(game, _TRIALS, seed=seed)
    trials.reset()
    for length in range(1, _LONGEST_STAGGER):
        if trials.step(trials.random_actions()).done.any():
            return length
    return _LONGEST_STAGGER
