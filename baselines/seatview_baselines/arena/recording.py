"""Replays of the arena's games, taken down as they are played and scored."""

import os
from collections.abc import Sequence
from dataclasses import replace

from seatview._compiler.record import clone
from seatview._support.files import user_path
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput
from seatview.replays.replay import Replay

MAX_DEALS = 20_000  # each of their games is a file


class RecordedTables(Tables):
    """It keeps each game's `actions` since the last `begin`, which must be of all rows."""

    def begin(self, rows: Array) -> None:
        super().begin(rows)
        self._starts = clone(self.states)
        self.actions: list[list[int]] = [[] for _ in self.rows]

    def play(self, rows: Array, actions: Array) -> None:
        super().play(rows, actions)
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            if action >= 0:  # a forfeit shows in the state
                self.actions[row].append(action)

    def replays(self) -> list[Replay]:
        """Those games. Nothing here calls it: it stays for programs written for version 0.1.0."""
        return [
            Replay.of(self.game, self._starts[row : row + 1], actions, self.states["forfeit"][row].item())
            for row, actions in enumerate(self.actions)
        ]


class ReplayFolder:
    """Holds `deal-0007-side-1.json`, in which the policy has side 1 of deal 7, and its like.

    With a partner or in a cooperative game it has a seat, and the name is `deal-0007-seat-1.json`.

    Args:
        path: The folder. It may hold replays only if the evaluation is `resumed`.
        game: The game.
        policy: The name of the policy.
        opponent: That of the opponent.
        deals: How many there are.
        players: The names by seating and seat, if there are others than those two.
        resumed: Whether the evaluation goes on from saved work.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        game: Game,
        policy: str,
        opponent: str,
        deals: int,
        players: Sequence[tuple[str, ...]] = (),
        resumed: bool = False,
    ) -> None:
        self._digits = len(str(check_whole("With replays, deals", deals, 1, MAX_DEALS) - 1))
        self._place, places = (
            ("seat", game.num_seats) if game.traits.cooperative or players else ("side", game.num_sides)
        )
        self._path, seats = user_path(path), range(game.num_seats)
        self._players = players or [
            tuple(policy if seat % places == own else opponent for seat in seats) for own in range(places)
        ]
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            taken = any(
                file for place in ("side", "seat") for file in self._path.glob(f"deal-*-{place}-*.json")
            )
        except OSError as error:
            raise InvalidInput(f"Cannot make the folder {path}: {error.strerror}.") from None
        if taken and not resumed:
            raise InvalidInput(f"{path} already holds replays. Name another folder.")

    def save(self, by_side: Sequence[Sequence[Replay]]) -> None:
        for side, replays in enumerate(by_side):
            for replay in replays:
                name = f"deal-{replay.deal.table:0{self._digits}}-{self._place}-{side}.json"
                replace(replay, players=self._players[side]).save(self._path / name)
