"""Many nodes of a game tree at once, for code that walks a whole tree. Chance is resolved on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from seatview.core import Array
from seatview.core.script import FORGOTTEN, Draw
from seatview.engine.branching import NO_DRAWS, OVER, STAY, NoTree, branching
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.drivers import encode_many
from seatview.engine.game import Game
from seatview.engine.node import Node
from seatview.engine.tables import Observation, states_at

MAX_PATHS = 200_000  # through the draws of one deal or one move: about a second
_UNKNOWN = b""  # in place of the draws of a deal that the tree cannot follow


class TooMuchChance(NoTree):
    """One deal or one move has more outcomes than can be listed."""


@dataclass(frozen=True)
class Frontier:
    """Decisions and endings, a row for each."""

    game: CompiledGame
    stored: Array
    """Records of `Branching.dtype`."""
    turns: Array
    """The seat to move, or OVER."""
    probabilities: Array
    """That chance leads here."""
    draws: Array
    """Objects: the draws on the way to each, as bytes."""

    @classmethod
    def below(cls, node: Node, merge: bool = True) -> Self:
        """The node itself, or if it is a chance node, all that its draws lead to before a seat decides.

        With `merge`, paths that end in the same state become one row. If the game later reads a draw in which
        they differ, `ForgottenDraw` is raised.
        """
        rows: dict[bytes | int, tuple[bytes, int, float, bytes]] = {}
        for path, (leaf, probability) in enumerate(_leaves(node)):
            stored, draws = (part.tobytes() for part in leaf.snapshot())
            key = stored if merge else path
            if key in rows:
                probability, draws = probability + rows[key][2], _in_common(rows[key][3], draws)
            rows[key] = stored, OVER if leaf.to_move is None else leaf.to_move, probability, draws
        records, turns, probabilities, all_draws = zip(*rows.values(), strict=True)
        joined = np.frombuffer(bytearray(b"".join(records)), branching(node.game.spec).dtype)
        return cls(node.game, joined, np.array(turns), np.array(probabilities), np.array(all_draws, object))

    @classmethod
    def dealt(cls, game: Game, states: Array) -> Self:
        """Equally likely deals that were made outside the tree. Their draws are not known."""
        rng = np.random.default_rng(0)
        try:
            node = game.root()
            while node.is_chance:
                node = node.child(rng.integers(node.num_outcomes))
            draws = _in_common(node.snapshot()[1].tobytes(), NO_DRAWS.tobytes())
        except NoTree:
            draws = _UNKNOWN
        count, stored = len(states), np.zeros(len(states), branching(game.spec).dtype)
        stored["state"] = states
        stored["state"]["table"] = 0
        unlisted = cls(
            game, stored, np.zeros(count), np.full(count, 1 / count), np.array([draws] * count, object)
        )
        return unlisted.children(np.arange(count), np.full(count, STAY))[0]

    def __len__(self) -> int:
        return len(self.turns)

    def take(self, rows: Array) -> Self:
        columns = self.turns[rows], self.probabilities[rows], self.draws[rows]
        return type(self)(self.game, states_at(self.stored, rows), *columns)

    def masks(self) -> Array:
        """int8 [row, action] The legal actions of the seat to move; none at an ending."""
        legal = self._bytes(branching(self.game.spec).legal_bytes)
        return np.unpackbits(legal, axis=1, count=self.game.num_actions, bitorder="little").view(np.int8)

    def observe(self, rows: Array) -> Observation:
        """What the seat to move observes in these rows."""
        game, chosen = self.game, self.take(rows)
        views = chosen._bytes(branching(game.spec).view_bytes).copy().view(game.spec.View.dtype).ravel()
        observations = np.empty((len(rows), game.observation_size), np.float32)
        encode_many(views, game.layout.pieces, observations)
        return {"observation": observations, "action_mask": chosen.masks()}

    def children(self, rows: Array, actions: Array, merge: bool = True) -> tuple[Self, Array]:
        """What a legal action in each of these rows leads to, and for each child its place in `rows`.

        An action that draws has a child for each outcome. `merge` is as in `below`.
        """
        stored, turns = np.empty(len(rows), self.stored.dtype), np.empty(len(rows), np.int64)
        branching(self.game.spec).children(self.stored, rows, actions, NO_DRAWS, stored, turns)
        plain = type(self)(self.game, stored, turns, self.probabilities[rows], self.draws[rows])
        drawing = np.flatnonzero(turns < OVER)  # or refused, which a Node then puts into words
        if not len(drawing):
            return plain, np.arange(len(rows))

        parts, places = [plain.take(np.flatnonzero(turns >= OVER))], [np.flatnonzero(turns >= OVER)]
        for place, row in zip(drawing, rows[drawing], strict=True):
            if self.draws[row] == _UNKNOWN:
                raise NoTree(self.game, "it draws in mid-deal, after a deal whose own draws cannot be listed")
            draws = np.frombuffer(self.draws[row], np.int64).copy()
            node = Node.reached(self.game, self.stored[row : row + 1], int(actions[place]), draws)
            parts.append(outcomes := self.below(node, merge))
            outcomes.probabilities[:] *= self.probabilities[row]
            places.append(np.full(len(outcomes), place))
        records = np.frombuffer(bytearray(b"".join(part.stored.tobytes() for part in parts)), stored.dtype)
        columns = zip(*((part.turns, part.probabilities, part.draws) for part in parts), strict=True)
        return type(self)(self.game, records, *map(np.concatenate, columns)), np.concatenate(places)

    def _bytes(self, where: slice) -> Array:
        return self.stored.view(np.uint8).reshape(len(self), self.stored.itemsize)[:, where]


def _leaves(node: Node) -> Iterator[tuple[Node, float]]:
    """Depth first. The paths add up to 1, so if none is less likely than 1 / MAX_PATHS, there are no more."""
    stack = [(node, 1)]
    while stack:
        node, odds = stack.pop()
        if not node.is_chance:
            yield node, 1 / odds
            continue
        odds *= node.num_outcomes
        if odds > MAX_PATHS:
            raise TooMuchChance(
                node.game, f"it can deal, or draw on one move, in more than {MAX_PATHS:,} ways"
            )
        stack += [(node.child(outcome), odds) for outcome in reversed(range(node.num_outcomes))]


def _in_common(one: bytes, other: bytes) -> bytes:
    """The draws of two paths, with each outcome forgotten that is not the same in both."""
    ours, theirs = (set(np.frombuffer(draws, Draw.dtype).tolist()) for draws in (one, other))
    forgotten = {(name, limit, FORGOTTEN) for name, limit, _ in ours ^ theirs}
    return np.array(sorted((ours & theirs) | forgotten), Draw.dtype).tobytes()
