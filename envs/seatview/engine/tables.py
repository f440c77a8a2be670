"""Games in progress, in one array. Every environment and the arena are thin shells around this."""

import copy
from typing import Any, Self

import numpy as np

from seatview._compiler.record import clone
from seatview.core import Array
from seatview.core.base import WAIT, Moves, listed_actions
from seatview.core.contract import Position
from seatview.core.options import check_whole
from seatview.core.positions import pick_position
from seatview.core.rng import check_seed, derive
from seatview.engine.actions import Referee
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.drivers import count_illegal
from seatview.errors import IllegalAction, InvalidInput

MAX_GAMES = 2**20

Observation = dict[str, Array]
"""`{"observation": float32, "action_mask": int8}`, for one seat or with a leading axis."""


def states_at(states: Array, rows: Array) -> Array:
    """Copies of these rows, made as bytes. NumPy's own indexing goes member by member, far more slowly."""
    return states.view(f"V{states.itemsize}")[rows].view(states.dtype)


class Tables:
    """The true states of some games. Rows and seats are int64 arrays that the caller keeps in range.

    It has no lock: whatever lets threads share it holds one.
    """

    def __init__(self, game: CompiledGame, count: int) -> None:
        self.game = game
        self.rows = np.arange(check_whole("num_envs", count, 1, MAX_GAMES))
        self.states = game.spec.State.zeros(count)
        self.states["rules"] = game.compiled_rules
        self.moves = Moves.zeros(count)

    def copy(self) -> Self:
        other = copy.copy(self)
        other.states, other.moves = clone(self.states), clone(self.moves)
        return other

    def restore(self, states: Array) -> None:
        """Go on from a copy of these states."""
        self.states = clone(states)
        self.play(self.rows, np.full(len(self.rows), WAIT))

    def branch(self, rows: Array, actions: Array) -> Self:
        """New tables: copies of these rows, which may repeat, each after its legal action."""
        other = copy.copy(self)
        other.rows, other.states = np.arange(len(rows)), states_at(self.states, rows)
        other.moves = np.empty(len(rows), Moves.dtype)
        other.play(other.rows, actions)
        return other

    def seed(self, seed: int, first_table: int = 0) -> None:
        """Make each row's next episodes depend on the seed and the row's number alone."""
        self._seed_rows(self.rows, derive(seed, "deals"), first_table + self.rows)

    def seed_afresh(self, rows: Array) -> None:
        """Make these rows' next episodes unlike any copy's. Those in progress go on as they would have."""
        self._seed_rows(rows, check_seed(None), rows)

    def _seed_rows(self, rows: Array, keys: Any, tables: Any) -> None:
        self.states["seed"][rows], self.states["table"][rows], self.states["episode"][rows] = keys, tables, 0

    def begin(self, rows: Array) -> None:
        """Start the next episode in these rows."""
        self.game.drivers.begin(self.states, self.moves, rows)

    def reset(self, seed: int | list[int | None] | None, options: Any, rows: Array | None = None) -> None:
        """Start an episode in these rows, or in all: the first of the seed, or with none the next.

        A list gives each row a seed of its own, or none. `options` may fix the position; if it is refused,
        the games in progress stand.
        """
        position, rows = pick_position(options), self.rows if rows is None else rows
        fresh = self.copy() if position else self
        if isinstance(seed, list):
            keys = {row: derive(own, "deals") for row in rows.tolist() if (own := seed[row]) is not None}
            fresh._seed_rows(np.array(list(keys), np.int64), list(keys.values()), 0)
        elif seed is not None:
            fresh._seed_rows(rows, derive(seed, "deals"), rows)
        fresh.begin(rows)
        if position:
            fresh.arrange(rows, position)
            self.states, self.moves = fresh.states, fresh.moves

    def arrange(self, rows: Array, position: Position) -> None:
        """Put a fixed position in place of deals that nobody has moved in."""
        self.game.require("positions", "A fixed position")
        arrange: Any = self.game.spec.arrange
        for row in rows:
            arrange(self.states[row : row + 1], position)
        self.play(rows, np.full(len(rows), WAIT))

    def judge(self, rows: Array, actions: Array, referee: Referee) -> None:
        """Raise for an illegal action, or turn each into a forfeit, as the referee has it."""
        illegal = np.empty(len(rows), np.bool_)
        if count_illegal(self.moves, rows, actions, illegal):
            first = illegal.argmax()
            referee.object_to(self.complaint(rows[first], actions[first]))
            actions[illegal] = -(1 << self.game.side_of(self.to_move(rows[illegal])))

    def complaint(self, row: int, action: int) -> IllegalAction:
        """The error for an illegal action of the seat to move."""
        if self._is_stalled(row):
            return IllegalAction(self._stall_message(row))
        error = self.game.illegal(int(self.states["to_move"][row]), int(action), self.legal_actions(row))
        return error if len(self.rows) == 1 else IllegalAction(f"In game {row}, {error}")

    def play(self, rows: Array, actions: Array) -> None:
        """Apply actions that `judge` has passed."""
        self.game.drivers.play(self.states, self.moves, rows, actions)

    def take_turns(self, rows: Array, actions: Array) -> None:
        """`play` for a loop to the end of the games, which would hang if a seat to move could only wait."""
        if not actions.all():
            for row in filter(self._is_stalled, rows):
                raise InvalidInput(self._stall_message(row))
        self.play(rows, actions)

    def _is_stalled(self, row: int) -> bool:
        return not self.moves["count"][row] and not self.states["done"][row]

    def _stall_message(self, row: int) -> str:
        return (
            f"In {self.game}, seat {self.states['to_move'][row]} is to move but has no legal action, though "
            "the deal is not over. The game's step must set to_move, or end the deal."
        )

    def observe(self, rows: Array, seats: Array) -> Observation:
        game = self.game
        observations = np.empty((len(rows), game.observation_size), np.float32)
        masks = np.empty((len(rows), game.num_actions), np.int8)
        game.drivers.observe(self.states, rows, seats, game.layout.pieces, observations, masks)
        return {"observation": observations, "action_mask": masks}

    def privileged(self, rows: Array) -> Array:
        """For each row, every seat's observation end to end, in seat order."""
        seats = self.game.num_seats
        everyone = self.observe(np.repeat(rows, seats), np.tile(np.arange(seats), len(rows)))
        return everyone["observation"].reshape(len(rows), -1)

    def to_move(self, rows: Array) -> Array:
        return self.states["to_move"][rows].astype(np.int64)

    def legal_actions(self, row: int) -> list[int]:
        return listed_actions(self.moves, row)
