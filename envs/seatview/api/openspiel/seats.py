"""Which of OpenSpiel's players a view belongs to. A view counts seats from its own, so it may not say."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from seatview.api.openspiel.outline import outline
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput

SeatRule = int | Callable[[SeatView], int] | None

_GAMES, _MOST_STEPS = 128, 2000


class SeatFinder:
    """Gives the seat that the view shows, and otherwise always the same one.

    To take now one player's move and now another's would mix two policies, which can be worse than either.
    """

    def __init__(self, game: Game, rule: SeatRule, usual: int) -> None:
        self._game, self._rule, self._usual = game, rule, usual
        if rule is not None and not callable(rule):
            self._usual = check_whole("seat", rule, 0, game.num_seats - 1)
        if rule is None and game.traits.fixed_seats and not outline(game).seats and _marks(game) is None:
            raise InvalidInput(
                f"{game} has fixed seats, but no field of its view tells them apart, and its tree is too "
                "large to list. Give seat=, a function from a view to its seat."
            )

    def __call__(self, view: SeatView) -> int:
        game = self._game
        if callable(self._rule):
            return check_whole("What seat(view) returns", self._rule(view), 0, game.num_seats - 1)
        possible = outline(game).seats.get(game.key(view), set())
        if not possible and game.traits.fixed_seats and (marks := _marks(game)):
            floats, by_seat = marks
            possible = set(np.flatnonzero((by_seat == game.encode(view)[floats]).all(axis=1)).tolist())
        return self._usual if self._usual in possible or not possible else min(possible)


@lru_cache(maxsize=64)
def _marks(game: Game) -> tuple[Array, Array] | None:
    """The floats that never change for a seat in random play, and each seat's values, if they differ."""
    tables, rng = Tables(game, _GAMES), np.random.default_rng(0)
    tables.reset(0, None)
    least = np.full((game.num_seats, game.observation_size), np.inf, np.float32)
    most = -least
    for _ in range(_MOST_STEPS):
        rows = np.flatnonzero(~tables.states["done"])
        if not len(rows):
            break
        seats = tables.to_move(rows)
        obs = tables.observe(rows, seats)
        np.minimum.at(least, seats, obs["observation"])
        np.maximum.at(most, seats, obs["observation"])
        tables.play(rows, (obs["action_mask"] * (1 + rng.random(obs["action_mask"].shape))).argmax(axis=1))
    floats = np.flatnonzero((least == most).all(axis=0) & (least != least[0]).any(axis=0))
    by_seat = least[:, floats]
    return (floats, by_seat) if len({row.tobytes() for row in by_seat}) == game.num_seats else None
