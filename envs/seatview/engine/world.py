"""One game in progress, with nothing hidden: the true game inside an environment, or a guessed one."""

from typing import Any

import numpy as np
from numpy import empty, int64  # Python cannot cache `np.empty`, and in a step the look-ups show

from seatview._support.locks import Lock
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.core.options import check_whole
from seatview.engine.actions import Referee, as_action
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.drivers import NOBODY, REFUSED, view_driver
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation, Tables

_STRICT = Referee("raise")
_FLOAT32, _INT8 = np.dtype(np.float32), np.dtype(np.int8)  # NumPy takes these more quickly than the classes


class World:
    """One game in progress, with nothing hidden, for search of one's own. Threads may share it.

    `game.sample_world` and `env.snapshot` each make one.
    """

    def __init__(self, tables: Tables, lock: Lock | None = None) -> None:
        self._lock = Lock() if lock is None else lock  # an environment gives its own
        self.game = tables.game
        self.tables = tables
        self.actions: list[int] = []  # the legal ones that were played in this very object
        self._pieces = self.game.layout.pieces.view(np.uint8)

    @property
    def done(self) -> bool:
        """Whether the episode is over."""
        with self._lock:
            return self.tables.states["done"].item()

    @property
    def to_move(self) -> int | None:
        """The seat whose action `step` takes; None once the episode is over."""
        with self._lock:
            states = self.tables.states
            return None if states["done"].item() else states["to_move"].item()

    @property
    def rewards(self) -> Array:
        """What the last step paid each seat."""
        with self._lock:
            return self.tables.states["rewards"][0, : self.game.num_seats].copy()

    def legal_actions(self) -> list[int]:
        """The actions open to the seat to move, lowest first."""
        with self._lock:
            return self.tables.legal_actions(0)

    def step(self, action: Any) -> None:
        """Play a move of the seat to move.

        Args:
            action: Its id. An illegal one raises, and changes nothing.
        """
        with self._lock:
            if as_action(action) == WAIT and self.done:
                self.tables.states["rewards"] = 0
            else:
                self.submit(action, _STRICT)

    def submit(self, action: Any, referee: Referee) -> tuple[int, bool]:
        """`step` for a caller that holds the lock. It returns the next mover or NOBODY, and if it paid."""
        tables, number = self.tables, int(action) if type(action) is int64 else as_action(action)
        outcome = self.game.drivers.play_one(tables.states, tables.moves, number)
        if outcome[0] != REFUSED:
            self.actions.append(number)
            return outcome
        actions = np.array([number])
        tables.judge(tables.rows, actions, referee)
        tables.play(tables.rows, actions)
        return NOBODY, True

    def forfeit(self, sides: int) -> None:
        """End the episode as an illegal action would.

        Args:
            sides: The set of the sides that forfeit, as bits: 1 for side 0, and 2 for side 1.
        """
        with self._lock:
            self.tables.play(self.tables.rows, np.array([-sides]))

    def observe(self, seat: int) -> Observation:
        """The observation and action mask of a seat, as a policy takes them.

        Args:
            seat: Any seat, on turn or off.
        """
        game = self.game
        if type(seat) is not int or not 0 <= seat < game.num_seats:
            seat = check_whole("seat", seat, 0, game.num_seats - 1)
        observation, mask = empty(game.observation_size, _FLOAT32), empty(game.num_actions, _INT8)
        with self._lock:
            game.drivers.observe_one(self.tables.states, seat, self._pieces, observation, mask)
        return {"observation": observation, "action_mask": mask}

    def view(self, seat: int) -> SeatView:
        """What a seat knows in this world.

        Args:
            seat: Any seat, on turn or off.
        """
        game = self.game
        if type(seat) is not int or not 0 <= seat < game.num_seats:
            seat = check_whole("seat", seat, 0, game.num_seats - 1)
        views = game.spec.View.zeros(1)
        with self._lock:
            view_driver(game.spec)(self.tables.states, seat, views)
        return SeatView(game, views)

    def copy(self) -> "World":
        """An independent world in the same position, with the same chance to come."""
        with self._lock:
            return World(self.tables.copy())

    def __getstate__(self) -> dict[str, Any]:
        # Pickle reads the members after this returns, when another thread may be stepping again.
        with self._lock:
            return vars(self) | {"tables": self.tables.copy(), "actions": list(self.actions)}

    def __repr__(self) -> str:
        return f"<World of {self.game}: {'finished' if self.done else f'seat {self.to_move} to move'}>"


def world_at(game: CompiledGame, state: Array) -> World:
    """A world that goes on from a copy of this array of one state."""
    tables = Tables(game, 1)
    tables.restore(state)
    return World(tables)
