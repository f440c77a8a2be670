"""The game tree, for research code: `game.root()` and the nodes below it."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np

from seatview._support.naming import shown
from seatview.core import Array, driver, kernel, local_array
from seatview.core.base import MAX_SEATS, POINTS, WAIT, side_of
from seatview.core.contract import GameSpec
from seatview.engine.actions import as_action
from seatview.engine.branching import ILLEGAL, NO_DRAWS, OVER, START, STAY, Branching, branching, refusal
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.rewards import lead
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation, Tables
from seatview.engine.world import World
from seatview.errors import InvalidInput, OutOfOrder


class Node:
    """One point of a game, with nothing hidden: a decision, a draw of chance, or the end. It never changes.

    Seats that choose at once do so one after the other, and the later cannot see what the earlier chose.
    """

    __slots__ = ("_action", "_branching", "_draws", "_game", "_stored", "_turn")

    _game: CompiledGame
    _branching: Branching
    _stored: Array  # a record of `Branching.dtype`, as float64; at a chance node, as it was before `_action`
    _action: int
    _draws: Array  # those on the way here; at a chance node, its own comes last
    _turn: int  # the seat to move, OVER, or minus the number of outcomes of a chance node

    @staticmethod
    def root_of(game: CompiledGame) -> "Node":
        """What `game.root()` gives."""
        blank = np.zeros(1, branching(game.spec).dtype)
        blank["state"]["rules"] = game.compiled_rules
        return Node.reached(game, blank, START, NO_DRAWS)

    @staticmethod
    def of_world(world: World) -> "Node":
        """The node at which a world stands. Its draws to come are chance nodes.

        Args:
            world: A sampled world, or an environment's snapshot. It is not changed.
        """
        game = world.game
        before = np.zeros(1, branching(game.spec).dtype)
        states = world.copy().tables.states
        _returns_driver(game.spec)(states, before["returns"][0])
        states["rewards"] = 0  # they are among the returns already
        before["state"] = states
        return Node.reached(game, before, STAY, NO_DRAWS)

    @staticmethod
    def reached(game: CompiledGame, before: Array, action: int, draws: Array) -> "Node":
        """The node that an action leads to from a stored one, as far as these draws decide it."""
        parent = Node()
        parent._game, parent._branching, parent._stored = game, branching(game.spec), before.view(np.float64)
        parent._turn = before["state"]["to_move"].item()
        return parent._run(action, draws)

    @property
    def game(self) -> CompiledGame:
        """The game whose tree this is."""
        return self._game

    @property
    def done(self) -> bool:
        """Whether the episode is over."""
        return self._turn == OVER

    @property
    def is_chance(self) -> bool:
        """Whether a draw comes next."""
        return self._turn < OVER

    @property
    def to_move(self) -> int | None:
        """The seat that decides here; None at a chance node and at the end."""
        return self._turn if self._turn >= 0 else None

    @property
    def returns(self) -> Array:
        """The sum of each seat's rewards so far."""
        return self._stored[: self._game.num_seats].copy()

    @property
    def num_outcomes(self) -> int:
        """How many equally likely outcomes this draw has; 0 if this is no chance node."""
        return -self._turn if self._turn < OVER else 0

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each outcome of this draw with its probability; none if this is no chance node.

        An outcome is what the game's `below` returns. Of `pick`, it is a place among the items left.
        """
        outcomes = self.num_outcomes
        return [(outcome, 1 / outcomes) for outcome in range(outcomes)]

    def legal_actions(self) -> list[int]:
        """The actions open to the seat to move, lowest first; none at a chance node and at the end."""
        if self._turn < 0:
            return []
        return [*_actions_in(self._stored.tobytes()[self._branching.legal_bytes])]

    def child(self, action: Any) -> "Node":
        """The node that follows this one.

        Args:
            action: A legal action or, at a chance node, one of its outcomes.
        """
        if type(action) is not int or not 0 <= action < 2**31:
            action = as_action(action)
        if self._turn >= 0:
            if action <= WAIT:
                raise self._game.illegal(self._turn, action, self.legal_actions())
            return self._run(action, self._draws)
        if self._turn == OVER:
            raise OutOfOrder("The game is over at this node, so it has no children.")
        if not 0 <= action < -self._turn:
            raise InvalidInput(f"This draw has the outcomes 0 to {-self._turn - 1}, not {shown(action)}.")
        decided = self._draws.copy()
        decided[-1] = action
        return self._run(self._action, decided)

    def key(self) -> bytes:
        """The information state of the seat to move. Two keys are equal when the observations are.

        `game.key(observation)` gives the same, for a policy that looks its moves up in a table.
        """
        if self._turn < 0:
            raise OutOfOrder("Only a node at which a seat decides has an information state.")
        return self._stored.tobytes()[self._branching.key_bytes]

    def observe(self, seat: int) -> Observation:
        """The observation and action mask of a seat, as a policy takes them. A chance node has none.

        Args:
            seat: Any seat, on turn or off.
        """
        return self._world().observe(seat)

    def view(self, seat: int) -> SeatView:
        """What a seat knows here. A chance node has no views.

        Args:
            seat: Any seat, on turn or off.
        """
        return self._world().view(seat)

    def snapshot(self) -> tuple[Array, Array]:
        """Privileged: the record and the draws from which `reached` goes on."""
        return self._stored.copy().view(self._branching.dtype), self._draws.copy()

    def _run(self, action: int, draws: Array) -> "Node":
        branching, stored = self._branching, np.empty(self._branching.size)
        turn, name = branching.child(self._stored, action, draws, stored)
        if turn < OVER:
            if turn <= ILLEGAL:
                if turn == ILLEGAL:
                    raise self._game.illegal(self._turn, action, self.legal_actions())
                raise refusal(self._game, turn)
            stored, draws = self._stored, np.concatenate((draws, (name, -turn, 0)))
        node = Node()
        node._game, node._branching, node._stored = self._game, branching, stored
        node._action, node._draws, node._turn = action, draws, turn
        return node

    def _world(self) -> World:
        if self.is_chance:
            raise OutOfOrder(
                "A chance node is in the middle of a deal or a move, so no seat has a view of it."
            )
        tables = Tables(self._game, 1)  # a view needs no list of moves, so the state alone is put in
        tables.states.view(np.uint8)[:] = self._stored.view(np.uint8)[self._branching.state_bytes]
        return World(tables)

    def _identity(self) -> tuple[Any, ...]:
        return (
            self._game,
            self._stored.tobytes(),
            self._draws.tobytes(),
            self._turn,
            self.is_chance and self._action,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._game, self._stored, self._action, self._draws, self._turn)

    def __repr__(self) -> str:
        what = f"a draw of {-self._turn}" if self.is_chance else f"seat {self._turn} to move"
        return f"<Node of {self._game}: {'finished' if self.done else what}>"


def _rebuilt(game: CompiledGame, stored: Array, action: int, draws: Array, turn: int) -> Node:
    node = Node()
    node._game, node._branching, node._stored = game, branching(game.spec), stored
    node._action, node._draws, node._turn = action, draws, turn
    return node


@kernel
def _no_points(state: Any, side: int) -> int:
    return 0


@cache
def _returns_driver(spec: GameSpec) -> Callable[[Array, Array], None]:
    """(states, returns) Work out what one state has paid each seat so far, from its score."""
    points_so_far = spec.points_so_far or _no_points

    @driver
    def paid(states: Array, returns: Array) -> None:
        state, totals = states[0], local_array(np.int64, MAX_SEATS)
        for side in range(state.rules.sides):
            totals[side] = state.scores[side] + (0 if state.done else points_so_far(state, side))
        for seat in range(state.rules.seats):
            if state.rules.reward == POINTS:
                returns[seat] = lead(state.rules, totals, side_of(state.rules, seat))
            if state.rules.reward != POINTS or state.forfeit:
                returns[seat] += state.rewards[seat]

    return paid


@lru_cache(maxsize=4096)
def _actions_in(legal: bytes) -> tuple[int, ...]:
    return tuple(np.flatnonzero(np.unpackbits(np.frombuffer(legal, np.uint8), bitorder="little")).tolist())
