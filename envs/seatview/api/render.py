"""Rendering from one seat's view, for every environment."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from seatview.core import Array
from seatview.core.options import OneOf, Switch
from seatview.core.text import agent_name
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Tables

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 1  # a frame is a move, which takes a reader about a second


@dataclass(frozen=True)
class Renderer:
    mode: str | None
    reveal: bool

    def __post_init__(self) -> None:
        if self.mode is not None:
            object.__setattr__(self, "mode", OneOf(RENDER_MODES, "").check("render_mode", self.mode))
        object.__setattr__(self, "reveal", Switch(False, "").check("reveal", self.reveal))

    def render(self, tables: Tables, row: int, seat: int, reveal: bool | None) -> Any:
        """Return the text or the picture, or in `human` mode print. Only `reveal` goes beyond the view."""
        if self.mode is None:
            warnings.warn('Nothing is rendered without a render_mode, such as "ansi".', stacklevel=3)
            return None
        reveal = self.reveal if reveal is None else reveal
        if self.mode == "rgb_array":
            return _picture(tables, row, seat, reveal)
        game = tables.game
        text = f"{game}, as {agent_name(seat)} sees it\n{_views(tables, row, [seat])[0]}"
        if reveal:
            text += f"\nRevealed:\n{game.spec.reveal(game.spec.State.read(tables.states[row]))}"
        if self.mode == "human":
            print(text, end="\n\n")
            return None
        return text


def _views(tables: Tables, row: int, seats: Any) -> list[SeatView]:
    """Decoded from the observations, as a policy would have them."""
    seen = tables.observe(np.full(len(seats), row), np.array(seats))["observation"]
    return [SeatView(tables.game, tables.game.read_views(one[np.newaxis])) for one in seen]


def _picture(tables: Tables, row: int, seat: int, reveal: bool) -> Array:
    from seatview.engine.picture import draw

    game = tables.game
    seats = (seat + np.arange(game.num_seats if reveal else 1)) % game.num_seats
    views = _views(tables, row, seats)
    return np.array(draw(views[0], views if reveal else ()))
