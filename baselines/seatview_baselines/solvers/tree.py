"""Every way that a small two-seat game can go, in sequence form.

A state is an observation at which a seat has a choice; forced moves are passed over. A sequence is all the
choices that one seat has made so far. A view forgets nothing, so the last choice names the sequence: it has
the number `1 + state * num_actions + action`, and `EMPTY` is the sequence before any choice.
"""

from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from seatview.core import Array
from seatview.engine.branching import OVER, ForgottenDraw, NoTree
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.frontier import Frontier
from seatview.engine.game import Game
from seatview.engine.tables import Observation
from seatview.errors import Unsupported
from seatview_baselines.solvers.deals import every_deal, listed_deals

SEATS = 2
EMPTY = 0
MAX_POSITIONS = 20_000_000  # some seconds, and about a gigabyte
# A rough estimate and a fine one: the moves followed at each depth, and how many times the limit is too many.
_ESTIMATES = (128, 10), (8192, 1.5)


class NoExactFigure(Unsupported):
    """The exact method does not apply, and the trained best response does."""

    def __init__(self, subject: object, reason: str) -> None:
        super().__init__(
            f"There is no exact exploitability for {subject}: {reason}. "
            "For a lower bound from a trained best response, give a budget: --minutes M or --steps N."
        )
        self.subject, self.reason = str(subject), reason

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.subject, self.reason)


@dataclass(frozen=True)
class Tree:
    obs: Observation
    """One row for each state. Seats that can have the same observation share its row."""
    parents: Array
    """[state] The sequence that leads to it."""
    layers: list[Array]
    """The states at which a seat makes its first choice, its second, and so on."""
    endings: Array
    """[seat, ending] The seat's sequence in each finished game."""
    payoffs: Array
    """[ending] Seat 0's return, times the probability of the draws on the way. Seat 1 gets the opposite."""
    openers: Array = field(default_factory=lambda: np.zeros(0, np.int8))
    """[ending] The seat that moved first."""
    information_states: int = 0
    """As OpenSpiel counts them: those of the first mover and of the other, forced moves too."""

    def depths(self) -> Array:
        """[state] How many choices the seat has made before it."""
        depths = np.empty(len(self.parents), np.int64)
        for depth, layer in enumerate(self.layers):
            depths[layer] = depth
        return depths


def build_tree(game: Game) -> Tree:
    """Walk all of `game.root()`, or raise `NoExactFigure` with the reason."""
    if game.num_seats != SEATS:
        raise NoExactFigure(game, f"it has {game.num_seats} seats, not two")
    for trait in "zero_sum", "perfect_recall":
        if lack := game.traits.lacking(trait):
            raise NoExactFigure(game, f"it {lack}")
    if game.rules.match and game.spec.match_winners:
        raise NoExactFigure(game, "a match has too many positions")
    try:
        try:
            return _build(game, merge=True)
        except ForgottenDraw:
            return _build(game, merge=False)
    except NoTree as error:
        raise NoExactFigure(game, error.reason) from None


def _build(game: Game, merge: bool) -> Tree:
    try:
        deals = every_deal(game, merge)
    except NoTree:
        if game.spec.starts is None:
            raise
        # The game's own list is trusted only if what it leaves to the seed makes no difference.
        tree, again = (_walk(listed_deals(game, seed), merge) for seed in range(2))
        if not np.array_equal(tree.payoffs, again.payoffs) or not np.array_equal(
            tree.obs["observation"], again.obs["observation"]
        ):
            raise NoExactFigure(game, "its starts leave some of the deal to chance") from None
        return tree
    return _walk(deals, merge)


