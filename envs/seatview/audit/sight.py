"""Views of states that no play could reach, and the names of the fields in which two views differ."""

from collections.abc import Iterable

from seatview._compiler.bounds import with_bounds_checks
from seatview.core import Array, Moves
from seatview.engine.drivers import view_driver
from seatview.engine.game import Game
from seatview.errors import InvalidInput


class Sight:
    """Runs `view` and `legal` with their bounds checked, since a state may hold one card twice."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._view = with_bounds_checks(view_driver(game.spec))
        self._legal = with_bounds_checks(game.drivers.list_legal)

    def view(self, state: Array, seat: int) -> Array | None:
        """From an array of one state, an array of one view. None if the kernel overruns an array."""
        view = self.game.spec.View.zeros(1)
        try:
            self._view(state, seat, view)
        except (IndexError, InvalidInput):
            return None
        return view

    def is_safe(self, state: Array) -> bool:
        """Whether an environment can show this state to each seat."""
        moves = Moves.zeros(1)
        for seat in range(self.game.num_seats):
            if (view := self.view(state, seat)) is None:
                return False
            try:
                self._legal(view, moves)
            except (IndexError, InvalidInput):
                return False
        return True


def fields_between(one: Array, other: Array) -> list[str]:
    """Where two stored views differ."""
    return [name for name in one.dtype.names or () if one[name].tobytes() != other[name].tobytes()]


def fields_between_observations(game: Game, one: Array, other: Array) -> list[str]:
    slices = game.layout.slices
    return [name for name, where in slices.items() if one[where].tobytes() != other[where].tobytes()]


def in_fields(names: Iterable[str]) -> str:
    """Such as ` (field board)`, to follow the word view or observation; nothing if there are none."""
    listed = list(names)
    return f" (field{'s' * (len(listed) > 1)} {', '.join(listed)})" if listed else ""
