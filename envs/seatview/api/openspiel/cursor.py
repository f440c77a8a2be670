"""What stands behind an OpenSpiel state: a node, with its seats numbered as OpenSpiel's players."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import pyspiel

from seatview._support.naming import shown
from seatview.core import Array
from seatview.core.base import WAIT, BaseView
from seatview.core.text import agent_name
from seatview.engine.game import Game
from seatview.engine.node import Node
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput

CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


@dataclass(frozen=True, eq=False)
class Context:
    """What all the states of one `SpielGame` share."""

    game: Game
    name: str
    """As `pyspiel.load_game` takes it."""
    widest: int
    """The most outcomes that a chance node may have."""


@dataclass(frozen=True)
class Guess:
    """The start of a state that knows one player's view and nothing else. Its world is drawn on first use."""

    view: SeatView
    player: int
    seed: int
    stream: np.random.Generator | None = None
    """If given, it seeds every world that is resampled from here, in place of the caller's sampler."""

    @cached_property
    def legal_actions(self) -> list[int]:
        """Empty unless the player has something to decide."""
        return [action for action in self.view.legal_actions() if action != WAIT]

    @cached_property
    def node(self) -> Node:
        game: Any = self.view.game
        return Node.of_world(game.sample_world(self.view, np.random.default_rng(self.seed)))


@dataclass(frozen=True, eq=False)
class Cursor:
    """It never changes, so the clones of a state share it."""

    context: Context
    reached: Node | None
    """None at the start of a guess."""
    guess: Guess | None = None
    moves: tuple[int, ...] = ()
    decided: Node | None = None
    """The node of the last decision."""
    block: range | None = None
    """The outcomes still possible, partway through a wide draw."""

    @property
    def game(self) -> Game:
        return self.context.game

    @property
    def node(self) -> Node:
        if self.reached is not None:
            return self.reached
        assert self.guess
        return self.guess.node

    @property
    def _first(self) -> int:
        """The player in the node's seat 0. In a sampled world that is the viewer."""
        return self.guess.player if self.guess else 0

    @property
    def _deciding(self) -> Guess | None:
        """The guess, while its view alone says who moves and how."""
        return self.guess if self.reached is None and self.guess and self.guess.legal_actions else None

    @cached_property
    def player(self) -> int:
        if self._deciding:
            return self._first
        node = self.node
        if node.to_move is None:
            return TERMINAL if node.done else CHANCE
        return (node.to_move + self._first) % self.game.num_seats

    def legal_actions(self) -> list[int]:
        return [*guess.legal_actions] if (guess := self._deciding) else self.node.legal_actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        blocks = self._blocks()
        total = sum(map(len, blocks))
        return [(outcome, len(block) / total) for outcome, block in enumerate(blocks)]

    def _blocks(self) -> list[range]:
        """The outcomes of this draw in runs: of one each, unless that makes too many."""
        left = self.block or range(self.node.num_outcomes)
        width = -(-len(left) // self.context.widest) if left else 1
        return [left[start : start + width] for start in range(0, len(left), width)]

    def child(self, move: int) -> "Cursor":
        node, decided, block = self.node, self.decided, None
        if not node.is_chance:
            node, decided = node.child(move), node
        elif node.num_outcomes <= self.context.widest:
            node = node.child(move)
        else:
            blocks = self._blocks()
            if not 0 <= move < len(blocks):
                raise InvalidInput(f"This draw has the outcomes 0 to {len(blocks) - 1}, not {shown(move)}.")
            node, block = (
                (node, blocks[move]) if len(blocks[move]) > 1 else (node.child(blocks[move][0]), None)
            )
        return Cursor(self.context, node, self.guess, (*self.moves, move), decided, block)

    def returns(self) -> list[float]:
        return self._by_player(self.node.returns)

    def rewards(self) -> list[float]:
        """What has been paid since the last decision."""
        if self.decided is None:
            return self.returns() if self.player == TERMINAL else [0.0] * self.game.num_seats
        return self._by_player(self.node.returns - self.decided.returns)

    def _by_player(self, by_seat: Array) -> list[float]:
        listed = by_seat.tolist()
        return listed[-self._first :] + listed[: -self._first]

    def view(self, player: int) -> SeatView | None:
        """During a draw it is the view at the last decision, and before the first there is none."""
        if self.reached is None and self.guess and player == self._first:
            return self.guess.view
        node = self.decided if self.node.is_chance else self.node
        return None if node is None else node.view((player - self._first) % self.game.num_seats)

    def text(self, player: int) -> str:
        """Equal for two cursors when the player and the player's view are."""
        if self.reached is not None and player == self.player:  # its key is at hand
            fields = _fields_at(self.context, self.reached.key())
        else:
            view = self.view(player)
            fields = "before the deal" if view is None else _fields_at(self.context, self.game.key(view))
        return f"{agent_name(player)} {fields}"

    def tensor(self, player: int) -> Array:
        """The player as a one-hot, and then the observation."""
        seats, view = self.game.num_seats, self.view(player)
        tensor = np.zeros(seats + self.game.observation_size, np.float32)
        tensor[player] = 1
        if view is not None:
            tensor[seats:] = self.game.encode(view)
        return tensor

    def recipe(self) -> tuple[Any, ...]:
        """What `replayed` needs beside the game. It does not depend on how a state lies in memory."""
        guess = self.guess
        return guess and (self.game.encode(guess.view), guess.player, guess.seed, guess.stream), self.moves

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel serialises a state by pickling its members. By name, that suits a spec with lambdas too.
        return _reopened, (self.context.name, *self.recipe())


def replayed(game: Any, guess: tuple[Any, ...] | None, moves: tuple[int, ...]) -> Any:
    """The state of a `SpielGame` that has this recipe."""
    state = game.guessed_state(game.game.decode(guess[0]), *guess[1:]) if guess else game.new_initial_state()
    for move in moves:
        state.apply_action(move)
    return state


def _reopened(name: str, guess: tuple[Any, ...] | None, moves: tuple[int, ...]) -> Cursor:
    return replayed(pyspiel.load_game(name), guess, moves).cursor


@lru_cache(maxsize=2**14)
def _fields_at(context: Context, key: bytes) -> str:
    """A view's fields as JSON. The score is left out until there is one."""
    game = context.game
    stored = np.frombuffer(bytearray(game.compiled_rules.tobytes() + key), game.spec.View.dtype)
    fields = SeatView(game, stored).to_dict()
    if not fields["deals"] and not fields["done"]:
        fields = {name: value for name, value in fields.items() if name not in BaseView.members}
    return json.dumps(fields)
