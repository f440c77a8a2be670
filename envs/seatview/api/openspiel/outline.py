"""What OpenSpiel must be told of a game's tree in advance: exact if the tree is small, else upper bounds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from seatview.core.base import MAX_DEALS
from seatview.engine.game import Game

MOST_NODES = 30_000
LONGEST_DEAL = 100_000  # a game's spec states no length, so this stands for "as long as it likes"
WIDEST_DRAW = 256  # in a large tree, a draw with more outcomes is made in several steps
_HOPELESS = 10**7  # a path with this many alternatives shows a large tree without a long walk


@dataclass(frozen=True)
class Outline:
    decisions: int
    """The most in one episode."""
    draws: int
    outcomes: int
    """The most of one chance node."""
    seats: Mapping[bytes, set[int]]
    """The seats that decide at each information state. Empty for a large tree."""


@lru_cache(maxsize=64)
def outline(game: Game) -> Outline:
    longest = LONGEST_DEAL * (MAX_DEALS if game.rules.match else 1)
    return _walked(game) or Outline(longest, longest, WIDEST_DRAW, {})


def _walked(game: Game) -> Outline | None:
    most_decisions = most_draws = most_outcomes = 0
    seats: dict[bytes, set[int]] = defaultdict(set)
    pending, nodes = [(game.root(), 0, 0, 1)], 1
    while pending:
        node, decisions, draws, paths = pending.pop()
        most_decisions, most_draws = max(most_decisions, decisions), max(most_draws, draws)
        most_outcomes = max(most_outcomes, node.num_outcomes)
        if node.to_move is not None:
            seats[node.key()].add(node.to_move)
        moves = range(node.num_outcomes) if node.is_chance else node.legal_actions()
        nodes += len(moves)
        if nodes > MOST_NODES or paths > _HOPELESS:
            return None
        below = decisions + (not node.is_chance), draws + node.is_chance, paths * len(moves)
        pending += [(node.child(move), *below) for move in reversed(moves)]
    return Outline(most_decisions, most_draws, most_outcomes, dict(seats))
