"""A mixture of policies, of which one is drawn for each game and plays all of it."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.tables import Observation


class Mixture:
    """What `baselines.load` makes of weighted policies. A `Player` asks its members, and not the mixture.

    For use alone, `reset` and `act` play one seat of one game.
    """

    def __init__(self, game: Game, name: str, members: Sequence[Any], weights: Array) -> None:
        self.game, self.name, self.members, self.weights = game, name, tuple(members), weights
        self._playing: Any = None

    def reset(self) -> None:
        """Begin a new episode for `act`."""
        self._playing = None

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """The move of the member that was drawn at the first call since `reset`."""
        if self._playing is None:
            self._playing = self.members[_draw(self.weights, 1, rng)[0]]
            if callable(getattr(self._playing, "reset", None)):
                self._playing = copy.deepcopy(self._playing)
                self._playing.reset()
        return self._playing.act(obs, rng)

    def __repr__(self) -> str:
        return f"<Policy {self.name} for {self.game}>"


class Draws:
    """Which member plays each game in progress."""

    def __init__(self, weights: Array) -> None:
        self._weights = weights
        self._members: dict[int, int] = {}

    def draw(self, rows: Array, rng: np.random.Generator) -> None:
        """Give a member to each of these games that has none."""
        if new := [row for row in rows.tolist() if row not in self._members]:
            self._members.update(zip(new, _draw(self._weights, len(new), rng), strict=True))

    def split(self, rows: Array) -> Iterator[tuple[int, Array]]:
        """Each member that has any of these games, with their places in `rows`."""
        members = np.array([self._members[row] for row in rows.tolist()])
        return ((member, np.flatnonzero(members == member)) for member in np.unique(members).tolist())

    def forget(self, rows: Array) -> None:
        """These games have ended."""
        for row in rows.tolist():
            self._members.pop(row, None)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


def _draw(weights: Array, count: int, rng: np.random.Generator) -> list[int]:
    below = weights.cumsum()
    return (below / below[-1]).searchsorted(rng.random(count), side="right").tolist()
