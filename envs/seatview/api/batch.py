"""The self-play batch: many games in one compiled loop, each showing whichever seat is to move."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray  # Python cannot cache `np.ndarray`, and in a small batch the look-ups show

from seatview._compiler.thread_pool import ThreadPool
from seatview._support.locks import Lock
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.core.options import check_whole
from seatview.core.rng import check_seed, derive
from seatview.engine.actions import Referee, as_actions
from seatview.engine.drivers import pick_random, spot_illegal
from seatview.engine.game import GameLike, load_game
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput, OutOfOrder

MAX_THREADS = 256


class Step(NamedTuple):
    """What a `Batch` returns, with a row for each game.

    Where `done` is set, `rewards` end the old episode and the rest shows the start of the next.
    """

    observation: Array
    """float32 [n, observation_size], of the seat to move."""
    action_mask: Array
    """int8 [n, num_actions]"""
    seat: Array
    """int64 [n], the seat to move."""
    rewards: Array
    """float32 [n, num_seats], what this step paid each seat."""
    done: Array
    """bool [n]"""


class Batch:
    """Many games of self-play, which restart by themselves. Results depend on the seed, never on `threads`.

    `seatview.batch` makes one, and documents the arguments.
    """

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1024,
        *,
        seed: int | None = None,
        threads: int = 1,
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        self._lock = Lock()
        self.game = game = load_game(game, **options)
        self._tables = Tables(game, num_envs)
        self.num_envs = n = len(self._tables.rows)
        self.threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._pool = ThreadPool(n, self.threads)
        self._referee = Referee(on_illegal)
        self._seed_given = seed is not None
        self._seeded_in: int | None = os.getpid()  # None in a copy
        self._tables.seed(seed := check_seed(seed))
        self._seed_actions(seed)
        self._begun = False
        self._arrays: list[tuple[tuple[int, ...], np.dtype[Any]]] = [
            ((n, game.observation_size), np.dtype(np.float32)),
            ((n, game.num_actions), np.dtype(np.int8)),
            ((n,), np.dtype(np.int64)),
            ((n, game.num_seats), np.dtype(np.float32)),
            ((n,), np.dtype(np.bool_)),
        ]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None, *, out: Step | None = None
    ) -> Step:
        """Start a new episode in every game.

        Args:
            seed: With one, these are the first episodes of that seed, and without, the next.
            options: It may fix a position, for these episodes only.
            out: As for `step`.
        """
        step = self._destination(out)
        seed = None if seed is None else check_seed(seed)
        with self._lock:
            if not self._seed_given:
                self._part_from_copies()
            self._tables.reset(seed, options)
            if seed is not None:
                self._seed_actions(seed)
                self._seed_given = True
            self._begun = True
            return self._cycle(np.full(self.num_envs, WAIT), step)

    def step(self, actions: Any, *, out: Step | None = None) -> Step:
        """Play one action in each game. If one is refused, no game moves.

        Args:
            actions: An id for each game.
            out: An earlier result, whose arrays are written again. That is faster than making fresh ones.
        """
        self._check_begun()
        step, chosen = self._destination(out), as_actions(actions, self.num_envs)
        spotted = np.zeros(1, np.bool_)
        with self._lock:
            if not self._seed_given:
                self._part_from_copies()
            self._pool.run(spot_illegal, self._tables.moves, chosen, spotted)
            if spotted[0]:
                self._tables.judge(self._tables.rows, chosen, self._referee)
            return self._cycle(chosen, step)

    def random_actions(self) -> Array:
        """A uniformly random legal action for each game."""
        self._check_begun()
        actions = np.empty(self.num_envs, np.int64)
        with self._lock:
            self._pool.run(pick_random, self._tables.moves, self._action_key, self._drawn, actions)
            self._drawn += self.num_envs
        return actions

    def state(self) -> Array:
        """Privileged, for critics: in each row, every seat's observation end to end, in seat order."""
        self._check_begun()
        with self._lock:
            return self._tables.privileged(self._tables.rows)

    def __getstate__(self) -> dict[str, Any]:
        # Pickle reads the members after this returns, when another thread may be stepping again.
        with self._lock:
            return vars(self) | {"_tables": self._tables.copy(), "_seeded_in": None}

    def _part_from_copies(self) -> None:
        """Give a copy or a fork of an unseeded batch later deals of its own."""
        if self._seeded_in != os.getpid():
            self._tables.seed_afresh(self._tables.rows)
            self._seeded_in = os.getpid()

    def _seed_actions(self, seed: int) -> None:
        self._action_key, self._drawn = derive(seed, "random actions"), 0

    def _check_begun(self) -> None:
        if not self._begun:
            raise OutOfOrder("No game has begun. Call reset() first.")

    def _destination(self, out: Step | None) -> Step:
        if out is None:
            return Step(*(np.empty(shape, dtype) for shape, dtype in self._arrays))
        if not isinstance(out, Step):
            raise InvalidInput("out must be a Step, such as an earlier call returned.")
        for index, (shape, dtype) in enumerate(self._arrays):
            given = out[index]
            fits = isinstance(given, ndarray) and given.shape == shape and given.dtype == dtype
            if not (fits and given.flags.carray):
                name = Step._fields[index]
                raise InvalidInput(
                    f"out.{name} must be a writable, contiguous {dtype} array of shape {shape}."
                )
        return out

    def _cycle(self, actions: Array, step: Step) -> Step:
        tables, game = self._tables, self.game
        self._pool.run(game.drivers.cycle, tables.states, tables.moves, actions, game.layout.pieces, *step)
        return step
