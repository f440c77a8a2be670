"""A view as Python code meets it."""

import io
from functools import cached_property
from typing import Any

import numpy as np

from seatview._support import notebook
from seatview._support.upward import draw_view
from seatview.core import Array
from seatview.core.base import Moves, listed_actions
from seatview.core.text import score_lines
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.drivers import encode_one

_PICTURE_WIDTH = 640  # pixels, in a notebook


class SeatView:
    """All that one seat knows. `view.hand` is `view.to_dict()["hand"]`, and `str(view)` is its text.

    A notebook shows its picture.
    """

    def __init__(self, game: CompiledGame, stored: Array) -> None:
        self.game = game
        self.stored = stored

    @cached_property
    def _record(self) -> Any:
        return self.game.spec.View.read(self.stored[0])

    def to_dict(self) -> dict[str, Any]:
        """Every field by name, ready for JSON. Seats and sides are relative: 0 is the viewer's own."""
        return {name: self._export(name) for name in self.game.layout.fields}

    def legal_actions(self) -> list[int]:
        """The actions that the seat's mask allows, lowest first."""
        moves = Moves.zeros(1)
        self.game.drivers.list_legal(self.stored, moves)
        return listed_actions(moves, 0)

    def _export(self, name: str) -> Any:
        return self.game.layout.fields[name].export(getattr(self._record, name), self._record.rules)

    def __getattr__(self, name: str) -> Any:
        if "game" not in vars(self) or name not in self.game.layout.fields:
            raise AttributeError(f"The view has no field {name!r}.")
        return self._export(name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SeatView):
            return NotImplemented
        return self.game == other.game and bool(self.stored == other.stored)

    def __hash__(self) -> int:
        return hash(encode_view(self).tobytes())

    def __str__(self) -> str:
        return "\n".join([self.game.spec.describe(self._record), *score_lines(self._record)])

    def __repr__(self) -> str:
        return f"<SeatView of {self.game}: {self.to_dict()}>"

    def _repr_png_(self) -> bytes:
        draw_view(self).save(png := io.BytesIO(), "PNG")
        return png.getvalue()

    def _repr_html_(self) -> str:
        drawn = notebook.picture(self._repr_png_(), f"A seat's view of {self.game}", _PICTURE_WIDTH)
        return f"<div>{drawn}{notebook.folded('As text', str(self))}</div>"


def encode_view(view: SeatView) -> Array:
    """Its observation."""
    observation = np.empty(view.game.observation_size, np.float32)
    encode_one(view.stored, view.game.layout.pieces, observation)
    return observation