def _walk(deals: Frontier, merge: bool) -> Tree:
    if _is_far_too_large(deals.take(np.array([0])), MAX_POSITIONS // len(deals), merge):
        raise _too_many_positions(deals.game)
    walk = _Walk(deals.game, merge)
    for deal in range(len(deals)):
        # Each deal gets an equal part of the limit, so the first one shows a game to be too large.
        walk.explore(deals.take(np.array([deal])), MAX_POSITIONS // len(deals))
    return walk.finish()


def _is_far_too_large(nodes: Frontier, room: int, merge: bool) -> bool:
    """Judge by samples, since a walk takes seconds and gigabytes to reach the limit."""
    for probes, margin in _ESTIMATES:
        size = _estimated_size(nodes, probes, margin * room, merge)
        if not room / 2 < size <= margin * room:
            return size > room
    return False


def _estimated_size(nodes: Frontier, probes: int, enough: float, merge: bool) -> float:
    """Follow a few of the moves at each depth, each of which stands for `weight` of them."""
    rng, size, weight = np.random.default_rng(0), 0.0, 1.0
    while size <= enough and (nodes.turns != OVER).any():
        rows, actions = np.nonzero(nodes.masks())
        size += weight * len(rows)
        kept = rng.permutation(len(rows))[:probes]
        weight *= len(rows) / len(kept)
        nodes, _ = nodes.children(rows[kept], actions[kept], merge)
    return size


def _too_many_positions(game: CompiledGame) -> NoExactFigure:
    return NoExactFigure(game, f"it has more than {MAX_POSITIONS:,} positions")


class _Walk:
    """Goes through one deal at a time, and through all its positions of one depth at once."""

    def __init__(self, game: CompiledGame, merge: bool) -> None:
        self.game, self._merge = game, merge
        self._numbers: dict[bytes, int] = {}
        self._met: list[set[bytes]] = [set(), set()]  # by the first mover, and by the other
        self._masks: list[Array] = [np.zeros((0, game.num_actions), np.int8)]
        self._visits: list[Array] = [np.zeros((2, 0), np.int32)]  # [state or the sequence before it, visit]
        self._endings: list[Array] = []
        self._payoffs: list[Array] = []
        self._openers: list[Array] = []

    def explore(self, nodes: Frontier, room: int) -> None:
        sequences, opener = np.full((SEATS, 1), EMPTY, np.int32), max(nodes.turns[0], 0)
        while True:
            done = nodes.turns == OVER
            self._endings.append(sequences[:, done])
            self._payoffs.append(nodes.stored["returns"][done, 0] * nodes.probabilities[done])
            self._openers.append(np.full(done.sum(), opener, np.int8))
            if done.all():
                return
            masks = nodes.masks()
            counts = masks.sum(axis=1)
            room -= int(counts.sum())
            if room < 0:
                raise _too_many_positions(self.game)

            forced, free = np.flatnonzero(counts == 1), np.flatnonzero(counts > 1)
            live, movers = np.concatenate([free, forced]), nodes.turns[free]
            keys = self._meet(nodes.observe(live)["observation"], nodes.turns[live] != opener)
            states = self._visit(keys[: len(free)], masks[free], sequences[movers, free])
            turns, choices = np.nonzero(masks[live])
            sequences, chosen = sequences[:, live[turns]], np.flatnonzero(turns < len(free))
            sequences[movers[turns[chosen]], chosen] = (
                1 + states[turns[chosen]] * self.game.num_actions + choices[chosen]
            )
            nodes, places = nodes.children(live[turns], np.ascontiguousarray(choices), self._merge)
            sequences = sequences[:, places]
            room -= len(places) - len(turns)

    def _meet(self, observations: Array, is_second: Array) -> list[bytes]:
        keys = observations.view(f"V{4 * self.game.observation_size}").ravel().tolist()
        for second, met in enumerate(self._met):
            met.update(compress(keys, (is_second == second).tolist()))
        return keys

    def _visit(self, keys: list[bytes], masks: Array, sequences: Array) -> Array:
        """The states of these observations, numbered in the order that they first come up."""
        numbers, known = self._numbers, len(self._numbers)
        states = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
        distinct, firsts = np.unique(states, return_index=True)
        self._masks.append(masks[firsts[distinct >= known]])
        self._visits.append(np.stack([states, sequences]))
        return states

    def finish(self) -> Tree:
        game, count = self.game, len(self._numbers)
        states, sequences = np.concatenate(self._visits, axis=1)
        parents = np.empty(count, np.int64)
        parents[states] = sequences
        if (parents[states] != sequences).any():
            raise NoExactFigure(game, "its view forgets what the seat has seen or done")

        layers, layer = [], parents == EMPTY
        while layer.any():
            layers.append(np.flatnonzero(layer))
            layer = (parents != EMPTY) & layer[(parents - 1) // game.num_actions]
        observations = np.frombuffer(b"".join(self._numbers), np.float32).reshape(-1, game.observation_size)
        obs = {"observation": observations, "action_mask": np.concatenate(self._masks)}
        endings = np.concatenate(self._endings, axis=1)
        payoffs, openers = np.concatenate(self._payoffs), np.concatenate(self._openers)
        return Tree(obs, parents, layers, endings, payoffs, openers, sum(map(len, self._met)))
