"""A batch whose games in progress can be stored, as the moves that led to them."""

import numpy as np

from seatview.api.batch import Batch, Step
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.engine.game import Game


class ReplayableBatch(Batch):
    """Moves outlast any change to the layout of a state, and are checked again when they are replayed."""

    def __init__(self, game: Game, num_envs: int, seed: int) -> None:
        super().__init__(game, num_envs, seed=seed)
        self._history = np.zeros((num_envs, 0), np.int16)
        self._lengths = np.zeros(num_envs, np.int64)

    @property
    def episodes(self) -> int:
        """How many have finished."""
        return int(self._tables.states["episode"].sum()) - self.num_envs

    def play(self, actions: Array, out: Step) -> None:
        self.step(actions, out=out)
        if self._lengths.max() == (room := self._history.shape[1]):
            self._history = np.pad(self._history, ((0, 0), (0, room + 1)))
        self._history[self._tables.rows, self._lengths] = actions
        self._history[out.done] = WAIT
        self._lengths = (self._lengths + 1) * ~out.done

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
        self._history, self._lengths = stored["history"].copy(), stored["lengths"].copy()
        tables.states["episode"] = stored["episode"] - 1
        tables.begin(tables.rows)
        for move in range(self._lengths.max()):
            rows = np.flatnonzero(self._lengths > move)
            actions = self._history[rows, move].astype(np.int64)
            tables.judge(rows, actions, self._referee)
            tables.play(rows, actions)
        self._cycle(np.full(self.num_envs, WAIT), out)
